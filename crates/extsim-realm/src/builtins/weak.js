// `WeakRef` and `FinalizationRegistry` for a collector that never runs, as the language allows.
(() => {
  "use strict";

  /** @param {unknown} value */
  const canBeWeak = (value) =>
    typeof value === "symbol" ? Symbol.keyFor(value) === undefined : Object(value) === value;

  class WeakRef {
    #target;

    /** @param {WeakKey} target */
    constructor(target) {
      if (!canBeWeak(target)) throw new TypeError("WeakRef: invalid target");
      this.#target = target;
    }

    deref() {
      return this.#target;
    }
  }

  class FinalizationRegistry {
    /** @type {WeakSet<WeakKey>} */
    #tokens = new WeakSet();

    /** @param {unknown} cleanup */
    constructor(cleanup) {
      if (typeof cleanup !== "function") throw new TypeError("FinalizationRegistry: cleanup must be callable");
    }

    /** @param {WeakKey} target @param {unknown} held @param {WeakKey | undefined} token */
    register(target, held, token = undefined) {
      const method = "FinalizationRegistry.prototype.register";
      if (!canBeWeak(target)) throw new TypeError(`${method}: invalid target`);
      if (target === held) throw new TypeError(`${method}: target and holdings must not be same`);
      if (token !== undefined) this.#tokens.add(checked(token));
    }

    /** @param {WeakKey} token */
    unregister(token) {
      return this.#tokens.delete(checked(token));
    }
  }

  /** @param {WeakKey} token */
  function checked(token) {
    if (!canBeWeak(token)) throw new TypeError(`Invalid unregisterToken ('${String(token)}')`);
    return token;
  }

  for (const { prototype, name } of [WeakRef, FinalizationRegistry]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
  return { WeakRef, FinalizationRegistry };
})();
