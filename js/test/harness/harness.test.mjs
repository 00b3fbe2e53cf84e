import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { createBrowserHarness, createManifestFixture, createTabFixture, installBrowserGlobals } from "extsim/harness";
import { documentIds, fail, harnessWithPages } from "./pages.mjs";

const UNCONFIGURED = /was called without a configured result or implementation/;

test("H4 a harness starts empty, with the default ID and manifest", async () => {
  const { chrome, contexts } = createBrowserHarness();
  assert.equal(chrome.runtime.id, "test-extension-id");
  assert.deepEqual(chrome.runtime.getManifest(), createManifestFixture());
  const lists = [chrome.tabs.query({}), chrome.windows.getAll(), chrome.runtime.getContexts({})];
  lists.push(chrome.scripting.getRegisteredContentScripts(), contexts.documents.list());
  assert.deepEqual(await Promise.all(lists), [[], [], [], [], []]);
});

test("H4 options are copied, and harnesses share nothing", async () => {
  const options = { extensionId: "abc", tabs: [createTabFixture({ windowId: 3 })], storage: { local: { list: [1] } } };
  const [first, second] = [createBrowserHarness(options), createBrowserHarness(options)];
  options.storage.local.list.push(2);
  await first.chrome.tabs.remove(1);
  first.chrome.tabs.TabStatus.COMPLETE = "changed";
  assert.equal(second.chrome.tabs.TabStatus.COMPLETE, "complete");
  assert.deepEqual(second.windows.values.map(({ id, tabs }) => [id, tabs.length]), [[3, 1]]);
  first.reset();
  assert.deepEqual(first.storage.local.data, { list: [1] });
  assert.equal(first.chrome.runtime.getURL("/a.js"), "chrome-extension://abc/a.js");
});

test("a bad option is refused with its cause", () => {
  for (const [options, message] of [
    [{ tabs: [createTabFixture(), createTabFixture()] }, /tab 1 is listed twice/],
    [{ tabs: [createTabFixture({ url: "page.html" })] }, /invalid absolute URL "page.html"/],
    [{ tabs: [{ windowId: 1 }] }, /invalid tab: missing field `id`/],
    [{ documents: [{ tabId: 3, url: "https://a.test" }] }, /tab 3 does not exist/],
    [{ permissions: { origins: ["example.com"] } }, /Invalid value for origin pattern example.com/],
    [{ storage: { locale: {} } }, /unknown field `locale`/],
    [{ storage: { quotas: { sync: { maxItems: -1 } } } }, /non-negative integers/],
    [{ extensionId: "two words" }, /extensionId "two words"/],
  ]) {
    assert.throws(() => createBrowserHarness(options), message);
  }
});

test("H5 chrome and browser are distinct facades over one state", async () => {
  const { chrome, browser } = createBrowserHarness();
  assert.notEqual(chrome, browser);
  assert.notEqual(chrome.storage, browser.storage);
  await chrome.storage.local.set({ a: 1 });
  assert.deepEqual(await browser.storage.local.get(), { a: 1 });
});

test("H6 reset restores the constructor's state and keeps the globals", async (t) => {
  const harness = harnessWithPages();
  t.after(installBrowserGlobals(harness, { profile: "firefox" }));
  const { chrome } = globalThis;
  harness.scripting.setExecutor(() => new Promise(() => {}));
  const pending = chrome.scripting.executeScript({ target: { tabId: 4 }, func: () => 1 });
  const created = await chrome.tabs.create({});
  await chrome.alarms.create("tea", { delayInMinutes: 1 });
  chrome.tabs.onCreated.addListener(() => fail("a listener survived"));
  harness.tabs.query.setResult([]);
  harness.contexts.documents.create({ url: "https://a.test" });
  const start = harness.clock.now;
  harness.clock.advance(5);

  harness.reset();
  await assert.rejects(pending, /cancelled by reset/);
  assert.deepEqual(harness.calls, []);
  assert.equal(chrome.tabs.onCreated.hasListeners(), false);
  assert.equal((await chrome.tabs.query({})).length, 3);
  assert.equal(harness.calls[0].sequence, 1);
  assert.equal((await chrome.tabs.create({})).id, created.id);
  assert.deepEqual([await chrome.alarms.getAll(), harness.clock.now], [[], start]);
  assert.equal(harness.contexts.documents.create({ url: "https://a.test" }).documentId, "test-document-1");
  assert.equal(globalThis.chrome.runtime.getURL("a"), "moz-extension://test-extension-id/a");
  await assert.rejects(chrome.scripting.executeScript({}), /no executor configured/);
});

test("H6 a throwing cleanup does not stop a reset", () => {
  const harness = harnessWithPages();
  harness.contexts.documents.onRemoved("top", () => fail("broken"));
  harness.chrome.runtime.getManifest();
  assert.throws(() => harness.reset(), AggregateError);
  assert.deepEqual(documentIds(harness.contexts.documents.list()), ["top", "outer", "inner", "other"]);
  assert.deepEqual(harness.calls, []);
});

