import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, node, outputOf, repository } from "../package/project.mjs";

test("H39 injection works under Jest with jsdom, whose report shows the injected function as covered", () => {
  const output = folderWith();
  const config = {
    rootDir: join(repository, "js/test/harness/scripts-jest"),
    cacheDirectory: join(output, "cache"),
    collectCoverageFrom: ["injected.js"],
    coverageDirectory: output,
    coverageReporters: ["json"],
    testEnvironment: "jsdom",
    transformIgnorePatterns: ["/node_modules/", "/js/dist/"],
  };
  const jest = createRequire(import.meta.url).resolve("jest/bin/jest");
  outputOf(node([jest, "--coverage", "--no-watchman", "--config", JSON.stringify(config)], { cwd: repository }));

  const [{ f, b }] = Object.values(JSON.parse(fs.readFileSync(join(output, "coverage-final.json"), "utf8")));
  assert.deepEqual({ f, b }, { f: { 0: 2, 1: 4 }, b: { 0: [1], 1: [1, 1] } });
});
