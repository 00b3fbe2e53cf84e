import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as kit from "extsim/harness";

const { createBrowserHarness, installBrowserGlobals, installGlobals } = kit;
const VENDORS = ["chrome", "browser", "opr", "safari"];
const NAMES = [...VENDORS, "window", "document", "location", "navigator"];
const descriptors = (names = NAMES) => names.map((name) => Object.getOwnPropertyDescriptor(globalThis, name));

function installed(options, run, harness = createBrowserHarness()) {
  const restore = installBrowserGlobals(harness, options);
  try {
    return run(harness);
  } finally {
    restore();
  }
}

/** For what cannot be undone, or must start from a clean process. */
const inNewProcess = (source) =>
  execFileSync(process.execPath, ["--eval", source], { cwd: new URL(".", import.meta.url), encoding: "utf8" }).trim();

test("H1 both module formats export the same values, and importing installs and loads nothing else", () => {
  const report = inNewProcess(`
    const before = Object.getOwnPropertyNames(globalThis);
    const names = Object.keys(require("extsim/harness")).sort();
    const added = Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name));
    const loaded = Object.keys(require.cache).filter((path) => /harness.node.|\\.node$/.test(path));
    console.log(JSON.stringify({ names, added, loaded, node: Object.keys(require("extsim/harness/node")).sort() }));`);
  const node = ["createNodeScriptExecutor", "createNodeScriptRuntime"];
  assert.deepEqual(JSON.parse(report), { names: Object.keys(kit), added: [], loaded: [], node });
});

test("H2 executeScript prefers a browser global that has an ID, and rejects with a new Error", async (t) => {
  const [viaChrome, viaBrowser] = [createBrowserHarness(), createBrowserHarness()];
  const injection = { target: { tabId: 1 }, func: () => 1 };
  await assert.rejects(kit.executeScript(injection), /installBrowserGlobals/);
  viaChrome.scripting.executeScript.setResult(["chrome"]);
  viaBrowser.scripting.executeScript.setResult(["browser"]);
  t.after(installGlobals({ chrome: viaChrome.chrome, browser: viaBrowser.browser }));
  assert.deepEqual(await kit.executeScript(injection), ["browser"]);

  globalThis.browser = { runtime: {} };
  assert.deepEqual(await kit.executeScript(injection), ["chrome"]);
  const failure = new TypeError("refused");
  viaChrome.scripting.executeScript.failNext(failure);
  await assert.rejects(kit.executeScript(injection), (error) => error !== failure && error.message === "refused");
});

test("H3 host time is never patched, and structuredClone is not needed", (t) => {
  const clocks = () => [setTimeout, setInterval, Date, Date.now, performance.now];
  const [before, { structuredClone }] = [clocks(), globalThis];
  t.after(() => Object.assign(globalThis, { structuredClone }));
  delete globalThis.structuredClone;
  const harness = createBrowserHarness({ tabs: [kit.createTabFixture()] });
  installed({}, () => assert.deepEqual(clocks(), before), harness);
  assert.equal(harness.tabs.values[0].title, "Test Tab");
});

test("H7 fixtures have their defaults", () => {
  const origin = "chrome-extension://test-extension-id";
  const flags = (value, names) => Object.fromEntries(names.split(" ").map((name) => [name, value]));
  assert.deepEqual(kit.createTabFixture(), {
    ...flags(1, "id windowId"),
    ...flags(0, "index lastAccessed"),
    ...flags(true, "active selected highlighted autoDiscardable"),
    ...flags(false, "pinned frozen incognito discarded"),
    groupId: -1,
    status: "complete",
    title: "Test Tab",
    url: `${origin}/index.html`,
  });
  assert.deepEqual(kit.createWindowFixture(), {
    ...flags(false, "alwaysOnTop incognito"),
    ...flags("normal", "state type"),
    id: 1,
    focused: true,
    tabs: [],
  });
  assert.deepEqual(kit.createExtensionContextFixture(), {
    ...flags(-1, "tabId frameId windowId"),
    contextId: "test-context-id",
    contextType: "BACKGROUND",
    incognito: false,
  });
  assert.deepEqual(kit.createManifestFixture(), { manifest_version: 3, name: "Test Extension", version: "1.0.0" });
  assert.deepEqual(kit.createPermissionsFixture(), { permissions: [], origins: [] });
  assert.deepEqual(kit.createInstalledDetailsFixture(), { reason: "install" });
  assert.deepEqual(kit.createMessageSenderFixture(), {
    id: "test-extension-id",
    origin,
    url: `${origin}/background.html`,
  });
  assert.deepEqual(kit.createInjectionResultFixture(), { documentId: "test-document-id", frameId: 0 });
});

test("H7 a fixture shares nothing with its overrides", () => {
  const tabs = [kit.createTabFixture({ id: 5 })];
  const window = kit.createWindowFixture({ tabs });
  tabs[0].id = 6;
  assert.equal(window.tabs[0].id, 5);
});

