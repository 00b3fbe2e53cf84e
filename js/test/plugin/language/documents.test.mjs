import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "extsim/plugin";
import { flushTestMicrotasks } from "extsim/plugin/testing";
import {
  activate,
  at,
  budget,
  denied,
  diagnostic,
  disposed,
  DOCUMENT,
  gate,
  GRANTS,
  INPUTS,
  invalid,
} from "./support.mjs";
import { open, request, SELECTOR, serve, span, stale, times, unchecked } from "./support.mjs";

const reporting = (...items) => ({ provideDiagnostics: (asked) => unchecked(asked, items) });

async function diagnose(provider) {
  const opened = await open(["diagnostics"]);
  return { ...opened, registration: opened.context.registerDiagnosticsProvider(SELECTOR, provider) };
}

test("P27 setDocument returns a frozen copy, which is what providers see", async () => {
  const { host, ask, requests } = await serve("hover", null);
  const document = { ...DOCUMENT, uri: "untitled:b" };
  const stored = host.setDocument(document);
  assert.deepEqual(stored, document);
  assert.ok(Object.isFrozen(stored));
  document.text = "changed later";
  await ask();
  assert.deepEqual(requests[0].snapshot, stored);
});

test("P27 a malformed document is refused by field", () => {
  const parse = (fields) => sdk.parseDocumentSnapshot({ ...DOCUMENT, ...fields });
  const bad = {
    uri: ["a.txt", ":a", "1x:a", "file:///a b", "file:///a\n", `a:${"😀".repeat(2047)}`],
    languageId: ["Plain", "", "a".repeat(65)],
    modelVersion: [0, 1.5, "1"],
    workspaceRevision: ["", 1],
    text: [undefined, null],
    extra: [1],
  };
  for (const [key, values] of Object.entries(bad)) {
    for (const value of values) assert.throws(() => parse({ [key]: value }), invalid(new RegExp(key)));
  }
  parse({ uri: `a:${"😀".repeat(2046)}`, languageId: "a".repeat(64), text: "é".repeat(131072) });
  assert.throws(() => parse({ text: `${"é".repeat(131072)}a` }), budget);
  assert.throws(() => sdk.parseDocumentSnapshot(JSON.stringify(DOCUMENT)), invalid());
});

test("P27 changed text or language needs a higher version, and a refusal changes nothing", async () => {
  const { host, ask } = await serve("hover", null);
  host.setDocument({ ...DOCUMENT, modelVersion: 2 });
  const [result, pending] = [await ask(), ask()];
  for (const fields of [{ text: "new" }, { text: "new", modelVersion: 2 }, { languageId: "other", modelVersion: 2 }]) {
    assert.throws(() => host.setDocument({ ...DOCUMENT, ...fields }), invalid(/modelVersion must be above 2/));
  }
  assert.equal(host.validateLanguageResult(result), result);
  assert.equal((await pending).snapshot.modelVersion, 2);
  host.setDocument({ ...DOCUMENT, text: "higher", modelVersion: 3 });
  host.setDocument({ ...DOCUMENT, text: "other revision", workspaceRevision: "r2" });
  host.setDocument({ ...DOCUMENT, text: "other file", workspaceRevision: "r2", uri: "memory:///b.txt" });
});

test("P27 even an identical document aborts a pending request at once, which keeps its slot", async () => {
  const { calls, wait } = gate();
  const { host, ask } = await serve("hover", wait);
  const pending = ask();
  await flushTestMicrotasks();
  host.setDocument(DOCUMENT);
  assert.equal(calls[0].signal.reason.code, "stale_snapshot");
  await assert.rejects(pending, (error) => error === calls[0].signal.reason);
  assert.equal(host.inspect().providerOperations, 1);
  calls[0].answer(null);
  await flushTestMicrotasks();
  assert.equal(host.inspect().providerOperations, 0);
});

test("P27 a provider that replaces the document has its own answer dropped", async () => {
  const { host, ask } = await serve("hover", () => (host.setDocument(DOCUMENT), null));
  await assert.rejects(ask(), stale);
});

