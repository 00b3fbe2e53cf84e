const { createBrowserHarness, createTabFixture, installBrowserGlobals } = require("extsim/harness");

let harness, restore;
beforeEach(() => {
  jest.useFakeTimers();
  harness = createBrowserHarness({ tabs: [createTabFixture()] });
  restore = installBrowserGlobals(harness, { environment: "preserve" });
});
afterEach(() => restore());

test("promises, data and errors are the test's own", async () => {
  const tabs = chrome.tabs.query({});
  expect(tabs).toBeInstanceOf(Promise);
  expect(await tabs).toStrictEqual([createTabFixture()]);
  await expect(chrome.tabs.get(9)).rejects.toBeInstanceOf(Error);
  expect(() => chrome.tabs.get("nine")).toThrow(TypeError);
});

test("so are messages, which need no timer", async () => {
  const [worker, page] = ["background", "extensionPage"].map(
    (kind) => harness.messaging.forContext(harness.contexts.create({ kind })).chrome,
  );
  await expect(page.runtime.sendMessage(1)).rejects.toBeInstanceOf(Error);
  worker.runtime.onMessage.addListener(async (message) => [message]);
  expect(await new Promise((resolve) => page.runtime.sendMessage({ a: 1 }, resolve))).toStrictEqual([{ a: 1 }]);
});
