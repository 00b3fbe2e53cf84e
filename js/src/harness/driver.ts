// The harness's browser, which lives in the addon. The other end is crates/extsim-node/src/harness.rs.

import { native } from "../native.js";
import { encode, unwrap } from "../wire.js";
import type { ChannelNotice } from "./messaging/channel.js";
import type { Reply } from "./method-types.js";
import type { BrowserScriptExecution, BrowserScriptTarget } from "./scripting-types.js";
import { type Reader, reviveBinary, withReader } from "./values.js";

interface NativeHarness {
  start(options: string): string;
  run(command: string): string;
  call(name: string, from: string | undefined, count: number, reader: Reader): string;
  checkChannel(name: string, count: number, reader: Reader): string;
  selectTargets(reader: Reader): string;
  prepareInjection(reader: Reader): string;
}

type Outcome = { values: unknown[] } | { failed: string } | { unsupported: string };

interface News {
  removedDocuments: string[];
  removedContexts: string[];
  deliveries: (
    | { type: "reply"; call: number; outcome: Outcome }
    | { type: "event"; name: string; args: unknown[] }
    | { type: "channel"; context: string; channel: number; notice: ChannelNotice }
  )[];
}

/** A checked injection, whose function is still without its arguments. */
export type PreparedInjection = Omit<BrowserScriptExecution, "target" | "signal">;

/** The schema picks a signature by whether there is a callback. */
function withCallback(args: readonly unknown[], reply: Reply): readonly unknown[] {
  return reply.form === "callback" ? [...args, () => {}] : args;
}

function read<T>(reply: string): T {
  const value = unwrap<T>(reply);
  return reply.includes("\\u0000binary") ? reviveBinary(value) : value;
}

/** Sends calls and commands to the model, and delivers what they cause once the model has returned. */
export class Driver {
  /** Hears of documents and contexts that are gone, before any event. What it throws fails the cause. */
  onRemoved: (documentIds: string[], contextIds: string[]) => void = () => {};
  /** Hears each event of the model. */
  onEvent: (name: string, args: unknown[]) => void = () => {};
  /** Hears what reaches a context on a channel. */
  onChannel: (contextId: string, channel: number, notice: ChannelNotice) => void = () => {};

  readonly #native = new (native<{ NativeHarness: new () => NativeHarness }>().NativeHarness)();
  readonly #options: string;
  readonly #waiting = new Map<number, Reply>();
  #scheme: string | undefined;

  constructor(options: object) {
    this.#options = encode(options);
    unwrap(this.#native.start(this.#options));
  }

  /** Goes back to the constructor's state, but for the scheme. */
  reset(): void {
    const waiting = [...this.#waiting.values()];
    this.#waiting.clear();
    unwrap(this.#native.start(this.#options));
    if (this.#scheme) this.setScheme(this.#scheme);
    for (const reply of waiting) reply.reject(new Error("The call was cancelled by reset."));
  }

  /** Gives the extension's URLs another browser's scheme. */
  setScheme(scheme: string): void {
    this.run("setScheme", scheme);
    this.#scheme = scheme;
  }

  /** Runs one of the addon's `Command`s. */
  run<T = void>(command: string, argument: unknown = null): T {
    const [value, news] = read<[T, News]>(this.#native.run(encode({ [command]: argument })));
    const failure = this.#announceRemovals(news);
    this.#deliver(news);
    if (failure) throw failure;
    return value;
  }

  /** The answer of an API function, with no call recorded and no override applied. */
  ask<T>(name: string, ...args: unknown[]): T {
    return this.run("ask", [name, args]);
  }

  /**
   * Makes an API call as the context `from`, or else as the background. Throws Chromium's argument errors. Returns what
   * the function returns besides its reply, which is nothing for nearly all.
   */
  call(name: string, args: readonly unknown[], reply: Reply, from?: string): unknown {
    const all = withCallback(args, reply);
    const [{ call, returned }, news] = withReader(all, (reader) =>
      read<[{ call: number; returned?: unknown }, News]>(this.#native.call(name, from, all.length, reader)),
    );
    const failure = this.#announceRemovals(news);
    this.#waiting.set(call, failure ? { ...reply, resolve: () => reply.reject(failure) } : reply);
    this.#deliver(news);
    return returned;
  }

  /** Checks the arguments of a `sendMessage` or a `connect`, and names them. The message is the caller's own value. */
  checkChannel(name: string, args: readonly unknown[], reply: Reply): { receiver: unknown; options: any; message: unknown } {
    const all = withCallback(args, reply);
    const [receiver, options, position] = withReader(all, (reader) =>
      unwrap<[unknown, unknown, number | null]>(this.#native.checkChannel(name, all.length, reader)),
    );
    return { receiver, options, message: position === null ? undefined : all[position] };
  }

  selectTargets(target: unknown): BrowserScriptTarget[] {
    return withReader([target], (reader) => unwrap(this.#native.selectTargets(reader)));
  }

  prepareInjection(injection: unknown): [PreparedInjection, BrowserScriptTarget[]] {
    return withReader([injection], (reader) => unwrap(this.#native.prepareInjection(reader)));
  }

  #announceRemovals({ removedDocuments, removedContexts }: News): unknown {
    try {
      if (removedDocuments.length + removedContexts.length > 0) this.onRemoved(removedDocuments, removedContexts);
      return undefined;
    } catch (error) {
      return error;
    }
  }

  #deliver({ deliveries }: News): void {
    // A callback that throws must not cost a listener its event.
    const errors = attempt(
      deliveries.map((delivery) => () => {
        if (delivery.type === "event") this.onEvent(delivery.name, delivery.args);
        else if (delivery.type === "channel") this.onChannel(delivery.context, delivery.channel, delivery.notice);
        else this.#answer(delivery.call, delivery.outcome);
      }),
    );
    if (errors.length > 0) throw errors[0];
  }

  #answer(call: number, outcome: Outcome): void {
    const reply = this.#waiting.get(call);
    if (!reply) return;
    this.#waiting.delete(call);
    if ("values" in outcome) return reply.resolve(...outcome.values);
    if ("failed" in outcome) return reply.reject(new Error(outcome.failed));
    const error = new Error(`${outcome.unsupported}. Configure a result or an implementation for this call.`);
    // As `lastError` it would pass for one of Chromium's failures.
    if (reply.form === "callback") throw error;
    reply.reject(error);
  }
}

/** Runs every step, and returns what they threw. */
export function attempt(steps: Iterable<() => unknown>): unknown[] {
  const errors: unknown[] = [];
  for (const step of steps) {
    try {
      step();
    } catch (error) {
      errors.push(error);
    }
  }
  return errors;
}
