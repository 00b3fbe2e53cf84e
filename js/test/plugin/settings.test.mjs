import assert from "node:assert/strict";
import { test } from "node:test";
import { createPluginHost } from "extsim/plugin";
import { createSettingsStore } from "extsim/plugin/settings";
import { createTestClock } from "extsim/plugin/testing";
import { assertDeeplyFrozen, deferred, DISPOSED, OVER_BUDGET, settle, start } from "./host-support.mjs";
import { CANCELLED, CONFLICT, DENIED, never, SCOPE, times, UNAVAILABLE } from "./job-support.mjs";

const INVALID = { code: "invalid_contract" };
const W = SCOPE.projectId;
const schema = (node) => ({ schemaVersion: 1, schema: node });
const SETTINGS = {
  size: { schema: schema({ type: "integer", minimum: 1, default: 2 }), scopes: ["user", "workspace"] },
  name: { schema: { type: "string" }, scopes: ["user"], display: { label: "Name" } },
  edition: { schema: schema({ type: "string", default: "free" }), scopes: [], readOnly: true },
};
const definition = (fields) => ({ schemaVersion: 1, pluginId: "clerk", version: 1, settings: SETTINGS, ...fields });
const V2 = definition({ version: 2, settings: { width: SETTINGS.size } });
const EMPTY = { user: {}, workspaces: {} };

const update = (store, scope, fields) =>
  store.update({ workspaceId: W, scope, expectedRevision: store.inspect().revision, ...fields });

test("P43 a definition is checked", () => {
  const settings = [
    { "9lives": SETTINGS.size },
    { a: { ...SETTINGS.size, scopes: [] } },
    { a: { ...SETTINGS.size, scopes: ["user", "user"] } },
    { a: { ...SETTINGS.size, scopes: ["machine"] } },
    { a: { ...SETTINGS.size, readOnly: true } },
    { a: { ...SETTINGS.name, scopes: [], readOnly: true } },
    { a: { ...SETTINGS.size, extra: 1 } },
  ];
  for (const fields of [{ version: 0 }, { schemaVersion: 2 }, { pluginId: "A" }, ...settings.map((it) => ({ settings: it }))]) {
    assert.throws(() => createSettingsStore(definition(fields)), INVALID);
  }
});

test("P43 a store holds 64 settings, 32 workspaces and 64 subscriptions", () => {
  const many = (count) => definition({ settings: Object.fromEntries(times(count, (i) => [`k${i}`, SETTINGS.name])) });
  createSettingsStore(many(64));
  assert.throws(() => createSettingsStore(many(65)), OVER_BUDGET);

  const store = createSettingsStore(definition());
  const add = (index) => update(store, "workspace", { workspaceId: `w${index}`, values: { size: 1 } });
  times(32, add);
  assert.throws(() => add(32), OVER_BUDGET);
  update(store, "workspace", { workspaceId: "w0", reset: ["size"] });
  add(32);
  const [first] = times(64, () => store.subscribe(W, () => {}));
  assert.throws(() => store.subscribe(W, () => {}), OVER_BUDGET);
  first.dispose();
  assert.deepEqual(store.inspect(), { revision: 34, definitionVersion: 1, workspaces: 32, subscriptions: 63, pendingMigrations: 0 });
});

test("P43 an exported state restores the store", () => {
  const store = createSettingsStore(definition());
  update(store, "user", { values: { name: "Ada" } });
  update(store, "workspace", { values: { size: 8 } });
  const state = store.exportState();
  const header = { schemaVersion: 1, pluginId: "clerk", definitionVersion: 1, revision: 2 };
  assert.deepEqual(state, { ...header, user: { name: "Ada" }, workspaces: { [W]: { size: 8 } } });
  assert.deepEqual(createSettingsStore(definition(), { state }).read(W), store.read(W));
  for (const fields of [{ pluginId: "other" }, { definitionVersion: 2 }, { user: { size: 0 } }, { user: { edition: "pro" } }]) {
    assert.throws(() => createSettingsStore(definition(), { state: { ...state, ...fields } }), INVALID);
  }
});

