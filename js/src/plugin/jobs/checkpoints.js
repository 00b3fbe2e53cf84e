// Carries out Rust's queue of checkpoints and flushes on the store, one task at a time.

import { ignore } from "../core/model.js";
import { capture } from "../core/wire.js";

/** @import { Model } from "../core/model.js" */
/** @import { JobRedaction, JobStorageOptions } from "./storage-types.js" */

/**
 * @param {Model} model
 * @param {JobStorageOptions} storage
 * @returns {(jobId?: string) => Promise<void>} Flushes. Given a job, it reports only that job's failed checkpoint.
 */
export function writeCheckpoints(model, { store, redact }) {
  /** @type {Map<number, {resolve: () => void, reject: (error: unknown) => void}>} */
  const flushes = new Map();
  let working = false;

  /** @param {JobRedaction[]} questions */
  function answer(questions) {
    try {
      return questions.map((question) => {
        const replacement = redact?.(question);
        Promise.resolve(replacement).catch(ignore); // A promise is refused, however it settles.
        return capture(replacement);
      });
    } catch {
      return null;
    }
  }

  /** @param {{flush?: number, questions: JobRedaction[]}} task */
  function perform({ flush, questions }) {
    if (flush) return store.flush();
    const { record, expectedRevision } = model.call("jobStorage.seal", answer(questions));
    return store.write(record, expectedRevision);
  }

  async function work() {
    for (let task; (task = model.call("jobStorage.nextTask")); ) {
      try {
        model.call("jobStorage.taskDone", await perform(task));
      } catch (error) {
        model.call("jobStorage.taskFailed", model.describe(error));
      }
    }
    working = false;
  }

  model.on("storeTaskDue", () => {
    if (!working) Promise.resolve().then(work);
    working = true;
  });
  model.on("storeFlushed", ({ id, error }) => {
    if (error) flushes.get(id)?.reject(model.error(error));
    else flushes.get(id)?.resolve();
    flushes.delete(id);
  });
  return (jobId) => new Promise((resolve, reject) => flushes.set(model.call("jobStorage.flush", jobId), { resolve, reject }));
}
