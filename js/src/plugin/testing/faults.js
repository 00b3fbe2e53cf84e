import { Model, checkRuntime } from "../core/model.js";
import { openItems } from "./leaks.js";

/** @import { Runtime } from "../core/types.js" */
/** @import { FaultController } from "./types.js" */

/**
 * Queues faults that each strike one call of a named operation.
 * @param {Runtime} [runtime] Times the `delay` faults. The default is real time.
 * @returns {FaultController}
 */
export function createFaultController(runtime) {
  const model = new Model(checkRuntime(runtime));
  model.call("faults.new");

  /** @type {Map<number, Promise<Error | undefined>>} */
  const waits = new Map();
  /** @type {Map<number, (failure: Error | undefined) => void>} */
  const wakers = new Map();
  model.on("wait", (id) => waits.set(id, new Promise((resolve) => wakers.set(id, resolve))));
  model.on("wake", ({ id, error }) => wakers.get(id)?.(error && model.error(error)));

  /** @type {FaultController} */
  const faults = {
    enqueue: (fault) => model.call("faults.enqueue", fault),
    async invoke(operation, callback, options) {
      const { id, answer } = model.call("faults.begin", operation, callback, options);
      const signal = options?.signal;
      const wake = () => model.call("faults.wake", id);
      try {
        if (waits.has(id)) {
          signal?.addEventListener("abort", wake);
          const failure = await waits.get(id);
          if (failure) throw failure;
          model.call("faults.resume", operation, signal);
        }
        return await (answer === undefined ? callback(signal) : answer);
      } finally {
        if (waits.delete(id)) signal?.removeEventListener("abort", wake);
        wakers.delete(id);
        model.call("faults.end", id);
      }
    },
    events: (values, options) => model.call("faults.events", values, options),
    inspect: () => model.call("faults.inspect"),
    dispose: () => model.call("faults.dispose"),
  };
  openItems.set(faults, () => model.call("faults.describeOpen"));
  return Object.freeze(faults);
}
