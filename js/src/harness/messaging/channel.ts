// One context's end of a channel in the model. The other end is crates/extsim-harness/src/channels.rs.

/** A payload is JSON text, or `undefined` for a value that has none, which the model refuses. */
export type ChannelRequest =
  | { type: "open"; function: string; receiver: unknown; options: unknown; json: string | undefined }
  | { type: "accept" | "willAnswer" | "leave" | "disconnect" }
  | { type: "answer" | "post"; json: string | undefined }
  | { type: "threw" | "rejected"; message: string | undefined };

export type ChannelNotice =
  | { type: "message"; sender: unknown; json: string }
  | { type: "connect"; sender: unknown; name: string }
  | { type: "answered" | "posted"; json: string }
  | { type: "unanswered" | "failed"; message: string }
  | { type: "disconnected"; error: string | null };

/** Says something on a channel. Throws if the model refuses it. */
export type Speak = (request: ChannelRequest) => void;

export function serialize(value: unknown): string | undefined {
  try {
    return JSON.stringify(value ?? null);
  } catch {
    return undefined;
  }
}

/** Runs `work` in a microtask. Fake timers may hold back `queueMicrotask`, but not a promise. */
export function soon(work: () => void): void {
  void Promise.resolve().then(work);
}
