import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, shake } from "extsim";
import { extensionWith } from "./support.mjs";

const clickable = (listener) =>
  extensionWith({ "worker.js": `let clicks = 0; chrome.action.onClicked.addListener(${listener});` }, { action: {} });

const FORGETFUL = "() => chrome.action.setBadgeText({ text: `${++clicks}` })";

async function clickTwice(browser) {
  await browser.clickAction();
  await browser.clickAction();
  assert.equal(await browser.badge(), "2");
}

test("state that dies with the worker is found, and launch() takes the replay", async () => {
  const extension = clickable(FORGETFUL);
  const { story, replay } = await shake({ extension, runs: 100 }, clickTwice).catch((error) => error);
  assert.deepEqual(story, ["click action", "the user takes a break, in which the worker stops", "click action"]);
  const browser = await launch({ extension, ...replay });
  await assert.rejects(clickTwice(browser), { actual: "1" });
  await browser.close();
  await shake({ extension, runs: 100, without: ["idle-stop"] }, clickTwice);
});

test("a scenario runs as often as asked, and the same seed gives the same schedules", async () => {
  const extension = clickable(FORGETFUL);
  const schedules = async (seed) => {
    const seen = [];
    await shake({ extension, seed, runs: 8 }, async (browser) => seen.push(await browser.departures()));
    return seen;
  };
  const first = await schedules(1);
  assert.deepEqual([first.length, first[0]], [8, []]);
  assert.deepEqual(await schedules(1), first);
  assert.notDeepEqual(await schedules(2), first);
});

test("a reading waits for a hurried input, through a route too", async () => {
  const extension = clickable("async () => chrome.storage.local.set({ [++clicks]: await (await fetch('http://a.test/')).text() })");
  await shake({ extension, runs: 60, without: ["network", "idle-stop"] }, async (browser) => {
    await browser.route("**", (route) => route.fulfill({ body: "hi" }));
    await browser.clickAction();
    await browser.clickAction();
    assert.deepEqual(await browser.storage(), { 1: "hi", 2: "hi" });
  });
});

test("the extension's own failure fails a scenario that asserts nothing", async () => {
  const extension = clickable("() => chrome.storage.local.set({ a: 1 })");
  const click = (browser) => browser.clickAction();
  await shake({ extension, runs: 30 }, click);
  await assert.rejects(shake({ extension, runs: 30, with: ["full-disk"] }, click), /finds the storage full[^]*quota exceeded/);
});

test("a scenario that keeps state between runs is pointed out", async () => {
  let runs = 0;
  await assert.rejects(shake({ extension: clickable(FORGETFUL) }, () => assert.notEqual(++runs, 2)), /passed when it was repeated/);
});

test("wrong options are refused before any run", async () => {
  const extension = clickable(FORGETFUL);
  await assert.rejects(shake({ extension }), /a function of the browser/);
  await assert.rejects(shake({ extension, without: ["gravity"] }, clickTwice), /unknown kind "gravity"/);
  await assert.rejects(shake({ extension, runs: 0 }, clickTwice), TypeError);
  await assert.rejects(shake({ extension: "nowhere" }, clickTwice), /no such file or folder/);
});
