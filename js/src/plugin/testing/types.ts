import type { TEST_FAULTS, TEST_RESOURCE_KINDS } from "../constants.js";
import type { Disposable, JsonValue, MaybePromise, Runtime } from "../core/types.js";

export interface TestClockOptions {
  /** An unsigned 32-bit integer, which decides the UUIDs. The default is 1. */
  readonly seed?: number | undefined;
  /** Milliseconds since 1970. The default is 1700000000000. */
  readonly start?: number | undefined;
}

export interface RunOptions {
  /** How many timers may run, from 1 to 10000 (the default). One more rejects with `budget_exceeded`. */
  readonly maxSteps?: number | undefined;
}

export interface RunResult {
  readonly now: number;
  /** How many timers are still set. */
  readonly timers: number;
  /** How many timers ran. */
  readonly steps: number;
}

export interface TestClock extends Disposable {
  readonly seed: number;
  /** For a host, a store or another fixture. */
  readonly runtime: Runtime;
  readonly now: () => number;
  /** Moves on by 0 to 86400000 ms, running the timers that come due and the promise callbacks after each. */
  advance(ms: number, options?: RunOptions): Promise<RunResult>;
  /** Runs every timer, and stops at the last one's time. */
  runUntilIdle(options?: RunOptions): Promise<RunResult>;
  inspect(): { readonly now: number; readonly timers: number; readonly disposed: boolean };
}

export type TestFaultKind = (typeof TEST_FAULTS)[number];

/**
 * `deny` fails with `permission_denied`, `disconnect` with `capability_unavailable` and `exhaust` with
 * `budget_exceeded`. `drop` waits until the call is aborted. Only after a `delay` does the operation run.
 */
export type TestFault = {
  /** Such as `file.read`, `backend.rates` or `store.write`. */
  readonly operation: string;
} & (
  | { readonly kind: "delay"; readonly delayMs: number }
  | { readonly kind: "corrupt"; readonly value: JsonValue }
  | { readonly kind: Exclude<TestFaultKind, "delay" | "corrupt"> }
);

export interface PortOptions {
  readonly signal?: AbortSignal | undefined;
}

/** Applied in this order. Both indexes must exist in the original list. */
export interface EventFaults {
  readonly duplicate?: number;
  /** An index of the list after `duplicate`. */
  readonly drop?: number;
  readonly reverse?: boolean;
}

export interface FaultController extends Disposable {
  /** Queues a fault for one call of its operation. */
  enqueue(fault: TestFault): void;
  /** Suffers the operation's oldest fault, or else runs the callback. A `corrupt` fault's value need not be a `T`. */
  invoke<T>(
    operation: string,
    callback: (signal: AbortSignal | undefined) => MaybePromise<T>,
    options?: PortOptions,
  ): Promise<T>;
  /** A copy of up to 256 values, as an unreliable channel would deliver them. */
  events<T extends JsonValue>(values: readonly T[], faults?: EventFaults): readonly T[];
  inspect(): { readonly queued: number; readonly pending: number };
}

export interface FixtureEntry {
  readonly path: string;
  readonly kind: "file" | "directory";
  readonly size: number;
  /** Only a file has one. */
  readonly revision?: string;
}

/** A copy of a file's bytes, which later changes do not reach. */
export interface CapturedFile {
  readonly path: string;
  readonly revision: string;
  readonly byteLength: number;
  /** Reads 1 to 65536 bytes, cut at the end of the file. `data` is base64. */
  readChunk(
    offset: number,
    length: number,
    options?: PortOptions,
  ): Promise<Readonly<{ offset: number; nextOffset: number; eof: boolean; data: string; sha256: string }>>;
}

/** What a host takes as `workspace`. A revision is the SHA-256 of a file's bytes. A bad path throws; the rest rejects. */
export interface FixturePort {
  readFile(path: string, options?: PortOptions): Promise<Readonly<{ path: string; content: string; revision: string }>>;
  /** Everything below a directory, sorted by path. */
  listFiles(path?: string, options?: PortOptions): Promise<readonly FixtureEntry[]>;
  /** Rejects with `conflict` unless the file is at `expectedRevision`. Null means that it must not exist. */
  writeFile(
    path: string,
    content: string,
    options: PortOptions & { readonly expectedRevision: string | null },
  ): Promise<Readonly<{ path: string; revision: string }>>;
  captureBinaryFile(path: string, options?: PortOptions): Promise<CapturedFile>;
}

export type WorkspaceAccess = "read" | "write";

export interface MemoryWorkspaceOptions {
  /** By path. Up to 256 files of 256 KiB each, and 4 MiB in all. */
  readonly files?: Readonly<Record<string, string | Uint8Array>> | undefined;
  readonly runtime?: Runtime | undefined;
  /** Port calls go through it as `file.read`, `file.write`, `file.list`, `file.capture` and `file.chunk`. */
  readonly faults?: FaultController | undefined;
  /** Asked before and after any fault. Anything but `true` is `permission_denied`. */
  readonly authorize?: ((access: WorkspaceAccess) => boolean) | undefined;
}

export interface WorkspaceSnapshot {
  readonly version: 1;
  readonly root: string;
  /** The hash of `entries`. */
  readonly revision: string;
  readonly entries: readonly {
    readonly path: string;
    readonly kind: "file" | "directory";
    readonly size: number;
    readonly revision: string | null;
    /** A file's revision, or the hash of a directory's path. */
    readonly fingerprint: string;
  }[];
  readonly complete: true;
  readonly reasons: readonly [];
  readonly observedAt: number;
}

export interface MemoryWorkspace extends Disposable {
  readonly port: FixturePort;
  /** Changes a file as a user would, past faults and authorization. */
  setFile(path: string, content: string | Uint8Array): void;
  /** Returns whether the file existed. */
  removeFile(path: string): boolean;
  snapshot(root?: string): WorkspaceSnapshot;
  /** Passes the root's snapshot, synchronously, after each change anywhere. */
  subscribe(root: string, callback: (snapshot: WorkspaceSnapshot) => unknown): Disposable;
  /** `handles` counts the port calls in flight. */
  inspect(): Readonly<{ files: number; bytes: number; subscriptions: number; handles: number }>;
}

export type TestResourceKind = (typeof TEST_RESOURCE_KINDS)[number];

export interface TrackedResource {
  /** Runs the cleanup. If that fails, this rejects with its error and the resource stays tracked. */
  release(): Promise<void>;
}

export interface TestResources {
  track(kind: TestResourceKind, cleanup: () => unknown): TrackedResource;
  inspect(): Readonly<Record<TestResourceKind, number>>;
  /** Throws `conflict`, naming each resource and the line that tracked it, if any remain. */
  assertEmpty(): void;
  /** Ends tracking, releases everything, and rejects with the first failure. */
  dispose(): Promise<void>;
}
