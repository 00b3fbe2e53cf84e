import type { Disposable, JsonValue, MaybePromise, Scope } from "../core/types.js";
import type {
  JobArtifact,
  JobCapabilities,
  JobEvent,
  JobIdentity,
  JobOptions,
  JobSnapshot,
  JobState,
} from "./types.js";

export interface JobStoreIdentity {
  readonly schemaVersion: 1;
  /** A UUID. */
  readonly storeId: string;
  /** The host's `scope.projectId`. */
  readonly workspaceId: string;
  /** A SHA-256 hash that stands for the workspace. */
  readonly workspaceIdentity: string;
}

export interface JobStoreLimits {
  readonly records: number;
  readonly recordBytes: number;
  readonly storeBytes: number;
  /** How long after it was saved a record can be recovered. */
  readonly retentionMs: number;
  readonly pendingWrites: number;
}

export type JobContentPolicy = "metadata-only" | "host-redacted";

/** A checkpoint of a job. It never holds the job's input. */
export interface JobRecord extends JobStoreIdentity {
  readonly pluginArtifactSha256: string;
  readonly requestSha256: string;
  /** From 1. */
  readonly revision: number;
  readonly savedAt: number;
  readonly expiresAt: number;
  /** Whether the job's code had finished, which may be later than its state did. */
  readonly settled: boolean;
  readonly contentPolicy: JobContentPolicy;
  readonly grants: readonly string[];
  readonly snapshot: JobSnapshot;
  readonly events: readonly JobEvent[];
  readonly binaryArtifacts: readonly JobArtifact[];
  /** The job that this one retries. */
  readonly attemptOf?: string;
}

/** Where a host writes checkpoints. The caller owns it: the host never disposes it. */
export interface JobStore {
  readonly identity: JobStoreIdentity;
  readonly limits: JobStoreLimits;
  has(jobId: string): boolean;
  /** Throws `conflict` for a corrupt record, and `version_mismatch` for an unsupported one. */
  get(jobId: string): JobRecord | null;
  /** The readable records, in the order of their first writes. */
  entries(): readonly JobRecord[];
  /** `expectedRevision` is the stored revision, or 0 for a new job. The record's own is one higher. */
  write(record: JobRecord, expectedRevision: number): Promise<JobRecord>;
  /** Marks a job as in use, until the function that it returns is called. */
  pin(jobId: string): () => void;
  flush(): Promise<void>;
}

export interface JobRedaction {
  readonly kind: "result" | "log" | "progress";
  /** The result, the log text or the progress message. */
  readonly value: JsonValue;
  readonly jobId: string;
  readonly pluginId: string;
  readonly commandId: string;
}

export interface JobStorageOptions {
  readonly store: JobStore;
  /** Must be the one in the store's identity. */
  readonly workspaceIdentity: string;
  /** By plugin ID, a SHA-256 hash of the plugin's code. Only the same hash may recover its jobs. */
  readonly pluginArtifacts: { readonly [pluginId: string]: string };
  /** Returns what to store, or null to store what `metadata-only` would. It is asked at each checkpoint. */
  readonly redact?: ((redaction: JobRedaction) => JsonValue) | undefined;
}

export type JobDisposition = "completed" | "live" | "interrupted" | "expired" | "missing" | "corrupt" | "unsupported";

export interface JobRecovery extends JobIdentity {
  readonly protocolVersion: 1;
  readonly storeId: string;
  readonly disposition: JobDisposition;
  /** Whether the job may have done more than the record shows. */
  readonly unrecordedTail: "none" | "unknown";
  /** Null unless it is `completed`, `live` or `interrupted`. */
  readonly record: JobRecord | null;
}

export interface JobHistoryQuery {
  /** From 1 to 32. The default is 16. */
  readonly limit?: number | undefined;
  readonly state?: JobState | undefined;
  readonly disposition?: JobDisposition | undefined;
  readonly commandId?: string | undefined;
  /** The earliest `startedAt` to list. */
  readonly from?: number | undefined;
  /** The latest `startedAt` to list. */
  readonly to?: number | undefined;
  readonly attemptOf?: string | undefined;
  /** The `nextCursor` of a page with the same filters. It lasts 60000 ms from the first page. */
  readonly cursor?: string | undefined;
}

export interface JobHistoryItem {
  readonly jobId: string;
  readonly commandId: string;
  readonly state: JobState;
  readonly disposition: JobDisposition;
  readonly startedAt: number;
  readonly updatedAt: number;
  readonly expiresAt: number;
  readonly revision: number;
  readonly attemptOf: string | null;
  readonly contentPolicy: JobContentPolicy;
  /** Text and binary. */
  readonly artifactCount: number;
  readonly snapshotCount: 0;
  /** `source-references` means that the record names artifacts, whose contents stay in the workspace. */
  readonly resultAvailability: "none" | "source-references" | "expired";
}

export interface JobHistoryPage {
  readonly protocolVersion: 1;
  readonly scope: Scope;
  readonly storeId: string;
  readonly pluginId: string;
  readonly pluginArtifactSha256: string;
  /** When the first page was asked for. Every page shows the store as it was then. */
  readonly asOf: number;
  readonly expiresAt: number;
  readonly items: readonly JobHistoryItem[];
  readonly nextCursor: string | null;
}

/** A host's methods for stored jobs. The last three need `jobStorage` and a plugin that holds `workspace.read`. */
export interface JobStorageMethods {
  jobStorageCapabilities(): JobCapabilities<JobStoreLimits> & { readonly identity: JobStoreIdentity | null };
  /** Waits for the checkpoints requested so far, then flushes the store. It rejects if any checkpoint has failed. */
  flushJobStore(): Promise<void>;
  /** Says what the store knows of a job. It runs nothing. */
  recoverJob(pluginId: string, jobId: string): JobRecovery;
  /** Runs a `completed` or `interrupted` job's command again, under the new ID in `options`. */
  retryCommandJob(pluginId: string, oldJobId: string, input: JsonValue, options: JobOptions): Promise<JobRecovery>;
  /** Newest first. */
  listJobHistory(pluginId: string, query?: JobHistoryQuery): JobHistoryPage;
}

/** JSON that `createMemoryJobStore` opens again. Its hash covers the order of the keys. */
export interface JobStoreSnapshot {
  readonly schemaVersion: 1;
  readonly identity: JobStoreIdentity;
  readonly records: readonly JobRecord[];
  readonly sha256: string;
}

export interface MemoryJobStoreOptions {
  readonly identity: JobStoreIdentity;
  readonly snapshot?: JobStoreSnapshot | undefined;
  /** A fault controller. Writes go through it as `store.write`. */
  readonly faults?: { invoke(operation: string, callback: () => MaybePromise<any>): Promise<any> } | undefined;
}

export interface MemoryJobStore extends JobStore, Disposable {
  /** From then on `get` throws, writes conflict, and `entries` and `snapshot` leave the job out. */
  markUnavailable(jobId: string, reason: "corrupt" | "unsupported"): void;
  snapshot(): JobStoreSnapshot;
  inspect(): { readonly records: number; readonly bytes: number; readonly pins: number; readonly pending: number };
}
