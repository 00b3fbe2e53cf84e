// How a value crosses between a host and an isolated plugin. Both ends run this.
//
// Plain data is copied. A function, promise, signal or error gets a stand-in, and is itself again when it comes back.
// Any other object is seen through a proxy, so that a validator judges what it would judge without a membrane.

import { DataValidationError, PluginSdkError } from "../core/errors.js";
import { ignore, optionalPromises } from "../core/model.js";
import { isBytes, ownValue } from "../core/wire.js";

const MAX_DEPTH = 128;
const PROTOTYPES = [Object.prototype, Array.prototype];

/** @typedef {(operation: string, ...args: unknown[]) => any} Send */

export class Values {
  /** @type {Map<number, any>} What this end has lent, or stands in for. The two ends number apart, by sign. */
  #byId = new Map();
  /** @type {WeakMap<object, number>} */
  #ids = new WeakMap();
  /** @type {Map<number, {resolve(value: unknown): void, reject(reason: unknown): void, stack?: string}>} */
  #awaited = new Map();
  /** @type {Map<number, AbortController>} */
  #controllers = new Map();
  /** @type {Map<number, Uint8Array>} Lent bytes that have not been wiped. */
  #lentBytes = new Map();
  #lastId = 0;
  #step;
  #ask;
  #tell;
  /** How many promises this end has lent and not yet settled. */
  promisesOwed = 0;

  /**
   * @param {1 | -1} step The sign of this end's IDs.
   * @param {Send} ask Runs an operation at the other end.
   * @param {Send} tell The same, when nobody needs the outcome.
   */
  constructor(step, ask, tell) {
    this.#step = step;
    this.#ask = ask;
    this.#tell = tell;
  }

  /**
   * @param {any} value
   * @param {Set<object>} [ancestors]
   * @returns {unknown} JSON, in which every array begins with a tag.
   */
  encode(value, ancestors = new Set()) {
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "number":
        if (Object.is(value, -0)) return ["number", "-0"];
        return Number.isFinite(value) ? value : ["number", String(value)];
      case "undefined":
        return ["undefined"];
      case "bigint":
      case "symbol":
        return [typeof value, String(value)];
    }
    if (value === null) return null;
    const id = this.#ids.get(value);
    if (id !== undefined) return ["known", id];
    if (typeof value === "function") return ["function", this.#lend(value)];
    if (PROTOTYPES.includes(value)) return ["prototype", PROTOTYPES.indexOf(value)];
    const fields = ancestors.has(value) || ancestors.size >= MAX_DEPTH ? undefined : plainFields(value);
    return fields ? this.#copy(value, fields, ancestors) : this.#encodeLive(value);
  }