test("P44 workspace overrides user, which overrides default", () => {
  const store = createSettingsStore(definition());
  assert.deepEqual(store.read(W), {
    schemaVersion: 1,
    pluginId: "clerk",
    workspaceId: W,
    definitionVersion: 1,
    revision: 0,
    values: { size: 2, edition: "free" },
    sources: { size: "default", edition: "default" },
  });
  const size = ({ values, sources }) => [values.size, sources.size];
  assert.deepEqual(size(update(store, "workspace", { values: { size: 8 } })), [8, "workspace"]);
  assert.deepEqual(size(update(store, "user", { values: { size: 4 } })), [8, "workspace"]);
  assert.deepEqual(size(store.read("elsewhere")), [4, "user"]);
  assert.deepEqual(size(update(store, "workspace", { reset: ["size"] })), [4, "user"]);
  assertDeeplyFrozen(store.read(W));
});

test("P45 an update is atomic, and only a real change raises the revision", () => {
  const store = createSettingsStore(definition());
  assert.equal(update(store, "user", { values: { size: 4 } }).revision, 1);
  const before = store.exportState();
  const refused = [
    ["user", { values: { size: 5 }, expectedRevision: 0 }, CONFLICT],
    ["user", { values: { size: 5, edition: "pro" } }, DENIED],
    ["user", { reset: ["size", "edition"] }, DENIED],
    ["workspace", { values: { size: 5, name: "Ada" } }, DENIED],
    ["user", { values: { size: 5, nope: 1 } }, INVALID],
    ["user", { values: { size: 5 }, reset: ["size"] }, INVALID],
    ["user", { values: { name: "Ada", size: 0 } }, { path: "/values/size", reason: "range" }],
    ["user", { values: { size: undefined } }, INVALID],
  ];
  for (const [scope, fields, error] of refused) assert.throws(() => update(store, scope, fields), error);
  update(store, "user", { values: { size: 4 }, reset: ["name"] });
  update(store, "workspace", {});
  assert.deepEqual(store.exportState(), before);
});

test("P45 a subscriber gets one fresh read in a microtask, whatever the others throw", async () => {
  const store = createSettingsStore(definition());
  const seen = [];
  store.subscribe(W, () => assert.fail("ignored"));
  store.subscribe(W, async () => assert.fail("ignored"));
  store.subscribe(W, ({ revision, values }) => seen.push([revision, values.size]));
  const gone = store.subscribe(W, () => seen.push("gone"));
  update(store, "user", { values: { size: 3 } });
  update(store, "user", { values: { size: 4 } });
  gone.dispose();
  store.subscribe(W, () => seen.push("late"));
  assert.deepEqual(seen, []);
  await Promise.resolve();
  assert.deepEqual(seen, [[2, 4]]);
  update(store, "user", { values: { size: 4 } });
  await settle();
  assert.equal(seen.length, 1);
});

test("P46 a migration commits its result as one revision", async () => {
  const store = createSettingsStore(definition());
  update(store, "user", { values: { size: 4 } });
  const seen = [];
  store.subscribe(W, ({ values }) => seen.push(values));
  const migration = ({ user }, context) => {
    assert.deepEqual(context.definition, V2);
    return { user: { width: user.size * 2 }, workspaces: {} };
  };
  const state = await store.migrate(V2, migration, { expectedRevision: 1 });
  assert.deepEqual(state, { schemaVersion: 1, pluginId: "clerk", definitionVersion: 2, revision: 2, user: { width: 8 }, workspaces: {} });
  await settle();
  assert.deepEqual(seen, [{ width: 8 }]);
});

test("P46 a failed migration changes nothing", async () => {
  const store = createSettingsStore(definition());
  const migrate = (next, migration, expectedRevision = 0) => store.migrate(next, migration, { expectedRevision });
  await assert.rejects(migrate(definition(), () => EMPTY), { code: "version_mismatch" });
  await assert.rejects(migrate({ ...V2, pluginId: "other" }, () => EMPTY), { code: "version_mismatch" });
  await assert.rejects(migrate(V2, () => EMPTY, 1), CONFLICT);
  await assert.rejects(migrate(V2, () => store.read("")), { code: "provider_failed" });
  await assert.rejects(migrate(V2, () => ({ ...EMPTY, user: { size: 1 } })), INVALID);
  await assert.rejects(migrate(V2, () => update(store, "user", { values: { size: 9 } }) && EMPTY), CONFLICT);
  assert.deepEqual([store.read(W).definitionVersion, store.read(W).values.size], [1, 9]);
});

