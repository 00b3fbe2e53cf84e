import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserEvent, createBrowserHarness, createBrowserMethod, createTabFixture } from "extsim/harness";

const UNCONFIGURED = /Browser method "demo" was called without a configured result or implementation\./;
const method = (invocation, options) => createBrowserMethod({ name: "demo", invocation, ...options });

test("H12 failures come first, then queued results, then the latest standing override", async () => {
  const demo = method("dual");
  demo.setImplementation(() => "implementation");
  demo.setResult("result");
  demo.queueResult(1, undefined);
  demo.failNext(new Error("first"));
  demo.failNext(new Error("second"));

  await assert.rejects(demo.api(), /first/);
  await assert.rejects(demo.api(), /second/);
  assert.deepEqual([await demo.api(), await demo.api(), await demo.api()], [1, undefined, "result"]);
  demo.setImplementation(() => "implementation");
  assert.equal(await demo.api(), "implementation");
});

test("H12 a method with no behaviour throws, or rejects in promise form", async () => {
  assert.throws(() => method("sync").api(), UNCONFIGURED);
  assert.throws(() => method("dual").api(() => {}), UNCONFIGURED);
  await assert.rejects(method("dual").api(), UNCONFIGURED);
});

test("H12 an override skips validation and state changes, and calls back synchronously", () => {
  const harness = createBrowserHarness();
  harness.tabs.create.setResult("made");
  let result;
  harness.chrome.tabs.create({ nonsense: true }, (tab) => (result = tab));
  assert.equal(result, "made");
  assert.deepEqual(harness.tabs.values, []);
});

test("H12 an implementation may take the callback, or return what the callback should get", async () => {
  const demo = method("dual");
  const viaCallback = () => new Promise((resolve) => demo.api(2, resolve));
  demo.setImplementation((n, callback) => setImmediate(callback, n * 2));
  assert.equal(await viaCallback(), 4);
  demo.setImplementation(async (n) => n * 3);
  assert.equal(await viaCallback(), 6);
  demo.setImplementation((n) => n * 4);
  assert.equal(await viaCallback(), 8);
});

test("H13 calls records arguments by identity, the form used and each run of the callback", async () => {
  const demo = method("dual");
  const [argument, callback] = [{}, () => {}];
  demo.setImplementation((_, done) => [1, 2].forEach((n) => done?.(n)));
  demo.api(argument, callback);
  await demo.api("again");

  assert.deepEqual(demo.calls, [
    { sequence: 1, args: [argument], callback, invocation: "callback", callbackCalls: [[1], [2]] },
    { sequence: 2, args: ["again"], callback: undefined, invocation: "promise", callbackCalls: [] },
  ]);
  assert.equal(demo.calls[0].args[0], argument);
  assert.ok(Object.isFrozen(demo.calls));
});

test("H13 harness.calls merges all methods, and a control resets only itself", async () => {
  const harness = createBrowserHarness({ tabs: [createTabFixture()] });
  harness.tabs.query.setResult([]);
  await harness.chrome.tabs.query({});
  harness.browser.runtime.getURL("a");
  const history = () => harness.calls.map(({ sequence, api }) => `${sequence} ${api}`);
  assert.deepEqual(history(), ["1 tabs.query", "2 runtime.getURL"]);

  harness.tabs.query.reset();
  assert.deepEqual(history(), ["2 runtime.getURL"]);
  assert.equal((await harness.tabs.query.api({})).length, 1);
});

test("H14 each style answers in its own way", async () => {
  const [sync, callback, promise, tolerant] = ["sync", "callback", "promise", "promise-tolerant"].map((style) => {
    const demo = method(style);
    demo.setResult(7);
    return demo.api;
  });
  const seen = [];
  const record = (value) => seen.push(value);

  assert.equal(sync(record), 7);
  assert.equal(await promise(), 7);
  assert.throws(() => promise(record), /does not accept a callback/);
  assert.equal(await tolerant(record), 7);
  assert.deepEqual(seen, []);
  assert.equal(callback(record), undefined);

  const hybrid = method("hybrid", { implementation: async (done) => (done(8), 9) });
  assert.equal(await hybrid.api(record), 9);
  assert.deepEqual(seen, [7, 8]);
  assert.throws(() => method("eventually"), /invocation must be one of/);
});