test("P28 lines end at CRLF, LF or CR, and positions must lie in them", async () => {
  const { host, ask } = await serve("hover", null);
  host.setDocument({ ...DOCUMENT, modelVersion: 2, text: "ab\r\nc\rd\u2028e\n" });
  for (const position of [at(0, 2), at(1, 1), at(2, 3), at(3, 0)]) await ask({ position });
  for (const position of [at(0, 3), at(1, 2), at(3, 1), at(4, 0), at(-1, 0), at(0, 0.5), { line: 0 }]) {
    await assert.rejects(ask({ position }), invalid(/input\.position/));
  }
});

test("P28 a request may not split a surrogate pair, but a diagnostic may", async () => {
  const { ask } = await serve("inlay-hints", []);
  await ask({ range: span(1, 1, 1, 3) });
  await assert.rejects(ask({ range: span(1, 1, 1, 2) }), invalid(/range\.end is 1:2, which splits a surrogate pair/));
  await assert.rejects(ask({ range: span(1, 1, 0, 5) }), invalid(/ends before it starts/));
  const { host } = await diagnose(reporting(diagnostic({ range: span(1, 2, 1, 3) })));
  assert.equal((await host.requestDiagnostics()).diagnostics.length, 1);
});

test("P29 the highest priority answers, and of those the earliest", async () => {
  const { host, context } = await open(["diagnostics"]);
  const add = (message, selector) =>
    context.registerDiagnosticsProvider({ ...SELECTOR, ...selector }, reporting(diagnostic({ message })));
  add("other language", { languages: ["other"], priority: 100 });
  const all = { low: add("low", { priority: -100 }), first: add("first"), second: add("second", { priority: 0 }) };
  all.high = add("high", { languages: ["other", "plain"], priority: 1 });
  for (const expected of ["high", "first", "second", "low"]) {
    assert.equal((await host.requestDiagnostics()).diagnostics[0].message, expected);
    all[expected].dispose();
    all[expected].dispose();
  }
  await assert.rejects(host.requestDiagnostics(), { code: "provider_unavailable", message: /"plain"/ });
});

test("P29 a request needs a document", async () => {
  const host = sdk.createPluginHost();
  await assert.rejects(host.requestDiagnostics(), invalid(/setDocument/));
  await assert.rejects(host.requestLanguage("folding-ranges"), invalid(/setDocument/));
});

test("P29 a malformed selector or provider registers nothing", async () => {
  const { host, context } = await open(["diagnostics"]);
  const lists = [[], ["a", "a"], ["A"], times(17, (n) => `l${n}`)].map((languages) => ({ languages }));
  const priorities = [101, -101, 0.5].map((priority) => ({ ...SELECTOR, priority }));
  for (const selector of [...lists, ...priorities, { ...SELECTOR, extra: 1 }, null]) {
    assert.throws(() => context.registerDiagnosticsProvider(selector, reporting()), invalid(/selector/));
  }
  const getter = Object.defineProperty({}, "provideDiagnostics", { get: assert.fail });
  for (const provider of [{}, null, getter]) {
    assert.throws(() => context.registerDiagnosticsProvider(SELECTOR, provider), invalid(/provideDiagnostics/));
  }
  assert.equal(host.inspect().registrations, 0);
});

test("P29 each kind holds 32 providers", async () => {
  const { host, context } = await open(["hover", "rename"]);
  const add = (kind) => context.registerLanguageProvider(kind, SELECTOR, { provide() {} });
  const [first] = times(32, () => add("hover"));
  assert.throws(() => add("hover"), budget);
  add("rename");
  first.dispose();
  add("hover");
  assert.equal(host.inspect().registrations, 33);
});

test("P30 request IDs run through all kinds of one host, and a result repeats the identity", async () => {
  const { host, context, ask, requests } = await serve("hover", null);
  context.registerDiagnosticsProvider(SELECTOR, reporting());
  const scope = { projectId: "example-project", sessionId: "example-session" };
  const { text: _, ...snapshot } = DOCUMENT;
  const common = { protocolVersion: 1, scope, snapshot };
  assert.deepEqual(await host.requestDiagnostics(), { ...common, requestId: "request-1", diagnostics: [] });
  assert.deepEqual(await ask(), { ...common, requestId: "request-2", kind: "hover", data: null });
  assert.deepEqual(requests, [
    { ...common, requestId: "request-2", snapshot: DOCUMENT, kind: "hover", ...INPUTS.hover },
  ]);
  assert.ok(Object.isFrozen(requests[0].position));
  assert.equal((await (await serve("hover", null)).ask()).requestId, "request-1");
});

