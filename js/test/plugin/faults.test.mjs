import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { TEST_FAULTS, createFaultController, createTestClock } from "extsim/plugin/testing";
import { CANCELLED, DENIED, UNAVAILABLE, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET, assertDeeplyFrozen } from "./host-support.mjs";

function setup(...queued) {
  const clock = createTestClock({ start: 0 });
  const faults = createFaultController(clock.runtime);
  for (const fault of queued) faults.enqueue({ operation: "op", ...fault });
  return { clock, faults };
}

test("P71 each fault strikes its operation once, oldest first, without running the callback", async () => {
  assert.deepEqual(TEST_FAULTS, ["delay", "deny", "disconnect", "drop", "corrupt", "exhaust"]);
  const { faults } = setup({ kind: "deny" }, { kind: "disconnect" }, { kind: "exhaust" }, { kind: "corrupt", value: null });
  const { signal } = new AbortController();
  assert.equal(await faults.invoke("other", (given) => given, { signal }), signal);
  const denied = faults.invoke("op", assert.fail);
  assert.equal(faults.inspect().queued, 3);
  await assert.rejects(denied, DENIED);
  await assert.rejects(faults.invoke("op", assert.fail), UNAVAILABLE);
  await assert.rejects(faults.invoke("op", assert.fail), OVER_BUDGET);
  assert.equal(await faults.invoke("op", assert.fail), null);
  await assert.rejects(faults.invoke("op", () => JSON.parse("")), SyntaxError);
  assert.deepEqual(faults.inspect(), { queued: 0, pending: 0 });
});

test("P71 a corrupt value is a frozen copy", async () => {
  const value = { list: [1] };
  const { faults } = setup({ kind: "corrupt", value });
  value.list.push(2);
  const answer = await faults.invoke("op", assert.fail);
  assert.deepEqual(answer, { list: [1] });
  assertDeeplyFrozen(answer);
});

test("P71 a delay runs the callback when its time has passed", async () => {
  const { clock, faults } = setup({ kind: "delay", delayMs: 40 });
  const { signal } = new AbortController();
  const call = faults.invoke("op", clock.now, { signal });
  await clock.advance(39);
  assert.equal(faults.inspect().pending, 1);
  await clock.advance(5);
  assert.equal(await call, 40);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("P71 a delay uses real time by default, and fails if its runtime refuses the timer", async () => {
  const real = createFaultController();
  real.enqueue({ operation: "op", kind: "delay", delayMs: 1 });
  assert.equal(await real.invoke("op", () => 7), 7);

  const { clock, faults } = setup({ kind: "delay", delayMs: 1 });
  clock.dispose();
  await assert.rejects(faults.invoke("op", assert.fail), DISPOSED);
});

for (const fault of [{ kind: "drop" }, { kind: "delay", delayMs: 10 }]) {
  test(`P71 a ${fault.kind} ends on abort or disposal, and leaves no timer`, async () => {
    const { clock, faults } = setup(fault, fault, fault);
    const controller = new AbortController();
    const aborted = faults.invoke("op", assert.fail, { signal: controller.signal });
    const disposed = faults.invoke("op", assert.fail);
    await clock.advance(9);
    controller.abort();
    await assert.rejects(aborted, CANCELLED);
    await assert.rejects(faults.invoke("op", assert.fail, { signal: controller.signal }), CANCELLED);
    assert.deepEqual(faults.inspect(), { queued: 1, pending: 1 });
    faults.dispose();
    await assert.rejects(disposed, DISPOSED);
    assert.deepEqual([faults.inspect(), clock.inspect().timers], [{ queued: 0, pending: 0 }, 0]);
    assert.throws(() => faults.enqueue({ operation: "op", ...fault }), DISPOSED);
    await assert.rejects(faults.invoke("op", assert.fail), DISPOSED);
  });
}

test("P71 delayMs and value belong to their own kinds", async () => {
  for (const fault of [
    { kind: "delay" }, { kind: "delay", delayMs: -1 }, { kind: "deny", delayMs: 1 }, { kind: "corrupt" },
    { kind: "corrupt", value: NaN }, { kind: "drop", value: null }, { kind: "melt" }, { kind: "deny", times: 2 },
    { kind: "deny", operation: "no spaces" },
  ]) {
    assert.throws(() => setup(fault), INVALID);
  }
  await assert.rejects(setup().faults.invoke("op"), INVALID);
  await assert.rejects(setup().faults.invoke("op", assert.fail, { signal: {} }), INVALID);
});

test("P71 a controller holds 256 faults and 64 calls", async () => {
  const { faults } = setup(...times(256, () => ({ kind: "drop" })));
  assert.throws(() => faults.enqueue({ operation: "op", kind: "drop" }), INVALID);
  const calls = times(64, () => assert.rejects(faults.invoke("op", assert.fail), DISPOSED));
  await assert.rejects(faults.invoke("op", assert.fail), OVER_BUDGET);
  faults.dispose();
  await Promise.all(calls);
});

test("P71 events are duplicated, dropped and reversed, in that order", () => {
  const { events } = createFaultController();
  assert.deepEqual(events(["a", "b", "c"], { duplicate: 0, drop: 2, reverse: true }), ["c", "a", "a"]);
  assertDeeplyFrozen(events([{ a: [] }]));
  assert.equal(events(times(256, Number), { duplicate: 255 }).length, 257);
  assert.throws(() => events(times(257, Number)), INVALID);
  assert.throws(() => events([undefined]), INVALID);
  assert.throws(() => events([], { drop: 0 }), INVALID);
  for (const options of [{ duplicate: 0, drop: 2 }, { duplicate: 2 }, { reverse: 1 }, { shuffle: true }]) {
    assert.throws(() => events(["a", "b"], options), INVALID);
  }
});
