export * from "./exports.js";
export type * from "./storage-types.js";
export type * from "./types.js";
