// A host's methods for jobs, artifacts and stored jobs.

import { members } from "../core/members.js";
import { attempt, ignore } from "../core/model.js";
import { capture, ownValue } from "../core/wire.js";
import { writeCheckpoints } from "./checkpoints.js";
import { JobRun } from "./run.js";

/** @import { HostCore, Part } from "../host/host.js" */
/** @import { JobStorageMethods, JobStore } from "./storage-types.js" */
/** @import { JobMethods } from "./types.js" */

const STORE_MEMBERS = ["identity", "limits", "has", "get", "entries", "write", "pin", "flush"];

/**
 * @param {HostCore} host
 * @returns {Part}
 */
export function jobs(host) {
  const { model } = host;
  const { jobs, binaryArtifacts, jobStorage, workspace } = host.options;
  /** @type {JobStore} Rust asks for it only if there is one. */
  const store = ownValue(jobStorage, "store");
  const captureBinaryFile = workspace?.captureBinaryFile;
  model.call("jobs.configure", { jobs, binaryArtifacts, jobStorage, captureBinaryFile, store: members(store, STORE_MEMBERS) });
  const flush = jobStorage ? writeCheckpoints(model, jobStorage) : () => Promise.resolve();

  /** @type {Map<number, JobRun>} */
  const runs = new Map();
  model.on("jobMayProceed", (key) => runs.get(key)?.wake());
  model.on("jobUnpinned", (key) => runs.get(key)?.unpin());
  model.on("jobDropped", (key) => runs.delete(key));

  /**
   * @template T
   * @param {() => T} use
   * @returns {T}
   */
  function inStore(use) {
    try {
      return use();
    } catch (error) {
      return model.call("jobStorage.storeThrew", model.describe(error));
    }
  }

  /** @param {unknown[]} args The caller's four, and the job that this one retries. */
  function start(...args) {
    let started = model.call("jobs.start", ...args);
    let unpin = ignore;
    if (started.lookUp) {
      const stored = inStore(() => Boolean(store.has(started.lookUp)));
      const release = stored ? ignore : inStore(() => store.pin(started.lookUp));
      unpin = () => void attempt(release).catch(ignore);
      started = {};
      try {
        started = model.call("jobs.start", ...args, stored);
      } finally {
        if (!started.key) unpin();
      }
    }
    if (started.key) {
      const run = Object.assign(new JobRun(host, started.key), { unpin });
      runs.set(started.key, run);
      run.start(started);
    }
    return started.snapshot;
  }

  /**
   * @param {{id: number, rejection?: any}} begun
   * @param {unknown} options
   * @param {(context: {signal: AbortSignal}) => unknown} callPort
   */
  function read({ id, rejection }, options, callPort) {
    if (rejection) return Promise.reject(model.error(rejection));
    return model.perform(id, (signal) => callPort(Object.freeze({ signal })), { signal: ownValue(options, "signal") });
  }

  /** @param {string} pluginId @param {string} jobId */
  function find(pluginId, jobId) {
    model.call("jobStorage.authorize", pluginId, jobId);
    try {
      return { record: store.get(jobId) ?? null };
    } catch (error) {
      return { thrown: model.describe(error) };
    }
  }

  /** @type {JobMethods & JobStorageMethods} */
  const methods = {
    jobCapabilities: () => model.call("jobs.capabilities"),
    binaryArtifactCapabilities: () => model.call("jobs.binaryCapabilities"),
    startCommandJob: (pluginId, commandId, input, options) => start(pluginId, commandId, input, options, undefined),
    getJob: (jobId) => model.call("jobs.get", jobId),
    cancelJob: (jobId) => model.call("jobs.cancel", jobId),
    getJobEvents: (jobId, after) => model.call("jobs.events", jobId, after),
    listJobBinaryArtifacts: (jobId) => model.call("jobs.binaryArtifacts", jobId),
    readJobArtifact(jobId, artifactId, options) {
      const begun = model.call("jobs.readArtifact", jobId, artifactId, workspace?.readFile, options);
      return read(begun, options, (context) => workspace?.readFile?.(begun.path, context));
    },
    readJobBinaryArtifactChunk(jobId, artifactId, revision, offset, length, options) {
      const begun = model.call("jobs.readChunk", jobId, artifactId, revision, offset, length, options);
      const readChunk = runs.get(begun.key)?.chunkReaders.get(artifactId);
      return read(begun, options, (context) => readChunk?.(offset, length, context));
    },

    jobStorageCapabilities: () => model.call("jobStorage.capabilities"),
    flushJobStore: () => flush(),
    recoverJob: (pluginId, jobId) => model.call("jobStorage.recover", pluginId, jobId, find(pluginId, jobId)),
    async retryCommandJob(pluginId, oldJobId, input, options) {
      const commandId = model.call("jobStorage.commandToRetry", pluginId, oldJobId, find(pluginId, oldJobId), options);
      const { jobId } = start(pluginId, commandId, input, options, oldJobId);
      await flush(jobId);
      return methods.recoverJob(pluginId, jobId);
    },
    listJobHistory(pluginId, query) {
      // Each record is read under a bound of its own.
      const entries = () => inStore(() => Array.from(store.entries(), (record) => capture(record)));
      return model.call("jobStorage.history", pluginId, query) ?? model.call("jobStorage.history", pluginId, query, entries());
    },
  };
  return { host: methods };
}
