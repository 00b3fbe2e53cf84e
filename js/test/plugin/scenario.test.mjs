import assert from "node:assert/strict";
import { test } from "node:test";
import { createScenarioHost, flushTestMicrotasks } from "extsim/plugin/testing";
import { CONFLICT, DENIED, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET, PORT_GRANTS, assertDeeplyFrozen, command, deferred, plugin } from "./host-support.mjs";

const GRANTS = [...PORT_GRANTS, "settings.read", "secrets.resolve"];
const SCOPE = { pluginId: "clerk", workspaceId: "synthetic-project", commandId: "run", executionId: crypto.randomUUID() };

const definition = (pluginId = "clerk") => ({
  schemaVersion: 1,
  pluginId,
  version: 1,
  settings: { size: { schema: { schemaVersion: 1, schema: { type: "integer", default: 2 } }, scopes: ["user"] } },
});

const everything = (fields) =>
  createScenarioHost({
    grants: GRANTS,
    files: { "a.txt": "one" },
    backends: { rates: { eur: 2 } },
    settings: [definition()],
    secrets: { token: new Uint8Array([1, 2]) },
    jobs: true,
    binaryArtifacts: true,
    ...fields,
  });

/** Activates `clerk` with the command `run`, and gives its context. */
async function activate({ host }, handler = () => null) {
  let context;
  const register = (given) => (context = given).registerCommand(command("run"), (_, call) => handler(context, call));
  await host.activate(plugin(register, { capabilities: ["commands", "settings"], permissions: GRANTS }));
  return context;
}

function lease({ secrets }, secretId, callback = () => {}) {
  const reference = secrets.issue({ secretId, pluginId: "clerk", workspaceId: SCOPE.workspaceId, commandIds: ["run"] });
  return secrets.withSecret(reference, SCOPE, callback);
}

test("a lost backend call times out on virtual time and leaks nothing", async () => {
  const s = createScenarioHost({ grants: ["backend.invoke"], backends: { rates: { eur: 2 } } });
  await activate(s, (c, { signal }) => c.backends.invoke("rates", null, { signal }));
  s.faults.enqueue({ operation: "backend.rates", kind: "drop" });
  const lost = assert.rejects(s.host.executeCommand("clerk", "run", null, { timeoutMs: 40 }), OVER_BUDGET);
  await s.clock.advance(40);
  await lost;
  assert.deepEqual(await s.host.executeCommand("clerk", "run", null), { eur: 2 });
  await s.dispose();
  s.assertClean();
});

test("P70 a command reads a file and reaches its backend within 32 turns", async () => {
  const s = everything();
  await activate(s, async (c) => c.backends.invoke("rates", (await c.workspace.readFile("a.txt")).content));
  s.faults.enqueue({ operation: "backend.rates", kind: "drop" });
  const call = assert.rejects(s.host.executeCommand("clerk", "run", null), DISPOSED);
  await flushTestMicrotasks(32);
  assert.deepEqual(s.faults.inspect(), { queued: 0, pending: 1 });
  await Promise.all([s.dispose(), call]);
  s.assertClean();
});

test("P70 a job with a file, a backend, settings and a binary artifact ends within 128 turns", async () => {
  const s = everything();
  await activate(s, async (c, { job }) => {
    await job.invokeBackend("rates", (await c.workspace.readFile("a.txt")).content);
    await job.addBinaryArtifact({ id: "copy", path: "a.txt" });
    return (await c.settings.read()).values;
  });
  const { jobId } = s.host.startCommandJob("clerk", "run", null, { jobId: s.clock.runtime.randomUUID() });
  await flushTestMicrotasks(128);
  assert.deepEqual(s.host.getJob(jobId).result, { size: 2 });
  await s.dispose();
  s.assertClean();
});

