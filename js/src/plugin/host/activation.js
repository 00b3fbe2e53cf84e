// Each activation's signal, context and disposer.

import { attempt, ignore } from "../core/model.js";
import { deepFreeze, valueOrText } from "../core/wire.js";

/** @import { Model } from "../core/model.js" */
/** @import { Disposable } from "../core/types.js" */
/** @import { Plugin } from "./types.js" */

export class Activations {
  /** @type {Map<number, {controller: AbortController, disposer?: () => unknown}>} */
  #live = new Map();
  #model;
  #partsOfContext;

  /**
   * @param {Model} model
   * @param {(activation: number) => object} partsOfContext
   */
  constructor(model, partsOfContext) {
    this.#model = model;
    this.#partsOfContext = partsOfContext;
    model.on("abortActivation", ({ id, error }) => this.#live.get(id)?.controller.abort(model.error(error)));
    model.on("deactivated", (id) => {
      const disposer = this.#live.get(id)?.disposer;
      this.#live.delete(id);
      if (disposer) quietly(disposer);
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
