import type { BrowserScriptExecution, BrowserScriptTarget } from "../scripting-types.js";
import { onAbort } from "./abort.js";
import { addon, type Answer, type Loss, type Report } from "./addon.js";
import { addCoverage } from "./coverage.js";
import type { NodeScriptOptions, NodeScriptRealm } from "./types.js";

interface Call {
  target: BrowserScriptTarget;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  unwatch(): void;
}

export type Callbacks = Pick<NodeScriptOptions, "onScriptError" | "onConsole">;

export const abortedError = () => new Error(addon().scriptAbortedMessage());

export function callbacksOf({ onScriptError, onConsole }: NodeScriptOptions): Callbacks {
  for (const [name, callback] of Object.entries({ onScriptError, onConsole })) {
    if (callback !== undefined && typeof callback !== "function") {
      throw new TypeError(`Node script executor: ${name} must be a function`);
    }
  }
  return { onScriptError, onConsole };
}

/**
 * The promises of calls that are under way. A callback may re-enter and end any of them, so each is looked up again
 * just before it is settled.
 */
export class Calls {
  readonly #calls = new Map<number, Call>();
  readonly #callbacks: Callbacks;
  readonly #onSettled: ((id: number) => void) | undefined;

  constructor(callbacks: Callbacks, onSettled?: (id: number) => void) {
    this.#callbacks = callbacks;
    this.#onSettled = onSettled;
  }

  add(id: number, { target, signal }: BrowserScriptExecution): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const unwatch = onAbort(signal, () => this.fail(id, abortedError()));
      this.#calls.set(id, { target, resolve, reject, unwatch });
    });
  }

  fail(id: number, reason: unknown): void {
    this.#take(id)?.reject(reason);
  }

  /** Fails the calls of realms that were dropped, and returns their error. */
  lose(loss: Loss): Error {
    const error = new Error(loss.error);
    for (const id of loss.calls) this.fail(id, error);
    return error;
  }

  /**
   * Delivers all of a report. If the entry failed, or `onConsole` threw, that fails the call `own`. An entry that is no
   * call throws instead.
   */
  deliver(report: Report, { documentId, world }: Required<NodeScriptRealm>, own?: number): void {
    const { onConsole } = this.#callbacks;
    addCoverage(report.coverage);
    const failures: unknown[] = report.loss ? [this.lose(report.loss)] : [];
    try {
      for (const line of report.console) onConsole?.({ documentId, world, ...line });
    } catch (error) {
      failures.push(error);
    }
    if (failures.length > 0 && own !== undefined) this.fail(own, failures[0]);
    for (const answer of report.finished) this.#answer(answer);
    if (failures.length > 0 && own === undefined) throw failures[0];
  }

  #answer({ call: id, exceptions, result }: Answer): void {
    const { onScriptError } = this.#callbacks;
    try {
      for (const exception of exceptions) {
        const call = this.#calls.get(id);
        if (call) onScriptError?.({ target: call.target, ...exception });
      }
    } catch (error) {
      return this.fail(id, error);
    }
    if ("Err" in result) this.fail(id, new Error(result.Err));
    else this.#take(id)?.resolve(result.Ok);
  }

  #take(id: number): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    this.#onSettled?.(id);
    call?.unwatch();
    return call;
  }
}
