import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { PluginSdkError } from "extsim/plugin";
import { INVALID, OVER_BUDGET, command, deferred, plugin, settle, start } from "./host-support.mjs";

const FAILED = { code: "provider_failed" };
const throwing = (error) => () => {
  throw error;
};

test("P15 the timer starts during the call and the callback in a later microtask", async (t) => {
  const { run, delays } = await start();
  const handler = t.mock.fn(() => 1);
  const { signal } = new AbortController();
  const calls = [run(handler, { signal }), run(handler, { timeoutMs: 30000 })];
  assert.deepEqual([delays(), handler.mock.callCount()], [[5000, 30000], 0]);
  assert.deepEqual(await Promise.all(calls), [1, 1]);
  assert.notEqual(handler.mock.calls[0].arguments[1].signal, signal);
  assert.deepEqual([delays(), getEventListeners(signal, "abort")], [[], []]);
});

test("P15 a callback never starts if its call is aborted first", async (t) => {
  const { host, run } = await start();
  const [handler, controller] = [t.mock.fn(), new AbortController()];
  const call = run(handler, { signal: controller.signal });
  controller.abort();
  await assert.rejects(call, { code: "cancelled" });
  await assert.rejects(run(handler, { signal: controller.signal }), { code: "cancelled" });
  assert.deepEqual([handler.mock.callCount(), host.inspect().pendingOperations], [0, 0]);
});

test("P15 bad options reject", async () => {
  const { run } = await start();
  const timeouts = [0, 30001, 1.5, "5", NaN, null].map((timeoutMs) => ({ timeoutMs }));
  for (const options of [null, { signal: { aborted: false } }, { retries: 1 }, ...timeouts]) {
    await assert.rejects(run(assert.fail, options), { ...INVALID, message: /^options/ });
  }
  assert.equal(await run(() => 1, { signal: undefined, timeoutMs: undefined }), 1);
});

const ABORTS = {
  "the caller": ["cancelled", ({ controller }) => controller.abort(new Error("why"))],
  "the deadline": ["budget_exceeded", ({ fire }) => fire()],
  "removing the command": ["disposed", ({ registration }) => registration.dispose()],
  "deactivation": ["disposed", ({ host }) => host.deactivate("clerk")],
  "disposing the host": ["disposed", ({ host }) => host.dispose()],
};

for (const [cause, [code, abort]] of Object.entries(ABORTS)) {
  test(`P16 an abort by ${cause} is ${code} at once, whatever follows`, async () => {
    const { host, context, fire } = await start();
    const [late, controller] = [deferred(), new AbortController()];
    let signal;
    const registration = context.registerCommand(command("a"), (_, call) => ((signal = call.signal), late.promise));
    const call = host.executeCommand("clerk", "a", null, { signal: controller.signal });
    await settle();
    abort({ host, fire, controller, registration });
    assert.equal(signal.reason.code, code);
    controller.abort();
    fire();
    host.dispose();
    await assert.rejects(call, (error) => error === signal.reason);
    late.reject(new Error("dropped"));
    await settle();
    assert.equal(host.inspect().pendingOperations, 0);
  });
}

test("P17 commands and port calls share 64 slots, which aborted work holds until it settles", async () => {
  const gate = deferred();
  const { context, run, fire } = await start({ backends: { slow: () => gate.promise } });
  const calls = [run(() => gate.promise), ...Array.from({ length: 63 }, () => context.backends.invoke("slow", null))];
  await settle();
  fire();
  await Promise.all(calls.map((call) => assert.rejects(call, { message: /did not finish within 5000 ms/ })));
  await assert.rejects(run(assert.fail), { ...OVER_BUDGET, message: /all 64 slots/ });
  await assert.rejects(context.backends.invoke("slow", null), OVER_BUDGET);
  gate.resolve(1);
  await settle();
  assert.equal(await run(() => 2), 2);
});

test("P18 a port's error keeps its own code, or the nearest one, and loses its text", async () => {
  const coded = (code) => Object.assign(new Error("private text"), { code });
  const cases = [
    [coded("conflict"), "conflict"],
    [{ code: "permission_denied" }, "permission_denied"],
    [coded("invalid_request"), "invalid_contract"],
    [coded("unsafe_path"), "invalid_contract"],
    [coded("unavailable"), "capability_unavailable"],
    [coded("not_found"), "capability_unavailable"],
    [coded("private code"), "provider_failed"],
    [Object.create({ code: "conflict" }), "provider_failed"],
    [Object.defineProperty({}, "code", { get: assert.fail }), "provider_failed"],
    [undefined, "provider_failed"],
  ];
  for (const [thrown, code] of cases) {
    const { context } = await start({ backends: { a: throwing(thrown) }, workspace: { readFile: async () => throwing(thrown)() } });
    const expected = (error) => error instanceof PluginSdkError && error.code === code && !/private/.test(error.stack);
    await assert.rejects(context.backends.invoke("a", null), expected);
    await assert.rejects(context.workspace.readFile("a"), expected);
  }
});

test("P18 whatever a handler or activate makes itself is provider_failed", async () => {
  const { host, run } = await start();
  for (const thrown of [new PluginSdkError("conflict", "mine"), new TypeError("mine"), "mine", null]) {
    await assert.rejects(run(throwing(thrown)), FAILED);
    await assert.rejects(host.activate(plugin(throwing(thrown), { id: "other" })), FAILED);
  }
});

test("P19 an error that the host raised leaves a handler as the same object, and a copy does not", async () => {
  const backends = { busy: throwing({ code: "conflict" }) };
  const { context, run } = await start({ grants: ["workspace.write", "backend.invoke"], backends });
  const attempts = [
    ["permission_denied", () => context.workspace.readFile("a")],
    ["invalid_contract", () => context.registerCommand(command("run0"), assert.fail)],
    ["capability_unavailable", () => context.workspace.writeFile("a", "", { expectedRevision: null })],
    ["invalid_contract", () => context.workspace.writeFile("a", "", {})],
    ["capability_unavailable", () => context.backends.invoke("absent", null)],
    ["invalid_contract", () => context.backends.invoke("busy", null, { timeoutMs: 0 })],
    ["cancelled", () => context.backends.invoke("busy", null, { signal: AbortSignal.abort() })],
    ["conflict", () => context.backends.invoke("busy", null)],
  ];
  for (const [code, attempt] of attempts) {
    const raised = await Promise.resolve().then(attempt).catch((error) => error);
    assert.equal(raised.code, code);
    await assert.rejects(run(throwing(raised)), (error) => error === raised);
    await assert.rejects(run(throwing(new PluginSdkError(code, raised.message))), FAILED);
  }
});

test("P19 a refused grant leaves activate as itself", async () => {
  const { host } = await start({ grants: [] });
  const reading = plugin((context) => context.workspace.readFile("a"), { id: "other" });
  await assert.rejects(host.activate(reading), { code: "permission_denied" });
});

test("P19 the plugin sees a validator's code, but the caller sees provider_failed", async () => {
  const { context, run } = await start({ workspace: { readFile: () => ({}) }, backends: { a: () => 1 } });
  const { workspace, backends } = context;
  for (const attempt of [() => workspace.readFile("../a"), () => backends.invoke("a", NaN), () => workspace.readFile("a")]) {
    await assert.rejects(async () => attempt(), INVALID);
    await assert.rejects(run(attempt), FAILED);
  }
});
