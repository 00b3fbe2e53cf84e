export * from "./exports.js";
export type * from "./types.js";
