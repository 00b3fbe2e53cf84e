// Packs the package as it was last built, installs it outside the checkout, and runs the projects in js/consumers.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { folderWith, node, npm, outputOf, repository, run } from "./project.mjs";

let installed;

/** The folder of a project that has installed the tarball. It is made on first use, so a filtered run skips it. */
function project() {
  if (installed) return installed;
  const cwd = folderWith({ "package.json": '{ "private": true }' });
  const env = { EXTSIM_SKIP_BUILD: "1", npm_config_cache: join(cwd, ".cache"), npm_config_update_notifier: "false" };
  outputOf(npm(["pack", "--pack-destination", cwd], { cwd: repository, env }));
  const tarball = fs.readdirSync(cwd).find((name) => name.endsWith(".tgz"));
  outputOf(npm(["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd, env }));
  fs.cpSync(join(repository, "js", "consumers"), cwd, { recursive: true });
  return (installed = cwd);
}

/** Lends the project packages from the checkout, where the lock file pins them. */
function lend(context, ...names) {
  for (const name of names) {
    const link = join(project(), "node_modules", name);
    fs.mkdirSync(dirname(link), { recursive: true });
    fs.symlinkSync(join(repository, "node_modules", name), link, "junction");
    context.after(() => fs.unlinkSync(link));
  }
}

const inProject = (...args) => outputOf(node(args, { cwd: project() }));

test("the tarball installs with no other package and no install script", () => {
  const { packages } = JSON.parse(fs.readFileSync(join(project(), "package-lock.json"), "utf8"));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/extsim"]);
  assert.equal(packages["node_modules/extsim"].hasInstallScript, undefined);
});

test("the tarball carries its licences and a Cargo workspace to rebuild the addon from", () => {
  const cwd = join(project(), "node_modules", "extsim");
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT", "crates/extsim-schema/data/LICENSE.chromium", "js/build.mjs"]) {
    assert.ok(fs.existsSync(join(cwd, file)), file);
  }
  const args = ["tree", "--package", "extsim-node", "--locked", "--offline"];
  assert.match(outputOf(run(process.env.CARGO ?? "cargo", args, { cwd })), /extsim-realm/);
});

test("npx extsim is the command", () => {
  const args = ["exec", "--offline", "--no", "--", "extsim", "run", join(repository, "examples", "read-later")];
  assert.match(outputOf(npm(args, { cwd: project() })), /^Passed: 0 errors/m);
});

for (const [name, file] of [
  ["ES modules", "esm.mjs"],
  ["CommonJS", "commonjs.cjs"],
  ["worker threads", "threads.mjs"],
]) {
  test(`the tarball works under node:test with ${name}`, (context) => {
    lend(context, "@addon-core/browser");
    assert.match(inProject("--test-reporter=tap", join("node", file)), /^# pass [1-9]/m);
  });
}

test("the tarball works under Vitest, in processes and in threads", (context) => {
  lend(context, "@addon-core/browser", "vitest");
  for (const pool of ["forks", "threads", "vmThreads"]) {
    assert.match(inProject("node_modules/vitest/vitest.mjs", "run", "--dir", "vitest", "--pool", pool), /passed/);
  }
});

test("the tarball works under Jest, with and without jsdom", (context) => {
  lend(context, "@addon-core/browser", "jest", "jest-environment-jsdom");
  // One process runs both files, so the addon is loaded twice.
  const report = JSON.parse(inProject("node_modules/jest/bin/jest.js", "--runInBand", "--json"));
  assert.equal(report.numPassedTestSuites, 2);
});

for (const [module, resolution] of [
  ["node16", "node16"],
  ["preserve", "bundler"],
]) {
  const tsc = (config) => {
    const compiler = join(repository, "node_modules", "typescript", "bin", "tsc");
    inProject(compiler, "--project", join("types", config), "--module", module, "--moduleResolution", resolution);
  };

  test(`the tarball's types pass tsc alone, with ${resolution} resolution`, () => tsc("tsconfig.json"));

  test(`the tarball's types pass tsc beside @types/chrome, with ${resolution} resolution`, (context) => {
    lend(context, "@types/chrome");
    tsc("tsconfig.chrome.json");
  });
}