test("P30 a result with another identity is stale, and a malformed one is invalid", async () => {
  const answer = async (alter) => {
    const { host } = await diagnose({ provideDiagnostics: (asked) => alter(unchecked(asked, [])) });
    return host.requestDiagnostics();
  };
  await assert.rejects(
    answer((it) => ({ ...it, requestId: "request-9" })),
    { ...stale, message: /result\.requestId/ },
  );
  await assert.rejects(
    answer((it) => ({ ...it, scope: { ...it.scope, sessionId: "other" } })),
    stale,
  );
  for (const fields of [{ uri: "a:b" }, { languageId: "other" }, { modelVersion: 2 }, { workspaceRevision: "r2" }]) {
    await assert.rejects(
      answer((it) => ({ ...it, snapshot: { ...it.snapshot, ...fields } })),
      stale,
    );
  }
  await assert.rejects(
    answer((it) => ({ ...it, snapshot: DOCUMENT })),
    invalid(/unknown field "text"/),
  );
  await assert.rejects(
    answer((it) => ({ ...it, protocolVersion: 2 })),
    invalid(/protocolVersion/),
  );
  await assert.rejects(
    answer(() => undefined),
    invalid(/plugin "tool": result is required/),
  );
});

test("P30 the host checks diagnostics against the text, and their builder does not", async () => {
  const items = [diagnostic(), diagnostic({ range: span(0, 0, 7, 0) })];
  assert.deepEqual(sdk.createDiagnosticsResult(request(), items), unchecked(request(), items));
  const { host } = await diagnose({ provideDiagnostics: (asked) => sdk.createDiagnosticsResult(asked, items) });
  await assert.rejects(
    host.requestDiagnostics(),
    invalid(/diagnostics\[1\]\.range\.end is 7:0, but .* last line is 2/),
  );
});

test("P31 a diagnostic has a range, a severity and a message, and a result has at most 500", () => {
  const build = (items) => sdk.createDiagnosticsResult(request(), items);
  const all = ["error", "warning", "info", "hint"].map((severity) => diagnostic({ severity, code: "E1", source: "s" }));
  assert.deepEqual(build(all).diagnostics, all);
  build([diagnostic({ message: "😀".repeat(2048) }), ...times(499, () => diagnostic())]);
  assert.throws(() => build(times(501, () => diagnostic())), invalid(/at most 500/));
  for (const fields of [
    { severity: "fatal" },
    { message: "a".repeat(2049) },
    { range: undefined },
    { code: 1 },
    { tags: [] },
  ]) {
    assert.throws(() => build([diagnostic(fields)]), invalid(/diagnostics\[0\]/));
  }
  assert.throws(() => build(times(500, () => diagnostic({ message: "😀".repeat(2048) }))), budget);
});

for (const [rule, capability, grant, register] of [
  ["P31", "diagnostics", "diagnostics.publish", (it) => it.registerDiagnosticsProvider(SELECTOR, reporting())],
  ["P32", "hover", "language.provide", (it) => it.registerLanguageProvider("hover", SELECTOR, { provide() {} })],
]) {
  test(`${rule} a ${capability} provider needs its capability and two grants, and the refusal names what is missing`, async () => {
    const attempt = async (capabilities, grants) => register((await open(capabilities, grants)).context);
    await attempt([capability], ["document.read", grant]);
    await assert.rejects(attempt(["rename"], GRANTS), denied(new RegExp(`capability ${capability}`)));
    await assert.rejects(attempt([capability], [grant]), denied(/grant document\.read/));
    await assert.rejects(attempt([capability], ["document.read"]), denied(new RegExp(`grant ${grant}`)));
  });
}

test("P19 a refused registration fails the activation with its own code", async () => {
  const { host } = await open(["hover"]);
  const [manifest] = host.listPlugins();
  const register = (context) => context.registerLanguageProvider("hover", { languages: [] }, { provide() {} });
  await assert.rejects(host.activate(sdk.definePlugin({ ...manifest, id: "other" }, register)), invalid(/selector/));
});

