export * from "./exports.js";
export type { JobStoreSnapshot, MemoryJobStore, MemoryJobStoreOptions } from "../jobs/storage-types.js";
