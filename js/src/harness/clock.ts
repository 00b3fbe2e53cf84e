import type { Driver } from "./driver.js";

/** Milliseconds, or text such as `"90s"`, `"30m"`, `"1h30m"` or `"7d"`. */
export type BrowserDuration = number | string;

/** `harness.clock`: the browser's time, which alarms follow. The test's own `Date` and timers are not touched. */
export interface BrowserClock {
  /** The browser's date, in milliseconds since 1970. */
  readonly now: number;
  /** Moves time on, and fires each alarm that falls due at its own time. Listeners start synchronously. */
  advance(duration: BrowserDuration): void;
  /** Like `advance`, but lets promises settle after each alarm, so that an async listener can set the next one. */
  advanceAsync(duration: BrowserDuration): Promise<void>;
}

export function createClock(driver: Driver): BrowserClock & { reset(): void } {
  let running: object | undefined;
  // Read on first use, since a test may install its fake timers after it has made the harness.
  let defaultEpoch: number | undefined;

  function* steps(duration: BrowserDuration): Generator<void> {
    if (running) throw new Error("A clock advance is already in progress.");
    defaultEpoch ??= Date.now();
    const deadline = driver.run<number>("timeIn", duration);
    const run = (running = {});
    try {
      while (running === run && driver.run<boolean>("step", deadline)) yield;
    } finally {
      if (running === run) running = undefined;
    }
  }

  return {
    get now() {
      return driver.run<number>("date", (defaultEpoch ??= Date.now()));
    },
    advance: (duration) => void Array.from(steps(duration)),
    async advanceAsync(duration) {
      await settlePromises();
      for (const _ of steps(duration)) await settlePromises();
    },
    reset() {
      running = undefined;
    },
  };
}

// Taken at load, so that fake timers, which a test installs later, do not stall it.
const { setImmediate } = require("node:timers") as typeof import("node:timers");

function settlePromises(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
