// H53 to H61: the guest's clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { node, outputOf, repository } from "../package/project.mjs";
import { counts, lasting, thrownBy } from "./scripts-support.mjs";

/** A runtime with a clock, whose guests write to `log` through their console. */
function clocked(options) {
  const log = [];
  return { log, ...lasting({ clock: true, onConsole: ({ text }) => log.push(text), ...options }) };
}

test("H53 the clock starts at its epoch, and anything else is refused", () => {
  const starts = [true, {}, { epoch: -8.64e15 }, { epoch: 50 }].map((clock) => lasting({ clock }).clock.now);
  assert.deepEqual(starts, [0, 0, -8.64e15, 50]);
  const epochs = [1.5, NaN, "0", null, 8.64e15 + 1, new Date(0)].map((epoch) => ({ epoch }));
  for (const clock of [false, null, 0, "true", [], new Date(0), () => {}, { start: 0 }, ...epochs]) {
    assert.throws(() => lasting({ clock }), /clock/);
  }
});

test("H53 without a clock the guest has the real date", async () => {
  const before = Date.now();
  const now = await lasting().run(() => Date.now());
  assert.ok(before <= now && now <= Date.now());
});

test("H54 timers count from 1 in each realm, take arguments, and share their clear functions", () => {
  const { boot, clock, log } = clocked();
  boot("setTimeout(() => {})", { world: "MAIN" });
  boot(`const ids = [setTimeout(console.log, 1, "no"), setInterval(console.log, 1, "no")];
    console.log(...ids, typeof queueMicrotask, typeof requestAnimationFrame);
    clearInterval(ids[0]); clearTimeout(ids[1]); clearTimeout(99); clearTimeout();
    setTimeout(function (a, b) { "use strict"; console.log(this === globalThis, a, b) }, 1, "a", 2);`);
  clock.runAll();
  assert.deepEqual(log, ["1 2 undefined undefined", "true a 2"]);
});

test("H54 a delay is truncated, raised to 0 and never clamped", () => {
  const { boot, clock, log } = clocked();
  boot(`for (const delay of [2.9, -(2 ** 40), undefined, 2 ** 31 - 1]) setTimeout(() => console.log(Date.now()), delay);
    const nest = (depth) => depth ? setTimeout(nest, 0, depth - 1) : console.log("nested", Date.now());
    nest(20);`);
  clock.runAll();
  assert.deepEqual(log, ["0", "0", "nested 0", "2", "2147483647"]);
});

test("H54 a bad handler or delay throws a TypeError in the guest", async () => {
  const { run, errors } = clocked();
  const delays = ["NaN", "Infinity", "-Infinity", "2 ** 31", "'5'", "null", "1n"].map((delay) => `() => {}, ${delay}`);
  for (const args of ["", "'code'", ...delays]) {
    for (const name of ["setTimeout", "setInterval"]) await run(`() => ${name}(${args})`);
    assert.deepEqual(errors.splice(0).map(({ name }) => name), ["TypeError", "TypeError"], args);
  }
});

test("H55 Date and performance read virtual time", async () => {
  const { run, boot, clock } = lasting({ clock: { epoch: 1e12 } });
  clock.advance(30);
  boot("class Day extends Date {}");
  clock.advance(12);
  const read = `() => [Date.now(), +new Date(), +new Day(), Date() === String(new Date()), +new Day(5),
    new Day(5) instanceof Day, Date.UTC(1970, 0, 2), performance.now(), performance]`;
  const now = 1e12 + 42;
  assert.deepEqual(await run(read), [now, now, now, true, 5, true, 864e5, 12, { timeOrigin: 1e12 + 30, now: null }]);
  clock.advance(8.64e15 - now - 3);
  assert.deepEqual([await run(() => Date.now()), clock.now], [8.64e15 - 3, 8.64e15 - 3]);
});

test("H55 the rest of Date is in the machine's time zone", { skip: process.platform === "win32" }, () => {
  const program = `require("extsim/harness/node").createNodeScriptRuntime({ clock: true, onConsole: (it) => console.log(it.text) })
    .evaluate({ documentId: "a" }, { source: "console.log(new Date().getHours(), +new Date(1970, 0, 2), Date.parse('1970-01-01T09:00'))" })`;
  assert.equal(outputOf(node(["--eval", program], { cwd: repository, env: { TZ: "JST-9" } })), "9 54000000 0\n");
});

test("H56 microtasks run before the first timer and between timers", () => {
  const { boot, clock, log } = clocked();
  boot(`const soon = (text) => Promise.resolve(text).then(console.log);
    setTimeout(() => (soon("micro 1"), console.log("timer 1"))); setTimeout(console.log, 0, "timer 2"); soon("micro 0");`);
  clock.advance(0);
  assert.deepEqual(log, ["micro 0", "timer 1", "micro 1", "timer 2"]);
});

