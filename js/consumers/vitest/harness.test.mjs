import * as wrappers from "@addon-core/browser";
import * as harness from "extsim/harness";
import * as executors from "extsim/harness/node";
import { expect, test } from "vitest";
import launches from "../launch.cjs";
import plugins from "../plugins.cjs";
import scenarios from "../scenarios.cjs";

scenarios(test, { ...harness, ...executors }, wrappers);

test("a function that Vite has transformed can be injected", async () => {
  const { chrome, contexts, scripting } = harness.createBrowserHarness({ tabs: [harness.createTabFixture()] });
  contexts.documents.create({ documentId: "page", tabId: 1, url: "https://a.test/" });
  scripting.setExecutor(executors.createNodeScriptExecutor());
  const call = chrome.scripting.executeScript({ target: { tabId: 1 }, func: async (n) => ({ n: [n] }), args: [1] });
  await expect(call).resolves.toStrictEqual([{ documentId: "page", frameId: 0, result: { n: [1] } }]);
});
launches(test, (name) => import(name));
plugins(test, (name) => import(name));