test("a provider may be an instance of a class", async () => {
  class Provider {
    #message = "mine";
    provideDiagnostics(asked) {
      return sdk.createDiagnosticsResult(asked, [diagnostic({ message: this.#message })]);
    }
  }
  const { host } = await diagnose(new Provider());
  assert.equal((await host.requestDiagnostics()).diagnostics[0].message, "mine");
});

test("P18 whatever a provider throws is provider_failed, without its text", async () => {
  const { ask } = await serve("hover", () => Promise.reject(new sdk.PluginSdkError("conflict", "private")));
  await assert.rejects(ask(), (error) => error.code === "provider_failed" && !error.message.includes("private"));
});

test("P15 a request times out on the host's clock, and one cancelled first never starts", async () => {
  const { clock, ask, requests } = await serve("hover", gate().wait);
  const controller = new AbortController();
  const cancelled = ask({}, { signal: controller.signal });
  controller.abort();
  await assert.rejects(cancelled, { code: "cancelled" });
  await assert.rejects(ask({}, { timeoutMs: 0 }), invalid(/timeoutMs/));
  assert.equal(requests.length, 0);
  await Promise.all([assert.rejects(ask({}, { timeoutMs: 20 }), budget), clock.advance(20)]);
});

test("P17 each kind has 64 slots of its own", async () => {
  const { host, context, ask } = await serve("hover", gate().wait);
  context.registerDiagnosticsProvider(SELECTOR, reporting());
  const held = times(64, () => assert.rejects(ask(), disposed));
  await assert.rejects(ask(), budget);
  await host.requestDiagnostics();
  host.dispose();
  await Promise.all(held);
  assert.equal(host.inspect().providerOperations, 64);
});

test("P16 removing the provider, the plugin or the host fails a request with disposed", async () => {
  for (const end of [
    (it) => it.registration.dispose(),
    (it) => it.host.deactivate("tool"),
    (it) => it.host.dispose(),
  ]) {
    const served = await serve("code-actions", gate().wait);
    served.context.registerDiagnosticsProvider(SELECTOR, reporting());
    const pending = served.ask();
    end(served);
    await assert.rejects(pending, disposed);
  }
});

test("P13 disposing a host ends actions as disposed, though another plugin's diagnostics go first", async () => {
  const { host } = await diagnose(reporting());
  const other = await activate(host, ["code-actions"], "other");
  other.registerLanguageProvider("code-actions", SELECTOR, { provide: gate().wait });
  const pending = host.requestLanguage("code-actions", INPUTS["code-actions"]);
  host.dispose();
  await assert.rejects(pending, disposed);
});

test("P13 a disposed host refuses every language method, and its context every registration", async () => {
  const { host, context, ask } = await serve("hover", null);
  const result = await ask();
  host.dispose();
  for (const name of ["requestDiagnostics", "requestLanguage", "resolveCompletion", "resolveCodeAction"]) {
    await assert.rejects(host[name](), disposed);
  }
  for (const name of Object.keys(host).filter((it) => /^(setDocument|validate|prepare|release|languageCap)/.test(it))) {
    assert.throws(() => host[name](result), disposed);
  }
  assert.throws(() => context.registerDiagnosticsProvider(SELECTOR, reporting()), disposed);
});

test("P6 requests and results are parsed from values and from JSON text", () => {
  const hover = request("hover");
  for (const [parse, value] of [
    [sdk.parseDiagnosticsRequest, request()],
    [sdk.parseDiagnosticsResult, unchecked(request(), [diagnostic()])],
    [sdk.parseLanguageRequest, hover],
    [sdk.parseLanguageResult, unchecked(hover, { text: "far", range: span(9, 0, 9, 1) })],
  ]) {
    assert.deepEqual(parse(value), value);
    assert.deepEqual(parse(JSON.stringify(value)), value);
    assert.ok(Object.isFrozen(parse(value).scope));
    assert.throws(() => parse("{"), invalid(/JSON/));
    assert.throws(() => parse({ ...value, extra: 1 }), invalid(/"extra"/));
    assert.throws(() => parse(JSON.stringify(value) + " ".repeat(1_600_000)), budget);
    assert.throws(() => parse(Object.defineProperty({ ...value }, "scope", { get: assert.fail })), invalid(/getter/));
  }
  assert.throws(() => sdk.parseLanguageRequest({ ...hover, position: at(9, 0) }), invalid(/request\.position/));
});
