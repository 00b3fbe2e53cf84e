// One job's handler, and the `job` object that it is given.

import { attempt, ignore, optional } from "../core/model.js";
import { callHandler } from "../host/commands.js";

/** @import { HostCore } from "../host/host.js" */
/** @import { BinaryCapture, JobReporter } from "./types.js" */

/** What JavaScript holds of a job until Rust drops it. */
export class JobRun {
  /** @type {Map<string, BinaryCapture["readChunk"]>} By artifact ID. */
  chunkReaders = new Map();
  /** Releases its pin in the store. */
  unpin = ignore;
  /** Has a waiting handler ask Rust again. */
  wake = ignore;
  #host;
  #key;

  /** @param {HostCore} host @param {number} key */
  constructor(host, key) {
    this.#host = host;
    this.#key = key;
  }

  /** @param {{id: number, registration: number, input: unknown, secrets?: number}} run */
  start(run) {
    this.#host.model.perform(run.id, (signal) => this.#run(run, signal)).catch(ignore);
  }

  /** @param {string} name @param {unknown[]} args */
  #call(name, ...args) {
    return this.#host.model.call(`job.${name}`, this.#key, ...args);
  }

  #woken() {
    return new Promise((resolve) => (this.wake = () => resolve(undefined)));
  }

  /** @param {Parameters<JobRun["start"]>[0]} run @param {AbortSignal} signal */
  async #run(run, signal) {
    while (!this.#call("mayStart")) await this.#woken();
    if (signal.aborted) return;
    try {
      this.#call("returned", await callHandler(this.#host, run, { signal, job: this.#reporter() }));
    } catch (error) {
      this.#call("threw", this.#host.model.describe(error));
    }
    // The second turn lets code that follows one operation begin the next.
    while (!this.#call("trySettle")) await this.#woken().then(ignore);
  }

  /** @returns {JobReporter} */
  #reporter() {
    const { model, backends, options } = this.#host;
    const { workspace } = options;
    /** @type {JobReporter} */
    const job = {
      reportProgress: (progress) => this.#call("reportProgress", progress),
      log: (level, message) => this.#call("log", level, message),
      invokeBackend: (name, given) =>
        operation(() => {
          const { id, input, pluginId, scope } = this.#call("invokeBackend", name, given);
          return model.perform(id, (signal) => backends.get(name)?.(input, Object.freeze({ signal, pluginId, scope, job })));
        }),
      addArtifact: (artifact) =>
        operation(() => {
          const { id, path } = this.#call("addArtifact", artifact, workspace?.readFile);
          return model.perform(id, (signal) => workspace?.readFile?.(path, Object.freeze({ signal })));
        }),
      addBinaryArtifact: (artifact) => operation(() => this.#addBinaryArtifact(artifact)),
    };
    return Object.freeze(job);
  }

  /** @param {unknown} artifact */
  #addBinaryArtifact(artifact) {
    const { model, options } = this.#host;
    const { id, path } = this.#call("addBinaryArtifact", artifact);
    /** @type {BinaryCapture} */
    let capture;
    return model.perform(id, (signal) => options.workspace?.captureBinaryFile?.(path, Object.freeze({ signal })), {
      read: (result) => (capture = result),
      accept: (added) => {
        this.chunkReaders.set(added.id, capture.readChunk.bind(capture));
        return added;
      },
    });
  }
}

/**
 * A handler need not await an operation, so its failure is not an unhandled rejection.
 * @param {() => Promise<any>} begin
 */
function operation(begin) {
  return optional(attempt(begin));
}
