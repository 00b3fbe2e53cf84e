import { LastError } from "./last-error.js";
import type {
  AnyFunction,
  BrowserHarnessCall,
  BrowserMethod,
  BrowserMethodCall,
  BrowserMethodOptions,
  BuiltIn,
  Reply,
} from "./method-types.js";

export type * from "./method-types.js";

/** What `Methods.create` takes. */
export interface MethodOptions<TApi extends AnyFunction = AnyFunction, TResult = unknown> extends BrowserMethodOptions<
  TApi,
  TResult
> {
  builtIn?: BuiltIn | undefined;
}

const STYLES = ["sync", "callback", "promise", "dual", "promise-tolerant", "hybrid"];

/** The methods of one harness. They share a call sequence and a `lastError`. */
export class Methods {
  readonly lastError = new LastError();
  readonly #controls: Control[] = [];
  #sequence = 0;

  create<TApi extends AnyFunction = AnyFunction, TResult = unknown>(
    options: MethodOptions<TApi, TResult>,
  ): BrowserMethod<TApi, TResult> {
    const control = new Control({ lastError: this.lastError, ...options } as MethodOptions, () => ++this.#sequence);
    this.#controls.push(control);
    return control as BrowserMethod as BrowserMethod<TApi, TResult>;
  }

  /** Every method's calls, in the order they were made. */
  get calls(): readonly BrowserHarnessCall[] {
    const calls = this.#controls.flatMap(({ name, calls }) =>
      calls.map((call) => Object.freeze({ api: name, ...call })),
    );
    return Object.freeze(calls.sort((a, b) => a.sequence - b.sequence));
  }

  /** Resets the methods whose name starts with `prefix`. With no prefix, the sequence restarts too. */
  reset(prefix?: string): void {
    for (const control of this.#controls) if (control.name.startsWith(prefix ?? "")) control.reset();
    if (prefix === undefined) this.#sequence = 0;
  }
}

/** Makes a configurable method that belongs to no harness. */
export function createBrowserMethod<TApi extends AnyFunction = AnyFunction, TResult = unknown>(
  options: BrowserMethodOptions<TApi, TResult>,
): BrowserMethod<TApi, TResult> {
  if (!STYLES.includes(options.invocation)) {
    throw new TypeError(`Browser method "${options.name}": invocation must be one of ${STYLES.join(", ")}.`);
  }
  return new Methods().create({ ...options, lastError: options.lastError });
}

/** Whether `await` would wait for `value`. */
export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

type Recorded = BrowserMethodCall & { callbackCalls: (readonly unknown[])[] };

class Control implements BrowserMethod {
  readonly name: string;
  readonly api: AnyFunction = (...args) => this.#call(args);
  readonly #options: MethodOptions;
  readonly #nextSequence: () => number;
  #calls: Recorded[] = [];
  #failures: unknown[] = [];
  #queued: unknown[] = [];
  #standing: { result: unknown } | { implementation: AnyFunction } | undefined;

  constructor(options: MethodOptions, nextSequence: () => number) {
    this.name = options.name;
    this.#options = options;
    this.#nextSequence = nextSequence;
    this.reset();
  }

