import assert from "node:assert/strict";
import { test } from "node:test";
import { TEST_LIMITS, createTestClock, flushTestMicrotasks } from "extsim/plugin/testing";
import { CONFLICT, mulberry32, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET } from "./host-support.mjs";

test("the fixtures' limits are the documented ones", () => {
  assert.deepEqual(TEST_LIMITS, {
    timers: 4096, steps: 10000, pending: 64, faults: 256, files: 256, fileBytes: 262144, workspaceBytes: 4194304,
    traceEvents: 1024, traceBytes: 1048576, resources: 1024,
  });
});

test("P68 a clock is frozen, has default seed and start, and its now works detached", () => {
  const clock = createTestClock();
  const { now, seed, runtime } = clock;
  assert.deepEqual([seed, now(), runtime.now()], [1, 1700000000000, 1700000000000]);
  assert.deepEqual(Object.keys(clock), ["seed", "runtime", "now", "advance", "runUntilIdle", "inspect", "dispose"]);
  assert.deepEqual(Object.keys(runtime), ["now", "setTimeout", "clearTimeout", "randomUUID"]);
  assert.ok(Object.isFrozen(clock) && Object.isFrozen(runtime));
});

test("P68 UUIDs are the top bytes of Mulberry32", () => {
  assert.equal(createTestClock().runtime.randomUUID(), "a00087fb-f747-4cb8-adfe-747d23673f27");
  for (const seed of [0, 7, 2 ** 32 - 1]) {
    const [next, { runtime }] = [mulberry32(seed), createTestClock({ seed })];
    for (let round = 0; round < 3; round++) {
      const bytes = Buffer.from(times(16, () => next() >>> 24));
      [bytes[6], bytes[8]] = [(bytes[6] & 15) | 64, (bytes[8] & 63) | 128];
      assert.equal(runtime.randomUUID().replaceAll("-", ""), bytes.toString("hex"));
    }
  }
});

test("P68 bad seeds, starts, delays and callbacks are refused", () => {
  for (const options of [{ seed: -1 }, { seed: 2 ** 32 }, { seed: 0.5 }, { start: -1 }, { speed: 2 }, null]) {
    assert.throws(() => createTestClock(options), INVALID);
  }
  const clock = createTestClock();
  for (const ms of [-1, 0.5, 86400001, NaN, "1", undefined]) {
    assert.throws(() => clock.runtime.setTimeout(() => {}, ms), INVALID);
    assert.throws(() => clock.advance(ms), INVALID);
  }
  assert.throws(() => clock.runtime.setTimeout("code", 1), INVALID);
});

test("P68 a clock holds 4096 timers", () => {
  const { runtime } = createTestClock();
  const [first] = times(4096, () => runtime.setTimeout(() => {}, 86400000));
  assert.throws(() => runtime.setTimeout(() => {}, 0), OVER_BUDGET);
  runtime.clearTimeout(first);
  assert.ok(runtime.setTimeout(() => {}, 0));
});

test("P68 real timers are left alone", async () => {
  let fired = false;
  const timer = setTimeout(() => (fired = true), 0);
  await createTestClock().advance(1000);
  clearTimeout(timer);
  assert.equal(fired, false);
});

test("P69 a flush awaits its turns", async () => {
  for (const [turns, expected] of [[undefined, 32], [1, 1], [1024, 1024]]) {
    let [count, done] = [0, false];
    const flushed = flushTestMicrotasks(turns).then(() => (done = true));
    for (await Promise.resolve(); ; await Promise.resolve()) {
      if (done) break;
      count++;
    }
    await flushed;
    assert.equal(count, expected);
  }
  for (const turns of [0, 1025, 1.5, null]) await assert.rejects(flushTestMicrotasks(turns), INVALID);
});

test("P69 advance runs due timers by time and then order, new ones too, flushing after each", async () => {
  const clock = createTestClock({ start: 0 });
  const log = [];
  const set = (name, ms, then) => clock.runtime.setTimeout(() => (log.push(`${name}@${clock.now()}`), then?.()), ms);
  set("late", 31);
  set("b", 20, () => flushTestMicrotasks(10).then(() => set("nested", 0)));
  set("c", 20, () => clock.runtime.clearTimeout(cleared));
  const cleared = set("cleared", 20);
  set("a", 10);
  flushTestMicrotasks(20).then(() => set("promised", 5));
  assert.deepEqual(await clock.advance(30), { now: 30, timers: 1, steps: 5 });
  assert.deepEqual(log, ["promised@5", "a@10", "b@20", "c@20", "nested@20"]);
});

test("P69 runUntilIdle stops at the time of the last timer that ran", async () => {
  const clock = createTestClock({ start: 100 });
  clock.runtime.setTimeout(() => clock.runtime.setTimeout(() => {}, 7), 50);
  clock.runtime.clearTimeout(clock.runtime.setTimeout(() => {}, 900));
  assert.deepEqual(await clock.runUntilIdle(), { now: 157, timers: 0, steps: 2 });
  assert.deepEqual(await clock.runUntilIdle(), { now: 157, timers: 0, steps: 0 });
});

test("P69 too many steps reject, name a timer and leave it set", async () => {
  const clock = createTestClock({ start: 0 });
  const again = () => clock.runtime.setTimeout(again, 1);
  again();
  assert.equal((await clock.advance(3, { maxSteps: 3 })).steps, 3);
  await assert.rejects(clock.runUntilIdle({ maxSteps: 3 }), { ...OVER_BUDGET, message: /clock\.test\.mjs:\d+/ });
  assert.deepEqual(clock.inspect(), { now: 6, timers: 1, disposed: false });
  for (const maxSteps of [0, 10001]) await assert.rejects(clock.advance(0, { maxSteps }), INVALID);
});

test("P69 an overlapping run or a throwing timer rejects, and the clock goes on", async () => {
  const clock = createTestClock({ start: 0 });
  const failure = new Error("mine");
  clock.runtime.setTimeout(() => assert.fail(failure), 5);
  clock.runtime.setTimeout(() => {}, 5);
  const first = clock.advance(10);
  await assert.rejects(clock.runUntilIdle(), CONFLICT);
  await assert.rejects(clock.advance(1), CONFLICT);
  await assert.rejects(first, (error) => error === failure);
  assert.deepEqual(await clock.advance(0), { now: 5, timers: 0, steps: 1 });
});

test("P83 disposing a clock clears its timers", async () => {
  const clock = createTestClock({ start: 0 });
  const handle = clock.runtime.setTimeout(assert.fail, 1);
  clock.dispose();
  clock.dispose();
  clock.runtime.clearTimeout(handle);
  assert.deepEqual(clock.inspect(), { now: 0, timers: 0, disposed: true });
  assert.throws(() => clock.runtime.setTimeout(assert.fail, 1), DISPOSED);
  await assert.rejects(clock.advance(1), DISPOSED);
});
