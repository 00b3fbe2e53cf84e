// H2: the real wrappers of @addon-core/browser, over the installed globals.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as wrappers from "@addon-core/browser";
import { createBrowserHarness, createManifestFixture, createTabFixture, installBrowserGlobals } from "extsim/harness";

const URL = "https://shop.test/";

function install(t, options, manifest = { action: {} }) {
  const harness = createBrowserHarness({
    manifest: createManifestFixture(manifest),
    tabs: [createTabFixture({ id: 4, url: URL })],
    documents: [{ tabId: 4, url: URL }],
  });
  t.after(installBrowserGlobals(harness, options));
  return harness;
}

const controlAt = (harness, path) => path.split(".").reduce((controls, name) => controls[name], harness);

const MODELLED = {
  action: async (w) => (await w.setBadgeText("3"), (await w.getBadgeText()) === "3"),
  alarms: async (w) => (await w.createAlarm("tea", { delayInMinutes: 3 }), (await w.getAlarm("tea")).name === "tea"),
  commands: async (w) => Array.isArray(await w.getAllCommands()),
  contextMenus: async (w) => {
    await w.createContextMenus({ id: "save", title: "Save" });
    await w.removeContextMenus("save");
    return w.removeContextMenus("save").catch(({ message }) => message.includes("Cannot find menu item"));
  },
  extension: async (w) => (await w.isAllowedIncognitoAccess()) === false,
  i18n: async (w) => w.getI18nUILanguage() === "en-US",
  notifications: async (w) => {
    const id = await w.createNotification({ type: "basic", iconUrl: "icon.png", title: "Tea", message: "Ready" });
    return w.clearNotification(id);
  },
  offscreen: async (w) => {
    await w.createOffscreen({ url: "parser.html", reasons: ["DOM_PARSER"], justification: "Parse feeds" });
    return w.hasOffscreen();
  },
  permissions: async (w) => {
    await w.requestPermissions({ origins: ["https://*.test/*"] });
    return w.containsPermissions({ origins: [URL] });
  },
  runtime: async (w, { runtime }) => {
    runtime.events.onMessage.on((message, _sender, respond) => respond(message + 1));
    return (await w.sendMessage(1)) === 2 && w.getUrl("a") === "chrome-extension://test-extension-id/a";
  },
  scripting: async (w, { scripting }) => {
    scripting.setExecutor(({ target }) => target.url);
    return (await w.executeScript({ target: { tabId: 4 }, func: () => 0 }))[0].result === URL;
  },
  sidePanel: async (w) => (await w.setSidebarPath("side.html"), (await w.getSidebarPath()) === "side.html"),
  tabs: async (w) => (await w.getActiveTab()).id === 4,
  windows: async (w) => (await w.createWindow({ url: URL }), (await w.getAllWindows()).length === 2),
};

for (const [namespace, works] of Object.entries(MODELLED)) {
  test(`H2 the wrappers of ${namespace} work with nothing configured`, async (t) => {
    assert.equal(await works(wrappers, install(t)), true);
  });
}

for (const [path, call, options, manifest] of [
  ["audio.getDevices", (w) => w.getAudioDevices()],
  ["browserAction.getTitle", (w) => w.getActionTitle(), {}, { manifest_version: 2 }],
  ["browsingData.settings", (w) => w.getBrowsingDataSettings()],
  ["cookies.getAllCookieStores", (w) => w.getAllCookieStores()],
  ["documentScan.scan", (w) => w.docScanning({})],
  ["downloads.search", (w) => w.searchDownloads({})],
  ["history.search", (w) => w.searchHistory({ text: "" })],
  ["idle.getAutoLockDelay", (w) => w.getIdleAutoLockDelay()],
  ["management.getAll", (w) => w.getAllExtensionInfo()],
  ["runtime.getBrowserInfo", (w) => w.getBrowserInfo(), { profile: "firefox" }],
  ["sidebar.firefoxSidebarAction.getTitle", (w) => w.getSidebarTitle(), { profile: "firefox" }],
  ["sidebar.operaSidebarAction.getBadgeText", (w) => w.getSidebarBadgeText(), { profile: "opera" }],
  ["tabCapture.getCapturedTabs", (w) => w.getCapturedTabs()],
  ["userScripts.getScripts", (w) => w.getUserScripts()],
  ["webNavigation.getAllFrames", (w) => w.getAllFrames(4)],
  ["webRequest.handlerBehaviorChanged", (w) => w.handlerWebRequestBehaviorChanged().then(() => "configured")],
]) {
  test(`H2 the wrapper of ${path} has behaviour or says that it has none, and can be configured`, async (t) => {
    const control = controlAt(install(t, options, manifest), path);
    await call(wrappers).catch(({ message }) => assert.match(message, /was called without a configured result/));
    assert.equal(control.calls.length, 1);

    control.setResult("configured");
    assert.equal(await call(wrappers), "configured");
    control.failNext(new Error("refused"));
    await assert.rejects(call(wrappers), /refused/);
  });
}

test("H2 every wrapper finds the member that it calls", async (t) => {
  install(t, { profile: "firefox" });
  t.mock.method(console, "warn", () => {});
  chrome.runtime.onMessage.addListener(() => {});
  const missing = [];
  const isCallable = ([name, wrapper]) => typeof wrapper === "function" && name !== "BlockDownloadError";
  for (const [name, wrapper] of Object.entries(wrappers).filter(isCallable)) {
    try {
      await wrapper(/^on[A-Z]/.test(name) ? () => {} : {});
    } catch ({ message }) {
      if (/\(\.\.\.\)\.\w+ is not a function|properties of undefined/.test(message))
        missing.push(`${name}: ${message}`);
    }
  }
  assert.deepEqual(missing, []);
});

test("H2 a wrapper's listener hears the model's events, and its errors can be captured", async (t) => {
  const harness = install(t, { captureListenerErrors: true });
  const stop = wrappers.onTabRemoved((tabId) => assert.fail(`tab ${tabId}`));
  await wrappers.removeTab(4);
  assert.deepEqual(
    harness.listenerErrors.entries.map(({ kind, error }) => [kind, error.message]),
    [["sync", "tab 4"]],
  );
  stop();
  assert.equal(harness.tabs.events.onRemoved.listenerCount(), 0);
  await assert.rejects(wrappers.getTab(4), /No tab with id: 4\./);
});
