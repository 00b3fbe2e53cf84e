// An isolated plugin meets the rules that an imported one does: each case runs both ways.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { flushTestMicrotasks, loadPlugin } from "extsim/plugin/testing";
import { activate, source, write } from "./isolation-support.mjs";

const ways = {
  imported: async (body) => {
    const head = `import { PluginSdkError } from ${JSON.stringify(import.meta.resolve("extsim/plugin"))};`;
    return (await import(pathToFileURL(write({ "p.mjs": source(body, head) })))).default;
  },
  isolated: (body) => loadPlugin(write({ "p.mjs": source(body, 'import { PluginSdkError } from "extsim/plugin";') })),
};

for (const [way, load] of Object.entries(ways)) {
  const start = async (body, options) => activate(await load(body), options);

  describe(way, () => {
    test("a refused call throws at once, and only the host's own error passes through a handler", async () => {
      const { run } = await start(`const write = () => c.workspace.writeFile("a", "", { expectedRevision: null });
        on("catch", () => { try { write() } catch (e) { return [e instanceof PluginSdkError, e.name, e.code] } });
        on("pass", write); on("forge", () => { throw new PluginSdkError("conflict", "secret") });
        on("path", () => c.workspace.readFile("../a")); on("missing", () => c.workspace.readFile("b"))`);
      assert.deepEqual(await run("catch"), [true, "PluginSdkError", "permission_denied"]);
      const codes = { pass: "permission_denied", forge: "provider_failed", path: "provider_failed", missing: "capability_unavailable" };
      for (const [id, code] of Object.entries(codes)) await assert.rejects(run(id), { code });
    });

    test("signals abort both ways, with their reasons", async () => {
      const s = await start(`let reason;
        on("wait", (_, { signal }) => new Promise((go) => signal.addEventListener("abort", () => go((reason = signal.reason.code)))));
        on("reason", () => reason);
        on("own", () => { const own = new AbortController(); const call = c.backends.invoke("echo", 1, { signal: own.signal }); own.abort(); return call })`);
      const late = assert.rejects(s.run("wait", null, { timeoutMs: 5 }), { code: "budget_exceeded" });
      await s.clock.advance(5);
      await late;
      assert.equal(await s.run("reason"), "budget_exceeded");
      await assert.rejects(s.run("own"), { code: "cancelled" });
    });

    test("data arrives frozen and exact", async () => {
      const { run } = await start(`on("echo", (input) => input);
        on("frozen", async (input, call) => [input, input.a, call, c, c.workspace, c.grants, await c.workspace.readFile("a.txt")].every(Object.isFrozen))`);
      const data = JSON.parse('{"a": [1.5, null, "é😀\\u0000", ["known", 1]], "b": {"2": 1, "z": true}}');
      assert.deepEqual(await run("echo", data), data);
      assert.equal(await run("frozen", data), true);
    });

    test("what is not data is refused, and no getter runs", async () => {
      const values = ["undefined", "NaN", "1n", "Symbol()", "() => 1", "new Date()", "new (class {})()", "new Array(2)",
        "Object.assign([], { a: 1 })", "({ get a() { ran = true } })", "({ [Symbol()]: 1 })", "({ toJSON() { ran = true } })",
        "new Uint8Array(1)", "new Error()", "((a) => (a.a = a))({})", "Object.defineProperty({}, 'a', { value: 1 })"];
      const { run } = await start(`let ran = false; on("ran", () => ran); on("bare", () => Object.assign(Object.create(null), { a: 1 }));
        on("x", (index) => [${values.map((value) => `() => ${value}`)}][index]())`);
      for (const [index, value] of values.entries()) await assert.rejects(run("x", index), { code: "invalid_contract" }, value);
      assert.deepEqual([await run("ran"), await run("bare")], [false, { a: 1 }]);
    });

    test("a provider may be an instance with private state", async () => {
      const { host } = await start(`c.registerDiagnosticsProvider({ languages: ["a"] }, new (class { #found = [];
        provideDiagnostics({ snapshot: { text, ...snapshot }, ...request }) { return { ...request, snapshot, diagnostics: this.#found } } })())`);
      host.setDocument({ uri: "a:b", languageId: "a", modelVersion: 1, workspaceRevision: "1", text: "" });
      assert.deepEqual((await host.requestDiagnostics()).diagnostics, []);
    });

    test("a secret's bytes are zeroed on return, and before an abort is heard", async () => {
      const s = await start(
        `const seen = []; on("seen", () => seen);
        const inputSchema = { schemaVersion: 1, schema: { type: "object", additionalProperties: false,
          properties: { key: { type: "object", format: "dds-secret-reference" }, hang: { type: "boolean" } } } };
        on("use", async ({ key, hang }, { secrets }) => { let kept;
          await secrets.withSecret(key, (bytes, { signal }) => { kept = bytes; seen.push([...bytes]);
            if (hang) return new Promise((go) => signal.addEventListener("abort", () => go(void seen.push([...bytes])))) });
          return [...kept] }, { inputSchema })`,
        { secrets: { k: Uint8Array.of(7, 8) } },
      );
      const key = s.secrets.issue({ secretId: "k", pluginId: "p", workspaceId: "synthetic-project", commandIds: ["use"] });
      assert.deepEqual(await s.run("use", { key }), [0, 0]);
      const revoked = assert.rejects(s.run("use", { key, hang: true }), { code: "permission_denied" });
      await flushTestMicrotasks();
      s.secrets.revoke(key);
      await revoked;
      assert.deepEqual(await s.run("seen"), [[7, 8], [7, 8], [0, 0]]);
    });

    test("a job need not await an operation that fails", async (t) => {
      const error = t.mock.method(console, "error").mock;
      const s = await start(`on("x", (_, { job }) => (job.addArtifact({ id: "a", path: "gone" }), 1))`, { jobs: true });
      const { jobId } = s.host.startCommandJob("p", "x", null, { jobId: s.clock.runtime.randomUUID() });
      await flushTestMicrotasks(128);
      assert.notEqual(s.host.getJob(jobId).state, "running");
      assert.equal(error.callCount(), 0);
    });
  });
}
