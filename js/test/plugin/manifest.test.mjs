import assert from "node:assert/strict";
import { test } from "node:test";
import { definePlugin, parseLicenseExpression, parseManifest } from "extsim/plugin";
import { BAD_MANIFESTS, GOOD_MANIFESTS, INVALID, OVER_BUDGET, assertDeeplyFrozen, manifest } from "./host-support.mjs";

const activate = () => {};

test("P7 definePlugin returns a frozen copy of the manifest with the function", () => {
  const plugin = definePlugin(manifest(), activate);
  assert.deepEqual(plugin, { manifest: manifest(), activate });
  assertDeeplyFrozen(plugin);
  assert.throws(() => definePlugin(manifest(), "activate"), INVALID);
  assert.throws(() => definePlugin(manifest({ id: "" }), activate), INVALID);
});

test("P7 good manifests of both versions pass, as objects and as text", () => {
  for (const good of GOOD_MANIFESTS) {
    assert.equal(parseManifest(good).name, good.name);
    assert.deepEqual(parseManifest(JSON.stringify(good)), parseManifest(good));
  }
});

test("P7 the error for a bad manifest names the field", () => {
  for (const [field, bad] of BAD_MANIFESTS) {
    assert.throws(() => parseManifest(bad), { ...INVALID, message: new RegExp(`^manifest.*${field}`) }, JSON.stringify(bad));
  }
});

test("P7 another protocol version is a version mismatch", () => {
  assert.throws(() => parseManifest(manifest({ protocolVersion: 2 })), { code: "version_mismatch" });
});

test("P7 the license file loses its leading ./", () => {
  const { source } = parseManifest(manifest({ source: { visibility: "open", licenseFile: "./LICENSE" } }));
  assert.deepEqual(source, { visibility: "open", licenseFile: "LICENSE" });
});

test("P6 manifest text must be JSON within the size limit", () => {
  assert.throws(() => parseManifest("{"), { ...INVALID, message: /not valid JSON/ });
  assert.equal(parseManifest(JSON.stringify(manifest()).padEnd(16384)).id, "clerk");
  assert.throws(() => parseManifest(JSON.stringify(manifest()).padEnd(16385)), OVER_BUDGET);
});

test("P6 manifest text may start with a byte order mark", () => {
  assert.deepEqual(parseManifest(`\ufeff${JSON.stringify(manifest())}\r\n`), manifest());
});

test("P7 a license is an SPDX expression within its limits", () => {
  const inParentheses = (depth) => `${"(".repeat(depth)}MIT${")".repeat(depth)}`;
  const alternatives = (count) => Array(count).fill("A").join(" OR ");
  for (const good of ["LicenseRef-Mine", "DocumentRef-a:LicenseRef-b", "(A)AND(B+)", inParentheses(16), alternatives(64)]) {
    assert.equal(parseLicenseExpression(good), good);
  }
  const bad = [" ", "AND", "A B", "A or B", "(A", "A)", "()", "A WITH", "(A) WITH B", "LicenseRef-", "a:b"];
  for (const expression of [...bad, inParentheses(17), alternatives(65)]) {
    assert.throws(() => parseLicenseExpression(expression), INVALID, expression);
  }
});
