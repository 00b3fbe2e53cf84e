import assert from "node:assert/strict";
import { test } from "node:test";
import { createPluginHost } from "extsim/plugin";
import { INVALID, OVER_BUDGET, assertDeeplyFrozen, start } from "./host-support.mjs";

const CREATE = { expectedRevision: null };
const CALLS = {
  "workspace.read": [(c, ...rest) => c.workspace.readFile(...rest), (c, ...rest) => c.workspace.listFiles(...rest)],
  "workspace.write": [(c, path, options) => c.workspace.writeFile(path, "", { ...CREATE, ...options })],
  "backend.invoke": [(c, name, options) => c.backends.invoke(name, null, options)],
};

/** A context whose ports all answer with `result`. */
async function answering(result) {
  const answer = () => result;
  const workspace = { readFile: answer, listFiles: answer, writeFile: answer };
  return (await start({ workspace, backends: { a: answer } })).context;
}

test("P25 each port gets its arguments and its own signal", async () => {
  const seen = [];
  class Workspace {
    #answer(result, ...args) {
      const { signal, ...rest } = args.pop();
      seen.push([...args, rest, signal instanceof AbortSignal]);
      return result;
    }
    readFile(path, call) {
      return this.#answer({ path, content: "text", revision: "1" }, path, call);
    }
    async listFiles(path, call) {
      return this.#answer([], path, call);
    }
    writeFile(path, content, call) {
      return this.#answer({ path, revision: "2" }, path, content, call);
    }
  }
  const backends = { echo: async (input, { pluginId, scope, signal }) => [input, pluginId, scope, signal.aborted] };
  const { context } = await start({ workspace: new Workspace(), backends });

  const file = await context.workspace.readFile("a/b");
  assert.deepEqual(file, { path: "a/b", content: "text", revision: "1" });
  assertDeeplyFrozen(file);
  assert.deepEqual(await context.workspace.listFiles(), []);
  const written = await context.workspace.writeFile("c", "new", { expectedRevision: "1", timeoutMs: 9 });
  assert.deepEqual(written, { path: "c", revision: "2" });
  assert.deepEqual(seen, [["a/b", {}, true], ["", {}, true], ["c", "new", { expectedRevision: "1" }, true]]);
  assert.deepEqual(await context.backends.invoke("echo", { n: 1 }), [{ n: 1 }, "clerk", context.scope, false]);
});

test("P25 a missing grant throws before a bad argument is looked at", async () => {
  for (const [grant, calls] of Object.entries(CALLS)) {
    const { context } = await start({ grants: Object.keys(CALLS).filter((other) => other !== grant) });
    for (const call of calls) assert.throws(() => call(context, "../A"), { code: "permission_denied" });
  }
});

test("P25 a bad argument or an absent port throws, and bad options reject", async () => {
  const [bare, mounted] = [(await start({ workspace: {} })).context, await answering(null)];
  for (const call of Object.values(CALLS).flat()) {
    assert.throws(() => call(mounted, "../A"), INVALID);
    assert.throws(() => call(bare, "a"), { code: "capability_unavailable" });
    await assert.rejects(call(mounted, "a", { timeoutMs: 0 }), { ...INVALID, message: /timeoutMs/ });
    await assert.rejects(call(mounted, "a", { signal: AbortSignal.abort() }), { code: "cancelled" });
  }
  assert.throws(() => mounted.backends.invoke("constructor", null), { code: "capability_unavailable" });
});

test("P26 a file must repeat its path, and have well-formed content and a revision", async () => {
  const read = async (fields) => (await answering({ path: "a", content: "", revision: "1", ...fields })).workspace.readFile("a");
  assert.equal((await read({ content: "é".repeat(131072), revision: "r".repeat(128) })).content.length, 131072);
  await assert.rejects(read({ content: "é".repeat(131072) + "x" }), OVER_BUDGET);
  for (const fields of [{ path: "b" }, { content: "\ud800" }, { revision: "" }, { revision: "r".repeat(129) }, { size: 0 }]) {
    await assert.rejects(read(fields), { ...INVALID, message: /^workspace\.readFile\("a"\): result/ });
  }
});

test("P26 a listing has at most 1000 distinct paths below the directory", async () => {
  const list = async (entries) => (await answering(entries)).workspace.listFiles("src");
  const file = (path, fields) => ({ path, kind: "file", ...fields });
  const many = (count) => Array.from({ length: count }, (_, index) => file(`src/${index}`));
  const good = [file("src/a/b.c", { name: "b.c", size: 0, revision: "1" }), { path: "src/a", kind: "directory" }, ...many(998)];
  assert.deepEqual(await list(good), good);
  const wrong = [file("src"), file("srcs/a"), ...[{ name: "b" }, { kind: "link" }, { size: -1 }].map((it) => file("src/a", it))];
  for (const bad of [many(1001), [file("src/a"), file("src/a")], ...wrong.map((entry) => [entry])]) {
    await assert.rejects(list(bad), INVALID);
  }
});

test("P26 a write needs an expected revision and checked content, and its answer must repeat the path", async () => {
  const { workspace } = await answering({ path: "a", revision: "1" });
  for (const options of [undefined, {}, { expectedRevision: "" }, { expectedRevision: 1 }]) {
    assert.throws(() => workspace.writeFile("a", "", options), { ...INVALID, message: /expectedRevision/ });
  }
  assert.throws(() => workspace.writeFile("a", "\udc00", CREATE), INVALID);
  assert.throws(() => workspace.writeFile("a", "x".repeat(262145), CREATE), OVER_BUDGET);
  assert.equal((await workspace.writeFile("a", "", { expectedRevision: "the port decides" })).revision, "1");
  await assert.rejects(workspace.writeFile("b", "", CREATE), INVALID);
});

test("P26 a host has at most 32 backends, named by ids, which answer with JSON", async () => {
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`b${index}`, () => index]));
  assert.equal(await (await start({ backends: many(32) })).context.backends.invoke("b31", null), 31);
  assert.throws(() => createPluginHost({ backends: many(33) }), OVER_BUDGET);
  assert.throws(() => createPluginHost({ backends: { Rates: () => 1 } }), INVALID);
  await assert.rejects((await answering(undefined)).backends.invoke("a", null), INVALID);
});
