import { createBrowserEvent } from "../event.js";
import type { LastError } from "../last-error.js";
import { reportListenerError } from "../listener-errors.js";
import { type Speak, serialize } from "./channel.js";

/** One end of a port. */
export class Port {
  /** The `runtime.Port` that the code under test holds. */
  readonly api: object;
  readonly #onMessage = createBrowserEvent();
  readonly #onDisconnect = createBrowserEvent();
  readonly #onClosed: () => void;
  #isOpen = true;

  constructor(name: string, sender: unknown, speak: Speak, onClosed: () => void) {
    this.#onClosed = onClosed;
    this.api = {
      name,
      sender,
      onMessage: this.#onMessage.api,
      onDisconnect: this.#onDisconnect.api,
      postMessage: (message: unknown) => {
        if (!this.#isOpen) throw new Error("Attempting to use a disconnected port object");
        speak({ type: "post", json: serialize(message) });
      },
      disconnect: () => {
        if (this.close()) speak({ type: "disconnect" });
      },
    };
  }

  receive(json: string): void {
    if (this.#isOpen) this.#onMessage.emit(JSON.parse(json), this.api).catch(reportListenerError);
  }

  /** The other side has gone. */
  lose(error: string | null, lastError: LastError): void {
    if (!this.close()) return;
    const announce = () => this.#onDisconnect.emit(this.api).catch(reportListenerError);
    void (error === null ? announce() : lastError.runWithLastError(error, announce));
  }

  /** Tells nobody. Returns whether the port was open. */
  close(): boolean {
    const wasOpen = this.#isOpen;
    this.#isOpen = false;
    this.#onClosed();
    return wasOpen;
  }
}
