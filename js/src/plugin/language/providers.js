// The half of a registry that needs JavaScript: the providers' closures, and calling them.

import { ownValue } from "../core/wire.js";

/** @import { Model } from "../core/model.js" */
/** @import { Disposable, RequestOptions } from "../core/types.js" */

const METHODS = ["provideDiagnostics", "provide", "resolve", "provideDelta"];

/** @typedef {{id: number, provider: number, request: any, previous?: unknown, item?: unknown}} Begun */
/** @typedef {Record<string, (...args: unknown[]) => unknown>} Methods */

export class Providers {
  #model;
  #unregister;
  #check;
  /** @type {Map<number, {self: unknown, methods: Methods}>} */
  #registered = new Map();
  /** @type {WeakMap<object, {ticket: unknown, request: unknown}>} For each result that was handed out. */
  results = new WeakMap();

  /**
   * @param {Model} model
   * @param {string} unregister The operation that removes a provider.
   * @param {(call: Begun) => void} [check] Runs before and after a provider does, and may abort the call.
   */
  constructor(model, unregister, check) {
    this.#model = model;
    this.#unregister = unregister;
    this.#check = check;
    model.on("providerRemoved", (id) => this.#registered.delete(id));
  }

  /**
   * @param {string} operation
   * @param {unknown} selector
   * @param {unknown} provider
   * @param {unknown[]} args
   * @returns {Disposable}
   */
  register(operation, selector, provider, ...args) {
    const methods = Object.fromEntries(METHODS.map((name) => [name, findMethod(provider, name)]));
    const id = this.#model.call(operation, selector, methods, ...args);
    this.#registered.set(id, { self: provider, methods });
    return Object.freeze({ dispose: () => this.#model.call(this.#unregister, id) });
  }

  /**
   * Runs a request or a resolve.
   * @param {string} operation
   * @param {RequestOptions | undefined} options
   * @param {unknown[]} args
   * @returns {Promise<any>}
   */
  call(operation, options, ...args) {
    /** @type {Begun} */
    let call;
    try {
      call = this.#model.call(operation, options, ...args);
    } catch (error) {
      return Promise.reject(error);
    }
    this.#check?.(call);
    return this.#model.perform(call.id, (signal) => this.#ask(call, signal), {
      signal: options?.signal,
      read: (answer) => {
        this.#check?.(call);
        return answer;
      },
      accept: ({ result, ticket }) => {
        this.results.set(result, { ticket, request: call.request });
        return result;
      },
    });
  }

  /**
   * @param {Begun} call
   * @param {AbortSignal} signal
   */
  async #ask({ provider, request, previous, item }, signal) {
    const { self, methods } = /** @type {{self: unknown, methods: Methods}} */ (this.#registered.get(provider));
    /** @param {string} name @param {unknown[]} args */
    const invoke = (name, ...args) => Reflect.apply(methods[name], self, [request, ...args, Object.freeze({ signal })]);
    if (item) return { answer: await invoke("resolve", item) };
    if (previous) {
      const delta = await invoke("provideDelta", previous);
      if (delta !== null || signal.aborted) return { answer: delta, isDelta: true };
    }
    return { answer: await invoke(request.kind ? "provide" : "provideDiagnostics") };
  }
}

/**
 * A provider may be an instance of a class. No getter is run.
 * @param {unknown} provider
 * @param {string} name
 */
function findMethod(provider, name) {
  let holder = provider;
  while (holder && !Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
  return ownValue(holder, name);
}
