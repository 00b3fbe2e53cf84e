import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

const start = (workerData) => new Worker(new URL("thread.cjs", import.meta.url), { workerData });

async function assertPasses(worker) {
  const [[passed], [status]] = await Promise.all([once(worker, "message"), once(worker, "exit")]);
  assert.ok(passed > 0);
  assert.equal(status, 0);
}

test("threads use the package side by side, and again after all have ended", async () => {
  await Promise.all([assertPasses(start()), assertPasses(start())]);
  // A later thread may be given the ID of the one that loaded the addon.
  for (let round = 0; round < 4; round++) await Promise.all([assertPasses(start()), assertPasses(start())]);
});

test("a thread can be terminated while it has live realms", async () => {
  const worker = start({ linger: true });
  await once(worker, "message");
  assert.equal(await worker.terminate(), 1);
  await assertPasses(start());
});
