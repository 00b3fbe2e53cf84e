import type { DIAGNOSTIC_OPERATIONS, DIAGNOSTIC_RESOURCES } from "../constants.js";
import type { Code } from "../core/errors.js";

export type DiagnosticOperation = (typeof DIAGNOSTIC_OPERATIONS)[number];
export type DiagnosticResources = { readonly [Name in (typeof DIAGNOSTIC_RESOURCES)[number]]?: number };
export type DiagnosticStatus = "ok" | "error" | "cancelled" | "disposed";

export interface DiagnosticSessionOptions {
  /** The default is false: nothing is recorded and the clock is never read. */
  readonly enabled?: boolean;
  /** The default is `performance.now`. */
  readonly now?: () => number;
  /** Records the first attempt and every so many after it. From 1 (the default) to 1000. */
  readonly sampleEvery?: number;
  /** How long an event is kept and a span may stay open. Up to 300000; the default is 60000. */
  readonly retentionMs?: number;
  /** How many events are kept. Up to 256; the default is 128. */
  readonly capacity?: number;
}

/** Metrics are integers from 0 to 1e12. */
export interface SpanMetadata {
  /** A span that is still open. */
  readonly parentId?: string | null | undefined;
  readonly inputBytes?: number | undefined;
  readonly queueDepth?: number | undefined;
}

export interface SpanOutcome {
  /** The default is `ok`. */
  readonly status?: DiagnosticStatus;
  readonly errorCode?: Code;
  readonly outputBytes?: number;
  readonly resources?: DiagnosticResources;
}

export interface DiagnosticSpan {
  /** `d1`, `d2`, …, or null if the span is not being recorded. */
  readonly id: string | null;
  /** Only the first call counts. */
  end(outcome?: SpanOutcome): void;
}

export interface DiagnosticEvent {
  readonly id: string;
  readonly parentId: string | null;
  readonly operation: DiagnosticOperation;
  readonly startedAt: number;
  readonly durationMs: number;
  readonly status: DiagnosticStatus;
  readonly inputBytes: number | null;
  readonly outputBytes: number | null;
  readonly queueDepth: number | null;
  readonly resources: DiagnosticResources;
  readonly errorCode?: Code;
}

export interface DiagnosticReport {
  readonly schemaVersion: 1;
  readonly enabled: boolean;
  readonly sampleEvery: number;
  readonly retentionMs: number;
  readonly capacity: number;
  readonly attempted: number;
  readonly sampled: number;
  /** Sampled spans that gave no event: past 64 open ones, open for `retentionMs`, or open at `dispose`. */
  readonly dropped: number;
  /** Open spans. */
  readonly pending: number;
  /** In the order that they ended. */
  readonly events: readonly DiagnosticEvent[];
}

export interface DiagnosticSession {
  begin(operation: DiagnosticOperation, metadata?: SpanMetadata): DiagnosticSpan;
  /** Times the callback, or the promise that it returns. Its result or error passes through, whatever goes wrong here. */
  measure<T>(operation: DiagnosticOperation, callback: (spanId: string | null) => T, metadata?: SpanMetadata): T;
  snapshot(): DiagnosticReport;
  /** Forgets the events. */
  clear(): void;
  /** Drops the open spans and records no more. `snapshot` still works. */
  dispose(): void;
}
