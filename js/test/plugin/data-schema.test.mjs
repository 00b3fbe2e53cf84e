import assert from "node:assert/strict";
import { test } from "node:test";
import { parseCommandInput, parseCommandOutput, PluginSdkError } from "extsim/plugin";
import { DataValidationError } from "extsim/plugin/data-schema";
import { createSettingsStore } from "extsim/plugin/settings";
import { assertDeeplyFrozen, command, OVER_BUDGET, start } from "./host-support.mjs";
import { times, uuid } from "./job-support.mjs";

const INVALID = { code: "invalid_contract" };
const SECRET = { type: "object", format: "dds-secret-reference" };

const wrap = (schema) => ({ schemaVersion: 1, schema });
const object = (properties, fields) => ({ type: "object", properties, additionalProperties: false, ...fields });
const input = (schema, value) => parseCommandInput(value, command("c", { inputSchema: wrap(schema) }));
const output = (schema, value) => parseCommandOutput(value, command("c", { outputSchema: wrap(schema) }));
const fields = (count, node) => Object.fromEntries(times(count, (index) => [`k${index}`, node]));
// A setting, since a command has a smaller size limit of its own.
const define = (schema, envelope = wrap(schema)) =>
  createSettingsStore({ schemaVersion: 1, pluginId: "a", version: 1, settings: { a: { schema: envelope, scopes: ["user"] } } });

test("P23 a schema takes only its type's keywords, each with a sound value", () => {
  const bad = [
    {},
    { type: "date" },
    { type: "string", pattern: "a" },
    { type: "string", minimum: 1 },
    { type: "string", maxLength: 16385 },
    { type: "string", minLength: 3, maxLength: 2 },
    { type: "string", enum: [] },
    { type: "string", enum: ["a", "a"] },
    { type: "string", enum: [1] },
    { type: "string", enum: ["a"], default: "b" },
    { type: "string", display: { color: "red" } },
    { type: "integer", enum: times(65, Number) },
    { type: "integer", default: 0.5 },
    { type: "number", minimum: 2, maximum: 1 },
    { type: "number", maximum: Infinity },
    { type: "array" },
    { type: "array", items: { type: "null" }, maxItems: 257 },
    { type: "array", items: { type: "null" }, enum: [[]] },
    { type: "object", properties: {} },
    object({}, { additionalProperties: true }),
    object({}, { required: ["a"] }),
    object({ constructor: { type: "null" } }),
    object({ token: SECRET }, { default: { token: { kind: "dds-secret-reference", id: uuid(1) } } }),
    { ...SECRET, format: "uri" },
    { ...SECRET, default: { kind: "dds-secret-reference", id: uuid(1) } },
  ];
  for (const schema of bad) assert.throws(() => define(schema), INVALID, JSON.stringify(schema));
  assert.throws(() => define(null, { schemaVersion: 2, schema: { type: "null" } }), INVALID);
  assert.throws(() => define(object({ n: { type: "integer", minimum: "1" } })), /properties\.n\.minimum/);
});

test("P23 a schema may reach its limits of depth, nodes, properties and bytes, and no further", () => {
  const nested = (depth) => (depth ? object({ a: nested(depth - 1) }) : { type: "null" });
  const nodes = (count) => object({ a: object(fields(64, { type: "null" })), b: object(fields(count - 67, { type: "null" })) });
  const sized = (bytes) => {
    const pair = (length) => object({ a: { type: "string", default: "x".repeat(16384) }, b: { type: "string", default: "x".repeat(length) } });
    return pair(bytes - JSON.stringify(wrap(pair(0))).length);
  };
  for (const [make, limit] of [[nested, 8], [nodes, 128], [(count) => object(fields(count, { type: "null" })), 64], [sized, 32768]]) {
    define(make(limit));
    assert.throws(() => define(make(limit + 1)), OVER_BUDGET);
  }
});

