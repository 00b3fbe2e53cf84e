import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserHarness, installBrowserGlobals } from "extsim/harness";

test("H75 other namespaces are stubs that configurable controls", async () => {
  const { chrome, browser, configurable } = createBrowserHarness();
  await assert.rejects(chrome.topSites.get(), /"topSites.get" was called without a configured result/);
  configurable.active.topSites.get.queueResult(["first"], ["second"]);
  assert.deepEqual([await chrome.topSites.get(), await browser.topSites.get()], [["first"], ["second"]]);
  assert.equal(configurable.chrome.topSites.get.api, chrome.topSites.get);
  assert.equal(configurable.browser.topSites.get.api, browser.topSites.get);
});

test("H75 a capability that is off is deleted from every facade, until a reset", () => {
  const harness = createBrowserHarness();
  const { capabilities, chrome } = harness;
  const page = harness.messaging.forContext(harness.contexts.create({ kind: "extensionPage" }));
  const { tabs } = chrome;
  capabilities.set("tabs.group", false);
  capabilities.set("offscreen", false);

  for (const facade of [chrome, harness.browser, page.chrome]) {
    assert.deepEqual(["group" in facade.tabs, "query" in facade.tabs, "offscreen" in facade], [false, true, false]);
  }
  assert.deepEqual(["tabs.group", "tabs.query", "offscreen.hasDocument"].map(capabilities.has), [false, true, false]);
  harness.reset();
  assert.equal(tabs.group, harness.tabs.group.api);
  assert.equal(chrome.offscreen.hasDocument, harness.offscreen.hasDocument.api);
});

test("H75 a path that names nothing is refused", () => {
  const { capabilities } = createBrowserHarness();
  for (const path of ["tabs.fly", "teleport", "", "constructor.name", undefined]) {
    assert.throws(() => capabilities.set(path, false), /Unknown browser capability/);
    assert.throws(() => capabilities.has(path), /Unknown browser capability/);
  }
});

test("H75 the download delay is a real wait that a test can replace", async (t) => {
  const { chrome, delays } = createBrowserHarness();
  const delay = chrome.downloads[Symbol.for("@addon-core/browser/download-validation-delay/v1")];
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const waiting = delay(100);
  assert.equal(await Promise.race([waiting, new Promise(setImmediate).then(() => "waiting")]), "waiting");
  t.mock.timers.tick(100);
  await waiting;

  delays.downloadValidation.setResult(undefined);
  await delay(200);
  assert.deepEqual(
    delays.downloadValidation.calls.map(({ args }) => args),
    [[100], [200]],
  );
});

test("the sidebar's flavor can be set, and a reset goes back to the profile's", (t) => {
  const harness = createBrowserHarness();
  t.after(installBrowserGlobals(harness, { profile: "firefox" }));
  harness.sidebar.flavor = "sidePanel";
  assert.deepEqual(["sidePanel" in browser, "sidebarAction" in browser], [true, false]);
  harness.reset();
  assert.equal(browser.sidebarAction.open, harness.sidebar.firefoxSidebarAction.open.api);
  assert.throws(() => (harness.sidebar.flavor = "drawer"), /Unknown sidebar flavor/);
});
