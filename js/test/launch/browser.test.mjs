import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "extsim";
import { COUNTER, extensionWith, logged, start } from "./support.mjs";

async function add(browser) {
  const popup = await browser.openPopup();
  await popup.getByRole("button", { name: "Add" }).click();
  return popup.locator("#count").textContent();
}

test("a click runs to its end, state outlives the worker, and an alarm wakes it", async (context) => {
  const browser = await start(context, { files: COUNTER });
  assert.equal(await add(browser), "1");
  await browser.worker.terminate();
  await browser.worker.terminate();
  assert.deepEqual(await browser.storage(), { count: 1 });
  assert.equal(browser.worker.isRunning(), false);
  assert.equal(await add(browser), "2");
  assert.equal(await browser.badge(), "2");
  assert.equal(browser.clock.now(), Date.UTC(2026, 0, 1));

  await browser.clock.advance("29m");
  assert.equal(browser.worker.isRunning(), false);
  assert.deepEqual(
    (await browser.alarms()).map((alarm) => alarm.scheduledTime - browser.clock.now()),
    [60_000],
  );
  await browser.clock.advance(60_000);
  assert.deepEqual(await browser.worker.evaluate(() => chrome.storage.local.get()), {});
  assert.deepEqual(
    (await browser.apiCalls("storage.local.set")).map(({ args }) => args[0]),
    [{ count: 1 }, { count: 2 }],
  );
});

test("a call ends in the same state on every schedule, and departures repeat one", async (context) => {
  for (let seed = 1; seed <= 10; seed++) {
    const shuffled = await start(context, { files: COUNTER, seed, shuffle: true });
    assert.deepEqual([await add(shuffled), await add(shuffled), await shuffled.badge()], ["1", "2", "2"]);
    const departures = await shuffled.departures();
    assert.notEqual(departures.length, 0);
    const replayed = await start(context, { files: COUNTER, seed, departures });
    await add(replayed);
    await add(replayed);
    assert.deepEqual(replayed.timeline, shuffled.timeline);
  }
});

test("calls run in the order they were made, past one that fails", async (context) => {
  const browser = await start(context);
  const outcomes = await Promise.allSettled([
    browser.worker.evaluate(() => new Promise((resolve) => setTimeout(() => resolve((self.first = 1)), 500))),
    browser.clock.advance("soon"),
    browser.worker.evaluate(() => self.first + 1),
  ]);
  assert.deepEqual(
    outcomes.map((it) => it.value ?? it.reason.name),
    [1, "TypeError", 2],
  );
});

test("browsers in one process share no state", async (context) => {
  const extension = pathToFileURL(extensionWith(COUNTER));
  const [one, other] = await Promise.all([launch({ extension }), launch({ extension })]);
  context.after(() => other.close());
  await one.worker.evaluate(() => void (Object.prototype.mark = 1));
  await one.clock.advance("1s");
  assert.deepEqual([await add(one), await add(one), await add(other)], ["1", "2", "1"]);
  await one.close();
  assert.deepEqual(await other.worker.evaluate(() => [{}.mark, Date.now()]), [undefined, Date.UTC(2026, 0, 1)]);
});

test("a build that has changed is loaded anew", async () => {
  const extension = extensionWith({ "worker.js": "console.log('a')" });
  const run = async () => {
    const browser = await launch({ extension });
    return logged(browser).finally(() => browser.close());
  };
  const age = (seconds) =>
    [".", ...fs.readdirSync(extension)].forEach((it) => fs.utimesSync(join(extension, it), seconds, seconds));
  age(1000);
  assert.deepEqual([await run(), await run()], [["a"], ["a"]]);
  for (const letter of "bc") {
    fs.writeFileSync(join(extension, "worker.js"), `console.log('${letter}')`);
    assert.deepEqual(await run(), [letter]);
  }
});

test("the starting state is there before the extension runs", async (context) => {
  const worker = `chrome.runtime.onInstalled.addListener(async () => console.log(JSON.stringify([
    new Date(), await chrome.storage.sync.get(), (await chrome.tabs.query({})).map((tab) => tab.url),
  ])))`;
  const browser = await start(context, {
    files: { "worker.js": worker, "content.js": "console.log('content script')" },
    storage: { sync: { theme: "dark" } },
    tabs: ["http://a.test/"],
    startTime: "2030-05-06T07:08:09Z",
  });
  const expected = ["2030-05-06T07:08:09.000Z", { theme: "dark" }, ["about:blank", "http://a.test/"]];
  assert.deepEqual(await logged(browser), [JSON.stringify(expected)]);
});

