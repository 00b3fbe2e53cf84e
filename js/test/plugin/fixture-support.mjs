import { createHash } from "node:crypto";

export const CONFLICT = { code: "conflict" };
export const DENIED = { code: "permission_denied" };
export const CANCELLED = { code: "cancelled" };
export const UNAVAILABLE = { code: "capability_unavailable" };
export const UNSAFE = { code: "unsafe_path" };

export const sha256 = (data) => createHash("sha256").update(data).digest("hex");

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Unsigned 32-bit numbers. */
export function mulberry32(state) {
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  };
}
