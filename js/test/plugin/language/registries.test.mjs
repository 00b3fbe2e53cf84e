import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "extsim/plugin";
import { createTestClock, flushTestMicrotasks } from "extsim/plugin/testing";
import { budget, denied, diagnostic, disposed, DOCUMENT, gate, invalid, request, SELECTOR } from "./support.mjs";
import { stale, tokens, unchecked } from "./support.mjs";

const item = { label: "one", insertText: "$1", insertTextFormat: "snippet" };
const completer = { provide: (asked) => unchecked(asked, [{ ...item, resolveData: 1 }]), resolve: (_, it) => it };

test("P42 languageCapabilities describes the host from the constants", () => {
  assert.deepEqual(sdk.createPluginHost().languageCapabilities(), {
    protocolVersion: 1,
    features: sdk.LANGUAGE_FEATURES,
    completionResolve: true,
    codeActionResolve: true,
    semanticTokensDelta: true,
    snippets: true,
    positions: "utf16-zero-based",
    limits: sdk.LANGUAGE_LIMITS,
    displayLimits: sdk.LANGUAGE_DISPLAY_LIMITS,
  });
});

test("P42 a diagnostics registry chooses and checks providers with no grants", async () => {
  const registry = sdk.createDiagnosticsRegistry();
  assert.ok(Object.isFrozen(registry));
  assert.deepEqual(Object.keys(registry), ["register", "request", "invalidate", "inspect", "dispose"]);
  await assert.rejects(registry.request(request()), { code: "provider_unavailable" });
  registry.register("low", SELECTOR, { provideDiagnostics: (asked) => unchecked(asked, [diagnostic()]) });
  const high = registry.register("high", { ...SELECTOR, priority: 1 }, { provideDiagnostics: () => ({}) });
  await assert.rejects(registry.request(request()), invalid(/plugin "high"/));
  high.dispose();
  assert.deepEqual(await registry.request(request()), unchecked(request(), [diagnostic()]));
  await assert.rejects(registry.request(request("hover")), invalid(/unknown field/));
});

test("P42 bad arguments are refused", async () => {
  assert.throws(() => sdk.createLanguageRegistry("diagnostics"), invalid(/^kind/));
  assert.throws(() => sdk.createDiagnosticsRegistry({ isCurrent: true }), invalid(/isCurrent/));
  assert.throws(() => sdk.createDiagnosticsRegistry({ runtime: {} }), invalid(/runtime/));
  const registry = sdk.createLanguageRegistry("hover");
  assert.throws(() => registry.register("Bad", SELECTOR, { provide() {} }), invalid(/pluginId/));
  assert.throws(() => registry.register("a", SELECTOR, { provide() {} }, { resolve: 1 }), invalid(/options\.resolve/));
  await assert.rejects(registry.request(request("definition")), invalid(/request\.kind/));
});

test("P42 options stand in for capabilities", async () => {
  const clock = createTestClock();
  const registry = sdk.createLanguageRegistry("completion", { runtime: clock.runtime });
  assert.throws(() => registry.register("a", SELECTOR, completer), denied(/option "resolve"/));
  const literalOnly = registry.register("a", SELECTOR, completer, { resolve: true });
  await assert.rejects(registry.request(request("completion")), denied(/option "snippets"/));
  literalOnly.dispose();
  registry.register("a", SELECTOR, completer, { resolve: true, snippets: true });
  const [{ resolveToken }] = (await registry.request(request("completion"))).data;
  assert.equal(resolveToken, createTestClock().runtime.randomUUID());
  assert.deepEqual((await registry.resolve(resolveToken)).data, [item]);
});

test("P42 a cached ID serves only the same document or a later version, until invalidate", async () => {
  const registry = sdk.createLanguageRegistry("semantic-tokens");
  const provideDelta = (_, { resultId }) => ({ baseResultId: resultId, resultId, edits: [] });
  registry.register(
    "a",
    SELECTOR,
    { provide: (asked) => unchecked(asked, tokens([])), provideDelta },
    { semanticDelta: true },
  );
  const previousResultId = (await registry.request(request("semantic-tokens"))).data.resultId;
  const update = async (fields) =>
    (await registry.request(request("semantic-tokens", { previousResultId, ...fields }))).data.updateKind;
  assert.equal(await update({ snapshot: { ...DOCUMENT, modelVersion: 2 } }), "delta");
  assert.equal(await update({ snapshot: { ...DOCUMENT, modelVersion: 2, uri: "a:b" } }), "fallback");
  assert.equal(await update({ scope: { projectId: "other", sessionId: "s" } }), "fallback");
  registry.invalidate();
  assert.equal(await update(), "fallback");
});

test("P42 isCurrent is asked before and after a provider or a resolver runs", async () => {
  let current = false;
  const { calls, wait } = gate();
  const registry = sdk.createLanguageRegistry("completion", {
    isCurrent: ({ requestId }) => current && requestId === "r",
  });
  registry.register("a", SELECTOR, { ...completer, provide: wait }, { resolve: true, snippets: true });
  const ask = async (meanwhile) => {
    current = true;
    const pending = registry.request(request("completion"));
    await flushTestMicrotasks();
    current = meanwhile;
    calls.pop().answer(completer.provide(request("completion")));
    return pending;
  };
  await assert.rejects(registry.request(request("completion")), stale);
  await assert.rejects(ask(false), stale);
  assert.deepEqual([calls.length, registry.inspect().resolveTokens], [0, 0]);
  const [{ resolveToken }] = (await ask(true)).data;
  current = false;
  await assert.rejects(registry.resolve(resolveToken), stale);
});

test("P42 an isCurrent that throws makes the request stale and leaks nothing", async () => {
  const registry = sdk.createDiagnosticsRegistry({ isCurrent: assert.fail });
  registry.register("a", SELECTOR, { provideDiagnostics() {} });
  await assert.rejects(registry.request(request()), stale);
  await flushTestMicrotasks();
  assert.equal(registry.inspect().providerOperations, 0);
});

test("P42 deadlines, invalidate and dispose end pending requests, and inspect counts them until they settle", async () => {
  const clock = createTestClock();
  const { calls, wait } = gate();
  const registry = sdk.createLanguageRegistry("hover", { runtime: clock.runtime });
  const registration = registry.register("a", SELECTOR, { provide: wait });
  const counts = {
    disposed: false,
    registrations: 1,
    providerOperations: 1,
    resolveTokens: 0,
    semanticEntries: 0,
    timers: 1,
  };
  for (const [end, error] of [
    [() => clock.advance(5000), budget],
    [registry.invalidate, stale],
    [registry.dispose, disposed],
  ]) {
    const pending = assert.rejects(registry.request(request("hover")), error);
    await flushTestMicrotasks();
    assert.deepEqual(registry.inspect(), { ...counts, providerOperations: calls.length });
    await Promise.all([end(), pending]);
  }
  assert.deepEqual(registry.inspect(), {
    ...counts,
    disposed: true,
    registrations: 0,
    providerOperations: 3,
    timers: 0,
  });
  registry.dispose();
  registration.dispose();
  assert.throws(() => registry.register("a", SELECTOR, { provide: wait }), disposed);
  await assert.rejects(registry.request(request("hover")), disposed);
  await assert.rejects(registry.resolve("token"), disposed);
});
