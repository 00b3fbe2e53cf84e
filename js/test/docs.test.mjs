// Runs every `js` block of the README and docs/ that imports from `extsim`, each as an ES module in its own process.
// A block that needs a test runner other than node:test is marked `ts`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

const root = new URL("../../", import.meta.url);
const pages = ["README.md", ...readdirSync(new URL("docs", root)).map((name) => `docs/${name}`)];

const examples = pages
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => {
    const text = readFileSync(new URL(page, root), "utf8");
    return [...text.matchAll(/^```js\r?\n(.*?)^```/gms)].map(({ 1: source, index }) => ({
      place: `${page}:${text.slice(0, index).split("\n").length}`,
      source,
    }));
  })
  .filter(({ source }) => /\bfrom ["']extsim["'/]/.test(source));

// With this set, an example that uses node:test would report in the runner's binary format.
const { NODE_TEST_CONTEXT: _, ...env } = process.env;

test("the docs have examples", () => assert.notEqual(examples.length, 0));

for (const { place, source } of examples) {
  test(`the example at ${place} runs`, () =>
    promisify(execFile)(process.execPath, ["--input-type=module", "--eval", source], { cwd: root, env }).catch(
      ({ stdout, stderr }) => assert.fail(stdout + stderr),
    ));
}
