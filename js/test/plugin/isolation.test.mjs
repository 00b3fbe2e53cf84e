import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { describe, test } from "node:test";
import { createPluginHost } from "extsim/plugin";
import { createDiagnosticSession, profileHost } from "extsim/plugin/diagnostics";
import { createTestClock, flushTestMicrotasks, loadPlugin } from "extsim/plugin/testing";
import { activate, MANIFEST, source, start, write } from "./isolation-support.mjs";

describe("loading", () => {
  test("files, packages, JSON and both names of the SDK resolve", async () => {
    const head = `import * as ours from "extsim/plugin"; import * as theirs from "@altifigence/dds-plugin-sdk";
      import { JOB_LIMITS } from "@altifigence/dds-plugin-sdk/jobs"; import near from "./lib/a b.js"; import far from "dep";
      import data from "./data.json" with { type: "json" };`;
    const path = write({
      "p.mjs": source(`on("x", async () => [ours === theirs, JOB_LIMITS.concurrent, near, far, data, (await import("./late.mjs")).late])`, head),
      "lib/a b.js": "\ufeffexport default 'near';\r\n",
      "late.mjs": "export const late = true",
      "data.json": "[1]",
      "node_modules/dep/package.json": JSON.stringify({ exports: { require: "./no.cjs", import: "./yes.js" } }),
      "node_modules/dep/yes.js": "export default 'far'",
    });
    assert.deepEqual(await (await activate(await loadPlugin(path))).run("x"), [true, 4, "near", "far", [1], true]);
  });

  for (const [head, message, files] of [
    ['import "node:fs";', /node:fs is a Node built-in/],
    ['import "./a.mjs";', /"child_process" from a\.mjs.*built-in/, { "a.mjs": 'import "child_process"' }],
    ['import "./gone.mjs";', /"\.\/gone\.mjs" from p\.mjs: there is no such file/],
    ['import "gone";', /"gone".*node_modules/],
    ['import "./a.ts";', /a\.ts is TypeScript/, { "a.ts": "" }],
    ['import a from "./a.js";', /a\.js is CommonJS/, { "a.js": "module.exports = 1" }],
    ['import "https://a.test/a.js";', /only files and packages/],
    ['import "extsim/plugin/core";', /not a part of the SDK/],
    ["let let;", /SyntaxError.*p\.mjs:1/],
    ["throw new RangeError('no');", /RangeError: no at .*p\.mjs:1/],
    ["await new Promise(() => {});", /never ends/],
  ]) {
    test(`${head} is refused with the reason`, () =>
      assert.rejects(loadPlugin(write({ "p.mjs": source("", head), ...files })), { code: "invalid_contract", message }));
  }

  test("a bad path, module, manifest or option is refused", async () => {
    const refused = (message, ...args) => assert.rejects(loadPlugin(...args), { code: "invalid_contract", message });
    await refused(/gone\.mjs/, "gone.mjs");
    await refused(/path/, 5);
    await refused(/exports no plugin/, write({ "p.mjs": "export const a = 1" }));
    await refused(/manifest/, write({ "p.mjs": "export default { manifest: {}, activate() {} }" }));
    await refused(/maxSteps/, write({ "p.mjs": source("") }), { maxSteps: 0 });
    await refused(/speed/, write({ "p.mjs": source("") }), { speed: 1 });
  });

  test("a top-level await of a timer follows the host's clock", async () => {
    const plugin = await loadPlugin(write({ "p.mjs": source("", "await new Promise((go) => setTimeout(go, 50));") }));
    const clock = createTestClock();
    const host = createPluginHost({ hostId: "workspace-host", runtime: clock.runtime });
    const activating = host.activate(plugin);
    await clock.advance(49);
    assert.deepEqual(host.listPlugins(), []);
    await clock.advance(1);
    await activating;
    assert.deepEqual(host.listPlugins(), [MANIFEST]);
  });

  test("a profiled host on the real clock takes it, and the files are no longer needed", async () => {
    const path = write({ "p.mjs": source(`on("x", () => new Promise((go) => setTimeout(() => go(Date.now()), 1)))`) });
    const [plugin, before] = [await loadPlugin(path), Date.now()];
    rmSync(path);
    const host = profileHost(createPluginHost({ hostId: "workspace-host" }), createDiagnosticSession());
    await host.activate(plugin);
    assert.ok((await host.executeCommand("p", "x", null)) >= before);
    host.dispose();
  });
});

