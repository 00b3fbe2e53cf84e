import assert from "node:assert/strict";
import { test } from "node:test";
import { createPluginHost } from "extsim/plugin";
import { createTestHost } from "extsim/plugin/testing";
import { DISPOSED, INVALID, OVER_BUDGET, PORT_GRANTS, command, deferred, manifest } from "./host-support.mjs";
import { manualRuntime, plugin, settle, start } from "./host-support.mjs";

const never = () => new Promise(() => {});
const ids = (host) => host.listPlugins().map(({ id }) => id);

async function contextIn(host, fields) {
  let context;
  await host.activate(plugin((given) => void (context = given), fields));
  return context;
}

test("P8 a default host is a test host in the example scope that grants nothing", async () => {
  const { host, scope, grants } = await contextIn(createPluginHost({ unknownOption: 1 }));
  assert.deepEqual([host.id, scope, grants], ["test-host", { projectId: "example-project", sessionId: "example-session" }, []]);
});

test("P8 bad host options are refused", () => {
  assert.throws(() => createPluginHost({ hostId: "browser" }), { code: "unsupported_host" });
  const grants = [["root"], ["workspace.read", "workspace.read"], "workspace.read"].map((grants) => ({ grants }));
  for (const options of [null, ...grants, { scope: { projectId: "p" } }, { workspace: "." }, { backends: { a: 1 } }]) {
    assert.throws(() => createPluginHost(options), INVALID);
  }
});

test("P8 the test host grants diagnostics and takes only a scope and grants", async () => {
  const permissions = ["document.read", "diagnostics.publish", "backend.invoke"];
  const context = await contextIn(createTestHost({ hostId: "workspace-host" }), { permissions });
  assert.deepEqual([context.host.id, context.grants], ["test-host", ["document.read", "diagnostics.publish"]]);
});

test("P9 a runtime is exactly four functions", () => {
  const { runtime } = manualRuntime();
  for (const bad of [null, { ...runtime, now: 1 }, { ...runtime, randomUUID: undefined }, { ...runtime, fetch }]) {
    assert.throws(() => createPluginHost({ runtime: bad }), INVALID);
  }
});

test("P9 the default runtime finds timers that were faked after the host was made", async (t) => {
  const { run } = await start({ runtime: undefined });
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const call = run(never, { timeoutMs: 30000 });
  t.mock.timers.tick(30000);
  await assert.rejects(call, OVER_BUDGET);
});

test("P9 a call fails, and holds nothing, if the runtime refuses its timer", async () => {
  const { runtime } = manualRuntime();
  let full = false;
  const setTimeout = (...args) => (full ? assert.fail("no more timers") : runtime.setTimeout(...args));
  const { host, run } = await start({ runtime: { ...runtime, setTimeout } });
  full = true;
  await assert.rejects(run(never), { code: "provider_failed", message: /runtime\.setTimeout/ });
  await assert.rejects(host.activate(plugin(never, { id: "other" })), { code: "provider_failed" });
  await settle();
  const { plugins, pendingOperations, pendingActivations, timers } = host.inspect();
  assert.deepEqual([plugins, pendingOperations, pendingActivations, timers], [1, 0, 0, 0]);
});

test("P10 activation checks the manifest, the host and the ID", async () => {
  const { host } = await start();
  await assert.rejects(host.activate({ manifest: manifest({ id: "" }), activate() {} }), INVALID);
  await assert.rejects(host.activate(undefined), INVALID);
  await assert.rejects(host.activate(plugin(never, { supportedHosts: ["workspace-host"] })), { code: "unsupported_host" });
  await assert.rejects(host.activate(plugin()), { ...INVALID, message: /already active/ });
  host.activate(plugin(never, { id: "slow" }));
  await assert.rejects(host.activate(plugin(never, { id: "slow" })), INVALID);
});

test("P10 a host holds 32 plugins", async () => {
  const host = createPluginHost();
  for (let index = 0; index < 32; index++) await contextIn(host, { id: `p${index}` });
  await assert.rejects(host.activate(plugin()), OVER_BUDGET);
});

