import type { Session } from "./session";
import type { Duration } from "./types";

/** The one virtual clock of the worker, the pages, the alarms and the network. */
export class Clock {
  readonly #session: Session;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
  }

  /** Moves time forward and runs all that comes due, in order: timers, alarms, responses, the worker's idle timeout. */
  async advance(by: Duration): Promise<void> {
    await this.#session.call({ call: "advance", by });
  }

  /** Playwright's name for {@link advance}. */
  runFor(by: Duration): Promise<void> {
    return this.advance(by);
  }

  /** What `Date.now()` gives in the browser. */
  now(): number {
    return this.#session.query("date");
  }
}
