import { createHash } from "node:crypto";
import type { Hit } from "./addon.js";

type Counters = { [key: string]: Counters | number | undefined };

/** Where Istanbul keeps its counts: by default, as under Jest and nyc, and under Vitest. */
const VARIABLES = ["__coverage__", "__VITEST_COVERAGE__"];

const counterNames = new Map<string, string>();

/** Istanbul names a file's counter function after the file's path. */
function counterName(path: string): string {
  if (!counterNames.has(path)) {
    counterNames.set(path, `cov_${createHash("sha1").update(path).digest().readUIntBE(0, 6).toString(36)}`);
  }
  return counterNames.get(path)!;
}

/** Adds the guest's counts to the host's. A file that the host does not measure has no report to appear in. */
export function addCoverage(hits: readonly Hit[]): void {
  if (hits.length === 0) return;
  const files = VARIABLES.flatMap((variable) => Object.entries<Counters>(Reflect.get(globalThis, variable) ?? {}));
  const byName: Counters = Object.fromEntries(files.map(([path, file]) => [counterName(path), file]));
  for (const { path, count } of hits) add(byName, path, count);
}

function add(counters: Counters, [key, ...rest]: string[], count: number): void {
  const next = Object.hasOwn(counters, key) ? counters[key] : undefined;
  if (typeof next === "number") counters[key] = next + count;
  else if (next) add(next, rest, count);
}
