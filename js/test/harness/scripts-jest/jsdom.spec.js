// Run by ../scripts-jest.test.mjs, under jsdom and with coverage on.

const { createBrowserHarness, createTabFixture, executeScript, installBrowserGlobals } = require("extsim/harness");
const { createNodeScriptExecutor, createNodeScriptRuntime } = require("extsim/harness/node");
const { total } = require("./injected.js");

const documents = [{ documentId: "shop", tabId: 4, url: "https://shop.test/" }];
const harness = createBrowserHarness({ tabs: [createTabFixture({ id: 4 })], documents });
afterAll(installBrowserGlobals(harness, { environment: "preserve" }));

async function inject(executor, func, ...args) {
  harness.scripting.setExecutor(executor);
  return (await executeScript({ target: { tabId: 4 }, func, args }))[0].result;
}

test("the guest sees only what the test copies from the DOM", async () => {
  document.title = "Host";
  expect(await inject(createNodeScriptExecutor(), () => typeof document)).toBe("undefined");
  const executor = createNodeScriptExecutor({ globals: { document: { title: document.title } } });
  expect(await inject(executor, () => [{ title: (document.title += "!") }])).toStrictEqual([{ title: "Host!" }]);
  expect(document.title).toBe("Host");
  for (const value of [window, document, document.body]) {
    expect(() => createNodeScriptExecutor({ globals: { value } })).toThrow("not DOM or class instances");
  }
});

test("promises, errors and data belong to the test's realm", async () => {
  const onScriptError = jest.fn();
  const { executor, evaluate } = createNodeScriptRuntime({ onScriptError });
  const call = (source) =>
    executor({ target: documents[0], script: { kind: "function", source, args: [] }, signal: new AbortController().signal });
  expect(call("() => missing")).toBeInstanceOf(Promise);
  expect(onScriptError.mock.calls[0][0]).toBeInstanceOf(Object);
  expect(await call("() => [{}]")).toStrictEqual([{}]);
  await expect(call("() => new Map()")).rejects.toBeInstanceOf(Error);
  expect(() => evaluate({ documentId: "" }, { source: "" })).toThrow(Error);
});

test("the clock needs no fake timers, and a timeout in a microtask is an ordinary failure", async () => {
  const runtime = createNodeScriptRuntime({ documents: harness.contexts.documents, clock: true });
  const call = inject(runtime.executor, () => new Promise((resolve) => setTimeout(() => resolve(Date.now()), 60_000)));
  runtime.clock.runAll();
  expect(await call).toBe(60_000);
  runtime.dispose();
  const endless = async () => {
    for (;;) await Promise.resolve();
  };
  await expect(inject(createNodeScriptExecutor({ timeout: 10 }), endless)).rejects.toThrow("timed out");
});

test("an instrumented function runs only with coverage on", async () => {
  await expect(inject(createNodeScriptExecutor(), total, [])).rejects.toThrow("Istanbul coverage instrumentation");
  const executor = createNodeScriptExecutor({ coverage: true });
  expect([await inject(executor, total, [3, 5]), await inject(executor, total, [3, 5], 1)]).toEqual([8, 7]);
});
