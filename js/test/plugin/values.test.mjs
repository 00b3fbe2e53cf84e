import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as sdk from "extsim/plugin";
import { INVALID, OVER_BUDGET, assertDeeplyFrozen, command } from "./host-support.mjs";

const { ErrorCode, LIMITS, PluginSdkError, parseCommandDefinition, parseJsonValue, parseWorkspacePath } = sdk;

const nested = (depth) => (depth === 0 ? 0 : [nested(depth - 1)]);
const withKeys = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, 0]));

test("P1 an error has a name and a known code", () => {
  const error = new PluginSdkError("conflict", "changed");
  assert.ok(error instanceof Error);
  assert.deepEqual([error.name, error.code, error.message], ["PluginSdkError", "conflict", "changed"]);
  assert.equal(new PluginSdkError("made_up", "").code, "invalid_contract");
  assert.equal(Object.keys(ErrorCode).length, 12);
  for (const [name, code] of Object.entries(ErrorCode)) assert.equal(name, code.toUpperCase());
});

test("P2 a validator returns a deeply frozen copy and leaves the original alone", () => {
  const original = { b: [1, { c: null }], a: "x" };
  const copy = parseJsonValue(original);
  assert.equal(JSON.stringify(copy), JSON.stringify(original));
  assertDeeplyFrozen(copy);
  assert.ok(!Object.isFrozen(original) && !Object.isFrozen(original.b));
});

test("P2 getters and toJSON are refused without being run", () => {
  let runs = 0;
  const getter = { get: () => runs++, enumerable: true };
  assert.throws(() => parseJsonValue(Object.defineProperty({}, "a", getter)), /value\.a must be JSON, not a getter/);
  assert.throws(() => parseJsonValue(Object.defineProperty([], 0, getter)), INVALID);
  assert.throws(() => parseJsonValue({ toJSON: () => runs++ }), INVALID);
  assert.throws(() => parseCommandDefinition(Object.defineProperty(command("a"), "description", getter)), INVALID);
  assert.equal(runs, 0);
});

test("P2 only plain objects, enumerable fields and dense arrays are data", () => {
  const cycle = {};
  cycle.self = cycle;
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const others = [new Date(), new Map(), new Uint8Array(1), Object.create({}), new (class extends Array {})(), revoked.proxy];
  const oddities = [Array(2), Object.assign([], { a: 1 }), { [Symbol()]: 1 }, Object.defineProperty({}, "a", { value: 1 })];
  for (const value of [...others, ...oddities, cycle]) assert.throws(() => parseJsonValue({ value }), INVALID);
});

test("P2 objects of another realm, with no prototype, or used twice are data", () => {
  const shared = { a: 1 };
  assert.deepEqual(parseJsonValue(runInNewContext("({a: [1]})")), { a: [1] });
  assert.deepEqual(parseJsonValue(Object.assign(Object.create(null), shared)), shared);
  assert.deepEqual(parseJsonValue([shared, shared]), [shared, shared]);
});

test("P2 numbers, lone surrogates and a __proto__ key survive the copy", () => {
  const value = JSON.parse('{"__proto__":{"x":1},"\\ud800":"a\\udc00\\n","\\ud801":[-0,0.1,1e21,5e-324,1.7976931348623157e308]}');
  assert.deepEqual(parseJsonValue(value), value);
  assert.deepEqual(parseJsonValue(["undefined"]), ["undefined"]);
});

test("P3 what is not JSON is refused by name and place", () => {
  for (const value of [undefined, NaN, Infinity, 1n, Symbol(), () => {}]) {
    assert.throws(() => parseJsonValue({ a: [0, value] }), { ...INVALID, message: /^value\.a\[1\] must be JSON, not / });
    assert.throws(() => parseJsonValue({ value }), INVALID);
  }
  for (const key of ["", "k".repeat(129)]) assert.throws(() => parseJsonValue({ [key]: 0 }), INVALID);
});

