// The JavaScript half of `extsim_plugin::Model`: it makes calls, performs their effects and runs operations.

import { DataValidationError, PluginSdkError } from "./errors.js";
import { createNativeModel } from "./native.js";
import { build, ownValue, read } from "./wire.js";

/** @import { Code, Reason } from "./errors.js" */
/** @import { Runtime } from "./types.js" */

/** @typedef {{code: Code, message: string, raised: boolean, rethrown: boolean, path?: string, reason?: Reason}} ErrorData */
/** @typedef {{value?: any, error?: ErrorData, needsUuids?: number, effects: [string, any][]}} Reply */

/**
 * @typedef {object} PerformOptions
 * @property {AbortSignal} [signal] The caller's signal, which Rust has checked.
 * @property {boolean} [startNow] Starts the callback before `perform` returns.
 * @property {(result: any) => unknown} [read] Turns the callback's result into what Rust is shown.
 * @property {(value: any) => unknown} [accept] Turns Rust's answer into what the caller gets, in the same turn.
 */

/** One operation's signal and promise. */
class Pending {
  controller = new AbortController();
  /** @type {(value: unknown) => void} */
  resolve = ignore;
  /** @type {(error: unknown) => void} */
  reject = ignore;
  stopListening = ignore;
  /** @type {Promise<any>} */
  promise = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
}

export function ignore() {}

/** @type {WeakSet<object>} The errors that say that a limit ended an isolated plugin. */
export const limitErrors = new WeakSet();

/** @type {WeakSet<object>} See `optional`. */
export const optionalPromises = new WeakSet();

/**
 * Marks a promise that a plugin need not await, so that its failure is not an unhandled rejection in any realm.
 * @template T
 * @param {Promise<T>} promise
 */
export function optional(promise) {
  promise.catch(ignore);
  optionalPromises.add(promise);
  return promise;
}

export class Model {
  #native;
  #runtime;
  /** @type {Map<string, (data: any) => void>} */
  #handlers = new Map();
  /** @type {Map<number, Pending>} */
  #operations = new Map();
  /** @type {Map<number, unknown>} */
  #timers = new Map();
  /** @type {Set<number>} Cleared by a listener's call while the effect that sets them was still waiting. */
  #clearedEarly = new Set();
  /** @type {WeakSet<object>} */
  #raised = new WeakSet();

