// In each subpath, `exports.js` lists the values that also run in an isolated realm, and `index.ts` adds the types.

export * from "./exports.js";
export type * from "./core/types.js";
export type * from "./host/types.js";
export type * from "./language/data.js";
export type * from "./language/types.js";
export type * from "./data-schema/types.js";
export type * from "./jobs/storage-types.js";
export type * from "./jobs/types.js";
export type * from "./secrets/types.js";
export type * from "./settings/types.js";
