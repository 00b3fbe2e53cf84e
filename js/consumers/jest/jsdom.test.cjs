/** @jest-environment jsdom */

const kit = { ...require("extsim/harness"), ...require("extsim/harness/node") };

require("../scenarios.cjs")(test, kit, require("@addon-core/browser"));
require("../launch.cjs")(test, require);
require("../plugins.cjs")(test, require);

test("the host's DOM is left alone, and the guest sees only what is copied", async () => {
  document.title = "Basket";
  const host = [window, document, location, navigator];
  const harness = kit.createBrowserHarness({ tabs: [kit.createTabFixture()] });
  harness.contexts.documents.create({ documentId: "page", tabId: 1, url: "https://a.test/" });
  harness.scripting.setExecutor(kit.createNodeScriptExecutor({ globals: () => ({ title: document.title }) }));
  const restore = kit.installBrowserGlobals(harness, { environment: "preserve" });

  const injections = await kit.executeScript({ target: { tabId: 1 }, func: () => [typeof document, title] });
  expect(injections).toStrictEqual([{ documentId: "page", frameId: 0, result: ["undefined", "Basket"] }]);
  [window, document, location, navigator].forEach((value, index) => expect(value).toBe(host[index]));

  restore();
  expect("chrome" in window).toBe(false);
});

test("a jsdom window or node is refused as a global", () => {
  for (const value of [window, document, document.body]) {
    expect(() => kit.createNodeScriptExecutor({ globals: { value } })).toThrow("not DOM or class instances");
  }
});
