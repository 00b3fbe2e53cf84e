import assert from "node:assert/strict";
import { test } from "node:test";
import { node, outputOf, repository } from "../package/project.mjs";

test("launching and closing leaves resident memory flat", () => {
  const table = outputOf(node(["--expose-gc", "js/bench/launch.mjs", "300"], { cwd: repository }));
  const mebibytes = [...table.matchAll(/([\d.]+) \|$/gm)].map(([, size]) => Number(size));
  // A browser that stayed would take about a megabyte.
  assert.ok((mebibytes.at(-1) - mebibytes[0]) * 2 ** 20 < 20_000_000, table);
});