test("H14 callbackArgs, lastError and the default implementation shape a free method", () => {
  const seen = [];
  const demo = method("callback", {
    implementation: (done) => done("default"),
    callbackArgs: ({ status, details }) => [status, details],
    lastError: { runWithLastError: (error, run) => (seen.push(error), run()) },
  });
  const call = () => demo.api((...args) => seen.push(args));
  demo.setResult({ status: "ok", details: 1 });
  call();
  demo.failNext("broken");
  call();
  demo.reset();
  call();
  assert.deepEqual(seen, [["ok", 1], "broken", [], ["default"]]);
});

test("H15 lastError is set only while the callback of a failed call runs", async () => {
  const { chrome, tabs } = createBrowserHarness();
  const seen = await new Promise((resolve) => {
    assert.equal(
      chrome.tabs.get(9, (...args) => resolve([args, chrome.runtime.lastError])),
      undefined,
    );
  });
  assert.deepEqual(seen, [[], { message: "No tab with id: 9." }]);
  assert.equal(chrome.runtime.lastError, undefined);

  tabs.get.failNext(new Error("refused"));
  await assert.rejects(chrome.tabs.get(9), (error) => error.message === "refused" && !chrome.runtime.lastError);
});

test("H16 the message comes from an Error or a string, and scopes nest and unwind", () => {
  const harness = createBrowserHarness();
  const seen = [];
  const note = () => seen.push(harness.runtime.lastError?.message);
  const fail = (error, callback) => {
    harness.tabs.get.failNext(error);
    harness.chrome.tabs.get(1, callback);
  };
  harness.tabs.query.setResult([]);

  fail(new Error("outer"), () => {
    fail("inner", note);
    fail({ code: 1 }, note);
    harness.chrome.tabs.query({}, note);
    assert.throws(() => fail("thrown", () => assert.fail("from the callback")), /from the callback/);
    note();
  });
  note();
  assert.deepEqual(seen, ["inner", "Unknown browser API error", undefined, "outer", undefined]);
});

test("H65 emit starts a snapshot of the listeners at once and waits for all of them", async () => {
  const event = createBrowserEvent();
  const seen = [];
  const second = async (value) => {
    seen.push(`second ${value}`);
    await new Promise(setImmediate);
    seen.push("done");
  };
  event.on(() => {
    event.api.removeListener(second);
    event.on(() => seen.push("late"));
  });
  event.api.addListener(second);

  const emitted = event.emit(1);
  assert.deepEqual(seen, ["second 1"]);
  await emitted;
  assert.deepEqual(seen, ["second 1", "done"]);
});

test("H65 emit rejects with the one error, or with all of them", async () => {
  const event = createBrowserEvent();
  const [first, second] = [new Error("first"), new Error("second")];
  event.on(() => assert.fail(first));
  await assert.rejects(event.emit(), (error) => error === first);
  event.on(() => Promise.reject(second));
  await assert.rejects(event.emit(), { name: "AggregateError", errors: [first, second] });
});

test("H65 an event control lists, counts and removes its listeners", () => {
  const { chrome, tabs } = createBrowserHarness();
  const [event, listener] = [tabs.events.onRemoved, () => {}];
  chrome.tabs.onRemoved.addListener(listener, { filter: 1 });
  chrome.tabs.onRemoved.addListener(listener);
  assert.deepEqual(event.registrations(), [{ listener, args: [{ filter: 1 }] }]);

  event.on(() => {})();
  assert.equal(event.listenerCount(), 1);
  event.reset();
  assert.equal(chrome.tabs.onRemoved.hasListener(listener), false);
});
