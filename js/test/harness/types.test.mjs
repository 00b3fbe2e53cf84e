import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

const tsc = join(createRequire(import.meta.url).resolve("typescript/package.json"), "..", "bin", "tsc");

function compile(...args) {
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--module", "node16", "--target", "es2022"];
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...options, ...args], {
    cwd: new URL("types", import.meta.url),
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
}

test("the types work without @types/chrome", () => compile("common.mts"));

test("the types follow @types/chrome when it is there", () => compile("--types", "chrome", "common.mts", "chrome.mts"));