test("P46 an aborted migration keeps the one slot until it settles, and its late result is dropped", async () => {
  const clock = createTestClock();
  const store = createSettingsStore(definition(), { runtime: clock.runtime });
  const migrate = (migration, options) => store.migrate(V2, migration, { expectedRevision: 0, ...options });
  await assert.rejects(migrate(assert.fail, { signal: AbortSignal.abort() }), CANCELLED);
  const slow = deferred();
  await Promise.all([assert.rejects(migrate(() => slow.promise, { timeoutMs: 10 }), OVER_BUDGET), clock.advance(10)]);
  await assert.rejects(migrate(() => EMPTY), OVER_BUDGET);
  slow.resolve(EMPTY);
  await settle();
  assert.equal(store.inspect().definitionVersion, 1);

  const last = migrate(never);
  await settle();
  store.dispose();
  await assert.rejects(last, DISPOSED);
  assert.throws(() => store.read(W), DISPOSED);
  assert.deepEqual([store.inspect().pendingMigrations, clock.inspect().timers], [1, 0]);
});

const READER = { capabilities: ["commands", "settings"], permissions: ["settings.read"] };
const mount = (port) => start({ grants: ["settings.read"], settings: { clerk: port } }, READER);

test("P47 a plugin reads and follows its project's settings until it is deactivated", async () => {
  const store = createSettingsStore(definition());
  const { host, context } = await mount(store);
  assert.deepEqual(await context.settings.read(), store.read(W));
  const seen = [];
  context.settings.subscribe(({ values }) => seen.push(values.size));
  assert.equal(host.inspect().registrations, 1);
  update(store, "workspace", { values: { size: 5 } });
  await settle();
  update(store, "workspace", { values: { size: 6 } });
  host.deactivate("clerk");
  await settle();
  assert.deepEqual([seen, store.inspect().subscriptions], [[5], 0]);
  await assert.rejects(context.settings.read(), DISPOSED);
});

test("P47 settings need the capability, the grant and a port", async () => {
  const settings = { clerk: createSettingsStore(definition()) };
  for (const [options, fields, error] of [
    [{ grants: ["settings.read"], settings }, { ...READER, capabilities: ["commands"] }, DENIED],
    [{ grants: [], settings }, READER, DENIED],
    [{ grants: ["settings.read"] }, READER, UNAVAILABLE],
  ]) {
    const { context, run } = await start(options, fields);
    await assert.rejects(context.settings.read(), error);
    assert.throws(() => context.settings.subscribe(() => {}), error);
    await assert.rejects(run(() => context.settings.read()), error === DENIED ? DENIED : { code: "provider_failed" });
  }
  const { context } = await mount({ read: never });
  assert.throws(() => context.settings.subscribe(() => {}), UNAVAILABLE);
  for (const bad of [null, { clerk: {} }, { Clerk: settings.clerk }]) assert.throws(() => createPluginHost({ settings: bad }), INVALID);
});

test("P47 another plugin's or workspace's snapshot is refused, and ends a subscription", async () => {
  const own = createSettingsStore(definition()).read(W);
  for (const foreign of [{ ...own, pluginId: "other" }, { ...own, workspaceId: "other" }]) {
    const seen = [];
    let push;
    const subscribe = (_, callback) => (push = callback) && { dispose: () => seen.push("disposed") };
    const { host, context } = await mount({ read: () => foreign, subscribe });
    await assert.rejects(context.settings.read(), DENIED);
    context.settings.subscribe((snapshot) => seen.push(snapshot));
    [own, foreign, own].forEach(push);
    assert.deepEqual([seen, host.inspect().registrations], [[own, "disposed"], 0]);
  }
});

test("P47 a port's failure is mapped, and leaves no registration", async () => {
  const fail = () => {
    throw Object.assign(new Error("private"), { code: "unavailable" });
  };
  const { host, context } = await mount({ read: fail, subscribe: fail });
  await assert.rejects(context.settings.read(), UNAVAILABLE);
  assert.throws(() => context.settings.subscribe(() => {}), UNAVAILABLE);
  assert.equal(host.inspect().registrations, 0);
});