test("P79 nothing is mounted unless given", async () => {
  const s = createScenarioHost();
  const members = "host clock faults workspace settings secrets resources capabilities replaceGrants inspect assertClean dispose";
  assert.equal(Object.keys(s).join(" "), members);
  assert.deepEqual([s.workspace, s.secrets, s.settings], [null, null, {}]);
  const nothing = { workspace: false, backends: [], settings: [], secrets: false, jobs: false, binaryArtifacts: false };
  assert.deepEqual(s.capabilities, nothing);
  s.assertClean();
  const { host, scope, grants } = await activate(s);
  assert.deepEqual([host.id, grants], ["workspace-host", []]);
  assert.deepEqual(scope, { projectId: "synthetic-project", sessionId: "synthetic-session" });
  assertDeeplyFrozen(s);
});

test("P79 the options reach the clock and the host", async () => {
  const scope = { projectId: "p", sessionId: "s" };
  const s = createScenarioHost({ seed: 9, start: 4, hostId: "test-host", scope, files: {}, secrets: {} });
  const context = await activate(s);
  assert.deepEqual([s.clock.seed, s.clock.now(), context.host.id, context.scope], [9, 4, "test-host", scope]);
  assert.ok(s.workspace && s.secrets);
  assert.throws(() => createScenarioHost({ hostId: "other" }), { code: "unsupported_host" });
});

test("P80 what is mounted is listed, and bad fixtures are refused", () => {
  const all = { workspace: true, backends: ["rates"], settings: ["clerk"], secrets: true, jobs: true, binaryArtifacts: true };
  assert.deepEqual(everything().capabilities, all);
  for (const options of [
    { backends: { rates: () => 1 } }, { backends: { Rates: 1 } }, { settings: [definition(), definition()] },
    { settings: times(33, (index) => definition(`p${index}`)) }, { secrets: { token: "text" } }, { files: null },
    { secrets: { "a b": new Uint8Array(1) } }, { jobs: 1 }, { grants: ["all"] }, { runtime: {} }, { jobStorage: {} },
  ]) {
    assert.throws(() => createScenarioHost(options), INVALID);
  }
});

test("P80 backend answers and secrets are copies", async () => {
  const [rates, token] = [{ eur: 2 }, new Uint8Array([1, 2])];
  const s = everything({ backends: { rates }, secrets: { token } });
  [rates.eur, token[0]] = [3, 9];
  assert.deepEqual(await (await activate(s)).backends.invoke("rates", null), { eur: 2 });
  await lease(s, "token", (bytes) => assert.deepEqual([...bytes], [1, 2]));
  await s.dispose();
  assert.deepEqual([...token], [9, 2]);
});

test("P80 faults reach settings and secrets, and the host validates a corrupt answer", async () => {
  const s = everything();
  const context = await activate(s);
  for (const operation of ["settings.read", "secret.resolve"]) s.faults.enqueue({ operation, kind: "deny" });
  s.faults.enqueue({ operation: "file.read", kind: "corrupt", value: { path: "other", content: "", revision: "1" } });
  await assert.rejects(context.settings.read(), DENIED);
  await assert.rejects(context.workspace.readFile("a.txt"), INVALID);
  for (const secretId of ["token", "unknown"]) await assert.rejects(lease(s, secretId), { code: "provider_failed" });
});

test("P81 the workspace and the resolver follow the current grants, even when called directly", async () => {
  const s = everything({ grants: [] });
  const write = () => s.workspace.port.writeFile("b", "", { expectedRevision: null });
  for (const call of [s.workspace.port.listFiles(), write(), lease(s, "token")]) await assert.rejects(call, DENIED);
  s.replaceGrants(GRANTS);
  const { signal } = await activate(s);
  assert.throws(() => s.replaceGrants(["all"]), INVALID);
  await Promise.all([write(), lease(s, "token")]);
  s.replaceGrants(["workspace.read"]);
  assert.ok(signal.aborted);
  assert.equal(s.workspace.snapshot().entries.length, 2);
  await assert.rejects(write(), DENIED);
});

