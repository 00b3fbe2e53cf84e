import type { Session } from "./session";
import type { Code, TimeoutOptions } from "./types";
import { evaluate } from "./values";

/** The extension's service worker, through all its lives. */
export class ServiceWorker {
  readonly #session: Session;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
  }

  /**
   * Runs code in the worker, and waits for its result. Like an event, this starts the worker if it has stopped, and
   * resets its idle timer. To look without waking it, use `browser.storage()` and its like.
   */
  evaluate<Result = any, Arg = undefined>(
    code: Code<[Arg], Result>,
    arg?: Arg,
    options?: TimeoutOptions,
  ): Promise<Result> {
    return evaluate(this.#session, "evaluate", { target: "worker", code, arg, timeout: options?.timeout });
  }

  /** Stops the worker whatever it is doing, so that its variables and timers are lost. The next event starts it anew. */
  async terminate(): Promise<void> {
    await this.#session.call({ call: "user", action: { do: "stop-worker" } });
  }

  isRunning(): boolean {
    return this.#session.query("isWorkerRunning");
  }
}
