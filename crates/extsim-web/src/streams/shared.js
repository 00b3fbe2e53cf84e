// What both directions of stream are made of.
/* oxlint-disable no-unused-vars */

/** @typedef {{ promise: Promise<any>, resolve(value?: unknown): void, reject(reason: unknown): void }} Deferred */
/** @typedef {{ highWaterMark: number, size(chunk: unknown): unknown }} Strategy */

// A page may have replaced the global.
const NativePromise = /** @type {PromiseConstructor} */ ((async () => {})().constructor);
const ignore = () => {};

/** @returns {Deferred} */
const deferred = () => NativePromise.withResolvers();

/** One whose rejection is nobody's failure. */
function quietDeferred() {
  const made = deferred();
  made.promise.catch(ignore);
  return made;
}

/** The result of `action` as a promise. @param {() => unknown} action @returns {Promise<any>} */
function attempt(action) {
  try {
    return NativePromise.resolve(action());
  } catch (error) {
    return NativePromise.reject(error);
  }
}

/** @param {string} method @param {string} owner @param {string} detail */
const cannotExecute = (method, owner, detail) =>
  new TypeError(`Failed to execute '${method}' on '${owner}': ${detail}`);

/** Ties the objects of a class to their hidden state. @template T */
class Hidden {
  /** @type {WeakMap<object, T>} */
  states = new WeakMap();

  /** @param {any} object */
  of(object) {
    const state = this.states.get(object);
    if (!state) throw new TypeError("Illegal invocation");
    return state;
  }

  /** An instance, made without its constructor. @param {{ prototype: object }} kind @param {T} state */
  create(kind, state) {
    const object = Object.create(kind.prototype);
    this.states.set(object, state);
    return object;
  }
}

/** A method of a source, sink or transformer, read once. @param {any} holder @param {string} name @param {string} owner */
function hookOf(holder, name, owner) {
  const hook = holder?.[name];
  if (hook !== undefined && typeof hook !== "function") {
    throw new TypeError(`Failed to construct '${owner}': ${name} must be a function or undefined`);
  }
  return hook && ((/** @type {unknown[]} */ ...args) => Reflect.apply(hook, holder, args));
}

/** @param {any} given @param {number} usual @param {string} owner @returns {Strategy} */
function strategyOf(given, usual, owner) {
  const { highWaterMark = usual, size } = given ?? {};
  if (!(+highWaterMark >= 0)) {
    const detail = "A queuing strategy's highWaterMark property must be a nonnegative, non-NaN number";
    throw new RangeError(`Failed to construct '${owner}': ${detail}`);
  }
  return { highWaterMark: +highWaterMark, size: hookOf({ size }, "size", owner) ?? (() => 1) };
}

class ChunkQueue {
  /** @type {{ chunk: unknown, size: number }[]} */
  items = [];
  total = 0;

  /** @param {unknown} chunk @param {unknown} measured */
  push(chunk, measured) {
    const size = Number(measured);
    if (!(size >= 0 && size < Infinity)) {
      throw new RangeError(
        "The return value of a queuing strategy's size function must be a finite, non-NaN, non-negative number",
      );
    }
    this.items.push({ chunk, size });
    this.total += size;
  }

  shift() {
    const item = this.items.shift();
    this.total = Math.max(0, this.total - (item?.size ?? 0));
    return item?.chunk;
  }
}

/** @param {string} name @param {(chunk: any) => unknown} size */
function strategyClass(name, size) {
  return class {
    #highWaterMark;

    /** @param {any} init */
    constructor(init) {
      const highWaterMark = init?.highWaterMark;
      if (highWaterMark === undefined) {
        const member = "Failed to read the 'highWaterMark' property from 'QueuingStrategyInit'";
        throw new TypeError(`Failed to construct '${name}': ${member}: Required member is undefined.`);
      }
      this.#highWaterMark = +highWaterMark;
    }

    get highWaterMark() {
      return this.#highWaterMark;
    }

    get size() {
      return size;
    }
  };
}
