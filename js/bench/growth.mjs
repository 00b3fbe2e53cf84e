// How CPU time grows with ten times the work, and what one browser holds.
//
//   node --expose-gc js/bench/growth.mjs

import assert from "node:assert/strict";
import { launch } from "extsim";
import { folderWith } from "../test/package/project.mjs";
import { cpuTime, median, printHeading, printRow, rounded } from "./measure.mjs";

/** @typedef {import("extsim").Browser} Browser */

const ROUNDS = 3;
const BROWSERS = 300;
const MAX_BROWSER_BYTES = 3e6;
const DAY = 86_400_000;

const extension = folderWith({
  "manifest.json": JSON.stringify({
    manifest_version: 3,
    name: "Growth",
    version: "1.0",
    background: { service_worker: "worker.js" },
    content_scripts: [{ matches: ["http://a.test/*"], js: ["content.js"] }],
    permissions: ["alarms", "declarativeNetRequest", "storage"],
  }),
  "worker.js": `chrome.runtime.onMessage.addListener((n, _, respond) => respond(n));
    chrome.alarms.onAlarm.addListener(async () => chrome.storage.local.set({ rang: (await chrome.storage.local.get({ rang: 0 })).rang + 1 }));`,
  "content.js": "chrome.runtime.sendMessage(document.title);",
});

/** @type {(code: (size: number) => unknown) => (browser: Browser, size: number) => Promise<unknown>} */
const inPage = (code) => async (browser, size) => (await browser.openTab("http://a.test/")).evaluate(code, size, { world: "isolated" });

/** @type {[string, number, (browser: Browser, size: number) => Promise<unknown>][]} Each gives its size back. */
const DIMENSIONS = [
  ["Tabs, each with a content script", 40, async (browser, size) => {
    for (let n = 0; n < size; n++) await browser.openTab("http://a.test/");
    return browser.tabs().length - 1;
  }],
  ["DOM nodes, made, queried and laid out", 5000, inPage((size) => {
    for (let n = 0; n < size; n++) document.body.appendChild(document.createElement("p")).textContent = n;
    return document.body.offsetHeight && document.querySelectorAll("body > p").length;
  })],
  ["Storage keys, set one by one", 2000, (browser, size) => browser.worker.evaluate(async (size) => {
    for (let n = 0; n < size; n++) await chrome.storage.local.set({ [n]: n });
    return (await chrome.storage.local.getKeys()).length;
  }, size)],
  ["Timers", 10_000, inPage((size) => new Promise((resolve) => {
    let fired = 0;
    for (let n = 0; n < size; n++) setTimeout(() => ++fired === size && resolve(fired), n % 1000);
  }))],
  ["Messages, all in flight at once", 1000, inPage(async (size) => (await Promise.all(Array.from({ length: size }, (_, n) => chrome.runtime.sendMessage(n)))).length)],
  ["Network rules, and as many requests", 1000, (browser, size) => browser.worker.evaluate(async (size) => {
    const rule = (_, n) => ({ id: n + 1, action: { type: "block" }, condition: { urlFilter: `||ads${n}.test^` } });
    await chrome.declarativeNetRequest.updateDynamicRules({ addRules: Array.from({ length: size }, rule) });
    let blocked = 0;
    for (let n = 0; n < size; n++) {
      blocked += (await chrome.declarativeNetRequest.testMatchOutcome({ url: `http://ads${n}.test/`, type: "image" })).matchedRules.length;
    }
    return blocked;
  }, size)],
  ["Hours, with an hourly alarm", 100, async (browser, size) => {
    await browser.worker.evaluate(() => chrome.alarms.create({ periodInMinutes: 60 }));
    await browser.clock.advance(`${size}h`);
    return (await browser.storage()).rang;
  }],
  ["Idle days", 1000, async (browser, size) => {
    const start = browser.clock.now();
    await browser.clock.advance(size * DAY);
    return (browser.clock.now() - start) / DAY;
  }],
];

/** @type {(work: (browser: Browser, size: number) => Promise<unknown>, size: number) => Promise<number>} */
async function millisFor(work, size) {
  const browser = await launch({ extension });
  const start = cpuTime();
  assert.equal(await work(browser, size), size);
  const millis = cpuTime() - start;
  await browser.close();
  return millis;
}

async function browserWithTab() {
  const browser = await launch({ extension });
  await browser.openTab("http://a.test/");
  return browser;
}

// First, since memory that was freed would be used again and not show.
await (await browserWithTab()).close();
globalThis.gc();
const [before, open] = [process.memoryUsage.rss(), []];
while (open.length < BROWSERS) open.push(await browserWithTab());
const bytes = (process.memoryUsage.rss() - before) / BROWSERS;
console.log(`\nA browser with a worker and one tab holds ${rounded(bytes / 1e6)} MB.`);
if (bytes > MAX_BROWSER_BYTES) process.exitCode = 1;
await Promise.all(open.map((browser) => browser.close()));

printHeading("What grows", "Size", "ms", "ms at ten times", "Ratio");
for (const [name, size, work] of DIMENSIONS) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push([await millisFor(work, size), await millisFor(work, 10 * size)]);
  const [small, large] = [0, 1].map((index) => median(rounds.map((round) => round[index])));
  printRow(name, rounded(size), rounded(small), rounded(large), rounded(large / small));
}
