import type { AnyFunction } from "./method-types.js";

/** A listener of an event whose arguments are `TArgs`. */
export type BrowserEventListener<TArgs extends readonly unknown[] = any[]> = (...args: TArgs) => unknown;

/** The event as the code under test sees it. */
export interface BrowserEventApi<TArgs extends readonly unknown[] = any[]> {
  /** Adding a listener twice keeps one registration. `args` are filters and options: they are recorded, not applied. */
  addListener(listener: BrowserEventListener<TArgs>, ...args: unknown[]): void;
  removeListener(listener: BrowserEventListener<TArgs>): void;
  hasListener(listener: BrowserEventListener<TArgs>): boolean;
  hasListeners(): boolean;
}

/** A listener, and the further arguments that `addListener` got with it. */
export interface BrowserEventRegistration<TArgs extends readonly unknown[] = any[]> {
  readonly listener: BrowserEventListener<TArgs>;
  readonly args: readonly unknown[];
}

/** Fires and observes one event. */
export interface BrowserEvent<TArgs extends readonly unknown[] = any[]> {
  readonly api: BrowserEventApi<TArgs>;
  /** Adds a listener, and returns a function that removes it. */
  on(listener: BrowserEventListener<TArgs>, ...args: unknown[]): () => void;
  /**
   * Starts the current listeners synchronously and waits for all of them. Rejects with the error of the one that
   * failed, or with an `AggregateError` if several did.
   */
  emit(...args: TArgs): Promise<void>;
  listenerCount(): number;
  /** The current listeners, oldest first. */
  registrations(): readonly BrowserEventRegistration<TArgs>[];
  /** Removes every listener. */
  reset(): void;
}

/** Makes an event that belongs to no harness. */
export function createBrowserEvent<TArgs extends readonly unknown[] = any[]>(): BrowserEvent<TArgs> {
  return createEvent();
}

/** An event that tells `onListening` when it gains its first listener or loses its last. */
export function createEvent<TArgs extends readonly unknown[] = any[]>(
  onListening?: (listening: boolean) => void,
): BrowserEvent<TArgs> {
  const listeners = new Map<AnyFunction, readonly unknown[]>();
  const api: BrowserEventApi<TArgs> = {
    addListener(listener, ...args) {
      if (typeof listener !== "function") throw new TypeError("An event listener must be a function.");
      if (listeners.has(listener)) return;
      listeners.set(listener, Object.freeze(args));
      if (listeners.size === 1) onListening?.(true);
    },
    removeListener(listener) {
      if (listeners.delete(listener) && listeners.size === 0) onListening?.(false);
    },
    hasListener: (listener) => listeners.has(listener),
    hasListeners: () => listeners.size > 0,
  };
  return {
    api,
    on(listener, ...args) {
      api.addListener(listener, ...args);
      return () => api.removeListener(listener);
    },
    async emit(...args) {
      const outcomes = await Promise.allSettled([...listeners.keys()].map(async (listener) => listener(...args)));
      const errors = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
      if (errors.length === 1) throw errors[0];
      if (errors.length > 1) throw new AggregateError(errors, `${errors.length} event listeners failed.`);
    },
    listenerCount: () => listeners.size,
    registrations: () => Object.freeze([...listeners].map(([listener, args]) => Object.freeze({ listener, args }))),
    reset() {
      for (const listener of listeners.keys()) api.removeListener(listener);
    },
  };
}
