/** What `runtime.lastError` holds while the callback of a failed call runs. */
export interface BrowserLastError {
  message: string;
}

/** Where a method reports a failure in callback form. */
export interface BrowserLastErrorController {
  /** Runs `callback` with `runtime.lastError` describing `error`. */
  runWithLastError<T>(error: unknown, callback: () => T): T;
}

/** An `Error`'s message, or the string itself. */
export function messageOf(error: unknown): string {
  if (typeof error === "string") return error;
  return isError(error) ? error.message : "Unknown browser API error";
}

/** Under Jest, Node's own errors come from another realm and fail `instanceof`. */
export function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}

/** One harness's `runtime.lastError`. Scopes nest, and unwind even if the callback throws. */
export class LastError implements BrowserLastErrorController {
  #current: BrowserLastError | undefined;

  get current(): BrowserLastError | undefined {
    return this.#current;
  }

  runWithLastError<T>(error: unknown, callback: () => T): T {
    return this.#scope({ message: messageOf(error) }, callback);
  }

  /** A call that succeeds inside the callback of one that failed must not look failed too. */
  runWithoutLastError<T>(callback: () => T): T {
    return this.#scope(undefined, callback);
  }

  #scope<T>(value: BrowserLastError | undefined, callback: () => T): T {
    const outer = this.#current;
    this.#current = value;
    try {
      return callback();
    } finally {
      this.#current = outer;
    }
  }
}
