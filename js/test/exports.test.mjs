import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";

const require = createRequire(import.meta.url);

for (const [subpath, entry] of Object.entries(require("extsim/package.json").exports)) {
  if (!entry.import) continue;
  const name = `extsim${subpath.slice(1)}`;

  test(`${name} gives the very same values to import and to require`, async () => {
    const [imported, required] = [await import(name), require(name)];
    assert.deepEqual(Object.keys(imported), Object.keys(required).sort());
    for (const key of Object.keys(imported)) assert.equal(imported[key], required[key], key);
  });
}
