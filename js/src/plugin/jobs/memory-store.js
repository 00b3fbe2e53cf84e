import { attempt, Model } from "../core/model.js";
import { capture } from "../core/wire.js";

/** @import { MemoryJobStore, MemoryJobStoreOptions } from "./storage-types.js" */

/** Enough for the snapshot of a full store: each value takes at least 2 of its 64 MiB. */
const SNAPSHOT_NODES = 2 ** 25;

/**
 * A job store that keeps nothing on disk. To test a restart, open its `snapshot()` in a new one.
 * @param {MemoryJobStoreOptions} options
 * @returns {MemoryJobStore}
 */
export function createMemoryJobStore(options) {
  const model = new Model();
  const { identity, limits } = model.call("jobStore.new", capture(options, SNAPSHOT_NODES));
  const { faults } = options;

  /** @type {MemoryJobStore} */
  const store = {
    identity,
    limits,
    has: (jobId) => model.call("jobStore.has", jobId),
    get: (jobId) => model.call("jobStore.get", jobId),
    entries: () => model.call("jobStore.entries"),
    async write(record, expectedRevision) {
      const id = model.call("jobStore.beginWrite", record, expectedRevision);
      const commit = () => model.call("jobStore.commit", id);
      try {
        return await (faults ? faults.invoke("store.write", commit) : Promise.resolve().then(commit));
      } finally {
        model.call("jobStore.endWrite", id);
      }
    },
    pin(jobId) {
      const id = model.call("jobStore.pin", jobId);
      return () => void model.call("jobStore.unpin", id);
    },
    flush: () => attempt(() => model.call("jobStore.flush")),
    markUnavailable: (jobId, reason) => model.call("jobStore.markUnavailable", jobId, reason),
    snapshot: () => model.call("jobStore.snapshot"),
    inspect: () => model.call("jobStore.inspect"),
    dispose: () => model.call("jobStore.dispose"),
  };
  return Object.freeze(store);
}
