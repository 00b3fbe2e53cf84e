// Copies values to and from the text that crosses to Rust (crates/extsim-plugin/src/data/wire.rs).
// It judges nothing: what is not data is described by a tag, and Rust decides whether that is allowed.

const MAX_DEPTH = 96;
const MAX_NODES = 300_000;
const CHARACTERS_PER_NODE = 64;
const LONE_SURROGATE = /\p{Surrogate}/u;

const typedArrayName = /** @type {(this: unknown) => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get
);

/**
 * Works on a `Uint8Array` of any realm.
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
export function isBytes(value) {
  return typedArrayName.call(value) === "Uint8Array";
}

/**
 * An own data property, read without running a getter.
 * @param {unknown} object
 * @param {string} key
 * @returns {any}
 */
export function ownValue(object, key) {
  try {
    return Object.getOwnPropertyDescriptor(object, key)?.value;
  } catch {
    return undefined; // It is null, undefined, or a proxy that throws.
  }
}

/** @type {WeakMap<object, unknown>} */
const captures = new WeakMap();

/**
 * Copies a value now, for a later call. The result can be passed wherever the value could.
 * @param {unknown} value
 * @param {number} [maxNodes] Raises the bound past which Rust is told only that the value is too large.
 * @returns {object}
 */
export function capture(value, maxNodes = MAX_NODES) {
  const token = {};
  captures.set(token, new Reader(maxNodes).read(value));
  return token;
}

/**
 * For validators that also take JSON text. Rust reads it with `Field::value_or_text`.
 * @param {unknown} input
 */
export function valueOrText(input) {
  if (typeof input !== "string") return { value: input };
  try {
    return { text: input, value: JSON.parse(input.replace(/^\ufeff/, "")) };
  } catch {
    return { text: input };
  }
}

/** One walk over a value. It runs none of the value's code, but for a proxy's traps, which cannot be avoided. */
class Reader {
  /** @type {Set<object>} */
  #ancestors = new Set();
  #nodesLeft;

  /** @param {number} maxNodes */
  constructor(maxNodes) {
    this.#nodesLeft = maxNodes;
  }

  /**
   * @param {unknown} value
   * @returns {unknown}
   */
  read(value) {
    if (!this.#spend(typeof value === "string" ? value.length : 0)) return ["too-large"];
    switch (typeof value) {
      case "boolean":
        return value;
      case "string":
        return text(value);
      case "number":
        if (Object.is(value, -0)) return ["number", "-0"];
        return Number.isFinite(value) ? value : ["number", String(value)];
      case "object":
        return value && (captures.has(value) ? captures.get(value) : this.#enter(value));
      default:
        return [typeof value];
    }
  }

  /** @param {number} characters */
  #spend(characters) {
    this.#nodesLeft -= 1 + characters / CHARACTERS_PER_NODE;
    return this.#nodesLeft >= 0;
  }

  /** @param {object} object */
  #enter(object) {
    if (this.#ancestors.has(object)) return ["cycle"];
    if (this.#ancestors.size >= MAX_DEPTH) return ["too-large"];
    this.#ancestors.add(object);
    try {
      return this.#object(object);
    } catch {
      return ["instance"]; // A proxy threw.
    } finally {
      this.#ancestors.delete(object);
    }
  }

  /** @param {object} object */
  #object(object) {
    const prototype = Object.getPrototypeOf(object);
    // Of any realm, `Array.prototype` is an array and `Object.prototype` has no prototype.
    if (Array.isArray(object)) return Array.isArray(prototype) ? this.#array(object) : ["instance"];
    if (prototype === null || (Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, "isPrototypeOf"))) {
      return this.#fields(object);
    }
    if (isBytes(object)) {
      const bytes = new Uint8Array(object);
      return this.#spend(bytes.length) ? ["bytes", latin1(bytes)] : ["too-large"];
    }
    return object instanceof AbortSignal ? ["signal", Reflect.get(AbortSignal.prototype, "aborted", object)] : ["instance"];
  }

  /** @param {unknown[]} array */
  #array(array) {
    if (array.length > this.#nodesLeft) return ["too-large"];
    /** @type {unknown[]} */
    const wire = ["a"];
    for (let index = 0; index < array.length; index++) {
      const descriptor = Object.getOwnPropertyDescriptor(array, index);
      if (!descriptor) return ["sparse"];
      wire.push(this.#property(descriptor));
    }
    return Reflect.ownKeys(array).length === array.length + 1 ? wire : ["extra-keys"];
  }

  /** @param {object} object */
  #fields(object) {
    const keys = Reflect.ownKeys(object);
    if (keys.length > this.#nodesLeft) return ["too-large"];
    /** @type {unknown[]} */
    const wire = ["o"];
    for (const key of keys) {
      if (typeof key === "symbol") return ["extra-keys"];
      this.#nodesLeft -= key.length / CHARACTERS_PER_NODE;
      if (this.#nodesLeft < 0) return ["too-large"];
      wire.push(text(key), this.#property(Object.getOwnPropertyDescriptor(object, key) ?? {}));
    }
    return wire;
  }

  /** @param {PropertyDescriptor} descriptor */
  #property(descriptor) {
    if (!("value" in descriptor)) return ["accessor"];
    return descriptor.enumerable ? this.read(descriptor.value) : ["hidden"];
  }
}

/** @param {string} string */
function text(string) {
  return LONE_SURROGATE.test(string) ? ["utf16", ...string.split("").map((unit) => unit.charCodeAt(0))] : string;
}

/** @param {Uint8Array} bytes */
function latin1(bytes) {
  let string = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    string += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return string;
}

/**
 * The wire form of each value. Each has a bound of its own.
 * @param {unknown[]} values
 */
export function read(values) {
  return values.map((value) => new Reader(MAX_NODES).read(value));
}

/**
 * Builds a deeply frozen value in this realm. Bytes are a fresh `Uint8Array`, which cannot be frozen.
 * @param {any} wire
 * @returns {any}
 */
export function build(wire) {
  if (!Array.isArray(wire)) return wire;
  switch (wire[0]) {
    case "a":
      return Object.freeze(wire.slice(1).map(build));
    case "o": {
      const entries = [];
      for (let index = 1; index < wire.length; index += 2) entries.push([wire[index], build(wire[index + 1])]);
      return Object.freeze(Object.fromEntries(entries));
    }
    case "bytes":
      return Uint8Array.from(/** @type {string} */ (wire[1]), (character) => character.charCodeAt(0));
    default:
      return undefined;
  }
}

/**
 * Freezes an API object that this layer made, and the plain objects and arrays in it.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function deepFreeze(value) {
  const isPlain = Array.isArray(value) || (value && Object.getPrototypeOf(value) === Object.prototype);
  if (isPlain && !Object.isFrozen(value)) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
