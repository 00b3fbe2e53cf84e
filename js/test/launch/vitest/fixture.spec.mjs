// Run by ../vitest.test.mjs. Two of these are meant to fail.

import { test as base, expect } from "extsim/vitest";
import { COUNTER, extensionWith } from "../support.mjs";

const test = base.extend({ launchOptions: { extension: extensionWith(COUNTER) } });

test.for([1, 2])("gets a browser of its own %i", async (_, { browser }) => {
  const popup = await browser.openPopup();
  await popup.getByRole("button").click();
  expect(await browser.worker.evaluate(() => chrome.storage.local.get())).toStrictEqual({ count: 1 });
});

test("fails an assertion", async ({ browser }) => {
  await browser.worker.evaluate(() => console.log("a clue"));
  expect(await browser.badge()).toBe("1");
});

test("leaves an error", async ({ browser }) => {
  await browser.worker.evaluate(() => void Promise.reject(new Error("left behind")));
});
