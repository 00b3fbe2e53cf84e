export type JsonValue = null | boolean | number | string | readonly JsonValue[] | { readonly [key: string]: JsonValue };

export type MaybePromise<T> = T | PromiseLike<T>;

/** `dispose` may be called more than once. */
export interface Disposable {
  dispose(): void;
}

/** Where a host gets its time, timers and IDs. */
export interface Runtime {
  now(): number;
  setTimeout(callback: () => void, delayMs: number): unknown;
  clearTimeout(handle: any): void;
  randomUUID(): string;
}

export interface RequestOptions {
  readonly signal?: AbortSignal | undefined;
  /** An integer from 1 to 30000. The default is 5000. */
  readonly timeoutMs?: number | undefined;
}

/** What a callback is given. The signal aborts with the caller's error as its reason. */
export interface CallContext {
  readonly signal: AbortSignal;
}

export interface Scope {
  readonly projectId: string;
  readonly sessionId: string;
}

/** Hints for a user interface. The host checks them and does nothing else with them. */
export interface Display {
  readonly label?: string;
  readonly help?: string;
  readonly order?: number;
  readonly labelKey?: string;
  readonly helpKey?: string;
  readonly accessibility?: {
    readonly name?: string;
    readonly description?: string;
    readonly nameKey?: string;
    readonly descriptionKey?: string;
    readonly shortcut?: string;
  };
}