for (const [profile, globals, scheme, agent, flavor] of [
  ["chrome", ["chrome"], "chrome-extension", "Chrome/126.0.0.0", "sidePanel"],
  ["opera", ["chrome", "opr"], "chrome-extension", "OPR/112.0.0.0", "operaSidebarAction"],
  ["firefox", ["chrome", "browser"], "moz-extension", "Firefox/126.0", "firefoxSidebarAction"],
  ["safari", ["chrome", "browser", "safari"], "safari-web-extension", "Version/17.5", "none"],
]) {
  test(`H8 the ${profile} profile sets its own globals and removes the others`, (t) => {
    t.after(installGlobals({ chrome: 1, browser: 1, opr: 1, safari: 1 }));
    installed({ profile }, (harness) => {
      assert.deepEqual(
        VENDORS.filter((name) => name in globalThis),
        globals,
      );
      assert.equal(chrome, harness.chrome);
      assert.equal(chrome.runtime.getURL("a.html"), `${scheme}://test-extension-id/a.html`);
      assert.ok(navigator.userAgent.includes(agent));
      assert.equal(harness.sidebar.flavor, flavor);
      assert.equal("getBrowserInfo" in (globalThis.browser ?? chrome).runtime, profile === "firefox");
      assert.equal("sidePanel" in chrome, flavor === "sidePanel");
      assert.equal(Boolean(globalThis.browser?.sidebarAction), flavor === "firefoxSidebarAction");
      assert.equal(Boolean(globalThis.opr?.sidebarAction), flavor === "operaSidebarAction");
    });
  });
}

test("H8 the custom profile sets no browser global, and overrides come last", () => {
  const names = [...VENDORS, "navigator"];
  const before = descriptors(names);
  installed({ profile: "custom" }, () => assert.deepEqual(descriptors(names), before));
  installed({ globals: { chrome: undefined, opr: 1 } }, () =>
    assert.deepEqual(["chrome" in globalThis, opr], [false, 1]),
  );
  assert.throws(() => installed({ profile: "edge" }), /Unknown profile "edge"/);
});

test("H9 a simulated context sets window and location, and leaves document alone", (t) => {
  t.after(installGlobals({ window: {}, location: {}, document: "mine" }));
  const href = (context) => installed({ context }, () => (assert.equal(window.location, location), location.href));
  assert.equal(href(undefined), "chrome-extension://test-extension-id/index.html");
  assert.equal(href("backgroundPage"), "chrome-extension://test-extension-id/_generated_background_page.html");
  assert.equal(href("contentScript"), "https://example.test/content/page.html");
  for (const context of ["serviceWorker", "none"]) {
    const seen = installed({ context }, () => ["window" in globalThis, "location" in globalThis, document]);
    assert.deepEqual(seen, [false, false, "mine"]);
  }
});

test("H10 preserve neither reads nor changes the environment, and refuses to", (t) => {
  const names = NAMES.slice(VENDORS.length);
  t.after(installGlobals(Object.fromEntries(names.map((name) => [name, 1]))));
  for (const name of names) Object.defineProperty(globalThis, name, { get: () => assert.fail(`read ${name}`) });
  const [before, environment] = [descriptors(names), "preserve"];

  installed({ environment }, () => assert.deepEqual(descriptors(names), before));
  assert.throws(() => installed({ environment, context: "none" }), /cannot be combined with a simulated context/);
  for (const name of names) {
    assert.throws(() => installed({ environment, globals: { [name]: undefined } }), RegExp(`cannot override ${name}`));
  }
});

test("H11 restoring brings back the descriptors and the earlier profile, once and in order", () => {
  const [before, harness] = [descriptors(), createBrowserHarness()];
  const outer = installBrowserGlobals(harness, { profile: "firefox" });
  const inner = installBrowserGlobals(harness, { profile: "safari" });
  assert.throws(outer, /reverse installation order/);
  assert.equal(harness.sidebar.flavor, "none");

  inner();
  inner();
  assert.match(browser.runtime.getURL(""), /^moz-extension:/);
  outer();
  assert.deepEqual(descriptors(), before);
});

test("H11 a failed install rolls back", () => {
  const [before, harness] = [descriptors(), createBrowserHarness()];
  assert.throws(
    () => installBrowserGlobals(harness, { profile: "firefox", globals: { fetch } }),
    /Unknown global "fetch"/,
  );
  assert.deepEqual(descriptors(), before);
  assert.equal(harness.sidebar.flavor, "sidePanel");
});

test("H11 a restore that fails at one step does the rest and counts as done", () => {
  const report = inNewProcess(`
    const restore = require("extsim/harness").installGlobals({ chrome: 1, opr: 1, safari: 1 });
    Object.defineProperty(globalThis, "opr", { configurable: false });
    require("node:assert").throws(restore, /Unable to restore/);
    restore();
    console.log(typeof chrome, typeof opr, typeof safari);`);
  assert.equal(report, "undefined number undefined");
});

test("H65 captureListenerErrors diverts listener errors and passes on the rest", () => {
  const forwarded = [];
  const consoleError = (...args) => forwarded.push(args);
  installed({ captureListenerErrors: true, globals: { consoleError } }, (harness) => {
    console.error("Listener error:", "thrown", 1);
    console.error("Listener in promise error:", "rejected");
    console.error("Other", 2);
    assert.deepEqual(harness.listenerErrors.entries, [
      { kind: "sync", error: "thrown", args: [1] },
      { kind: "promise", error: "rejected", args: [] },
    ]);
    harness.reset();
    assert.deepEqual(harness.listenerErrors.entries, []);
  });
  assert.deepEqual(forwarded, [["Other", 2]]);
});