test("P10 abandoned activations count against the limit until they settle", async () => {
  const host = createPluginHost();
  const gate = deferred();
  for (let index = 0; index < 32; index++) {
    const activation = host.activate(plugin(() => gate.promise));
    host.deactivate("clerk");
    await assert.rejects(activation, DISPOSED);
  }
  await assert.rejects(host.activate(plugin()), OVER_BUDGET);
  gate.resolve();
  await settle();
  await host.activate(plugin());
});

test("P10 activate must produce undefined or a disposable", async () => {
  const host = createPluginHost();
  for (const result of [null, 1, {}, { dispose: 1 }]) await assert.rejects(host.activate(plugin(() => result)), INVALID);
  assert.equal(host.inspect().plugins, 0);
});

test("P10 a result that throws when it is read fails the activation and frees its slot", async () => {
  const host = createPluginHost();
  const result = Object.defineProperty({}, "dispose", { get: assert.fail });
  await assert.rejects(host.activate(plugin(() => result)), { code: "provider_failed" });
  const { plugins, pendingActivations, timers } = host.inspect();
  assert.deepEqual([plugins, pendingActivations, timers], [0, 0, 0]);
});

test("P10 the result ends only its own activation", async () => {
  const host = createPluginHost();
  const first = await host.activate(plugin());
  first.dispose();
  assert.deepEqual(ids(host), []);
  await host.activate(plugin());
  first.dispose();
  assert.deepEqual(ids(host), ["clerk"]);
});

test("P11 the context is frozen, and its grants are the host's that the manifest requests", async () => {
  const scope = { projectId: "p", sessionId: "s" };
  const grants = ["backend.invoke", "document.read", "workspace.read"];
  const { host, context } = await start({ hostId: "workspace-host", scope, grants });
  const keys = `backends grants host pluginId registerCommand registerDiagnosticsProvider registerLanguageProvider scope
    settings signal workspace`;
  assert.deepEqual(Object.keys(context).sort(), keys.split(/\s+/));
  assert.deepEqual(context.host, { id: "workspace-host", version: "0.13.0", protocolVersion: 1 });
  assert.deepEqual([context.pluginId, context.scope, context.grants], ["clerk", scope, ["backend.invoke", "workspace.read"]]);
  for (const api of [host, context, context.workspace, context.backends, context.grants]) assert.ok(Object.isFrozen(api));
});

test("P11 a refusal says which grant or capability is missing, and where to add it", async () => {
  const { context } = await start({ grants: [] }, { capabilities: ["diagnostics"], permissions: ["workspace.read"] });
  const denied = (message) => ({ code: "permission_denied", message });
  assert.throws(() => context.workspace.readFile("a"), denied(/"clerk" needs the grant workspace\.read.*host had not/));
  assert.throws(() => context.backends.invoke("a", 1), denied(/grant backend\.invoke.*manifest does not list/));
  assert.throws(() => context.registerCommand(command("a"), never), denied(/capability commands/));
});

test("P12 a failed activation removes its registrations and frees its ID", async () => {
  const host = createPluginHost();
  let signal;
  const failing = plugin((context) => {
    ({ signal } = context);
    context.registerCommand(command("a"), never);
    throw new Error("private text");
  });
  await assert.rejects(host.activate(failing), ({ code, message }) => code === "provider_failed" && !/private/.test(message));
  assert.deepEqual([signal.aborted, host.inspect().registrations], [true, 0]);
  await host.activate(plugin());
});

test("P12 a disposable that arrives after the 5000 ms deadline is disposed once", async (t) => {
  const { runtime, fire, delays } = manualRuntime();
  const host = createPluginHost({ runtime });
  const [late, dispose] = [deferred(), t.mock.fn()];
  let signal;
  const activation = host.activate(plugin((context) => ((signal = context.signal), late.promise)));
  assert.deepEqual(delays(), [5000]);
  fire();
  await assert.rejects(activation, (error) => error.code === "budget_exceeded" && error === signal.reason);
  await host.activate(plugin());
  late.resolve({ dispose });
  await settle();
  assert.deepEqual([dispose.mock.callCount(), ids(host)], [1, ["clerk"]]);
  host.dispose();
  assert.equal(dispose.mock.callCount(), 1);
});