test("P23 defaults fill missing input at every level, and never output", () => {
  const item = object({ size: { type: "integer", default: 3 } }, { required: ["size"] });
  const schema = object({ items: { type: "array", items: item }, main: { ...item, default: {} }, note: { type: "string" } });
  const filled = input(schema, { items: [{}, { size: 0 }] });
  assert.deepEqual(filled, { items: [{ size: 3 }, { size: 0 }], main: { size: 3 } });
  assertDeeplyFrozen(filled);
  assert.equal(input(item.properties.size, undefined), 3);
  assert.deepEqual(output(schema, {}), {});
  assert.throws(() => output(item, {}), { path: "/output/size", reason: "required" });
  assert.throws(() => input(item, { size: null }), { reason: "type" });
});

test("P23 lengths are code points, and the default lengths apply", () => {
  assert.equal(input({ type: "string", maxLength: 2 }, "😀😀"), "😀😀");
  assert.equal(input({ type: "string" }, "x".repeat(16384)).length, 16384);
  assert.equal(input({ type: "array", items: { type: "null" } }, times(256, () => null)).length, 256);
});

test("P24 a mismatch says where and why", () => {
  const tags = object({ tags: { type: "array", items: { type: "string", minLength: 1 }, minItems: 1 } }, { required: ["tags"] });
  const cases = [
    [tags, { tags: [1] }, "/input/tags/0", "type"],
    [tags, [], "/input", "type"],
    [tags, {}, "/input/tags", "required"],
    [tags, { tags: [] }, "/input/tags", "range"],
    [tags, { tags: ["a", ""] }, "/input/tags/1", "range"],
    [tags, { tags: times(257, String) }, "/input/tags", "range"],
    [tags, { tags: ["x".repeat(16385)] }, "/input/tags/0", "range"],
    [tags, { tags: ["a"], "a/b": 1 }, "/input/a~1b", "unknown_field"],
    [tags, { tags: undefined }, "/input", "invalid_json"],
    [tags, { get tags() { return assert.fail("the getter ran"); } }, "/input", "invalid_json"],
    [{ type: "integer" }, 1.5, "/input", "type"],
    [{ type: "number" }, NaN, "/input", "invalid_json"],
    [{ type: "number", minimum: 0, maximum: 1 }, -0.1, "/input", "range"],
    [{ type: "number", minimum: 0, maximum: 1 }, 1.1, "/input", "range"],
    [{ type: "boolean", enum: [true] }, false, "/input", "enum"],
    [object({ token: SECRET }), { token: "hunter2" }, "/input/token", "secret_reference"],
    [SECRET, { kind: "dds-secret-reference", id: "hunter2" }, "/input", "secret_reference"],
    [tags, { tags: times(5, () => "x".repeat(16384)) }, "/input", "budget"],
  ];
  for (const [schema, value, path, reason] of cases) {
    assert.throws(() => input(schema, value), (error) => {
      assert.ok(error instanceof DataValidationError && error instanceof PluginSdkError);
      const code = reason === "budget" ? "budget_exceeded" : "invalid_contract";
      assert.deepEqual([error.path, error.reason, error.code], [path, reason, code]);
      assert.doesNotMatch(error.message, /hunter2/);
      return true;
    });
  }
});

test("P24 defaults count toward a value's size", () => {
  const schema = { type: "array", items: object({ text: { type: "string", default: "x".repeat(1000) } }) };
  assert.throws(() => input(schema, times(70, () => ({}))), { ...OVER_BUDGET, reason: "budget" });
});

test("P24 a command's caller gets the mismatch of its input or output", async () => {
  const { host, context } = await start();
  const schemas = { inputSchema: wrap(object({ n: { type: "number", default: 0.5 } })), outputSchema: wrap(object({ n: { type: "integer" } })) };
  context.registerCommand(command("echo", schemas), (value) => value);
  assert.deepEqual(await host.executeCommand("clerk", "echo", { n: 1 }), { n: 1 });
  await assert.rejects(host.executeCommand("clerk", "echo", { n: "1" }), { path: "/input/n", reason: "type" });
  await assert.rejects(host.executeCommand("clerk", "echo", {}), { path: "/output/n", reason: "type" });
});
