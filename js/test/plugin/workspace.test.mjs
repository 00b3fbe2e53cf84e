import assert from "node:assert/strict";
import { test } from "node:test";
import { createFaultController, createMemoryWorkspace, createTestClock } from "extsim/plugin/testing";
import { CANCELLED, CONFLICT, DENIED, UNAVAILABLE, UNSAFE, sha256, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET, assertDeeplyFrozen, settle } from "./host-support.mjs";

function setup(files = { "a.txt": "one" }, authorize = undefined) {
  const clock = createTestClock({ start: 5 });
  const faults = createFaultController(clock.runtime);
  const workspace = createMemoryWorkspace({ files, runtime: clock.runtime, faults, authorize });
  return { clock, faults, workspace, port: workspace.port };
}

const filesNamed = (paths, content = "") => Object.fromEntries(paths.map((path) => [path, content]));

test("P72 files are copied, and a revision is the hash of the bytes", async () => {
  const bytes = new TextEncoder().encode("\ufeffé\r\n");
  const { port, workspace } = setup({ bytes, binary: new Uint8Array([0xff]) });
  bytes.fill(0);
  assert.deepEqual(await port.readFile("bytes"), { path: "bytes", content: "\ufeffé\r\n", revision: sha256("\ufeffé\r\n") });
  await assert.rejects(port.readFile("binary"), { ...INVALID, message: /"binary" is not UTF-8/ });
  await assert.rejects(port.readFile("absent"), UNAVAILABLE);
  assert.deepEqual(workspace.inspect(), { files: 2, bytes: 8, subscriptions: 0, handles: 0 });
});

test("P72 sizes and counts are limited, and a refused change leaves the files alone", () => {
  assert.throws(() => setup({ a: "é".repeat(131073) }), OVER_BUDGET);
  assert.throws(() => setup({ a: new Uint8Array(262145) }), INVALID);
  assert.throws(() => setup(filesNamed(times(257, String))), OVER_BUDGET);
  assert.throws(() => setup(filesNamed(times(256, String))).workspace.setFile("more", ""), OVER_BUDGET);
  const { workspace } = setup(filesNamed(times(16, String), "x".repeat(262144)));
  assert.throws(() => workspace.setFile("more", "x"), OVER_BUDGET);
  workspace.setFile("0", "y".repeat(262144));
  assert.deepEqual(workspace.inspect(), { files: 16, bytes: 4194304, subscriptions: 0, handles: 0 });
  for (const files of [{ "../a": "" }, { a: 1 }, { a: "\ud800" }, [], null]) assert.throws(() => setup(files), INVALID);
  for (const options of [{ faults: {} }, { authorize: true }, { root: "" }]) {
    assert.throws(() => createMemoryWorkspace(options), INVALID);
  }
});

test("P72 paths that differ only in case or nest under a file conflict", () => {
  for (const paths of [["a", "A"], ["a", "a/b"], ["a/b", "a"], ["É", "é/b"]]) {
    assert.throws(() => setup(filesNamed(paths)), CONFLICT);
  }
});

test("P72 a bad path throws at once", () => {
  const { port } = setup();
  for (const method of Object.values(port)) assert.throws(() => method("../a"), INVALID);
  assert.throws(() => port.readFile(""), INVALID);
});

test("P72 a write needs the current revision, or null to create", async () => {
  const { port } = setup();
  for (const [path, expectedRevision] of [["a.txt", null], ["a.txt", sha256("old")], ["new", sha256("one")]]) {
    await assert.rejects(port.writeFile(path, "two", { expectedRevision }), CONFLICT);
  }
  await assert.rejects(port.writeFile("new", "two"), INVALID);
  const written = await port.writeFile("a.txt", "two", { expectedRevision: sha256("one") });
  assert.deepEqual(written, { path: "a.txt", revision: sha256("two") });
  await port.writeFile("new", "three", { expectedRevision: null });
  assert.equal((await port.readFile("new")).content, "three");
});

test("P72 lists are recursive and sorted, with implied directories", async () => {
  const { port } = setup(filesNamed(["src/lib/b", "src-old", "src/a", "Z", "\uff5e", "😀"], "x"));
  const paths = (await port.listFiles()).map(({ path }) => path);
  assert.deepEqual(paths, ["Z", "src", "src-old", "src/a", "src/lib", "src/lib/b", "😀", "\uff5e"]);
  assert.deepEqual(await port.listFiles("src"), [
    { path: "src/a", kind: "file", size: 1, revision: sha256("x") },
    { path: "src/lib", kind: "directory", size: 0 },
    { path: "src/lib/b", kind: "file", size: 1, revision: sha256("x") },
  ]);
});

test("P72 a capture keeps its bytes, and chunks are cut at the end", async () => {
  const { port, workspace } = setup({ bin: new Uint8Array([1, 2, 255]) });
  const { readChunk, ...file } = await port.captureBinaryFile("bin");
  workspace.removeFile("bin");
  assert.deepEqual(file, { path: "bin", revision: sha256(Buffer.from([1, 2, 255])), byteLength: 3 });
  const tail = { offset: 1, nextOffset: 3, eof: true, data: "Av8=", sha256: sha256(Buffer.from([2, 255])) };
  assert.deepEqual(await readChunk(1, 9), tail);
  assert.equal((await readChunk(0, 2)).eof, false);
  assert.equal((await readChunk(3, 1)).data, "");
  for (const range of [[4, 1], [0, 0], [0, 65537]]) await assert.rejects(readChunk(...range), INVALID);
});

