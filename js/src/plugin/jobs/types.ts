import type { JOB_LIMITS } from "../constants.js";
import type { Code } from "../core/errors.js";
import type { CallContext, JsonValue, MaybePromise, RequestOptions, Scope } from "../core/types.js";

/** Every state but `running` is final. */
export type JobState = "running" | "succeeded" | "failed" | "cancelled" | "timed_out";

export type JobLogLevel = "debug" | "info" | "warning" | "error";

export interface JobOptions {
  /** A lower-case UUID of your choice. Starting it again with the same request returns the same job. */
  readonly jobId: string;
  /** An integer from 1 to 1800000. The default is 300000. */
  readonly timeoutMs?: number | undefined;
}

/** Integers, with `0 <= completed <= total` and `total >= 1`. */
export interface JobProgress {
  readonly completed: number;
  readonly total: number;
  readonly message?: string;
}

export interface JobArtifactRequest {
  /** Unique among the job's text and binary artifacts. */
  readonly id: string;
  /** A portable path in the workspace. */
  readonly path: string;
  readonly label?: string;
}

export interface JobArtifact extends JobArtifactRequest {
  /** The SHA-256 of the file when the job added it. */
  readonly revision: string;
  readonly byteLength: number;
}

/** Which job an answer is about. */
export interface JobIdentity {
  readonly jobId: string;
  readonly scope: Scope;
}

export interface JobSnapshot extends JobIdentity {
  readonly protocolVersion: 1;
  readonly pluginId: string;
  readonly commandId: string;
  readonly state: JobState;
  readonly startedAt: number;
  readonly updatedAt: number;
  readonly timeoutMs: number;
  readonly progress: JobProgress | null;
  /** Text artifacts only. */
  readonly artifacts: readonly JobArtifact[];
  readonly lastSequence: number;
  /** Present when it has `succeeded`. */
  readonly result?: JsonValue;
  /** Present when it is `failed`, `cancelled` or `timed_out`. */
  readonly error?: { readonly code: Code };
}

export type JobEvent = { readonly sequence: number; readonly at: number } & (
  | { readonly kind: "state"; readonly data: { readonly state: JobState } }
  | { readonly kind: "progress"; readonly data: JobProgress }
  | { readonly kind: "log"; readonly data: { readonly level: JobLogLevel; readonly message: string } }
  | { readonly kind: "artifact"; readonly data: JobArtifact }
);

export interface JobEventPage extends JobIdentity {
  readonly after: number;
  /** The `after` of the next page. */
  readonly nextCursor: number;
  /** How many events after the cursor are no longer kept. */
  readonly dropped: number;
  readonly hasMore: boolean;
  /** At most 64. */
  readonly events: readonly JobEvent[];
}

/** A job handler's `job`. Once the job has ended, each call gives `cancelled`. */
export interface JobReporter {
  reportProgress(progress: JobProgress): void;
  /** The message is 1 to 2048 bytes, with no control characters. */
  log(level: JobLogLevel, message: string): void;
  /** Needs `backend.invoke`. Only the job's timeout limits it, and any error of the backend is `provider_failed`. */
  invokeBackend(name: string, input: JsonValue): Promise<JsonValue>;
  /** Needs `workspace.read`. */
  addArtifact(artifact: JobArtifactRequest): Promise<JobArtifact>;
  /** Needs `workspace.read`, `binaryArtifacts: true` and a workspace port with `captureBinaryFile`. */
  addBinaryArtifact(artifact: JobArtifactRequest): Promise<JobArtifact>;
}

export interface BinaryChunk {
  readonly offset: number;
  readonly nextOffset: number;
  readonly eof: boolean;
  /** Base64. */
  readonly data: string;
  /** Of the decoded bytes. */
  readonly sha256: string;
}

/** What a workspace port's `captureBinaryFile` returns: a file as it was at that moment. */
export interface BinaryCapture {
  readonly path: string;
  /** The SHA-256 of the whole file. */
  readonly revision: string;
  readonly byteLength: number;
  /** Covers exactly the range, cut at the end of the file. */
  readChunk(offset: number, length: number, context: CallContext): MaybePromise<BinaryChunk>;
}

export interface JobCapabilities<Limits = typeof JOB_LIMITS> {
  readonly protocolVersion: 1;
  readonly enabled: boolean;
  readonly limits: Limits;
}

export interface BinaryArtifactLimits {
  readonly fileBytes: number;
  readonly chunkBytes: number;
  readonly artifacts: number;
  readonly concurrent: number;
}

/** A host's methods for jobs. All but the first two need `jobs: true`. */
export interface JobMethods {
  jobCapabilities(): JobCapabilities;
  binaryArtifactCapabilities(): JobCapabilities<BinaryArtifactLimits>;
  /** Returns a `running` snapshot. The handler starts later, with `job` in its context. */
  startCommandJob(pluginId: string, commandId: string, input: JsonValue, options: JobOptions): JobSnapshot;
  getJob(jobId: string): JobSnapshot;
  /** Ends a running job at once. It keeps its slot until its code settles. */
  cancelJob(jobId: string): JobSnapshot;
  getJobEvents(jobId: string, after?: number): JobEventPage;
  /** Reads the file again, and gives `conflict` if it has changed. */
  readJobArtifact(
    jobId: string,
    artifactId: string,
    options?: RequestOptions,
  ): Promise<JobIdentity & { readonly artifact: JobArtifact; readonly content: string }>;
  listJobBinaryArtifacts(jobId: string): JobIdentity & { readonly artifacts: readonly JobArtifact[] };
  /** Reads 1 to 65536 bytes of the file as it was captured. */
  readJobBinaryArtifactChunk(
    jobId: string,
    artifactId: string,
    revision: string,
    offset: number,
    length: number,
    options?: RequestOptions,
  ): Promise<JobIdentity & BinaryChunk & { readonly artifact: JobArtifact }>;
}
