import type { BrowserLastErrorController } from "./last-error.js";

/** Any function. The parameters are `any` so that every signature is assignable. */
export type AnyFunction = (...args: any[]) => any;

/**
 * How a method answers.
 *
 * - `sync` returns its result.
 * - `callback` passes it to a trailing callback.
 * - `promise` returns a promise and refuses a callback.
 * - `dual` uses a callback if it gets one, and a promise otherwise.
 * - `promise-tolerant` returns a promise and ignores a callback.
 * - `hybrid` is `dual`, but an implementation may both call back and return a promise.
 */
export type BrowserMethodInvocationStyle = "sync" | "callback" | "promise" | "dual" | "promise-tolerant" | "hybrid";

/** The form of one call: the method's style, with `dual` resolved to `callback` or `promise`. */
export type BrowserMethodInvocation = Exclude<BrowserMethodInvocationStyle, "dual">;

/** One recorded call. */
export interface BrowserMethodCall {
  /** The call's place among all calls of its harness, from 1. */
  readonly sequence: number;
  /** The arguments without the callback. They are the caller's own values, not copies. */
  readonly args: readonly unknown[];
  readonly callback: AnyFunction | undefined;
  readonly invocation: BrowserMethodInvocation;
  /** The arguments of each run of the callback. */
  readonly callbackCalls: readonly (readonly unknown[])[];
}

/** A call in `harness.calls`. */
export interface BrowserHarnessCall extends BrowserMethodCall {
  /** The method's name, such as `tabs.query`. */
  readonly api: string;
}

/**
 * Configures and observes one API method.
 *
 * A call takes the first that applies: the oldest `failNext`, the oldest `queueResult` value, the latest of
 * `setResult` and `setImplementation`, the built-in behaviour. With none of them it fails.
 */
export interface BrowserMethod<TApi extends AnyFunction = AnyFunction, TResult = unknown> {
  /** The function that the code under test calls. */
  readonly api: TApi;
  /** A frozen list of the calls so far. */
  readonly calls: readonly BrowserMethodCall[];
  /** Answers every later call with `value`. */
  setResult(value: TResult): void;
  /** Answers the next calls with one value each. */
  queueResult(...values: TResult[]): void;
  /**
   * Runs `implementation` for every later call, with the caller's arguments and callback. If it declares no parameter
   * for the callback, what it returns goes to the callback.
   */
  setImplementation(implementation: TApi | AnyFunction): void;
  /** Fails one call: through `runtime.lastError` in callback form, else by rejecting or throwing. */
  failNext(error: unknown): void;
  /** Clears this method's overrides and history. */
  reset(): void;
}

/** Options of `createBrowserMethod`. */
export interface BrowserMethodOptions<TApi extends AnyFunction = AnyFunction, TResult = unknown> {
  /** The name that errors give. */
  name: string;
  invocation: BrowserMethodInvocationStyle;
  /** The behaviour when nothing is configured. It survives `reset()`. */
  implementation?: TApi | undefined;
  /** Turns a result into the callback's arguments. By default that is the result, or none for `undefined`. */
  callbackArgs?: ((result: TResult) => readonly unknown[]) | undefined;
  /** Where failures go in callback form. Without it they are thrown. */
  lastError?: BrowserLastErrorController | undefined;
}

/** How built-in behaviour answers one call, at once or later. */
export interface Reply {
  readonly form: "sync" | "callback" | "promise";
  /** Succeeds. A callback gets all of `values`; a promise, or a synchronous caller, gets the first. */
  resolve(...values: unknown[]): void;
  /** Fails. A promise rejects with `error` itself, a callback sees its message, a synchronous caller has it thrown. */
  reject(error: unknown): void;
  /** Fails as a method with no behaviour does. Use it only before returning. */
  unconfigured(): void;
}

/**
 * What a method does when no override applies. `args` omits the callback. What it throws reaches the caller
 * synchronously in every form, as Chromium's argument errors do. A call that makes no promise returns what this
 * returns, which is `undefined` unless Chromium's function answers at once too, as `contextMenus.create` does.
 */
export type BuiltIn = (args: unknown[], reply: Reply) => unknown;
