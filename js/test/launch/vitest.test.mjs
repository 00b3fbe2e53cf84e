import assert from "node:assert/strict";
import { test } from "node:test";
import { node, repository } from "../package/project.mjs";

test("extsim/vitest launches and closes for each test, and prints the timeline of one that fails", () => {
  const args = ["node_modules/vitest/vitest.mjs", "run", "--dir", "js/test/launch/vitest", "--reporter", "verbose"];
  const { stdout, stderr } = node(args, { cwd: repository, env: { NO_COLOR: "1" } });
  assert.match(stdout, /2 failed \| 2 passed/);
  assert.match(stderr, /worker +log +a clue/);
  assert.match(stderr, /did not take the errors.*\n.*left behind/);
  assert.equal(stderr.match(/^The browser's timeline/gm).length, 2);
});
