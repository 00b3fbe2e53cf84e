import assert from "node:assert/strict";
import { test } from "node:test";
import { PluginSdkError } from "extsim/plugin";
import { createSecretResolver } from "extsim/plugin/secrets";
import { createTestClock } from "extsim/plugin/testing";
import { command, deferred, DISPOSED, INVALID, OVER_BUDGET, settle, start } from "./host-support.mjs";
import { CANCELLED, DENIED, never, SCOPE, START, times, UNAVAILABLE, uuid } from "./job-support.mjs";

const RUN = { pluginId: "clerk", workspaceId: SCOPE.projectId, commandId: "send", executionId: uuid(1) };
const ISSUE = { secretId: "token", pluginId: "clerk", workspaceId: SCOPE.projectId, commandIds: ["send"] };
const ZEROED = new Uint8Array(3);
const nothing = () => {};

function setUp(options) {
  const clock = createTestClock();
  const secret = Buffer.from([7, 8, 9]);
  const resolver = createSecretResolver({ resolve: () => secret, authorize: () => true, runtime: clock.runtime, ...options });
  const reference = resolver.issue({ ...ISSUE, ttlMs: 100 });
  const lease = (callback = nothing, callOptions) => resolver.withSecret(reference, RUN, callback, callOptions);
  return { clock, secret, resolver, reference, lease };
}

test("P48 a reference is a UUID that lives until it expires or is revoked", async () => {
  const { clock, resolver, reference, lease } = setUp();
  assert.deepEqual(reference, { kind: "dds-secret-reference", id: "a00087fb-f747-4cb8-adfe-747d23673f27" });
  const [revoked] = times(2, () => resolver.issue(ISSUE));
  assert.deepEqual([resolver.revoke(revoked), resolver.revoke(revoked)], [true, false]);
  await clock.advance(99);
  await lease();
  await clock.advance(1);
  await assert.rejects(lease(), DENIED);
  await clock.advance(59899);
  assert.deepEqual(resolver.inspect(), { references: 1, pending: 0 });
  await clock.advance(1);
  assert.equal(resolver.inspect().references, 0);
});

test("P48 options and limits are checked", async () => {
  assert.throws(() => setUp({ now: Date.now }), INVALID);
  assert.throws(() => setUp({ authorize: undefined }), INVALID);
  const { clock, resolver } = setUp();
  for (const fields of [{ commandIds: [] }, { commandIds: times(33, (i) => `c${i}`) }, { ttlMs: 0 }, { ttlMs: 3600001 }]) {
    assert.throws(() => resolver.issue({ ...ISSUE, ...fields }), INVALID);
  }
  times(127, () => resolver.issue({ ...ISSUE, ttlMs: 3600000 }));
  assert.throws(() => resolver.issue(ISSUE), OVER_BUDGET);
  await clock.advance(100);
  resolver.issue(ISSUE);
  resolver.dispose();
  assert.throws(() => resolver.issue(ISSUE), DISPOSED);
});

test("P48 now replaces the clock", async () => {
  let time = 0;
  const { lease } = setUp({ runtime: undefined, now: () => time });
  await assert.rejects(lease(() => void (time = 100)), DENIED);
});

test("P49 P50 a lease lends a copy between three authorizations", async () => {
  const steps = [];
  const secret = Buffer.from([7, 8, 9]);
  const { reference, lease } = setUp({ resolve: (request) => steps.push(request) && secret, authorize: (it) => steps.push(it) > 0 });
  assert.equal(await lease((bytes) => void steps.push(bytes.slice())), undefined);
  const expiresAt = START + 100;
  const question = { ...RUN, reference, expiresAt };
  assert.deepEqual(steps, [question, { secretId: "token", reference, scope: RUN, expiresAt }, question, Uint8Array.of(7, 8, 9), question]);
  assert.deepEqual([...secret], [7, 8, 9]);
});

test("P49 the copy is zeroed on every exit, and no error shows it", async () => {
  const { lease, resolver } = setUp();
  for (const [callback, code] of [
    [nothing, undefined],
    [(bytes) => String(bytes), "invalid_contract"],
    [() => null, "invalid_contract"],
    [(bytes) => Promise.reject(new PluginSdkError("conflict", String(bytes))), "provider_failed"],
  ]) {
    let copy;
    const error = await lease((bytes) => callback((copy = bytes))).catch((error) => error);
    assert.deepEqual([error?.code, copy, resolver.inspect().pending], [code, ZEROED, 0]);
    assert.doesNotMatch(String(error?.message), /7,8,9/);
  }
});

test("P49 P50 an abort zeroes the copy at once, and the slot stays held", async () => {
  for (const [abort, code, timeoutMs] of [
    [({ controller }) => controller.abort(), "cancelled"],
    [({ resolver, reference }) => void resolver.revoke(reference), "permission_denied"],
    [({ resolver }) => resolver.dispose(), "disposed"],
    [({ clock }) => clock.advance(100), "permission_denied"],
    [({ clock }) => clock.advance(50), "budget_exceeded", 50],
  ]) {
    const kit = { ...setUp(), controller: new AbortController() };
    let atAbort;
    const callback = (bytes, { signal }) => {
      signal.addEventListener("abort", () => (atAbort = [bytes.slice(), signal.reason.code]));
      return never();
    };
    const rejected = assert.rejects(kit.lease(callback, { signal: kit.controller.signal, timeoutMs }), { code });
    await settle();
    await abort(kit);
    assert.deepEqual(atAbort, [ZEROED, code]);
    await rejected;
    assert.deepEqual([kit.resolver.inspect().pending, kit.clock.inspect().timers], [1, 0]);
  }
});