  /** @param {object} object @param {[string, unknown][]} fields @param {Set<object>} ancestors */
  #copy(object, fields, ancestors) {
    ancestors.add(object);
    const values = fields.map(([, value]) => this.encode(value, ancestors));
    ancestors.delete(object);
    if (Array.isArray(object)) return ["array", Object.isFrozen(object), values];
    // A method must find the original as its `this`. The original may change, so it is copied anew each time.
    const id = fields.some(([, value]) => typeof value === "function") ? this.#nextId() : 0;
    if (id) this.#byId.set(id, object);
    return ["object", Object.isFrozen(object), values, fields.map(([key]) => key), id];
  }

  /** @param {any} value */
  #encodeLive(value) {
    if (isBytes(value)) {
      const id = this.#nextId();
      this.#lentBytes.set(id, value);
      return ["bytes", id, Array.from(value)];
    }
    if (value instanceof Promise) return this.#lendPromise(value);
    const id = this.#lend(value);
    if (value instanceof AbortSignal) {
      value.addEventListener("abort", () => this.#tell("abort", id, value.reason));
      return ["signal", id, value.aborted, this.encode(value.reason)];
    }
    if (!(value instanceof Error)) return ["proxy", id, Array.isArray(value)];
    const kind = value instanceof DataValidationError ? "data" : value instanceof PluginSdkError ? "sdk" : "other";
    /** @param {string} key */
    const text = (key) => (typeof ownValue(value, key) === "string" ? ownValue(value, key) : undefined);
    const fields = { name: text("name"), code: text("code"), path: text("path"), reason: text("reason") };
    return ["error", id, kind, text("message") ?? "", fields];
  }

  /** @param {Promise<unknown>} promise */
  #lendPromise(promise) {
    const id = this.#nextId();
    /** @param {string} operation */
    const settle = (operation) => (/** @type {unknown} */ outcome) => {
      this.promisesOwed--;
      this.#tell(operation, id, outcome);
    };
    this.promisesOwed++;
    promise.then(settle("resolve"), settle("reject"));
    return ["promise", id, optionalPromises.has(promise)];
  }

  /** Whether this end waits for a promise of the other's. */
  get isAwaiting() {
    return this.#awaited.size > 0;
  }

  #nextId() {
    return (this.#lastId += this.#step);
  }

  /** @param {object} value */
  #lend(value) {
    const id = this.#nextId();
    this.#know(id, value);
    return id;
  }

  /** @template {object} T @param {number} id @param {T} value */
  #know(id, value) {
    this.#byId.set(id, value);
    this.#ids.set(value, id);
    return value;
  }

  /**
   * @param {any} wire
   * @returns {any}
   */
  decode(wire) {
    if (!Array.isArray(wire)) return wire;
    const [tag, first, ...rest] = wire;
    switch (tag) {
      case "number":
        return Number(first);
      case "bigint":
        return BigInt(first);
      case "symbol":
        return Symbol(first);
      case "known":
        return this.#byId.get(first);
      case "prototype":
        return PROTOTYPES[first];
      case "array":
      case "object":
        return this.#decodeCopy(first, rest[0], rest[1], rest[2]);
      case "function":
        return this.#know(first, remoteFunction(this.#ask));
      case "proxy":
        return this.#know(first, remoteObject(this.#ask, rest[0]));
      case "error":
        return this.#know(first, buildError(rest[0], rest[1], rest[2]));
      case "bytes": {
        const bytes = Uint8Array.from(rest[0]);
        this.#byId.set(first, bytes);
        return bytes;
      }
      case "promise": {
        const stack = this.#step < 0 ? new Error().stack?.replace(/^Error/, "") : undefined;
        const promise = new Promise((resolve, reject) => this.#awaited.set(first, { resolve, reject, stack }));
        if (rest[0]) promise.catch(ignore);
        return promise;
      }
      case "signal": {
        const controller = new AbortController();
        if (rest[0]) controller.abort(this.decode(rest[1]));
        else this.#controllers.set(first, controller);
        return this.#know(first, controller.signal);
      }
      default:
        return undefined;
    }
  }

  /** @param {boolean} frozen @param {unknown[]} wires @param {string[]} [keys] @param {number} [id] */
  #decodeCopy(frozen, wires, keys, id) {
    const values = wires.map((wire) => this.decode(wire));
    const copy = keys ? Object.fromEntries(keys.map((key, index) => [key, values[index]])) : values;
    if (id) this.#ids.set(copy, id);
    return frozen ? Object.freeze(copy) : copy;
  }

  /** @param {number} id @param {"resolve" | "reject"} how @param {unknown} outcome */
  settle(id, how, outcome) {
    const awaited = this.#awaited.get(id);
    this.#awaited.delete(id);
    // The plugin's author wants the line that made the call.
    if (awaited?.stack && outcome instanceof PluginSdkError) Reflect.set(outcome, "stack", outcome + awaited.stack);
    awaited?.[how](outcome);
  }

  /** @param {number} id @param {unknown} reason */
  abort(id, reason) {
    const controller = this.#controllers.get(id);
    this.#controllers.delete(id);
    controller?.abort(reason);
  }

  /** The lent bytes that their owner has zeroed since the last message. */
  takeWiped() {
    const wiped = [...this.#lentBytes].filter(([, bytes]) => !bytes.length || bytes.every((byte) => byte === 0));
    return wiped.map(([id]) => (this.#lentBytes.delete(id), id));
  }

  /** @param {number} id */
  wipe(id) {
    const bytes = this.#byId.get(id);
    this.#byId.delete(id);
    // If the buffer was transferred, the view is empty and `fill` would throw.
    if (bytes?.length) Uint8Array.prototype.fill.call(bytes, 0);
  }

  /** The other end is gone. @param {unknown} reason */
  end(reason) {
    for (const { reject } of this.#awaited.values()) reject(reason);
    for (const table of [this.#awaited, this.#byId, this.#controllers, this.#lentBytes]) table.clear();
  }
}

/**
 * The fields of a dense array or a plain object, unless it has anything that a copy would hide.
 * @param {object} object
 * @returns {[string, unknown][] | undefined}
 */
function plainFields(object) {
  const isArray = Array.isArray(object);
  if (Object.getPrototypeOf(object) !== PROTOTYPES[Number(isArray)]) return undefined;
  const keys = Reflect.ownKeys(object);
  // An array's keys are its indexes, then `length`, then any others.
  if (isArray && (keys.pop() !== "length" || keys.length !== object.length)) return undefined;
  /** @type {[string, unknown][]} */
  const fields = [];
  for (const key of keys) {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (typeof key === "symbol" || !descriptor?.enumerable || !("value" in descriptor)) return undefined;
    fields.push([key, descriptor.value]);
  }
  return fields;
}

/** @param {string} kind @param {string} message @param {any} fields */
function buildError(kind, message, fields) {
  if (kind === "data") return new DataValidationError(fields.path, fields.reason, fields.code, message);
  return kind === "sdk" ? new PluginSdkError(fields.code, message) : Object.assign(new Error(message), fields);
}

/** @param {Send} ask */
function remoteFunction(ask) {
  /** @this {unknown} @param {unknown[]} args */
  function remote(...args) {
    return ask("apply", remote, this, ...args);
  }
  return remote;
}

/** @param {Send} ask @param {boolean} isArray */
function remoteObject(ask, isArray) {
  /** @type {object} */
  const remote = new Proxy(isArray ? [] : {}, {
    get: (_, key) => (typeof key === "string" ? ask("get", remote, key) : undefined),
    getPrototypeOf: () => ask("getPrototypeOf", remote),
    ownKeys: () => ask("ownKeys", remote),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = typeof key === "string" ? ask("getOwnPropertyDescriptor", remote, key) : undefined;
      // A proxy may call a property fixed only if its target's is.
      const loosened = isArray && key === "length" ? { writable: true } : { configurable: true };
      return descriptor && { ...descriptor, ...loosened };
    },
  });
  return remote;
}
