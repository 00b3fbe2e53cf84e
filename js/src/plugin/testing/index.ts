export * from "./exports.js";
export type { JobStoreSnapshot, MemoryJobStore, MemoryJobStoreOptions } from "../jobs/storage-types.js";
export { createFolderWorkspace } from "./folder.js";
export type * from "./scenario-types.js";
export type * from "./trace-types.js";
export type * from "./types.js";
export { type LoadPluginOptions, loadPlugin } from "./load.js";