test("a page sees the starting cookies", async (context) => {
  const browser = await start(context, { cookies: [{ url: "http://a.test/", name: "user", value: "ada" }] });
  assert.equal(await (await browser.openTab("http://a.test/")).evaluate("document.cookie"), "user=ada");
});

test("the user clicks the action and a menu item, presses a command, and restarts", async (context) => {
  const worker = `
    chrome.runtime.onInstalled.addListener(() => chrome.contextMenus.create({ id: "q", title: "Quote", contexts: ["selection"] }));
    chrome.action.onClicked.addListener((tab) => chrome.action.setBadgeText({ tabId: tab.id, text: "on" }));
    chrome.contextMenus.onClicked.addListener((info) => console.log(info.selectionText));
    chrome.commands.onCommand.addListener((name) => fetch("http://a.test/" + name));
    chrome.runtime.onStartup.addListener(() => console.log("startup"));`;
  const manifest = { action: {}, commands: { save: { description: "Save", suggested_key: "Ctrl+Shift+S" } } };
  const browser = await start(context, { files: { "worker.js": worker }, manifest });
  const tab = await browser.openTab("http://a.test/");
  assert.equal(browser.activeTab(), tab);
  assert.equal(await browser.clickAction(), undefined);
  assert.deepEqual([await browser.badge(tab), await browser.badge(browser.tabs()[0])], ["on", ""]);
  assert.deepEqual(
    (await browser.menuItems()).map(({ title }) => title),
    ["Quote"],
  );
  await browser.clickMenuItem("q", { selection: "words" });
  await browser.pressCommand("save");
  const { url, status } = (await browser.requests()).at(-1);
  assert.deepEqual([url, status], ["http://a.test/save", 404]);
  await assert.rejects(browser.pressCommand("sav"), /the manifest has no command "sav"/);
  await assert.rejects(browser.openPopup(), /the action has no popup/);
  await browser.restart();
  assert.equal(tab.isClosed(), true);
  assert.deepEqual(await logged(browser), ["words", "startup"]);
});

test("an update runs the new build", async (context) => {
  const browser = await start(context, { storage: { local: { kept: true } } });
  const worker = "chrome.runtime.onInstalled.addListener((it) => console.log(it.reason, it.previousVersion))";
  await browser.update(extensionWith({ "worker.js": worker }, { version: "2.0" }));
  assert.deepEqual([await logged(browser), await browser.storage()], [["update 1.0"], { kept: true }]);
});

test("the popup, the side panel and the options page open and close", async (context) => {
  const files = { "panel.html": "<title>Panel</title>", "options.html": "<title>Options</title>" };
  const manifest = { side_panel: { default_path: "panel.html" }, options_page: "options.html" };
  const browser = await start(context, { files, manifest });
  const [options, panel, popup] = [
    await browser.openOptions(),
    await browser.openSidePanel(),
    await browser.clickAction(),
  ];
  assert.deepEqual([await options.title(), await panel.title()], ["Options", "Panel"]);
  assert.equal(popup.url(), `chrome-extension://${browser.extensionId}/popup.html`);
  assert.deepEqual(browser.pages().slice(-2), [popup, panel]);
  await popup.reload();
  await panel.close();
  assert.equal(await (await browser.openTab("panel.html")).title(), "Panel");
  assert.deepEqual([popup.isClosed(), panel.isClosed(), options.isClosed()], [true, true, false]);
});

for (const [options, message] of [
  [undefined, /takes options/],
  [{}, /the option `extension` must name/],
  [{ extension: "no/such/folder" }, /there is no such file or folder/],
  [{ extension: ".", seeed: 1 }, /unknown field `seeed`/],
  [{ extension: ".", cookies: [{ url: "http://a.test/", name: "a;b" }] }, /would refuse the cookie "a;b"/],
  [{ extension: ".", timeout: "5" }, /`timeout` is wrong: a duration needs a unit/],
  [{ extension: ".", startTime: "soon" }, /startTime is not a date/],
  [{ extension: extensionWith(), sites: { "a.test": "." } }, /cannot serve a.test: write an origin/],
]) {
  test(`launch refuses with ${message}`, () => assert.rejects(launch(options), message));
}
