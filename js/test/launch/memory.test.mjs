import assert from "node:assert/strict";
import { test } from "node:test";
import { node, outputOf, repository } from "../package/project.mjs";

test("launching and closing leaves resident memory flat", () => {
  const { growth } = JSON.parse(outputOf(node(["--expose-gc", "js/bench/launch.mjs", "300"], { cwd: repository })));
  // A browser that stayed would take about a megabyte.
  assert.ok(growth < 20_000_000, `it grew by ${growth} bytes`);
});
