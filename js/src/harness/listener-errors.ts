/** A listener's failure that a wrapper reported through `console.error`. */
export interface BrowserListenerError {
  /** Whether the listener threw, or returned a promise that rejected. */
  readonly kind: "sync" | "promise";
  readonly error: unknown;
  /** What `console.error` got after the label and the error. */
  readonly args: readonly unknown[];
}

const KINDS = new Map<unknown, BrowserListenerError["kind"]>([
  ["Listener error:", "sync"],
  ["Listener in promise error:", "promise"],
]);

/** As in a browser, a listener's error goes to the console and fails nothing else. */
export function reportListenerError(error: unknown): void {
  console.error("Listener error:", error);
}

/** `harness.listenerErrors`: what the option `captureListenerErrors` diverted. */
export class BrowserListenerErrors {
  #entries: BrowserListenerError[] = [];

  get entries(): readonly BrowserListenerError[] {
    return Object.freeze([...this.#entries]);
  }

  /** Makes a `console.error` that keeps listener errors and passes all else to `forward`. */
  divert(forward: (...args: unknown[]) => void): (...args: unknown[]) => void {
    return (...all) => {
      const [label, error, ...args] = all;
      const kind = KINDS.get(label);
      if (kind) this.#entries.push({ kind, error, args });
      else forward.apply(console, all);
    };
  }

  reset(): void {
    this.#entries = [];
  }
}