  /** @param {Runtime} [runtime] From `checkRuntime`. Without one, the model has no time, timers or UUIDs. */
  constructor(runtime, native = createNativeModel()) {
    this.#native = native;
    this.#runtime = /** @type {Runtime} */ (runtime);
    this.on("begin", (id) => this.#operations.set(id, new Pending()));
    this.on("abort", ({ id, error }) => this.#abort(id, this.error(error)));
    this.on("setTimer", ([id, delayMs]) => this.#setTimer(id, delayMs));
    this.on("clearTimer", (id) => this.#clearTimer(id));
  }

  /**
   * Sets the one handler of an effect that Rust emits. The handler may call the model again.
   * @param {string} effect
   * @param {(data: any) => void} handler
   */
  on(effect, handler) {
    this.#handlers.set(effect, handler);
  }

  /**
   * Runs an operation in Rust and performs its effects. Returns its deeply frozen answer, or throws its error.
   * @param {string} operation
   * @param {unknown[]} args
   * @returns {any}
   */
  call(operation, ...args) {
    const { value, error } = this.#exchange(operation, args);
    if (error) throw this.error(error);
    return value;
  }

  /**
   * Runs the callback of an operation that Rust has begun. It starts in a later microtask, unless aborted first.
   * @param {number} id From `Context::begin`.
   * @param {(signal: AbortSignal) => unknown} callback
   * @param {PerformOptions} [options]
   * @returns {Promise<any>} Settles with what Rust's `finish` returns, or with the first abort.
   */
  perform(id, callback, { signal, startNow = false, read = same, accept = same } = {}) {
    const pending = /** @type {Pending} */ (this.#operations.get(id));
    const ownSignal = pending.controller.signal;
    if (signal && !ownSignal.aborted) {
      const cancel = () => this.call("core.cancel", id);
      signal.addEventListener("abort", cancel);
      pending.stopListening = () => signal.removeEventListener("abort", cancel);
      if (signal.aborted) cancel();
    }

    /** @param {boolean} threw @param {unknown} outcome */
    const finish = (threw, outcome) => {
      pending.stopListening();
      try {
        const shown = threw ? this.describe(outcome) : outcome;
        const { value, error } = this.#exchange(threw ? "core.threw" : "core.returned", [id, shown]);
        if (error) pending.reject(error.rethrown ? outcome : this.error(error));
        else if (!ownSignal.aborted) pending.resolve(accept(value));
      } catch (error) {
        pending.reject(error);
      }
      this.#operations.delete(id);
    };
    /** @param {unknown} result */
    const returned = (result) => {
      try {
        finish(false, read(result));
      } catch (error) {
        finish(true, error); // `read` ran a getter of the result's.
      }
    };
    const start = () => {
      if (ownSignal.aborted) return finish(true, ownSignal.reason);
      attempt(() => callback(ownSignal)).then(returned, (error) => finish(true, error));
    };
    if (startNow && !ownSignal.aborted) start();
    else Promise.resolve().then(start);
    return pending.promise;
  }

  /**
   * Builds the error that Rust described with `Error::to_value`.
   * @param {ErrorData} data
   * @returns {PluginSdkError}
   */
  error({ code, message, raised, path, reason }) {
    if (String(code) === "unsafe_path") return Object.assign(new Error(message), { name: "WorkspaceError", code });
    const error = reason ? new DataValidationError(path ?? "", reason, code, message) : new PluginSdkError(code, message);
    return raised ? this.raise(error) : error;
  }

  /**
   * Marks an error as raised by this model, so that it passes through a command handler unchanged.
   * @template {object} T
   * @param {T} error
   */
  raise(error) {
    this.#raised.add(error);
    return error;
  }

  /**
   * What Rust may know of an exception, for `Thrower::map`. It leaves out the text.
   * @param {any} thrown
   */
  describe(thrown) {
    if (limitErrors.has(thrown)) return { limit: thrown.message };
    const code = ownValue(thrown, "code");
    if (typeof code !== "string") return {};
    return { code, sdk: thrown instanceof PluginSdkError, raised: this.#raised.has(thrown) };
  }

  /**
   * @param {string} operation
   * @param {unknown[]} args
   */
  #exchange(operation, args) {
    const values = read(args);
    const now = this.#runtime?.now();
    /** @param {string[]} uuids @returns {Reply} */
    const send = (uuids) => {
      const request = JSON.stringify(["a", ...read([now, uuids]), ...values]);
      return build(JSON.parse(this.#native.call(operation, request)));
    };
    let reply = send([]);
    if (reply.needsUuids) {
      this.#performEffects(reply);
      reply = send(Array.from({ length: reply.needsUuids }, () => this.#runtime.randomUUID()));
    }
    this.#performEffects(reply);
    return reply;
  }

  /** @param {Reply} reply */
  #performEffects({ effects }) {
    for (const [name, data] of effects) /** @type {(data: any) => void} */ (this.#handlers.get(name))(data);
  }

  /** @param {number} id @param {PluginSdkError} reason */
  #abort(id, reason) {
    const pending = /** @type {Pending} */ (this.#operations.get(id));
    pending.stopListening();
    pending.controller.abort(reason);
    pending.reject(reason);
  }

  /** @param {number} id @param {number} delayMs */
  #setTimer(id, delayMs) {
    if (this.#clearedEarly.delete(id)) return;
    const fire = () => {
      this.#timers.delete(id);
      this.call("core.timerFired", id);
    };
    try {
      this.#timers.set(id, this.#runtime.setTimeout(fire, delayMs));
    } catch (error) {
      this.call("core.timerRefused", id, this.describe(error));
    }
  }

  /** @param {number} id */
  #clearTimer(id) {
    const handle = this.#timers.get(id);
    if (this.#timers.delete(id)) this.#runtime.clearTimeout(handle);
    else this.#clearedEarly.add(id);
  }
}

/** @param {unknown} value */
function same(value) {
  return value;
}

/**
 * The body of an *async* method: a throw becomes a rejection. Unlike an `async` function, it adds no turns.
 * @template T
 * @param {() => T | PromiseLike<T>} body
 * @returns {Promise<T>}
 */
export function attempt(body) {
  try {
    return Promise.resolve(body());
  } catch (error) {
    return Promise.reject(error);
  }
}

/** @type {Model | undefined} */
let stateless;

/**
 * Calls an operation that has no state, such as a validator.
 * @param {string} operation
 * @param {unknown[]} args
 * @returns {any}
 */
export function callStatic(operation, ...args) {
  return (stateless ??= new Model()).call(operation, ...args);
}

/**
 * Looks up the globals at each call, so that a test runner's fake timers work.
 * @type {Runtime}
 */
const DEFAULT_RUNTIME = {
  now: () => Date.now(),
  setTimeout: (callback, delayMs) => setTimeout(callback, delayMs),
  clearTimeout: (handle) => clearTimeout(handle),
  randomUUID: () => crypto.randomUUID(),
};

/**
 * A checked copy of a `runtime` option, or the default runtime.
 * @param {Runtime} [runtime]
 * @returns {Runtime}
 */
export function checkRuntime(runtime) {
  if (runtime === undefined) return DEFAULT_RUNTIME;
  callStatic("core.checkRuntime", runtime);
  return Object.freeze({
    now: runtime.now.bind(runtime),
    setTimeout: runtime.setTimeout.bind(runtime),
    clearTimeout: runtime.clearTimeout.bind(runtime),
    randomUUID: runtime.randomUUID.bind(runtime),
  });
}
