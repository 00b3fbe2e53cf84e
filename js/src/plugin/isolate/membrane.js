// One end of the conversation between a host and an isolated plugin. It knows no method of either.
//
// The ends take turns. While one waits for an answer it serves the other's calls, so calls nest as on one stack.

import { Values } from "./values.js";

const { parse, stringify } = JSON;
const { apply, get, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

/**
 * @typedef {object} End
 * @property {1 | -1} sign Differs between the ends.
 * @property {(message: string) => string} exchange Gives the turn away, and returns the other end's next message.
 * @property {import("./values.js").Send} [ask] Goes around each call to the other end, and calls `Membrane.ask`.
 * @property {Record<string, Function>} [operations] What the other end may ask for besides.
 * @property {(error: unknown) => void} [onThrow] Sees each exception or rejection that leaves this end.
 */

export class Membrane {
  #end;
  /** @type {Record<string, Function>} */
  #operations;

  /** @param {End} end */
  constructor(end) {
    this.#end = end;
    const ask = end.ask ?? this.ask.bind(this);
    const values = new Values(end.sign, ask, (operation, id, outcome) => {
      if (operation === "reject") end.onThrow?.(outcome);
      try {
        ask(operation, id, outcome);
      } catch (error) {
        // Either the other end is gone, or the outcome is a proxy that throws.
        if (operation === "resolve") quietly(() => ask("reject", id, error));
      }
    });
    this.values = values;
    this.#operations = {
      apply: (/** @type {Function} */ target, /** @type {unknown} */ self, /** @type {unknown[]} */ ...args) =>
        apply(target, self, args),
      get,
      getOwnPropertyDescriptor,
      getPrototypeOf,
      ownKeys,
      resolve: (/** @type {number} */ id, /** @type {unknown} */ value) => values.settle(id, "resolve", value),
      reject: (/** @type {number} */ id, /** @type {unknown} */ reason) => values.settle(id, "reject", reason),
      abort: values.abort.bind(values),
      ...end.operations,
    };
  }

  /**
   * Runs an operation at the other end. Returns its result, or throws its exception.
   * @type {import("./values.js").Send}
   */
  ask(operation, ...args) {
    const [kind, [outcome]] = this.serve(this.#send(operation, args));
    if (kind === "threw") throw outcome;
    return outcome;
  }

  /** Tells the other end, which is waiting for calls, that there are no more for now. Serves its calls meanwhile. */
  release() {
    this.serve(this.#send("returned", []));
  }

  /**
   * Serves calls, from this message on, until one is an answer.
   * @param {string} message
   * @returns {[string, any[]]}
   */
  serve(message) {
    for (;;) {
      const [kind, wires, wiped] = parse(message);
      for (const id of wiped) this.values.wipe(id);
      // Not `map`, which would show in the stack of an error.
      const args = [];
      for (const wire of wires) args.push(this.values.decode(wire));
      if (kind === "returned" || kind === "threw") return [kind, args];
      message = this.#end.exchange(this.#answer(kind, args));
    }
  }

  /** @param {string} operation @param {unknown[]} args */
  #answer(operation, args) {
    try {
      return this.#write("returned", [apply(this.#operations[operation], undefined, args)]);
    } catch (error) {
      this.#end.onThrow?.(error);
      try {
        return this.#write("threw", [error]);
      } catch {
        return this.#write("threw", [undefined]); // The other end waits, and must hear something.
      }
    }
  }

  /** @param {string} kind @param {unknown[]} args */
  #send(kind, args) {
    return this.#end.exchange(this.#write(kind, args));
  }

  /** @param {string} kind @param {unknown[]} args */
  #write(kind, args) {
    return stringify([kind, args.map((arg) => this.values.encode(arg)), this.values.takeWiped()]);
  }
}

/** @param {() => void} action */
function quietly(action) {
  try {
    action();
  } catch {
    // Nobody is left to tell.
  }
}
