import type { BrowserEvent } from "../event.js";
import { isThenable } from "../method.js";

/** Where the outcome of one message's listeners goes. Whoever implements it lets the first answer win. */
export interface Responder {
  answer(value: unknown): void;
  fail(error: unknown, how: "threw" | "rejected"): void;
  /** If present, a returned promise is no answer, and this gets its rejection. */
  ignore?: ((error: unknown) => void) | undefined;
}

/** Runs every listener of `onMessage`. Returns whether one of them will answer later. */
export function runListeners(
  event: BrowserEvent<any>,
  message: unknown,
  sender: unknown,
  responder: Responder,
): boolean {
  const respond = (value?: unknown) => responder.answer(value);
  let willAnswer = false;
  for (const { listener } of event.registrations()) {
    let result: unknown;
    try {
      result = listener(message, sender, respond);
    } catch (error) {
      responder.fail(error, "threw");
    }
    if (isThenable(result) && responder.ignore) {
      result.then(undefined, responder.ignore);
    } else if (isThenable(result)) {
      const rejected = (error: unknown) => responder.fail(error, "rejected");
      Promise.resolve(result).then(respond, rejected).catch(rejected);
      willAnswer = true;
    }
    willAnswer ||= result === true;
  }
  return willAnswer;
}