test("H57 advance fires each timer at its deadline, and an async callback does not hold it", () => {
  const { boot, clock, log } = clocked();
  boot(`const note = () => console.log(Date.now());
    setTimeout(async () => { note(); setTimeout(note, 7); setTimeout(note, 20); await new Promise(() => {}) }, 3);`);
  assert.deepEqual([clock.advance(10), clock.now, log], [undefined, 10, ["3", "10"]]);
  clock.advance(2);
  assert.deepEqual([clock.now, clock.runAll(), clock.now, log], [12, undefined, 23, ["3", "10", "23"]]);
});

test("H58 ties go by registration across realms, and an interval registers before its callback", () => {
  const { boot, clock, log } = clocked();
  boot("setInterval(() => { console.log('interval'); setTimeout(console.log, 5, 'inner') }, 5)");
  boot("setTimeout(console.log, 5, 'main'); setTimeout(console.log, 10, 'early')", { world: "MAIN" });
  boot("setTimeout(console.log, 5, 'last')");
  clock.advance(10);
  assert.deepEqual(log, ["interval", "main", "last", "early", "interval", "inner"]);
});

test("H58 a timer that is cleared or dropped at its own deadline neither fires nor counts", () => {
  const { boot, run, clock, log } = clocked({ onScriptError: () => thrownBy(() => boot("throw 1", { world: "MAIN" })) });
  run("() => new Promise((_, reject) => setTimeout(() => reject(clearTimeout(2)), 5))");
  boot("setTimeout(console.log, 5, 'cleared')");
  boot("setTimeout(console.log, 5, 'dropped'); setTimeout(console.log, 50, 'dropped')", { world: "MAIN" });
  clock.runAll({ maxTimers: 1 });
  assert.deepEqual([log, clock.now], [[], 5]);
});

test("H59 one call fires a limited number of timers, and the queues survive", async () => {
  const { boot, run, clock } = clocked();
  boot("var ticks = 0; setInterval(() => ticks++, 2)", { world: "MAIN" });
  assert.throws(() => clock.advance(1e6), /after 10000 timers; last interval 2 ms in document "shop" world MAIN/);
  assert.equal(clock.now, 20_000);
  boot("setTimeout(() => {}, 3)");
  assert.throws(() => clock.runAll({ maxTimers: 2 }), /after 2 timers; last timeout 3 ms in document "shop" world ISOLATED/);
  clock.advance(1);
  assert.deepEqual([clock.now, await run("() => ticks", { world: "MAIN" })], [20_004, 10_002]);
});

test("H60 bad steps and options throw without moving time", () => {
  const { boot, clock } = clocked();
  boot("setTimeout(() => {}, 1)");
  for (const step of [-1, 0.5, NaN, Infinity, 8.64e15 + 1, "1", undefined]) {
    assert.throws(() => clock.advance(step), /clock advance must be/);
  }
  for (const maxTimers of [0, 1.5, Infinity, "1", null]) {
    assert.throws(() => clock.runAll({ maxTimers }), /clock maxTimers must be/);
  }
  for (const options of [null, 5, [], { limit: 1 }]) assert.throws(() => clock.runAll(options), /clock runAll options/);
  assert.equal(clock.now, 0);
});

test("H60 a nested call is refused, and disposal ends the outer one", async () => {
  const actions = [() => clock.advance(1), () => clock.runAll(), () => runtime.dispose()];
  const { runtime, run, clock } = clocked({ onScriptError: () => actions.shift()() });
  const calls = [1, 2, 3].map((ms) => run(`() => new Promise((_, reject) => setTimeout(reject, ${ms}))`));
  assert.throws(() => clock.advance(10), /runtime is disposed/);
  assert.equal(clock.now, 3);
  const reasons = [/already in progress/, /already in progress/, /runtime is disposed/];
  await Promise.all(calls.map((call, index) => assert.rejects(call, reasons[index])));
});

for (const [callback, time] of [
  ["() => { throw new Error('late') }", 5],
  ["async () => { throw new Error('late') }", 5],
  ["async () => { await new Promise((done) => setTimeout(done, 1)); throw new Error('late') }", 6],
]) {
  test(`H61 a failed timer invalidates its realm: ${callback}`, async () => {
    const { runtime, boot, run, clock, log, errors } = clocked();
    boot("setTimeout(console.log, 8, 'other')", { world: "MAIN" });
    const call = run(`() => new Promise((resolve) => { setTimeout(resolve, 7); setTimeout(${callback}, 5) })`);
    const error = thrownBy(() => clock.advance(10));
    assert.equal(error.message, 'document "shop" world ISOLATED, timer-2.js: Error: late');
    assert.deepEqual([clock.now, ...counts(runtime), errors], [time, 1, 0, []]);
    await assert.rejects(call, (reason) => reason === error);
    clock.runAll();
    assert.deepEqual(log, ["other"]);
  });
}
