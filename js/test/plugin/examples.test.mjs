// The same tests for each example plugin, imported and isolated.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createScenarioHost, createTestHost, flushTestMicrotasks, loadPlugin } from "extsim/plugin/testing";
import { settings } from "../../../examples/plugins/release.mjs";

const url = (name) => new URL(`../../../examples/plugins/${name}.mjs`, import.meta.url);
const ways = { imported: async (name) => (await import(url(name))).default, isolated: (name) => loadPlugin(url(name)) };
const jobId = "00000000-0000-4000-8000-000000000001";

for (const [way, load] of Object.entries(ways)) {
  async function start(t, name, options) {
    const s = createScenarioHost(options);
    await s.host.activate(await load(name));
    t.after(async () => {
      await s.dispose();
      s.assertClean();
    });
    return s;
  }

  describe(`todo, ${way}`, () => {
    test("reports each TODO in its place", async () => {
      const host = createTestHost();
      await host.activate(await load("todo"));
      const text = "ok\r\n😀 TODO";
      host.setDocument({ uri: "file:///a.md", languageId: "markdown", modelVersion: 1, workspaceRevision: "1", text });
      const { diagnostics } = await host.requestDiagnostics();
      assert.deepEqual(diagnostics.map(({ range }) => range.start), [{ line: 1, character: 3 }]);
      host.dispose();
    });

    test("does not activate without its grants", async () => {
      const host = createTestHost({ grants: ["document.read"] });
      await assert.rejects(host.activate(await load("todo")), { code: "permission_denied", message: /diagnostics\.publish/ });
      assert.deepEqual(host.listPlugins(), []);
    });
  });

  describe(`notes, ${way}`, () => {
    const options = { grants: ["workspace.read", "workspace.write"], files: { "a.md": "one\n" } };
    const append = (s, more) => s.host.executeCommand("notes", "append", { path: "a.md", line: "two" }, more);
    const content = async (s) => (await s.workspace.port.readFile("a.md")).content;

    test("saves", async (t) => {
      const s = await start(t, "notes", options);
      assert.deepEqual(await append(s), { lines: 2 });
      assert.equal(await content(s), "one\ntwo\n");
    });

    test("keeps a change that was made after it read the file", async (t) => {
      const s = await start(t, "notes", options);
      s.faults.enqueue({ operation: "file.write", kind: "delay", delayMs: 10 });
      const refused = assert.rejects(append(s), { code: "conflict" });
      await flushTestMicrotasks();
      assert.equal(s.faults.inspect().pending, 1, "the write is reached within 32 turns");
      s.workspace.setFile("a.md", "theirs\n");
      await s.clock.advance(10);
      await refused;
      assert.equal(await content(s), "theirs\n");
    });

    test("times out on a read that is lost", async (t) => {
      const s = await start(t, "notes", options);
      s.faults.enqueue({ operation: "file.read", kind: "drop" });
      const lost = assert.rejects(append(s, { timeoutMs: 40 }), { code: "budget_exceeded" });
      await s.clock.advance(40);
      await lost;
      assert.equal(s.host.inspect().pendingOperations, 0);
    });

    test("needs the grant to write", async (t) => {
      const s = await start(t, "notes", { ...options, grants: ["workspace.read"] });
      await assert.rejects(append(s), { code: "permission_denied", message: /workspace\.write/ });
    });
  });

  describe(`release, ${way}`, () => {
    const options = {
      grants: ["settings.read", "secrets.resolve", "workspace.read"],
      files: { "app.bin": Uint8Array.of(0, 255, 7) },
      settings: [settings],
      secrets: { signing: Uint8Array.of(1, 2) },
      jobs: true,
      binaryArtifacts: true,
    };
    const workspaceId = "synthetic-project";
    function publish(s) {
      const key = s.secrets.issue({ secretId: "signing", pluginId: "release", workspaceId, commandIds: ["publish"] });
      s.host.startCommandJob("release", "publish", { path: "app.bin", key }, { jobId });
    }

    test("publishes to the channel in its settings, on microtasks alone", async (t) => {
      const s = await start(t, "release", options);
      s.settings.release.update({ workspaceId, scope: "workspace", expectedRevision: 0, values: { channel: "stable" } });
      publish(s);
      await flushTestMicrotasks(128);
      const { state, result } = s.host.getJob(jobId);
      const [{ revision }] = s.host.listJobBinaryArtifacts(jobId).artifacts;
      const signature = [1, 2, ...Buffer.from(revision)].reduce((sum, byte) => (sum * 31 + byte) % 65521, 0);
      assert.deepEqual({ state, result }, { state: "succeeded", result: { channel: "stable", signature } });
      assert.equal((await s.host.readJobBinaryArtifactChunk(jobId, "package", revision, 0, 3)).data, "AP8H");
    });

    test("can be cancelled while it waits for its secret", async (t) => {
      const s = await start(t, "release", options);
      s.faults.enqueue({ operation: "secret.resolve", kind: "drop" });
      publish(s);
      await flushTestMicrotasks(128);
      assert.equal(s.secrets.inspect().pending, 1);
      assert.equal(s.host.cancelJob(jobId).state, "cancelled");
    });
  });
}
