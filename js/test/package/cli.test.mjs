import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { folderWith, node, outputOf, repository } from "./project.mjs";

const command = join(repository, "js", "bin", "extsim.js");
const extsim = (args, options) => node([command, ...args], options);

function extension(worker) {
  const manifest = { manifest_version: 3, name: "Probe", version: "1", background: { service_worker: "worker.js" } };
  return folderWith({ "manifest.json": JSON.stringify(manifest), "worker.js": worker });
}

const CHATTY = "for (let line = 1; line <= 5000; line++) console.log('x'.repeat(100), line);";

test("the command runs the example", () => {
  const output = outputOf(extsim(["run", "examples/read-later"], { cwd: repository }));
  assert.match(output, /^7d 00:00:00\.000 +worker +log +forgot "Why clocks drift"; 0 to read$/m);
  assert.match(output, /\nPassed: 0 errors in 8d of virtual time\n$/);
});

test("the command calls itself extsim", () => {
  assert.match(outputOf(extsim(["run", "--help"])), /^Usage: extsim run /m);
});

test("the command exits 1 for a failure, 2 for bad input and 3 for what is not simulated", () => {
  assert.equal(extsim(["run", extension("setTimeout(() => missing())")]).status, 1);
  assert.equal(extsim(["run", extension("new WebAssembly.Memory({ initial: 1 })")]).status, 3);
  const { status, stdout, stderr } = extsim(["run", "nö such földer"]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^error: .*nö such földer/);
});

test("the command colours a pipe only when asked to", () => {
  const args = ["run", extension("")];
  assert.ok(!outputOf(extsim(args)).includes("\x1b["));
  assert.ok(outputOf(extsim(args, { env: { CLICOLOR_FORCE: "1" } })).includes("\x1b["));
});

test("the command loses nothing of output that is larger than a pipe", () => {
  assert.equal(outputOf(extsim(["run", extension(CHATTY)])).match(/x{100} \d+$/gm).length, 5000);
});

test("the command ends quietly when its reader leaves", async () => {
  const child = spawn(process.execPath, [command, "run", extension(CHATTY)]);
  child.stdout.once("data", () => child.stdout.destroy());
  assert.deepEqual(await Promise.all([once(child, "exit"), text(child.stderr)]), [[0, null], ""]);
});

test("Ctrl-C ends the command in the middle of a run", { skip: process.platform === "win32" }, async () => {
  // Nothing is read after the first chunk, so the run cannot end by itself.
  const child = spawn(process.execPath, [command, "run", extension(CHATTY)]);
  await once(child.stdout, "readable");
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
});
