import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, node, outputOf, repository } from "./project.mjs";

const PLATFORM = `${process.platform}-${process.arch}`;
const ADDON = `js/addon/extsim.${PLATFORM}.node`;
const manifest = JSON.parse(fs.readFileSync(join(repository, "package.json"), "utf8"));

/** A copy of the package with `files` in place of its own, and of the addon only if `copied` names it. */
function packageWith(files, copied = []) {
  const root = folderWith(files);
  for (const path of ["package.json", "js/bin", "js/dist", ...copied]) {
    fs.cpSync(join(repository, path), join(root, path), { recursive: true, force: false });
  }
  return root;
}

function assertRefused(root, problem) {
  const { status, stderr } = node(["js/bin/extsim.js", "--version"], { cwd: root });
  assert.equal(status, 2);
  assert.ok(stderr.startsWith(`error: extsim's native addon ${problem}`), stderr);
  assert.ok(stderr.trimEnd().endsWith(`run "npm run build" in ${root}`), stderr);
}

test("a missing addon says how to build it", () => {
  assertRefused(packageWith({}), "is missing");
});

test("an addon for another platform is named", () => {
  const root = packageWith({ "js/addon/extsim.aix-ppc64.node": "" });
  assertRefused(root, `was built for aix-ppc64, and this is ${PLATFORM}`);
});

test("an addon that the system cannot load says how to build it", () => {
  assertRefused(packageWith({ [ADDON]: "not a library" }), "cannot be loaded on this machine (");
});

test("an addon of another version is refused", () => {
  const root = packageWith({ "package.json": JSON.stringify({ ...manifest, version: "99.0.0" }) }, [ADDON]);
  assertRefused(root, `is version ${manifest.version}, and the package is version 99.0.0`);
});

test("an addon from other sources than the JavaScript is refused", () => {
  assertRefused(packageWith({ "js/dist/bindings-digest.json": '"other"' }, [ADDON]), "is stale");
});

test("importing needs no addon, and the first use throws the advice", () => {
  const script = `
    const { createNodeScriptRuntime } = require("extsim/harness/node");
    require("extsim/harness");
    console.log("imported");
    try {
      createNodeScriptRuntime().evaluate({ documentId: "page" }, { source: "" });
    } catch (error) {
      console.log(error.message);
    }`;
  const output = outputOf(node(["--eval", script], { cwd: packageWith({}) }));
  assert.match(output, /^imported\n.*native addon is missing\.\n.*npm run build/);
});

test("building without Rust says where to get it", () => {
  const { status, stderr } = node(["js/build.mjs", "--dev"], { cwd: repository, env: { CARGO: "no-such-cargo" } });
  assert.equal(status, 1);
  assert.match(stderr, /cannot start cargo .* https:\/\/rustup\.rs/);
});