test("P3 each JSON limit admits its edge and refuses one more", () => {
  const nodes = (count) => [...Array(9).fill(Array(999).fill(0)), Array(count - 9002).fill(0)];
  const limits = [
    [nested, LIMITS.jsonDepth, 16, OVER_BUDGET],
    [nodes, LIMITS.jsonNodes, 10000, OVER_BUDGET],
    [withKeys, LIMITS.jsonObjectProperties, 128, OVER_BUDGET],
    [(count) => Array(count).fill(0), LIMITS.jsonArrayItems, 1000, INVALID],
    [(bytes) => "é\n\ud800" + "x".repeat(bytes - 12), LIMITS.jsonBytes, 262144, OVER_BUDGET],
  ];
  for (const [make, limit, stated, refusal] of limits) {
    assert.equal(limit, stated);
    assert.deepEqual(parseJsonValue(make(limit)), make(limit));
    assert.throws(() => parseJsonValue(make(limit + 1)), refusal);
  }
});

test("P3 a value far past the limits is refused without being read to its end", () => {
  let doubling = 0;
  for (let level = 0; level < 60; level++) doubling = [doubling, doubling];
  for (const value of [doubling, nested(2000), "x".repeat(2 ** 26)]) assert.throws(() => parseJsonValue(value), OVER_BUDGET);
});

test("P4 an id is lower-case words joined by single separators, and a key is not a prototype's name", () => {
  for (const id of ["a", "a1.b_2-3", "a".repeat(128)]) assert.equal(parseCommandDefinition(command(id)).id, id);
  for (const id of ["A", "1a", "a.", "a--b", "a b", "é", "a\n", "a".repeat(129)]) {
    assert.throws(() => parseCommandDefinition({ id, title: "T" }), { ...INVALID, message: /^command\.id/ });
  }
  const withKey = (labelKey) => parseCommandDefinition(command("a", { display: { labelKey } }));
  assert.equal(withKey("Ab_.-9").display.labelKey, "Ab_.-9");
  for (const key of ["_a", "a/b", "constructor", "prototype", "a".repeat(129)]) assert.throws(() => withKey(key), INVALID);
});

test("P5 a path is relative and stays inside its root", () => {
  for (const path of ["a", "src/é b.txt", ".env", "a*", "a".repeat(1024)]) assert.equal(parseWorkspacePath(path), path);
  for (const path of ["", "/a", "a/", "a//b", "./a", "a/../b", "a\\b", "c:a", "a\0", "a\x7f", "a".repeat(1025), 1]) {
    assert.throws(() => parseWorkspacePath(path), INVALID);
  }
  assert.equal(parseWorkspacePath("", { allowRoot: true }), "");
});

test("P5 a portable path avoids wildcards, device names and the places where credentials are kept", () => {
  const creating = (path) => {
    const edit = { formatVersion: 1, id: crypto.randomUUID(), title: "T", changes: [{ kind: "create", path, content: "" }] };
    return sdk.parseCodeAction({ title: "T", kind: "quickfix", edit }).edit.changes[0].path;
  };
  for (const path of [".gitignore", ".envrc", "console.txt", "com10", "keys/a.keyring", "id_rsa.pub"]) {
    assert.equal(creating(path), path);
  }
  const reserved = ["a*", "a|b", "a.", "a /b", "a.PEM", ".env.local", ".dds-write-1", "a/NUL.txt", "lpt1", ".Git/config", "a/id_rsa"];
  for (const path of reserved) assert.throws(() => creating(path), { ...INVALID, message: /not a portable path/ }, path);
});

test("P6 every validator is exported and refuses nonsense", () => {
  const names = `Manifest DiagnosticsRequest DiagnosticsResult LanguageRequest LanguageResult JsonValue DocumentSnapshot
    LicenseExpression WorkspacePath CommandDefinition CommandInput CommandOutput CompletionItem SignatureHelp CodeAction
    FormattingOptions SemanticLegend SemanticTokens SemanticTokensDelta FoldingRanges InlayHints DocumentSymbolTree`;
  for (const name of names.split(/\s+/)) assert.throws(() => sdk[`parse${name}`](new Date()), INVALID, name);
});

test("P6 only the validators that take text parse it", () => {
  assert.equal(parseJsonValue("[1]"), "[1]");
  assert.throws(() => parseCommandDefinition(JSON.stringify(command("a"))), INVALID);
});