describe("the realm", () => {
  test("has the web's basics and no files, network or process", async () => {
    const { run } = await start(`on("x", (names) => names.filter((name) => name in globalThis));
      on("fs", () => import("node:fs").catch((error) => error.message))`);
    const basics = ["console", "URL", "TextEncoder", "AbortController", "structuredClone", "crypto"];
    assert.deepEqual(await run("x", [...basics, "process", "require", "fetch", "Buffer", "WebSocket"]), basics);
    assert.match(await run("fs"), /node:fs is a Node built-in/);
  });

  test("timers and Date follow the host's clock", async () => {
    const s = await start(
      `const seen = []; const id = setInterval(() => seen.push(Date.now()) === 2 && clearInterval(id), 100);
      setTimeout(() => seen.push(+new Date()), 2 * 86_400_000); on("x", () => seen)`,
      {},
      { start: 5000 },
    );
    await s.clock.runUntilIdle();
    assert.deepEqual(await s.run("x"), [5100, 5200, 5000 + 2 * 86_400_000]);
  });

  test("randomness follows the seed", async () => {
    const body = `on("x", () => [Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(1))[0]])`;
    const [one, again, other] = await Promise.all([1, 1, 2].map(async (seed) => (await start(body, { seed })).run("x")));
    assert.deepEqual(one, again);
    one.forEach((value, index) => assert.notEqual(value, other[index]));
  });

  test("console output and uncaught errors reach Node's console once", async (t) => {
    const [log, error] = ["log", "error"].map((name) => t.mock.method(console, name, () => {}).mock);
    const s = await activate(await loadPlugin(write({ "p.mjs": source("setTimeout(() => null.a)", "console.log('hi', [1]);") })));
    await s.clock.advance(0);
    assert.equal(log.callCount(), 1);
    assert.match(log.calls[0].arguments[1], /^hi .*1/);
    assert.match(error.calls[0].arguments[1], /TypeError.*p\.mjs:2/s);
  });
});

describe("limits", () => {
  const limits = { maxSteps: 500_000, maxMemory: 16 << 20 };
  const exceeded = (message) => ({ name: "PluginSdkError", code: "budget_exceeded", message });

  for (const [what, body, message] of [
    ["a loop", "for (;;);", /Step limit.*p\.mjs:2/],
    ["a loop that catches", "for (;;) try { for (;;); } catch {}", /Step limit/],
    ["a loop of microtasks", "for (;;) await 0;", /Step limit/],
    ["a loop after a call", "await c.workspace.readFile('a.txt'); for (;;);", /Step limit/],
    ["a loop of calls", "for (;;) await c.backends.invoke('echo', null);", /Step limit/],
    ["a loop of timers", "for (;;) setTimeout(() => {}, 1);", /limit/],
    ["an allocation bomb", "for (const all = []; ; ) all.push(new Uint8Array(1 << 20));", /Memory limit/],
    ["an allocation bomb that catches", "try { new Uint8Array(1 << 30); } catch { return 1; }", /Memory limit/],
  ]) {
    test(`${what} ends the plugin until it is activated again`, async () => {
      const s = await start(`on("bad", async () => { ${body} }); on("good", () => 1)`, limits);
      await assert.rejects(s.run("bad"), exceeded(message));
      await assert.rejects(s.run("good"), exceeded(message));
      s.host.deactivate("p");
      await s.host.activate(s.plugin);
      assert.equal(await s.run("good"), 1);
      await s.dispose();
      s.assertClean();
    });
  }

  test("a loop in the module, the activation, a provider or a job is budget_exceeded too", async () => {
    await assert.rejects(loadPlugin(write({ "p.mjs": "for (;;);" }), limits), exceeded(/Step limit/));
    await assert.rejects(start("for (;;);", limits), exceeded(/activation/));
    const { host } = await start(`c.registerDiagnosticsProvider({ languages: ["a"] }, { provideDiagnostics() { for (;;); } })`, limits);
    host.setDocument({ uri: "a:b", languageId: "a", modelVersion: 1, workspaceRevision: "1", text: "" });
    await assert.rejects(host.requestDiagnostics(), exceeded(/Step limit/));

    const s = await start(`on("x", () => { for (;;); })`, limits, { jobs: true });
    const { jobId } = s.host.startCommandJob("p", "x", null, { jobId: s.clock.runtime.randomUUID() });
    await flushTestMicrotasks();
    assert.equal(s.host.getJob(jobId).error.code, "budget_exceeded");
  });

  test("a loop in a timer is reported, though no call fails", async (t) => {
    const error = t.mock.method(console, "error", () => {}).mock;
    const s = await start("setTimeout(() => { for (;;); }, 5)", limits);
    await s.clock.advance(5);
    assert.match(error.calls[0].arguments[1], /Step limit.*p\.mjs:2/);
  });

  test("a small step limit leaves room for the SDK", async () => {
    const path = write({ "p.mjs": source(`on("x", () => c.backends.invoke("echo", 1))`, 'import "extsim/plugin";') });
    assert.equal(await (await activate(await loadPlugin(path, { maxSteps: 1000 }))).run("x"), 1);
  });

  test("each call has all of the steps", async () => {
    const { run } = await start(`on("x", () => { for (let i = 0; i < 100_000; i++); return 1; })`, limits);
    for (let count = 0; count < 10; count++) assert.equal(await run("x"), 1);
  });
});