  get calls(): readonly BrowserMethodCall[] {
    const snapshot = (call: Recorded) =>
      Object.freeze({ ...call, callbackCalls: Object.freeze([...call.callbackCalls]) });
    return Object.freeze(this.#calls.map(snapshot));
  }

  setResult(result: unknown): void {
    this.#standing = { result };
  }

  queueResult(...values: unknown[]): void {
    this.#queued.push(...values);
  }

  setImplementation(implementation: AnyFunction): void {
    if (typeof implementation !== "function") {
      throw new TypeError(`Browser method "${this.name}": the implementation must be a function.`);
    }
    this.#standing = { implementation };
  }

  failNext(error: unknown): void {
    this.#failures.push(error);
  }

  reset(): void {
    const { implementation } = this.#options;
    this.#calls = [];
    this.#failures = [];
    this.#queued = [];
    this.#standing = implementation && { implementation };
  }

  #call(args: unknown[]): unknown {
    const style = this.#options.invocation;
    const given = style !== "sync" && typeof args.at(-1) === "function" ? (args.pop() as AnyFunction) : undefined;
    const call: Recorded = {
      sequence: this.#nextSequence(),
      args: Object.freeze([...args]),
      callback: given,
      invocation: style !== "dual" ? style : given ? "callback" : "promise",
      callbackCalls: [],
    };
    this.#calls.push(call);
    if (given && style === "promise") {
      throw new TypeError(`Browser method "${this.name}" is promise-only and does not accept a callback.`);
    }

    if (given && style !== "promise-tolerant") {
      const callback = (...values: unknown[]) => {
        call.callbackCalls.push(Object.freeze([...values]));
        return given(...values);
      };
      const returned = this.#answer(args, this.#callbackReply(callback), { callback, call });
      return returned;
    }

    if (style === "sync" || style === "callback") {
      let result: unknown;
      const returned = this.#answer(
        args,
        this.#reply("sync", (value) => (result = value), raise),
      );
      return style === "sync" ? result : returned;
    }

    let reply!: Reply;
    const promise = new Promise((resolve, reject) => (reply = this.#reply("promise", resolve, reject)));
    this.#answer(args, reply);
    return promise;
  }

  #reply(form: Reply["form"], resolve: Reply["resolve"], reject: Reply["reject"]): Reply {
    const unconfigured = () => {
      const error = new Error(
        `Browser method "${this.name}" was called without a configured result or implementation.`,
      );
      (form === "promise" ? reject : raise)(error);
    };
    return { form, resolve, reject, unconfigured };
  }

  #callbackReply(callback: AnyFunction): Reply {
    const { lastError } = this.#options;
    return this.#reply(
      "callback",
      (...values) =>
        lastError instanceof LastError ? lastError.runWithoutLastError(() => callback(...values)) : callback(...values),
      (error) => (lastError ? lastError.runWithLastError(error, callback) : raise(error)),
    );
  }

  #succeed(reply: Reply, result: unknown): void {
    const { callbackArgs } = this.#options;
    if (reply.form === "callback" && callbackArgs) reply.resolve(...callbackArgs(result));
    else if (result === undefined) reply.resolve();
    else reply.resolve(result);
  }

  /** Returns what a call in callback form returns: a hybrid implementation's value, or the built-in behaviour's. */
  #answer(args: unknown[], reply: Reply, tracked?: { callback: AnyFunction; call: Recorded }): unknown {
    const standing = this.#standing;
    if (this.#failures.length > 0) reply.reject(this.#failures.shift());
    else if (this.#queued.length > 0) this.#succeed(reply, this.#queued.shift());
    else if (!standing) return (this.#options.builtIn ?? reply.unconfigured)(args, reply);
    else if ("result" in standing) this.#succeed(reply, standing.result);
    else if (tracked)
      return this.#runWithCallback(standing.implementation, args, reply, tracked.callback, tracked.call);
    else {
      try {
        reply.resolve(standing.implementation(...args));
      } catch (error) {
        reply.reject(error);
      }
    }
    return undefined;
  }

  #runWithCallback(implementation: AnyFunction, args: unknown[], reply: Reply, callback: AnyFunction, call: Recorded) {
    const returned = implementation(...args, callback);
    if (call.invocation === "hybrid") return returned;

    // One written for the promise form serves callers who pass a callback too.
    const unanswered = () => call.callbackCalls.length === 0;
    const deliver = (result: unknown) => {
      if (implementation.length <= args.length && unanswered()) this.#succeed(reply, result);
    };
    if (isThenable(returned)) returned.then(deliver, (error) => (unanswered() ? reply.reject(error) : raise(error)));
    else if (returned !== undefined) deliver(returned);
    return undefined;
  }
}

function raise(error: unknown): never {
  throw error;
}
