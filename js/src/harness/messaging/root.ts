import type { BrowserEvent } from "../event.js";
import { runListeners } from "./listeners.js";

export const CHANNEL_CLOSED = "The message channel closed before a response was received.";

/** Messages between the root facades and their own listeners. Values keep their identity, so no model is involved. */
export class RootMessages {
  readonly #open = new Set<(error: Error) => void>();

  send(event: BrowserEvent<any>, message: unknown, sender: unknown): Promise<any> {
    return new Promise((resolve, reject) => {
      const ending = (settle: (value: unknown) => void) => (value: unknown) => {
        this.#open.delete(fail);
        settle(value);
      };
      const [answer, fail]: [(value: unknown) => void, (error: unknown) => void] = [ending(resolve), ending(reject)];
      this.#open.add(fail);
      if (!runListeners(event, message, sender, { answer, fail })) answer(undefined);
    });
  }

  close(): void {
    for (const fail of this.#open) fail(new Error(CHANNEL_CLOSED));
  }
}