test("every function that the model simulates is reachable, with a control", async () => {
  const { native } = createRequire(import.meta.url)("../../dist/native.js");
  const names = JSON.parse(native().harnessSimulatedFunctions()).value;
  assert.ok(names.includes("alarms.create"));
  for (const name of names) {
    const harness = createBrowserHarness();
    const at = (root) => name.split(".").reduce((parent, key) => parent[key], root);
    const api = at(harness.chrome);
    await (async () => api())().catch((error) => assert.doesNotMatch(error.message, UNCONFIGURED, name));
    assert.equal(at(harness).calls.length, 1, name);
    at(harness).failNext(new Error("as told"));
    await assert.rejects(async () => api(), /as told/, name);
  }
});

test("a method that is not modelled fails until it is configured", async () => {
  const harness = createBrowserHarness();
  await assert.rejects(harness.chrome.tts.getVoices(), /Browser method "tts.getVoices" was called without/);
  assert.throws(() => harness.chrome.tts.getVoices(() => {}), UNCONFIGURED);
  harness.tts.getVoices.setResult([{ voiceName: "Ada" }]);
  assert.deepEqual(await harness.chrome.tts.getVoices(), [{ voiceName: "Ada" }]);
});

test("a use that is not simulated never passes for one of Chromium's failures", async () => {
  const { chrome } = createBrowserHarness();
  await assert.rejects(chrome.windows.create({ incognito: true }), /is not simulated/);
  assert.throws(() => chrome.windows.create({ incognito: true }, () => fail("called back")), /is not simulated/);
});

test("bad arguments throw Chromium's TypeError at once", () => {
  const { chrome } = createBrowserHarness();
  assert.throws(() => chrome.tabs.get("1"), {
    name: "TypeError",
    message: "Error in invocation of tabs.get(integer tabId, optional function callback): No matching signature.",
  });
  assert.throws(() => chrome.tabs.update({ href: "a" }, () => {}), /Unexpected property: 'href'/);
  assert.throws(() => chrome.tabs.create({ index: NaN }), /expected integer, found number/);
});

test("a getter in an argument may call the API, and its exception reaches the caller", async () => {
  const { chrome } = createBrowserHarness();
  const viaGetter = (get) => chrome.tabs.create(Object.defineProperty({}, "url", { get, enumerable: true }));
  assert.equal((await viaGetter(() => chrome.runtime.getURL("a.html"))).url, "chrome-extension://test-extension-id/a.html");
  const reason = Symbol("reason");
  assert.throws(() => viaGetter(() => { throw reason; }), (thrown) => thrown === reason);
});

test("a model's failure sets lastError only while the callback runs", () => {
  const harness = createBrowserHarness();
  const seen = [];
  harness.chrome.tabs.get(3, (...args) => seen.push(args, harness.chrome.runtime.lastError, harness.runtime.lastError));
  assert.deepEqual(seen, [[], { message: "No tab with id: 3." }, { message: "No tab with id: 3." }]);
  assert.equal(harness.chrome.runtime.lastError, undefined);
});

test("functions with bindings of their own answer as in Chromium", () => {
  const { chrome } = createBrowserHarness();
  const seen = [chrome.contextMenus.create({ title: "A" }), chrome.contextMenus.create({ id: "b", title: "B" }, () => {})];
  chrome.runtime.requestUpdateCheck((...args) => seen.push(args));
  assert.deepEqual(seen, [1, "b", ["no_update", { version: "" }]]);
});

test("files that the extension names need not exist", async () => {
  const { chrome } = harnessWithPages();
  const id = await chrome.notifications.create("n", { type: "basic", iconUrl: "icon.png", title: "T", message: "M" });
  assert.equal(id, "n");
  assert.equal(await chrome.scripting.insertCSS({ target: { tabId: 4 }, files: ["a.css"] }), undefined);
});

test("a namespace can be spied on and replaced like a plain object", (t) => {
  const { chrome } = createBrowserHarness();
  t.mock.method(chrome.runtime, "getURL", () => "spied");
  chrome.tts = { speak: "mine" };
  assert.deepEqual([chrome.runtime.getURL("a"), chrome.tts.speak], ["spied", "mine"]);
});

test("a listener's error is logged, and does not fail the call that caused the event", async (t) => {
  const { chrome } = createBrowserHarness();
  const logged = new Promise((resolve) => t.mock.method(console, "error", (...args) => resolve(args)));
  chrome.tabs.onCreated.addListener(() => fail("broken"));
  assert.equal((await chrome.tabs.create({})).id, 1);
  assert.deepEqual(await logged, ["Listener error:", new Error("broken")]);
});