test("P49 resolve must give 1 to 16384 bytes", async () => {
  await setUp({ resolve: () => new Uint8Array(16384) }).lease();
  for (const value of [new Uint8Array(0), new Uint8Array(16385), "text", [1]]) {
    await assert.rejects(setUp({ resolve: () => value }).lease(assert.fail), INVALID);
  }
  const resolve = () => Promise.reject(new PluginSdkError("conflict", "private"));
  await assert.rejects(setUp({ resolve }).lease(), { code: "provider_failed" });
});

test("P49 eight leases run at once", async () => {
  const { lease } = setUp();
  const gate = deferred();
  const running = times(8, () => lease(() => gate.promise));
  await assert.rejects(lease(), OVER_BUDGET);
  gate.resolve();
  await Promise.all(running);
  await lease();
});

test("P50 the scope must match, and each authorization must be exactly true", async () => {
  const { resolver, reference } = setUp({ resolve: assert.fail });
  for (const key of ["pluginId", "workspaceId", "commandId"]) {
    await assert.rejects(resolver.withSecret(reference, { ...RUN, [key]: "other" }, nothing), DENIED);
  }
  for (const refusal of [() => false, () => 1, async () => true, assert.fail, async () => assert.fail()]) {
    for (const step of [0, 1, 2]) {
      let [asked, called] = [0, false];
      const { lease } = setUp({ authorize: () => (asked++ === step ? refusal() : true) });
      await assert.rejects(lease(() => void (called = true)), DENIED);
      assert.equal(called, step === 2);
    }
  }
});

test("P50 bytes that arrive after revocation are never lent", async () => {
  const slow = deferred();
  const { resolver, reference, lease } = setUp({ resolve: () => slow.promise });
  let called = false;
  const leased = lease(() => void (called = true));
  await settle();
  resolver.revoke(reference);
  await assert.rejects(leased, DENIED);
  slow.resolve(Uint8Array.of(1));
  await settle();
  assert.deepEqual([called, resolver.inspect().pending], [false, 0]);
});

const properties = { token: { type: "object", format: "dds-secret-reference" } };
const SEND = command("send", { inputSchema: { schemaVersion: 1, schema: { type: "object", properties, additionalProperties: false } } });

async function sender(handler, options) {
  const scopes = [];
  const kit = setUp({ resolve: ({ scope }) => scopes.push(scope) && Uint8Array.of(7, 8, 9) });
  const hostOptions = { grants: ["secrets.resolve"], secrets: kit.resolver, runtime: kit.clock.runtime, jobs: true, ...options };
  const { host, context } = await start(hostOptions, { permissions: ["secrets.resolve"] });
  context.registerCommand(SEND, handler);
  const send = (callOptions) => host.executeCommand("clerk", "send", { token: kit.reference }, callOptions);
  return { ...kit, host, context, send, scopes };
}

test("P51 a run draws one execution ID, and lends only its own references until it settles", async () => {
  let kept;
  const kit = await sender(async ({ token }, { secrets }) => {
    kept = secrets;
    await assert.rejects(secrets.withSecret(other, nothing), DENIED);
    let sum = 0;
    for (const _ of [1, 2]) await secrets.withSecret(token, (bytes) => void (sum += bytes[0]));
    return sum;
  });
  const other = kit.resolver.issue(ISSUE);
  assert.equal(await kit.send(), 14);
  const [, , executionId, next] = times(4, createTestClock().runtime.randomUUID);
  assert.deepEqual(kit.scopes, times(2, () => ({ ...RUN, executionId })));
  assert.equal(kit.clock.runtime.randomUUID(), next);
  await assert.rejects(kept.withSecret(kit.reference, nothing), DISPOSED);
});

test("P51 only references in declared fields need the grant and a resolver", async () => {
  for (const [options, error] of [[{ grants: [] }, DENIED], [{ secrets: undefined }, UNAVAILABLE]]) {
    const { host, context, send, reference } = await sender((_, call) => Object.keys(call), options);
    await assert.rejects(send(), error);
    assert.throws(() => host.startCommandJob("clerk", "send", { token: reference }, { jobId: uuid(1) }), error);
    assert.deepEqual(await host.executeCommand("clerk", "send", {}), ["signal"]);
    context.registerCommand(command("any"), (_, call) => Object.keys(call));
    assert.deepEqual(await host.executeCommand("clerk", "any", { token: reference }), ["signal"]);
  }
});

test("P51 a secret's failure leaves the handler as itself", async () => {
  const { resolver, reference, send } = await sender(({ token }, { secrets }) => secrets.withSecret(token, nothing));
  resolver.revoke(reference);
  await assert.rejects(send(), DENIED);
});

test("P51 no lease outlives its command or its job", async () => {
  let [copy, finish] = [];
  const { host, reference, send } = await sender(({ token }, { secrets }) => {
    secrets.withSecret(token, (bytes) => (copy = bytes) && never());
    return new Promise((resolve) => (finish = resolve));
  });
  const assertZeroedBy = async (end) => {
    await settle();
    assert.deepEqual([...copy], [7, 8, 9]);
    const ended = end();
    if (ended instanceof Promise) await ended;
    assert.deepEqual(copy, ZEROED);
  };
  const unawaited = send();
  await assertZeroedBy(() => finish(null) ?? unawaited);

  const controller = new AbortController();
  const cancelled = assert.rejects(send({ signal: controller.signal }), CANCELLED);
  await assertZeroedBy(() => controller.abort());
  await cancelled;

  host.startCommandJob("clerk", "send", { token: reference }, { jobId: uuid(1) });
  await assertZeroedBy(() => host.cancelJob(uuid(1)));
});
