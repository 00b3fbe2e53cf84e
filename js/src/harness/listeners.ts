import { reportListenerError } from "./listener-errors.js";
import type { Surface } from "./surface.js";

/** Gives the model's events to the test's listeners, and keeps track of those that have not finished. */
export class Listeners {
  readonly #surface: Surface;
  #runningOnStorage = new Set<Promise<unknown>>();
  #storageErrors: unknown[] = [];

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  /** Starts the listeners. As in Chromium, their errors do not fail the call that caused the event. */
  emit(name: string, args: unknown[]): void {
    const event = this.#surface.event(name);
    if (event.listenerCount() === 0) return;
    const finished = event.emit(...args);
    if (!name.startsWith("storage.")) {
      finished.catch(reportListenerError);
      return;
    }
    const [running, errors] = [this.#runningOnStorage, this.#storageErrors];
    const watched: Promise<unknown> = finished.catch((error) => errors.push(error)).then(() => running.delete(watched));
    running.add(watched);
  }

  /** Waits for the listeners of storage events, those of their own writes too, and throws their errors. */
  async flushStorage(): Promise<void> {
    const [running, pending] = [this.#runningOnStorage, this.#storageErrors];
    while (running.size > 0) await Promise.all(running);
    const errors = pending.splice(0);
    if (errors.length === 1) throw errors[0];
    if (errors.length > 1) throw new AggregateError(errors, `${errors.length} storage listeners failed.`);
  }

  reset(): void {
    this.#runningOnStorage = new Set();
    this.#storageErrors = [];
  }
}
