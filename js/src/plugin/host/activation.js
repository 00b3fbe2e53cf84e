// Each activation's signal, context and disposer.

import { attempt, ignore } from "../core/model.js";
import { deepFreeze, valueOrText } from "../core/wire.js";

/** @import { Model } from "../core/model.js" */
/** @import { Disposable, Runtime } from "../core/types.js" */
/** @import { Plugin } from "./types.js" */

/**
 * What an isolated plugin needs of its host, by the signal of its context. `runtime` is the host's option.
 * @type {WeakMap<AbortSignal, {runtime?: Runtime, afterDisposer?: () => void}>}
 */
export const hostings = new WeakMap();

export class Activations {
  /** @type {Map<number, {controller: AbortController, disposer?: () => unknown}>} */
  #live = new Map();
  #model;
  #partsOfContext;
  #runtime;

  /**
   * @param {Model} model
   * @param {(activation: number) => object} partsOfContext
   * @param {Runtime} [runtime]
   */
  constructor(model, partsOfContext, runtime) {
    this.#runtime = runtime;
    this.#model = model;
    this.#partsOfContext = partsOfContext;
    model.on("abortActivation", ({ id, error }) => this.#live.get(id)?.controller.abort(model.error(error)));
    model.on("deactivated", (id) => {
      const live = this.#live.get(id);
      this.#live.delete(id);
      if (live?.disposer) quietly(live.disposer);
      if (live) hostings.get(live.controller.signal)?.afterDisposer?.();
    });
  }

  /**
   * @param {Plugin} plugin
   * @returns {Promise<Disposable>}
   */
  activate(plugin) {
    const activate = plugin?.activate;
    const { id, operation, context } = this.#model.call("host.activate", valueOrText(plugin?.manifest), activate);
    const controller = new AbortController();
    hostings.set(controller.signal, { runtime: this.#runtime });

    /** @param {AbortSignal} starting Aborts on timeout or deactivation, with the error that the caller gets. */
    const start = (starting) => {
      this.#live.set(id, { controller });
      starting.addEventListener("abort", () => controller.abort(starting.reason));
      return activate.call(plugin, deepFreeze({ ...context, signal: controller.signal, ...this.#partsOfContext(id) }));
    };
    /** @param {any} result */
    const settled = (result) => {
      const dispose = result?.dispose;
      if (typeof dispose === "function") this.#keepDisposer(id, () => dispose.call(result));
      return result === undefined ? undefined : { dispose };
    };
    return this.#model.perform(operation, start, {
      startNow: true,
      read: settled,
      accept: () => Object.freeze({ dispose: () => this.#model.call("host.endActivation", id) }),
    });
  }

  /** @param {number} id @param {() => unknown} disposer */
  #keepDisposer(id, disposer) {
    const live = this.#live.get(id);
    if (live) live.disposer = disposer;
    else quietly(disposer);
  }
}

/** @param {() => unknown} disposer */
function quietly(disposer) {
  attempt(disposer).catch(ignore);
}
