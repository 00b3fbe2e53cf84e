import assert from "node:assert/strict";
import { test } from "node:test";
import { parseCommandDefinition, parseCommandInput, parseCommandOutput } from "extsim/plugin";
import { DISPOSED, INVALID, OVER_BUDGET, assertDeeplyFrozen, command, plugin, start } from "./host-support.mjs";

const echo = (input) => input;
const parameter = (name, fields) => ({ name, label: name, type: "string", required: false, ...fields });
const schema = (node) => ({ schemaVersion: 1, schema: node });

test("P20 a command's ID is unique within its plugin until it is disposed", async () => {
  const { host, context } = await start();
  const first = context.registerCommand(command("a"), () => 1);
  assert.throws(() => context.registerCommand(command("a"), echo), { ...INVALID, message: /already registered/ });
  await host.activate(plugin((other) => other.registerCommand(command("a"), echo), { id: "other" }));
  first.dispose();
  context.registerCommand(command("a"), () => 2);
  first.dispose();
  assert.equal(await host.executeCommand("clerk", "a", null), 2);
});

test("P20 a host holds 64 commands", async () => {
  const { host, context } = await start();
  for (let index = 0; index < 64; index++) context.registerCommand(command(`c${index}`), echo);
  await assert.rejects(host.activate(plugin((other) => other.registerCommand(command("a"), echo), { id: "b" })), OVER_BUDGET);
});

test("P20 a definition and its handler are checked", async () => {
  const { context } = await start();
  context.registerCommand(command("a", { title: "😀".repeat(128), description: "d".repeat(2048) }), echo);
  const both = { parameters: [], inputSchema: schema({ type: "null" }) };
  for (const fields of [{ title: "" }, { title: "t".repeat(129) }, { description: "d".repeat(2049) }, { icon: "x" }, both]) {
    assert.throws(() => context.registerCommand(command("b", fields), echo), INVALID);
  }
  assert.throws(() => context.registerCommand(command("b")), { ...INVALID, message: /^handler/ });
  const choices = Array.from({ length: 32 }, (_, index) => `${index}`.padEnd(128));
  const parameters = ["a", "b", "c", "d"].map((name) => parameter(name, { choices }));
  assert.throws(() => parseCommandDefinition(command("b", { parameters })), OVER_BUDGET);
});

test("P21 a parameter list is checked", () => {
  const many = (count) => Array.from({ length: count }, (_, index) => parameter(`p${index}`));
  assert.equal(parseCommandDefinition(command("a", { parameters: many(32) })).parameters.length, 32);
  const badFields = [{ name: "A" }, { type: "object" }, { required: undefined }, { type: "number", choices: ["1"] }];
  const badChoices = [[], ["x", "x"], [1], many(33).map(({ name }) => name)].map((choices) => ({ choices }));
  const lists = [...badFields, ...badChoices].map((fields) => [parameter("a", fields)]);
  for (const parameters of [many(33), [parameter("a"), parameter("a")], ...lists]) {
    assert.throws(() => parseCommandDefinition(command("a", { parameters })), { ...INVALID, message: /^command\.parameters/ });
  }
});

test("P21 input has every required parameter, no others, and exact types", () => {
  const mode = parameter("mode", { required: true, choices: ["fast", "safe"] });
  const definition = command("a", { parameters: [mode, parameter("n", { type: "number" }), parameter("on", { type: "boolean" })] });
  for (const good of [{ mode: "fast" }, { mode: "safe", n: 0.5, on: false }]) {
    assert.deepEqual(parseCommandInput(good, definition), good);
  }
  const wrong = [{ mode: "slow" }, { n: "1" }, { n: null }, { on: 0 }, { extra: 1 }].map((it) => ({ mode: "fast", ...it }));
  for (const bad of [null, [], {}, ...wrong]) assert.throws(() => parseCommandInput(bad, definition), INVALID);
  assert.deepEqual(parseCommandInput([1, "x"], command("a")), [1, "x"]);
});

test("P22 the plugin is checked first, then the command, then the input", async () => {
  const { host, context } = await start();
  context.registerCommand(command("a"), echo);
  await assert.rejects(host.executeCommand("absent", "b", NaN), DISPOSED);
  await assert.rejects(host.executeCommand("clerk", "b", NaN), { code: "capability_unavailable", message: /\["a"\]/ });
  await assert.rejects(host.executeCommand("clerk", "a", NaN), INVALID);
});

test("P22 input is copied during the call, and input and result are frozen", async (t) => {
  const { host, context } = await start();
  const handler = t.mock.fn((input) => ({ got: input }));
  context.registerCommand(command("a"), handler);
  const input = { list: [1] };
  const call = host.executeCommand("clerk", "a", input);
  input.list.push(2);
  assert.deepEqual(await call, { got: { list: [1] } });
  const [given, callContext] = handler.mock.calls[0].arguments;
  assertDeeplyFrozen(given);
  assertDeeplyFrozen(await call);
  assert.deepEqual([Object.keys(callContext), Object.isFrozen(callContext)], [["signal"], true]);
});

test("P22 a result must be JSON and match the output schema", async () => {
  const { host, context, run } = await start();
  await assert.rejects(run(() => {}), { ...INVALID, message: "output must be JSON, not undefined" });
  await assert.rejects(run(() => "x".repeat(262144)), OVER_BUDGET);
  const definition = command("a", { outputSchema: schema({ type: "integer" }) });
  context.registerCommand(definition, echo);
  assert.equal(await host.executeCommand("clerk", "a", 1), 1);
  await assert.rejects(host.executeCommand("clerk", "a", 1.5), { code: "invalid_contract", path: "/output", reason: "type" });
  assert.throws(() => parseCommandOutput("1", definition), { reason: "type" });
});
