import assert from "node:assert/strict";
import { test } from "node:test";
import { TEST_RESOURCE_KINDS, createTestResources } from "extsim/plugin/testing";
import { CONFLICT, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET, deferred, settle } from "./host-support.mjs";

test("P73 resources are counted by kind, and named with the line that tracked them", async () => {
  const resources = createTestResources();
  const { release } = resources.track("process", () => {});
  assert.deepEqual(resources.inspect(), { "file-handle": 0, process: 1, subscription: 0, timer: 0, operation: 0 });
  assert.deepEqual(Object.keys(resources.inspect()), TEST_RESOURCE_KINDS);
  assert.throws(resources.assertEmpty, { ...CONFLICT, message: /process, opened at \S*resources\.test\.mjs:9:/ });
  await release();
  resources.assertEmpty();
  assert.throws(() => resources.track("socket", () => {}), INVALID);
  assert.throws(() => resources.track("timer"), INVALID);
  times(1024, () => resources.track("timer", () => {}));
  assert.throws(() => resources.track("timer", () => {}), OVER_BUDGET);
  assert.throws(resources.assertEmpty, { message: /\(1024 times\)$/ });
});

test("P73 overlapping and later releases share one cleanup", async (t) => {
  const [resources, gate] = [createTestResources(), deferred()];
  const cleanup = t.mock.fn(() => gate.promise);
  const { release } = resources.track("timer", cleanup);
  const all = Promise.all([release(), release(), resources.dispose()]);
  await settle();
  assert.equal(resources.inspect().timer, 1);
  gate.resolve();
  await all;
  await release();
  assert.deepEqual([cleanup.mock.callCount(), resources.inspect().timer], [1, 0]);
});

test("P73 disposal tries everything and rejects with the first failure, which can be retried", async () => {
  const resources = createTestResources();
  const failures = [new RangeError("first"), new TypeError("second")];
  const failOnce = () => failures.length > 0 && assert.fail(failures.shift());
  const first = resources.track("process", failOnce);
  resources.track("timer", failOnce);
  resources.track("operation", () => {});
  await assert.rejects(resources.dispose(), RangeError);
  assert.deepEqual(Object.values(resources.inspect()), [0, 1, 0, 1, 0]);
  assert.throws(() => resources.track("timer", () => {}), DISPOSED);
  await first.release();
  await resources.dispose();
  resources.assertEmpty();
});
