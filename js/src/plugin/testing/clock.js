import { Model, callStatic } from "../core/model.js";
import { deepFreeze } from "../core/wire.js";
import { callSite, openItems } from "./leaks.js";

/** @import { RunOptions, RunResult, TestClock, TestClockOptions } from "./types.js" */

/**
 * Lets promise callbacks run, and nothing else: no real or virtual timer fires.
 * @param {number} [turns] How many turns of the microtask queue to await, from 1 to 1024. The default is 32.
 * @returns {Promise<void>}
 */
export async function flushTestMicrotasks(turns) {
  for (let left = callStatic("clock.turns", turns); left > 0; left--) await Promise.resolve();
}

/**
 * Virtual time and seeded UUIDs, for whatever is given its `runtime`. It patches no global.
 * @param {TestClockOptions} [options]
 * @returns {TestClock}
 */
export function createTestClock(options) {
  const model = new Model();
  model.call("clock.new", options);
  /** @type {Map<unknown, () => void>} */
  const callbacks = new Map();
  const now = () => model.call("clock.now");

  /**
   * @param {number | undefined} ms
   * @param {RunOptions} [limits]
   * @returns {Promise<RunResult>}
   */
  async function run(ms, limits) {
    model.call("clock.beginRun", ms, limits);
    try {
      await flushTestMicrotasks();
      for (let handle; (handle = model.call("clock.step")); ) {
        const callback = callbacks.get(handle);
        callbacks.delete(handle);
        callback?.();
        await flushTestMicrotasks();
      }
      if (ms !== undefined) await flushTestMicrotasks();
    } catch (error) {
      model.call("clock.endRun");
      throw error;
    }
    return model.call("clock.endRun");
  }

  /** @type {TestClock} */
  const clock = {
    seed: model.call("clock.seed"),
    runtime: {
      now,
      setTimeout(callback, delayMs) {
        const handle = model.call("clock.setTimeout", callback, delayMs, callSite());
        callbacks.set(handle, callback);
        return handle;
      },
      clearTimeout(handle) {
        if (callbacks.delete(handle)) model.call("clock.clearTimeout", handle);
      },
      randomUUID: () => model.call("clock.randomUUID"),
    },
    now,
    advance(ms, limits) {
      model.call("clock.checkSpan", ms);
      return run(ms, limits);
    },
    runUntilIdle: (limits) => run(undefined, limits),
    inspect: () => model.call("clock.inspect"),
    dispose() {
      model.call("clock.dispose");
      callbacks.clear();
    },
  };
  openItems.set(clock, () => model.call("clock.describeOpen"));
  return deepFreeze(clock);
}