describe("deactivation", () => {
  test("frees the slots of a handler that ignores its signal, and starts afresh", async () => {
    const path = write({ "p.mjs": source(`on("hang", () => new Promise(() => {})); on("count", () => ++count)`, "let count = 0;") });
    const s = await activate(await loadPlugin(path));
    assert.equal(await s.run("count"), 1);
    const hung = Array.from({ length: 64 }, () => assert.rejects(s.run("hang"), { code: "disposed" }));
    await flushTestMicrotasks();
    s.host.deactivate("p");
    await flushTestMicrotasks();
    await Promise.all(hung);
    s.assertClean();
    await s.host.activate(s.plugin);
    assert.equal(await s.run("count"), 1);
  });

  test("ends its timers, which assertClean names with their line", async (t) => {
    const log = t.mock.method(console, "log").mock;
    const s = await start(`setInterval(() => Date.now() > 1000 && console.log("alive"), 500);`, {}, { start: 0 });
    await s.clock.advance(1000);
    s.host.deactivate("p");
    assert.throws(s.assertClean, { code: "conflict", message: /setInterval, 500 ms.*plugin "p".*p\.mjs:2:/ });
    await s.clock.advance(5000);
    assert.deepEqual([log.callCount(), s.clock.inspect().timers], [0, 0]);
  });

  test("a timer that a disposer, a listener or a finally block clears is no leak", async () => {
    const s = await start(`const [a, b] = [1, 2].map(() => setInterval(() => {}, 9));
      c.signal.addEventListener("abort", () => clearInterval(a));
      on("x", async () => { const id = setTimeout(() => {}, 9); try { await c.backends.invoke("echo", 1) } finally { clearTimeout(id) } });
      return { b, async dispose() { await 0; clearInterval(this.b); } };`);
    s.faults.enqueue({ operation: "backend.echo", kind: "drop" });
    const pending = assert.rejects(s.run("x"), { code: "disposed" });
    await flushTestMicrotasks();
    await s.dispose();
    await pending;
    s.assertClean();
  });

  test("may come in the middle of the plugin's own call", async () => {
    const plugin = await loadPlugin(write({ "p.mjs": source(`on("x", () => c.workspace.readFile("a"))`) }));
    const workspace = {
      get readFile() {
        host.deactivate("p");
        return () => {};
      },
    };
    const host = createPluginHost({ hostId: "workspace-host", grants: ["workspace.read"], workspace });
    await host.activate(plugin);
    await assert.rejects(host.executeCommand("p", "x", null), { code: "disposed" });
    await flushTestMicrotasks();
    assert.equal(host.inspect().pendingOperations, 0);
  });
});
