// What the scripts of this folder get from Rust. They are joined into one function, and so share one scope.
interface StreamNatives {
  /** Lets Rust recognize a stream. */
  brand(stream: object, name: string): void;
  unsupported(name: string): never;
  isSignal(value: unknown): boolean;
  /** Calls `hook` when the signal is aborted, or at once if it was. */
  onAbort(signal: unknown, hook: (reason: unknown) => void): void;
  AbortController: new () => { signal: unknown; abort(reason: unknown): void };
  TextEncoder: new () => { encode(text: string): Uint8Array };
  TextDecoder: new (label: unknown, options: unknown) => StreamDecoder;
  /** A function that takes bytes, or nothing at the end, and gives the bytes that are ready. */
  codec(format: string, compresses: boolean): (bytes?: unknown) => Uint8Array;
}

interface StreamDecoder {
  encoding: string;
  fatal: boolean;
  ignoreBOM: boolean;
  decode(bytes?: unknown, options?: { stream: boolean }): string;
}

declare const streamNatives: StreamNatives;
