// Helpers for the tests that use the package from outside, as a command or as an installed dependency.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));

const folders = [];
process.on("exit", () => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A temporary folder that holds `files`, and goes when the process ends. */
export function folderWith(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "extsim ")));
  folders.push(folder);
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Runs a program as from a user's shell: not inside this test run or an npm script, and with no colours asked for. */
export function run(program, args, { cwd, env, shell } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(NODE_TEST_|npm_)|COLOR/.test(name));
  const options = { cwd, shell, encoding: "utf8", env: { ...Object.fromEntries(inherited), ...env } };
  const { error, status, stdout, stderr } = spawnSync(program, args, options);
  assert.ifError(error);
  return { status, stdout, stderr };
}

export function node(args, options) {
  return run(process.execPath, args, options);
}

export function npm(args, options) {
  // On Windows npm is a batch file, which only a shell can start.
  if (process.platform !== "win32") return run("npm", args, options);
  return run(`npm "${args.join('" "')}"`, [], { ...options, shell: true });
}

/** The standard output of a program that must succeed. */
export function outputOf({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}
