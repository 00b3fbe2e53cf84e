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

test("with no epoch, an alarm's date counts from the test's Date.now(), however far the clock has moved", async (t) => {
  let date = 5_000_000;
  t.mock.method(Date, "now", () => date);
  const harness = createBrowserHarness();
  const { clock, chrome: { alarms } } = harness;
  const fired = [];
  alarms.onAlarm.addListener(({ name, scheduledTime }) => fired.push([name, scheduledTime]));

  clock.advance("1h");
  date += 7;
  await alarms.create("when", { when: Date.now() + 1000 });
  await alarms.create("period", { periodInMinutes: 1 });
  clock.advance(999);
  assert.deepEqual(fired, []);
  clock.advance(1);
  assert.deepEqual(fired, [["when", date + 1000]]);
  clock.advance(119_000);
  assert.deepEqual(fired.slice(1), [["period", date + 60_000], ["period", date + 120_000]]);
  assert.equal(clock.now, 5_000_000 + 3_720_000);
  harness.reset();
  assert.equal(clock.now, 5_000_000);
});

test("with an epoch, an alarm's date is the clock's, and one alarm does not hold back the next", async () => {
  const { alarms, clock, fired } = setUp();
  clock.advance(500);
  await alarms.create("first", { when: 1000 });
  await alarms.create("second", { when: 1001 });
  clock.advance(501);
  assert.deepEqual(fired, [["first", 1000], ["second", 1001]]);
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