test("P82 disposal ends everything but the clock, so a leaked timer shows with its line", async () => {
  const s = everything();
  await activate(s, () => s.clock.runtime.setTimeout(() => {}, 500));
  await s.host.executeCommand("clerk", "run", null);
  s.resources.track("process", () => flushTestMicrotasks(100));
  await s.dispose();
  await s.dispose();
  const message = /^[^\n]*\n {2}clock \(timers: 1\)\n {4}- timer \(500 ms\), opened at \S*scenario\.test\.mjs:\d+:\d+$/;
  assert.throws(s.assertClean, { ...CONFLICT, message });
  await s.clock.runUntilIdle();
  s.assertClean();
  for (const call of [
    () => s.host.listPlugins(), () => s.faults.events([]), () => s.workspace.snapshot(), () => s.replaceGrants([]),
    () => s.settings.clerk.read("w"), () => lease(s, "token"), () => s.resources.track("timer", () => {}),
  ]) {
    assert.throws(call, DISPOSED);
  }
});

test("P82 a failed cleanup rejects the disposal and stays open", async () => {
  const s = createScenarioHost();
  s.resources.track("process", () => JSON.parse(""));
  await assert.rejects(s.dispose(), SyntaxError);
  assert.throws(s.assertClean, { message: /resources \(process: 1\)/ });
});

test("P83 a scenario's inspection is that of its parts, before and after disposal", async () => {
  const s = everything();
  const parts = () => ({
    ...Object.fromEntries(["host", "clock", "faults", "workspace", "secrets", "resources"].map((name) => [name, s[name].inspect()])),
    settings: { clerk: s.settings.clerk.inspect() },
  });
  await activate(s);
  assert.deepEqual(s.inspect(), parts());
  await s.dispose();
  assert.deepEqual(s.inspect(), parts());
  assertDeeplyFrozen(s.inspect());
  const bare = createScenarioHost().inspect();
  assert.deepEqual([bare.workspace, bare.secrets, bare.settings], [null, null, {}]);
});

test("P84 data, queued faults and live references are not leaks", async () => {
  const s = everything();
  s.faults.enqueue({ operation: "unused", kind: "deny" });
  s.settings.clerk.update({ workspaceId: "w", scope: "user", expectedRevision: 0, values: { size: 3 } });
  await lease(s, "token");
  s.assertClean();
});

test("P84 each kind of open thing fails assertClean, and is named", async () => {
  const never = () => new Promise(() => {});
  const openers = [
    [(s) => activate(s), /plugins: 1, commands: 1, registrations: 1.*"run".*"clerk"/s],
    [(s) => s.workspace.subscribe("src", never), /workspace \(subscriptions: 1\).*"src".*scenario\.test/s],
    [(s) => s.settings.clerk.subscribe("w", never), /settings of clerk \(subscriptions: 1\).*"w"/s],
    [(s) => void lease(s, "token", never), /secrets \(pending: 1\).*"clerk"/s],
    [
      (s) => (s.faults.enqueue({ operation: "file.read", kind: "drop" }), void s.workspace.port.readFile("a.txt")),
      /file\.read, dropped by a fault.*handles: 1.*file\.read of "a\.txt"/s,
    ],
  ];
  for (const [open, message] of openers) {
    const s = everything();
    await open(s);
    assert.throws(s.assertClean, { ...CONFLICT, message });
  }
});

test("P84 code that ignores its signal keeps assertClean failing until it settles", async () => {
  const [s, gate] = [everything(), deferred()];
  await activate(s, () => gate.promise);
  const call = assert.rejects(s.host.executeCommand("clerk", "run", null), DISPOSED);
  await flushTestMicrotasks();
  await Promise.all([s.dispose(), call]);
  assert.throws(s.assertClean, { ...CONFLICT, message: /pendingOperations: 1.*"run".*"clerk".*has not settled/s });
  gate.resolve(null);
  await flushTestMicrotasks();
  s.assertClean();
});
