import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserHarness } from "extsim/harness";

/** `fired` lists each alarm's name with the time at which it fired. */
function setUp() {
  const { chrome, clock } = createBrowserHarness({ clock: { epoch: 0 } });
  const fired = [];
  chrome.alarms.onAlarm.addListener(({ name }) => fired.push([name, clock.now]));
  return { alarms: chrome.alarms, clock, fired };
}

test("advance fires each alarm at its own time, the last instant included", () => {
  const { alarms, clock, fired } = setUp();
  alarms.create("tick", { periodInMinutes: 10 });
  alarms.create("once", { when: 900_001 });
  clock.advance(599_999);
  assert.deepEqual(fired, []);
  clock.advance(1);
  clock.advance("20m");
  assert.deepEqual(fired, [["tick", 600_000], ["once", 900_001], ["tick", 1_200_000], ["tick", 1_800_000]]);
  assert.equal(clock.now, 1_800_000);
});

test("the clock starts on a fixed date", () => {
  assert.equal(createBrowserHarness().clock.now, Date.UTC(2026, 0, 1));
});

test("advanceAsync lets an async listener set the next alarm in time", async () => {
  const { alarms, clock, fired } = setUp();
  const again = async () => {
    await alarms.getAll();
    await alarms.create("again", { delayInMinutes: 1 });
  };
  alarms.onAlarm.addListener(again);
  again();
  await clock.advanceAsync("2m30s");
  assert.deepEqual(fired, [["again", 60_000], ["again", 120_000]]);
});

test("a bad step or a nested call does not move time", () => {
  const { alarms, clock, fired } = setUp();
  for (const step of [-1, NaN, Infinity, 1e300, "30", "soon", "-5m", undefined, {}]) {
    assert.throws(() => clock.advance(step), /clock advance must be/, String(step));
  }
  assert.equal(clock.now, 0);
  alarms.onAlarm.addListener(() => {
    assert.throws(() => clock.advance(5), /already in progress/);
    fired.push("refused");
  });
  alarms.create("now", { when: 0 });
  clock.advance(0);
  assert.deepEqual([fired, clock.now], [[["now", 0], "refused"], 0]);
});

test("a listener that keeps creating a due alarm is stopped", () => {
  const { alarms, clock } = setUp();
  const create = () => alarms.create("loop", { when: 0 });
  alarms.onAlarm.addListener(create);
  create();
  assert.throws(() => clock.advance("1s"), /10000 wakeups at one instant/);
});
