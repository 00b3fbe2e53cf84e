import assert from "node:assert/strict";
import { test } from "node:test";
import { pageWith, start } from "./support.mjs";

const files = { "worker.js": "setTimeout(function tick() { null.x }, 1000)" };

test("close rejects on an error that was not taken, with its place", async () => {
  const browser = await start(null, { files });
  await browser.clock.advance("1s");
  const [{ kind, context, time, line }] = browser.errors;
  assert.deepEqual([kind, context, time, line], ["uncaught-exception", "worker", 1000, 1]);
  await assert.rejects(
    browser[Symbol.asyncDispose](),
    /takeErrors\(\):\n {2}\[worker, at 1s\] TypeError.*\n +at tick .*worker.js:1/,
  );
  assert.equal(browser.errors.length, 1);
  assert.match(browser.formatTimeline(), /^00:00\.000 +test +step +1\. advance the clock by 1s$/m);
  assert.match(browser.formatTimeline(), /^00:01\.000 +worker +error +Uncaught TypeError/m);
  await browser.close();
});

test("errors that were taken do not fail close, and later ones do", async () => {
  const browser = await start(null, { files });
  await browser.clock.advance("1s");
  assert.deepEqual([browser.takeErrors().length, browser.errors.length], [1, 0]);
  await browser.worker.evaluate(() => void Promise.reject(new Error("later")));
  await assert.rejects(browser.close(), ({ message }) => message.includes("later") && !message.includes("TypeError"));
});

test("close rejects on what is not simulated, though it was caught, unless it is allowed", async () => {
  const files = { "worker.js": "(async () => chrome.debugger.getTargets())().catch(() => {})" };
  const browser = await start(null, { files });
  assert.deepEqual(browser.takeErrors(), []);
  await assert.rejects(browser.close(), /does not simulate[^]*chrome\.debugger\.getTargets/);
  await (await start(null, { files, allowUnsupported: ["chrome.debugger.getTargets"] })).close();
});

test("neither a web page's error nor one that evaluate throws is the extension's", async (context) => {
  const { browser, page } = await pageWith(context, "<script>throw new Error('own')</script>");
  await assert.rejects(page.evaluate("throw new RangeError('sync')"), /RangeError: sync/);
  await assert.rejects(
    browser.worker.evaluate(() => Promise.reject(new Error("async"))),
    /async/,
  );
  await assert.rejects(browser.worker.evaluate("1 +"), /SyntaxError/);
  assert.deepEqual(browser.errors, []);
});

test("an endless loop ends its call, and the worker starts again", async (context) => {
  const browser = await start(context, { maxSteps: 100_000 });
  await assert.rejects(browser.worker.evaluate("for (;;);"), /the worker ended before the code had finished/);
  assert.deepEqual(
    browser.takeErrors().map(({ kind }) => kind),
    ["limit-exceeded"],
  );
  assert.equal(await browser.worker.evaluate("1 + 1"), 2);
});

test("a worker whose script throws cannot be evaluated in", async (context) => {
  const browser = await start(context, { files: { "worker.js": "document.title" } });
  await assert.rejects(browser.worker.evaluate("1"), /no service worker, or it failed to start/);
  assert.match(browser.takeErrors()[0].message, /document is not defined/);
});

test("a closed page and a closed browser say so", async (context) => {
  const { browser, page } = await pageWith(context, "<p>");
  await page.close();
  await page.close();
  for (const call of [page.locator("p").click(), page.evaluate("1"), page.content(), page.goto("/"), page.reload(), page.waitForLoadState()]) {
    await assert.rejects(call, /^Error: tab 2 is not open$/);
  }
  await browser.close();
  for (const call of [browser.openTab(), browser.storage(), browser.clock.advance(1), page.title()]) {
    await assert.rejects(call, /the browser is closed/);
  }
});

test("a failed call has the test's line in its stack", async (context) => {
  const { page } = await pageWith(context, "");
  await assert.rejects(
    async () => await page.locator("p").click(),
    ({ stack }) => stack.includes("failures.test.mjs"),
  );
});
