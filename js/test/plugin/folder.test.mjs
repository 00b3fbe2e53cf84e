import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createFolderWorkspace, createMemoryWorkspace } from "extsim/plugin/testing";
import { CANCELLED, CONFLICT, DENIED, UNAVAILABLE, UNSAFE, sha256, times } from "./fixture-support.mjs";
import { INVALID, OVER_BUDGET, start } from "./host-support.mjs";

const UNIX = { skip: process.platform === "win32" };
const CREATE = { expectedRevision: null };

/** A workspace folder, and a folder beside it whose name starts the same. */
function setup(t, files) {
  const base = fs.mkdtempSync(join(tmpdir(), "extsim-"));
  t.after(() => fs.rmSync(base, { recursive: true }));
  const at = (path) => join(base, "project", path);
  for (const [path, content] of Object.entries({ "../project-other/note": "outside", ...files })) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }
  return { at, port: createFolderWorkspace(at("")) };
}

test("a folder answers as a memory workspace with the same files does", async (t) => {
  const files = { "src/a.txt": "\ufeffone\r\ntwo\r\n", "src-b": "", "src/deep/é.bin": Buffer.from([0xff, 0xfe, 0]) };
  const calls = [
    (port) => port.readFile("src/a.txt"),
    ...["absent", "src", "src-b/x", "src/deep/é.bin"].map((path) => (port) => port.readFile(path)),
    ...["", "src", "absent", "src-b"].map((path) => (port) => port.listFiles(path)),
    ...["src/a.txt", "SRC-B", "src", "src-b/x", "new/dir/f"].map((path) => (port) => port.writeFile(path, "x", CREATE)),
    ...["src-b", "src-b", "gone/f"].map((path) => (port) => port.writeFile(path, "y", { expectedRevision: sha256("") })),
    async (port) => (await port.captureBinaryFile("src/deep/é.bin")).readChunk(1, 10),
    (port) => port.listFiles(),
  ];
  const ports = [setup(t, files).port, createMemoryWorkspace({ files }).port];
  for (const [index, call] of calls.entries()) {
    const [folder, memory] = await Promise.all(ports.map((port) => call(port).catch(({ code }) => code)));
    assert.deepEqual(folder, memory, `call ${index}`);
  }
});

test("a plugin saves a file with its byte order mark and line endings, unless it changed on disk", async (t) => {
  const { port, at } = setup(t, { note: "\ufeffone\r\n" });
  const { context } = await start({ workspace: port });
  const { content, revision } = await context.workspace.readFile("note");
  const saved = await context.workspace.writeFile("note", `${content}two\r\n`, { expectedRevision: revision });
  assert.deepEqual(fs.readFileSync(at("note")), Buffer.from("\ufeffone\r\ntwo\r\n"));
  fs.writeFileSync(at("note"), "the user's");
  await assert.rejects(context.workspace.writeFile("note", "", { expectedRevision: saved.revision }), CONFLICT);
  assert.deepEqual([fs.readFileSync(at("note"), "utf8"), fs.readdirSync(at(""))], ["the user's", ["note"]]);
  assert.equal((await context.workspace.listFiles()).length, 1);
});

test("a write replaces the file in one step and keeps its mode", UNIX, async (t) => {
  const { port, at } = setup(t, { script: "old", locked: "", plain: "" });
  fs.chmodSync(at("script"), 0o751);
  fs.chmodSync(at("locked"), 0o444);
  const reader = fs.openSync(at("script"));
  t.after(() => fs.closeSync(reader));
  await port.writeFile("script", "new", { expectedRevision: sha256("old") });
  await port.writeFile("fresh", "", CREATE);
  assert.equal(fs.readFileSync(reader, "utf8"), "old");
  assert.equal(fs.statSync(at("script")).mode & 0o777, 0o751);
  assert.equal(fs.statSync(at("fresh")).mode, fs.statSync(at("plain")).mode);
  await assert.rejects(port.writeFile("locked", "x", { expectedRevision: sha256("") }), DENIED);
});

test("no path or link leads out of the folder", UNIX, async (t) => {
  const { port, at } = setup(t, { inside: "", ".env": "KEY=1" });
  const links = { file: "../project-other/note", dir: at("../project-other"), broken: "../project-other/new", env: ".env" };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
  for (const path of ["../project-other/note", at("inside")]) assert.throws(() => port.readFile(path), INVALID);
  for (const path of [...Object.keys(links), "dir/note", "dir/new/f", ".env", ".git/config"]) {
    await assert.rejects(port.readFile(path), UNSAFE);
    await assert.rejects(port.listFiles(path), UNSAFE);
    await assert.rejects(port.captureBinaryFile(path), UNSAFE);
    await assert.rejects(port.writeFile(path, "x", CREATE), UNSAFE);
  }
  assert.deepEqual((await port.listFiles()).map(({ path }) => path), ["inside"]);
  assert.deepEqual(fs.readdirSync(at("../project-other")), ["note"]);
});

test("a link inside the folder is followed and kept, and a loop is left out", UNIX, async (t) => {
  const { port, at } = setup(t, { "real/f": "old" });
  fs.symlinkSync("real/f", at("alias"));
  fs.symlinkSync("..", at("real/up"));
  await port.writeFile("alias", "new", { expectedRevision: sha256("old") });
  assert.deepEqual([fs.readlinkSync(at("alias")), fs.readFileSync(at("real/f"), "utf8")], ["real/f", "new"]);
  assert.deepEqual((await port.listFiles()).map(({ path }) => path), ["alias", "real", "real/f"]);
});

test("a file that is too large to read as text says so, and can still be captured", async (t) => {
  const { port, at } = setup(t, { big: Buffer.alloc(262145, 97) });
  await assert.rejects(port.readFile("big"), { ...OVER_BUDGET, message: /"big" is 262145 bytes long/ });
  const capture = await port.captureBinaryFile("big");
  fs.rmSync(at("big"));
  assert.equal((await capture.readChunk(262144, 5)).data, "YQ==");
});

test("a list of more than 1000 entries is refused", async (t) => {
  const { port } = setup(t, Object.fromEntries(times(1000, (index) => [`many/${index}`, ""])));
  assert.equal((await port.listFiles("many")).length, 1000);
  await assert.rejects(port.listFiles(), OVER_BUDGET);
});

test("the folder must exist, may be a URL, and an aborted write changes nothing", async (t) => {
  const { at } = setup(t, { file: "" });
  assert.throws(() => createFolderWorkspace(at("absent")), { ...UNAVAILABLE, message: /absent/ });
  for (const bad of [at("file"), "", undefined, null, {}]) assert.throws(() => createFolderWorkspace(bad), INVALID);
  const port = createFolderWorkspace(pathToFileURL(at("")));
  await assert.rejects(port.writeFile("new", "", { ...CREATE, signal: AbortSignal.abort() }), CANCELLED);
  assert.equal((await port.listFiles()).length, 1);
});
