import type { TRACE_OPERATIONS } from "../constants.js";
import type { Disposable, JsonValue } from "../core/types.js";

export type TraceOperation = (typeof TRACE_OPERATIONS)[number];

/** One request and its answer. */
export interface TraceFixture {
  /** Unique, and matches `^[a-z][a-z0-9-]{0,63}$`. */
  readonly id: string;
  readonly operation: TraceOperation;
  readonly input: JsonValue;
  readonly output: JsonValue;
}

export interface TraceOptions {
  /** Your promise that the fixtures hold no real data, since the hash of a simple value can be guessed. */
  readonly synthetic: true;
  /** An unsigned 32-bit integer. */
  readonly seed: number;
  /** An integer from 1. */
  readonly fixtureVersion: number;
  /** From 1 to 64, with 4 MiB of JSON in all. */
  readonly fixtures: readonly TraceFixture[];
}

export interface TestRecorderOptions extends TraceOptions {
  /** Without it, every event is at time 0. */
  readonly now?: () => number;
}

export interface TestTraceEvent {
  /** Counts from 1. */
  readonly sequence: number;
  readonly at: number;
  readonly fixtureId: string;
  readonly operation: TraceOperation;
  readonly inputSha256: string;
  readonly outputSha256: string;
  /** The previous event's `sha256`, or the hash of the trace's header. */
  readonly previousSha256: string;
  readonly sha256: string;
}

/** Plain JSON, which can be saved and opened by any later release. */
export interface TestTrace {
  readonly schemaVersion: 1;
  readonly seed: number;
  readonly fixtureVersion: number;
  readonly fixtureDigest: string;
  readonly events: readonly TestTraceEvent[];
  readonly digest: string;
}

export interface TestRecorder extends Disposable {
  /** Throws `conflict`, and changes nothing, for an unknown ID, other payloads than the fixture's or an earlier time. */
  record(id: string, input: JsonValue, output: JsonValue): TestTraceEvent;
  snapshot(): TestTrace;
}

export interface TestReplay extends Disposable {
  /** The fixture's output. Throws `conflict`, and stays put, unless this is the trace's next event. */
  next(id: string, input: JsonValue): JsonValue;
  /** Throws `conflict` while events remain. */
  assertComplete(): void;
  inspect(): { readonly position: number; readonly remaining: number };
}
