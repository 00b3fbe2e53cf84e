// Injects into 100,000 fresh realms, and prints the process's resident memory along the way.
// It never asks for a collection: a realm must be freed when its call ends.

import assert from "node:assert/strict";
import { createNodeScriptExecutor } from "extsim/harness/node";

const INJECTIONS = 100_000;

const executor = createNodeScriptExecutor({ globals: { cart: [3, 5] } });
const source = "async (n) => { const ring = { items: cart.map((it) => it + n) }; ring.self = ring; return ring; }";
const target = { documentId: "shop" };

console.log("injections  resident MiB");
for (let done = 1; done <= INJECTIONS; done++) {
  const script = { kind: "function", source, args: [done] };
  const result = await executor({ target, script, world: "ISOLATED", signal: new AbortController().signal });
  assert.deepEqual(result, { items: [done + 3, done + 5], self: null });
  if (done === 1 || done % 10_000 === 0) {
    console.log(String(done).padStart(10), (process.memoryUsage.rss() / 2 ** 20).toFixed(1).padStart(13));
  }
}