test("P12 lists show completed activations, in activation and then registration order", async () => {
  const host = createPluginHost();
  const [first, second] = [await contextIn(host, { id: "z" }), await contextIn(host, { id: "a" })];
  const slow = host.activate(plugin((context) => (context.registerCommand(command("hidden"), never), never())));
  second.registerCommand(command("one"), never);
  first.registerCommand(command("two"), never);
  first.registerCommand(command("three"), never);
  assert.deepEqual(ids(host), ["z", "a"]);
  const listed = (pluginId, id) => ({ pluginId, ...command(id) });
  assert.deepEqual(host.listCommands(), [listed("z", "two"), listed("z", "three"), listed("a", "one")]);
  await assert.rejects(host.executeCommand("clerk", "hidden", null), DISPOSED);
  host.dispose();
  await assert.rejects(slow, DISPOSED);
});

test("P13 deactivation aborts the context, fails pending work, and calls the disposer last", async () => {
  const host = createPluginHost();
  const order = [];
  let context;
  await host.activate(
    plugin((given) => {
      context = given;
      context.signal.onabort = () => order.push("context");
      context.registerCommand(command("wait"), (_, { signal }) => ((signal.onabort = () => order.push("call")), never()));
      return { dispose: () => (order.push(`disposer sees ${host.inspect().commands} commands`), assert.fail()) };
    }),
  );
  const call = host.executeCommand("clerk", "wait", null);
  await settle();
  for (const id of ["unknown", "clerk", "clerk"]) host.deactivate(id);
  assert.deepEqual(order, ["context", "call", "disposer sees 0 commands"]);
  await assert.rejects(call, DISPOSED);
  await host.activate(plugin());
  assert.throws(() => context.registerCommand(command("late"), never), DISPOSED);
  assert.throws(() => context.workspace.readFile("a"), DISPOSED);
});

test("P13 a disposer may reject, and a listener may activate the plugin again", async () => {
  const host = createPluginHost();
  let again;
  await host.activate(
    plugin(({ signal }) => {
      signal.onabort = () => (again = host.activate(plugin((context) => context.registerCommand(command("a"), () => 1))));
      return { dispose: async () => assert.fail() };
    }),
  );
  host.deactivate("clerk");
  await again;
  assert.equal(await host.executeCommand("clerk", "a", null), 1);
});

test("P13 a disposed host refuses every method but three", async () => {
  const { host, context } = await start();
  host.dispose();
  host.dispose();
  assert.equal(context.signal.reason.code, "disposed");
  for (const name of Object.keys(host).filter((name) => !["inspect", "flushJobStore", "dispose"].includes(name))) {
    await assert.rejects(async () => host[name](), DISPOSED, name);
  }
});

test("P14 losing a grant deactivates its holders at once, and a new grant waits for the next activation", async () => {
  const { host, context: writer } = await start({ grants: ["workspace.read", "workspace.write"] });
  const fields = { id: "reader", permissions: ["workspace.read", "backend.invoke"] };
  const reader = await contextIn(host, fields);
  assert.throws(() => host.replaceGrants(["root"]), INVALID);
  assert.deepEqual(ids(host), ["clerk", "reader"]);

  host.replaceGrants(["workspace.read", "backend.invoke"]);
  assert.match(writer.signal.reason.message, /lost the grant workspace\.write/);
  assert.deepEqual(ids(host), ["reader"]);
  assert.throws(() => reader.backends.invoke("a", null), { code: "permission_denied" });
  host.deactivate("reader");
  assert.deepEqual((await contextIn(host, fields)).grants, ["workspace.read", "backend.invoke"]);
});

test("P83 inspect counts what is open, and aborted work until it settles", async () => {
  const gate = deferred();
  const { host, context, run } = await start({ grants: PORT_GRANTS, backends: { slow: () => gate.promise } });
  const calls = Promise.allSettled([
    run(() => context.backends.invoke("slow", null).catch(() => gate.promise)),
    host.activate(plugin(() => gate.promise, { id: "slow" })),
  ]);
  const open = () => Object.fromEntries(Object.entries(host.inspect()).filter(([, count]) => count));
  await settle();
  assert.deepEqual(open(), { plugins: 2, commands: 1, registrations: 1, pendingActivations: 1, pendingOperations: 2, timers: 3 });
  host.dispose();
  await calls;
  assert.deepEqual(open(), { disposed: true, pendingActivations: 1, pendingOperations: 2 });
  gate.resolve();
  await settle();
  assert.deepEqual(open(), { disposed: true });
  assert.equal(Object.keys(host.inspect()).length, 14);
});