test("P72 each port call has its own fault", async () => {
  const { port, faults } = setup();
  const { readChunk } = await port.captureBinaryFile("a.txt");
  const calls = {
    "file.read": () => port.readFile("a.txt"),
    "file.write": () => port.writeFile("b", "", { expectedRevision: null }),
    "file.list": () => port.listFiles(),
    "file.capture": () => port.captureBinaryFile("a.txt"),
    "file.chunk": () => readChunk(0, 1),
  };
  for (const [operation, call] of Object.entries(calls)) {
    faults.enqueue({ operation, kind: "corrupt", value: operation });
    assert.equal(await call(), operation);
  }
  await assert.rejects(port.readFile("b"), UNAVAILABLE);
  await assert.rejects(port.readFile("a.txt", { signal: AbortSignal.abort() }), CANCELLED);
});

test("P72 authorize must return true, before and after a fault", async () => {
  let verdict = 1;
  const asked = [];
  const { port, faults, clock, workspace } = setup(undefined, (access) => (asked.push(access), verdict));
  faults.enqueue({ operation: "file.write", kind: "delay", delayMs: 10 });
  faults.enqueue({ operation: "file.read", kind: "corrupt", value: 0 });
  const write = () => assert.rejects(port.writeFile("b", "", { expectedRevision: null }), DENIED);
  await write();
  assert.throws(() => workspace.snapshot(), DENIED);
  assert.throws(() => workspace.subscribe("", assert.fail), DENIED);
  assert.deepEqual([asked, faults.inspect().queued], [["write", "read", "read"], 2]);

  verdict = true;
  const calls = [write(), assert.rejects(port.readFile("a.txt"), DENIED)];
  assert.equal(workspace.inspect().handles, 2);
  verdict = false;
  await Promise.all([...calls, clock.advance(10)]);
  workspace.setFile("c", "");
  assert.deepEqual([workspace.removeFile("c"), workspace.removeFile("b")], [true, false]);
  await assert.rejects(setup(undefined, assert.fail).port.listFiles(), DENIED);
});

test("P72 a snapshot hashes its entries in their key order", () => {
  const { workspace } = setup({ "top/d/f": "x", other: "" });
  const entries = [
    { path: "top/d", kind: "directory", size: 0, revision: null, fingerprint: sha256("top/d") },
    { path: "top/d/f", kind: "file", size: 1, revision: sha256("x"), fingerprint: sha256("x") },
  ];
  const revision = sha256(JSON.stringify(entries));
  const expected = { version: 1, root: "top", revision, entries, complete: true, reasons: [], observedAt: 5 };
  assert.equal(JSON.stringify(workspace.snapshot("top")), JSON.stringify(expected));
  assertDeeplyFrozen(workspace.snapshot());
  const long = setup(filesNamed(times(200, (index) => `${index}${"n".repeat(600)}`)));
  assert.throws(() => long.workspace.snapshot(), OVER_BUDGET);
});

test("P72 a path that is not portable can be read, but fails the lists and snapshots that hold it", async () => {
  const { workspace, port } = setup({ ".env": "x", "src/a": "" });
  assert.equal((await port.readFile(".env")).content, "x");
  assert.throws(() => workspace.snapshot(), UNSAFE);
  await assert.rejects(port.listFiles(), UNSAFE);
  assert.equal((await port.listFiles("src")).length, 1);
});

test("P72 subscribers get their root's snapshot synchronously after each change anywhere", async () => {
  const { workspace, port } = setup({});
  const seen = [];
  workspace.subscribe("", assert.fail);
  workspace.subscribe("", async () => assert.fail());
  const subscription = workspace.subscribe("src", ({ entries }) => (seen.push(entries.length), later.dispose()));
  const later = workspace.subscribe("", () => seen.push("disposed"));
  workspace.setFile("elsewhere", "");
  assert.deepEqual(seen, [0]);
  await port.writeFile("src/a", "", { expectedRevision: null });
  workspace.removeFile("absent");
  workspace.removeFile("src/a");
  subscription.dispose();
  subscription.dispose();
  workspace.setFile("src/a", "");
  assert.deepEqual(seen, [0, 1, 0]);
  await settle();
  times(30, () => workspace.subscribe("", () => {}));
  assert.throws(() => workspace.subscribe("", () => {}), INVALID);
});

test("P83 a disposed workspace can only be inspected, and a delayed call fails", async () => {
  const { workspace, port, faults, clock } = setup();
  workspace.subscribe("", () => {});
  faults.enqueue({ operation: "file.read", kind: "delay", delayMs: 1 });
  const delayed = assert.rejects(port.readFile("a.txt"), DISPOSED);
  workspace.dispose();
  assert.deepEqual(workspace.inspect(), { files: 0, bytes: 0, subscriptions: 0, handles: 1 });
  await Promise.all([delayed, clock.advance(1), assert.rejects(port.listFiles(), DISPOSED)]);
  for (const method of ["snapshot", "setFile", "removeFile"]) assert.throws(() => workspace[method]("a", ""), DISPOSED);
});
