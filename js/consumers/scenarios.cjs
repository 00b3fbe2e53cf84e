// What every consumer checks, whichever runner it uses and however it loaded the package.

const assert = require("node:assert/strict");

const TAB = 4;
const target = { tabId: TAB };
const NAP = "globalThis.nap = (ms) => new Promise((resolve) => setTimeout(resolve, ms));";

/** A Relay-style caller: tries ten times to find a manager, and answers with an envelope. */
const callManager = async (method) => {
  for (let tries = 1; !globalThis.manager; tries++) {
    if (tries === 10) return { ok: false, error: { name: "Error", message: `no manager at ${Date.now()}` } };
    await globalThis.nap(300);
  }
  return { ok: true, hasResult: true, result: globalThis.manager[method]() };
};

const results = (injections) => injections.map(({ result }) => result);

/** `instanceof` fails for an error of another realm. */
const ownError = (phrase) => (error) => error instanceof Error && error.message.includes(phrase);

/** Registers the scenarios. `kit` has the exports of both entry points, `wrappers` those of @addon-core/browser. */
module.exports = function scenarios(test, kit, wrappers) {
  const { createNodeScriptExecutor, createNodeScriptRuntime, executeScript } = kit;

  const scenario = (name, body) =>
    test(name, async () => {
      const harness = kit.createBrowserHarness({ tabs: [kit.createTabFixture({ id: TAB })] });
      const { documents } = harness.contexts;
      documents.create({ documentId: "shop", tabId: TAB, url: "https://shop.test/" });
      documents.create({ documentId: "advert", tabId: TAB, frameId: 2, parentFrameId: 0, url: "https://ads.test/" });
      const runtime = createNodeScriptRuntime({ documents, clock: { epoch: 50 } });
      const restore = kit.installBrowserGlobals(harness, { environment: "preserve" });
      try {
        await body(harness, runtime);
      } finally {
        runtime.dispose();
        restore();
      }
    });

  scenario("a fresh realm answers for each frame, with values of the test's own realm", async (harness) => {
    const exceptions = [];
    harness.scripting.setExecutor(
      createNodeScriptExecutor({
        globals: ({ frameId }) => (frameId === 0 ? { cart: [3, 5] } : {}),
        onScriptError: ({ name, message }) => exceptions.push([name, message]),
      }),
    );
    const call = executeScript({ target: { ...target, allFrames: true }, func: () => ({ cart }) });
    assert.ok(call instanceof Promise);
    assert.deepEqual(await call, [
      { frameId: 0, documentId: "shop", result: { cart: [3, 5] } },
      { frameId: 2, documentId: "advert", result: null },
    ]);
    assert.deepEqual(exceptions, [["ReferenceError", "cart is not defined"]]);
  });

  scenario("the facade's promises, data and errors are of the test's own realm", async (harness) => {
    const stored = harness.chrome.storage.local.set({ list: [{ n: 1 }] });
    assert.ok(stored instanceof Promise);
    await stored;
    assert.deepEqual(await harness.chrome.storage.local.get("list"), { list: [{ n: 1 }] });
    assert.deepEqual(await harness.chrome.tabs.get(TAB), kit.createTabFixture({ id: TAB }));
    await assert.rejects(harness.chrome.tabs.get(9), ownError("No tab with id: 9."));
    await assert.rejects(executeScript({ target, func: () => 1 }), ownError("no executor configured"));
    assert.throws(() => createNodeScriptExecutor({ timeout: 0 }), ownError("timeout must be a positive integer"));
  });

  scenario("the guest's clock moves on demand and leaves the host's alone", async (harness, runtime) => {
    const host = [setTimeout, Date, Date.now, performance];
    harness.scripting.setExecutor(runtime.executor);
    runtime.evaluate({ documentId: "shop" }, { source: NAP });
    const call = executeScript({ target, func: callManager, args: ["next"] });
    runtime.clock.advance(2699);
    assert.equal(runtime.pendingExecutions, 1);
    runtime.clock.advance(1);
    assert.equal(runtime.pendingExecutions, 0);
    assert.deepEqual(results(await call), [{ ok: false, error: { name: "Error", message: "no manager at 2750" } }]);
    assert.deepEqual([setTimeout, Date, Date.now, performance], host);
  });

  scenario("a realm lives until a removal, a failed bootstrap or a reset", async (harness, runtime) => {
    const bootstrap = (source) => runtime.evaluate({ documentId: "shop" }, { source });
    const COUNTER = "let count = 0; globalThis.manager = { next: () => ++count };";
    const next = async () => (await executeScript({ target, func: callManager, args: ["next"] }))[0].result.result;
    harness.scripting.setExecutor(runtime.executor);

    bootstrap(NAP);
    const waiting = next();
    runtime.clock.advance(300);
    bootstrap(COUNTER);
    runtime.clock.advance(300);
    assert.deepEqual([await waiting, await next()], [1, 2]);

    bootstrap("delete globalThis.manager;");
    const doomed = next();
    harness.contexts.documents.remove("shop");
    await assert.rejects(doomed, ownError('document "shop" was removed'));
    assert.deepEqual([runtime.realmCount, runtime.pendingExecutions], [0, 0]);

    harness.contexts.documents.create({ documentId: "shop", tabId: TAB, url: "https://shop.test/" });
    assert.throws(() => bootstrap("throw new Error('broken')"), ownError("bootstrap.js: Error: broken"));
    await assert.rejects(next(), ownError("realm invalidated by"));
    bootstrap(COUNTER);
    assert.equal(await next(), 1);

    harness.reset();
    await assert.rejects(next(), ownError("no executor configured"));
    assert.equal(runtime.realmCount, 0);
  });

  scenario("a timeout inside a microtask is an ordinary failure", async (harness) => {
    const loopAfterAwait = async () => {
      await Promise.resolve();
      for (;;);
    };
    const endlessChain = async () => {
      for (;;) await Promise.resolve();
    };
    for (const func of [loopAfterAwait, endlessChain]) {
      const runtime = createNodeScriptRuntime({ timeout: 20 });
      for (const executor of [createNodeScriptExecutor({ timeout: 20 }), runtime.executor]) {
        harness.scripting.setExecutor(executor);
        await assert.rejects(executeScript({ target, func }), ownError("timed out"));
      }
      runtime.dispose();
    }
    harness.scripting.setExecutor(createNodeScriptExecutor());
    assert.deepEqual(results(await executeScript({ target, func: () => "alive" })), ["alive"]);
  });

  scenario("endless recursion is the guest's own RangeError", async (harness) => {
    const names = [];
    harness.scripting.setExecutor(createNodeScriptExecutor({ onScriptError: ({ name }) => names.push(name) }));
    const func = function deeper() {
      return deeper() + 1;
    };
    assert.deepEqual(results(await executeScript({ target, func })), [null]);
    assert.deepEqual(names, ["RangeError"]);
  });

  scenario("the wrappers of @addon-core/browser inject scripts and report lastError", async (harness) => {
    harness.scripting.setExecutor(createNodeScriptExecutor());
    assert.deepEqual(results(await wrappers.executeScript({ target, func: (a, b) => a * b, args: [6, 7] })), [42]);
    harness.scripting.executeScript.failNext(new Error("The tab was closed."));
    await assert.rejects(wrappers.executeScript({ target, func: () => 1 }), /The tab was closed\./);
    assert.deepEqual(
      harness.scripting.executeScript.calls.map(({ invocation }) => invocation),
      ["callback", "callback"],
    );
  });

  scenario("the wrappers of @addon-core/browser reach tabs, messages and alarms", async (harness) => {
    assert.equal(wrappers.getUrl("a.html"), "chrome-extension://test-extension-id/a.html");
    assert.equal((await wrappers.getActiveTab()).id, TAB);
    await assert.rejects(wrappers.getTab(9), /No tab with id: 9\./);

    wrappers.onMessage((message, _sender, respond) => respond(message.n + 1));
    assert.equal(await wrappers.sendMessage({ n: 1 }), 2);

    const fired = [];
    wrappers.onAlarm(({ name }) => fired.push(name));
    await wrappers.createAlarm("tea", { delayInMinutes: 3 });
    await harness.clock.advance(180_000);
    assert.deepEqual(fired, ["tea"]);
  });
};
