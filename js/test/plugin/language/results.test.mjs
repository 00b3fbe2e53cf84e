import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "extsim/plugin";
import { createTestClock, flushTestMicrotasks } from "extsim/plugin/testing";
import {
  at,
  budget,
  change,
  denied,
  diagnostic,
  disposed,
  DOCUMENT,
  edit,
  gate,
  invalid,
  manifest,
} from "./support.mjs";
import { open, SELECTOR, serve, span, stale, times, unchecked, UUID } from "./support.mjs";

const unavailable = { code: "capability_unavailable" };
const item = (fields) => ({ label: "one", insertText: "one", ...fields });
const deferred = (count) => times(count, (n) => item({ resolveData: { n } }));
const fix = edit(change([{ range: span(0, 4, 0, 7), text: "two" }]));
const action = (fields) => ({ title: "Fix", kind: "quickfix", ...fields });

const completions = (data, resolve = (_, it) => it) =>
  serve("completion", data, { extras: ["completion-resolve"], resolve });
const actions = (data, resolve = (_, it) => ({ ...it, edit: fix })) =>
  serve("code-actions", data, { extras: ["code-action-resolve"], resolve });
const tokenOf = async (ask) => (await ask()).data[0].resolveToken;
const addDiagnostics = (context) =>
  context.registerDiagnosticsProvider(SELECTOR, { provideDiagnostics: (asked) => unchecked(asked, [diagnostic()]) });

test("P35 an action request carries the latest diagnostics of the current document", async () => {
  const { host, context, ask, requests } = await serve("code-actions", ({ diagnosticContext: { diagnostics } }) =>
    diagnostics.map((_, index) => action({ edit: fix, diagnosticIndices: [index] })),
  );
  addDiagnostics(context);
  await ask();
  await host.requestDiagnostics();
  assert.deepEqual((await ask()).data[0].diagnosticIndices, [0]);
  host.setDocument(DOCUMENT);
  await ask();
  const contexts = requests.map((it) => it.diagnosticContext);
  assert.deepEqual(
    contexts.map((it) => it.diagnostics),
    [[], [diagnostic()], []],
  );
  assert.ok(contexts[0].revision < contexts[1].revision && contexts[1].revision < contexts[2].revision);
});

test("P35 diagnostics that were asked for earlier do not replace later ones", async () => {
  const { host, context, ask, requests } = await serve("code-actions", []);
  const { calls, wait } = gate();
  context.registerDiagnosticsProvider(SELECTOR, { provideDiagnostics: wait });
  const pending = [host.requestDiagnostics(), host.requestDiagnostics()];
  await flushTestMicrotasks();
  for (const n of [1, 0]) {
    calls[n].answer(unchecked(calls[n].args[0], [diagnostic({ message: `from ${n}` })]));
    await pending[n];
  }
  await ask();
  assert.equal(requests[0].diagnosticContext.diagnostics[0].message, "from 1");
});

for (const [cause, happen] of [
  ["a newer result", ({ host }) => host.requestDiagnostics()],
  ["adding a diagnostics provider", ({ context }) => addDiagnostics(context)],
  ["removing a diagnostics provider", (_, registration) => registration.dispose()],
]) {
  test(`P35 ${cause} makes actions stale, and no other kind`, async () => {
    const served = await actions((asked) =>
      asked.context.triggerKind === "invoked" ? [action({ resolveData: 1 })] : new Promise(() => {}),
    );
    const { host, context, ask } = served;
    const registration = addDiagnostics(context);
    const result = await ask();
    const pending = assert.rejects(ask({ context: { triggerKind: "automatic" } }), stale);
    await happen(served, registration);
    await pending;
    assert.throws(() => host.validateLanguageResult(result), { ...stale, message: /diagnostics/ });
    await assert.rejects(host.resolveCodeAction(result.data[0].resolveToken), stale);

    const other = await serve("hover", null);
    const [otherRegistration, hover] = [addDiagnostics(other.context), await other.ask()];
    await happen(other, otherRegistration);
    assert.equal(other.host.validateLanguageResult(hover), hover);
  });
}

test("P36 each extra capability needs its base kind", () => {
  const bases = {
    "completion-resolve": "completion",
    "completion-snippets": "completion",
    "code-action-resolve": "code-actions",
    "semantic-tokens-delta": "semantic-tokens",
  };
  assert.deepEqual(sdk.LANGUAGE_CAPABILITIES, [...sdk.LANGUAGE_FEATURES, ...Object.keys(bases)]);
  for (const [extra, base] of Object.entries(bases)) {
    sdk.parseManifest(manifest([base, extra]));
    assert.throws(() => sdk.parseManifest(manifest(["hover", extra])), invalid());
  }
});

for (const [kind, extra, method] of [
  ["completion", "completion-resolve", "resolve"],
  ["code-actions", "code-action-resolve", "resolve"],
  ["semantic-tokens", "semantic-tokens-delta", "provideDelta"],
]) {
  test(`P36 a ${kind} provider has ${method} exactly when ${extra} is declared`, async () => {
    await assert.rejects(serve(kind, null, { [method]() {} }), denied(new RegExp(`has ${method}.*${extra}`)));
    await assert.rejects(serve(kind, null, { extras: [extra] }), denied(new RegExp(`has no ${method}.*${extra}`)));
    const { context } = await open([kind, extra, "hover"]);
    context.registerLanguageProvider("hover", SELECTOR, { provide() {} });
    assert.throws(
      () => context.registerLanguageProvider("hover", SELECTOR, { provide() {}, [method]() {} }),
      denied(/cannot/),
    );
  });
}

test("P36 snippets need their capability", async () => {
  const { ask } = await serve("completion", [item(), item({ insertTextFormat: "snippet" })]);
  await assert.rejects(ask(), denied(/data\[1\] is a snippet.*completion-snippets/));
});

test("P37 resolve data becomes runtime UUIDs, drawn in item order", async () => {
  const { host, ask } = await completions([item({ resolveData: null }), item(), item({ resolveData: [1] })]);
  const { randomUUID } = createTestClock().runtime;
  assert.deepEqual((await ask()).data, [
    item({ resolveToken: randomUUID() }),
    item(),
    item({ resolveToken: randomUUID() }),
  ]);
  assert.equal(host.inspect().resolveTokens, 2);
});

test("P37 a provider cannot supply a token, nor resolve data without a resolver", async () => {
  await assert.rejects((await completions([item({ resolveToken: UUID })])).ask(), invalid(/only by the host/));
  await assert.rejects((await serve("completion", deferred(1))).ask(), {
    ...unavailable,
    message: /completion-resolve/,
  });
  await assert.rejects((await serve("code-actions", [action({ resolveData: 1 })])).ask(), unavailable);
});

test("P37 resolve data is JSON of at most 4096 bytes", () => {
  sdk.parseCompletionItem(item({ resolveData: "a".repeat(4094) }));
  assert.throws(() => sdk.parseCompletionItem(item({ resolveData: "a".repeat(4095) })), budget);
  assert.throws(() => sdk.parseCodeAction(action({ resolveData: { a: undefined } })), invalid(/resolveData\.a/));
});

test("P37 each kind holds 128 tokens, and a result that does not fit leaves none", async () => {
  let count = 127;
  const { host, context } = await open(["completion", "completion-resolve", "code-actions", "code-action-resolve"]);
  const add = (kind, make) =>
    context.registerLanguageProvider(kind, SELECTOR, { provide: (asked) => unchecked(asked, make()), resolve() {} });
  add("completion", () => deferred(count));
  add("code-actions", () => times(100, () => action({ resolveData: 1 })));
  const complete = () => host.requestLanguage("completion", { position: at(0, 0) });
  await complete();
  count = 2;
  await assert.rejects(complete(), budget);
  count = 1;
  await complete();
  await host.requestLanguage("code-actions", { path: "a.txt", range: span(0, 0, 0, 0) });
  assert.equal(host.inspect().resolveTokens, 228);
});

test("P37 each token counts its whole request against the cache's bytes", async () => {
  let count = 16;
  const { host, ask } = await completions(() => deferred(count));
  host.setDocument({ ...DOCUMENT, modelVersion: 2, text: "a".repeat(262144) });
  await assert.rejects(ask(), { ...budget, message: /bytes/ });
  count = 15;
  assert.equal((await ask()).data.length, 15);
});

test("P37 a token expires after 60 seconds, with no timer", async () => {
  const { host, clock, ask } = await completions(deferred(3));
  const [first, second] = (await ask()).data;
  assert.equal(clock.inspect().timers, 0);
  await clock.advance(59_999);
  await host.resolveCompletion(first.resolveToken);
  await clock.advance(1);
  await assert.rejects(host.resolveCompletion(second.resolveToken), stale);
  assert.equal(host.inspect().resolveTokens, 0);
});

test("P38 the original provider resolves its own item once, into a one-item result", async () => {
  const seen = [];
  const { host, context, ask, requests } = await completions(deferred(2), (asked, it, { signal }) => {
    seen.push([asked, it, signal.aborted]);
    return { ...it, detail: `number ${it.resolveData.n}` };
  });
  const listed = await ask();
  context.registerLanguageProvider(
    "completion",
    { ...SELECTOR, priority: 9 },
    { provide: assert.fail, resolve: assert.fail },
  );
  const { resolveToken } = listed.data[1];
  await assert.rejects(host.resolveCodeAction(resolveToken), stale);
  const pending = host.resolveCompletion(resolveToken);
  await assert.rejects(host.resolveCompletion(resolveToken), stale);
  const resolved = await pending;
  assert.deepEqual(resolved, { ...listed, data: [item({ detail: "number 1" })] });
  assert.deepEqual(seen, [[requests[0], deferred(2)[1], false]]);
  assert.equal(host.validateLanguageResult(resolved), resolved);
  assert.deepEqual(sdk.parseLanguageResult(listed), listed);
});

test("P38 a token is stale if unknown, released, of a replaced document or of a removed provider", async () => {
  for (const end of [
    ({ host }, result) => host.releaseCompletion(result),
    ({ host }) => host.setDocument(DOCUMENT),
    ({ registration }) => registration.dispose(),
  ]) {
    const served = await completions(deferred(1));
    const result = await served.ask();
    await assert.rejects(served.host.resolveCompletion(UUID), stale);
    end(served, result);
    assert.equal(served.host.inspect().resolveTokens, 0);
    await assert.rejects(served.host.resolveCompletion(result.data[0].resolveToken), stale);
  }
});

test("P38 a resolved item keeps what identifies it, and is checked as any other", async () => {
  const far = [{ range: span(9, 0, 9, 0), text: "" }];
  for (const [serving, original, method, changes] of [
    [
      completions,
      item,
      "resolveCompletion",
      { label: "b", insertText: "b", insertTextFormat: "snippet", range: span(0, 5, 0, 5) },
    ],
    [completions, item, "resolveCompletion", { resolveToken: UUID, additionalTextEdits: far }],
    [actions, action, "resolveCodeAction", { title: "b", kind: "refactor", isPreferred: true, diagnosticIndices: [] }],
    [actions, action, "resolveCodeAction", { edit: undefined }],
  ]) {
    for (const [key, value] of Object.entries(changes)) {
      const { host, ask } = await serving([original({ resolveData: 1 })], (_, it) => ({ ...it, [key]: value }));
      await assert.rejects(host[method](await tokenOf(ask)), invalid(new RegExp(key)));
    }
  }
});

test("P38 a resolver that throws is provider_failed, and its token is used up", async () => {
  const { host, ask } = await completions(deferred(1), () => Promise.reject(new Error("broken")));
  const token = await tokenOf(ask);
  await assert.rejects(host.resolveCompletion(token), { code: "provider_failed" });
  await assert.rejects(host.resolveCompletion(token), stale);
});

test("P38 four resolvers run at once, counting those that ignore an abort", async () => {
  const { calls, wait } = gate();
  const { host, clock, ask } = await completions(deferred(5), wait);
  const [last, ...others] = (await ask()).data.map((it) => it.resolveToken);
  const timedOut = others.map((token) => assert.rejects(host.resolveCompletion(token, { timeoutMs: 10 }), budget));
  await Promise.all([clock.advance(10), ...timedOut]);
  await assert.rejects(host.resolveCompletion(last), { ...budget, message: /4 resolvers/ });
  calls[0].answer(item());
  await flushTestMicrotasks();
  const pending = host.resolveCompletion(last);
  host.setDocument(DOCUMENT);
  await assert.rejects(pending, { ...stale, message: /document was replaced/ });
});

for (const [method, kind, data] of [
  ["validateLanguageResult", "hover", null],
  ["prepareCompletion", "completion", [item()]],
  ["prepareCodeAction", "code-actions", [action({ edit: fix })]],
  ["prepareFormatting", "format-range", fix],
]) {
  test(`P39 ${method} takes only the very object, while it is current and its provider lives`, async () => {
    const { host, ask } = await serve(kind, data);
    const [replaced, foreign] = [await ask(), await (await serve(kind, data)).ask()];
    assert.ok(host[method](replaced));
    for (const other of [{ ...replaced }, foreign, null]) assert.throws(() => host[method](other), stale);
    host.setDocument(DOCUMENT);
    assert.throws(() => host[method](replaced), stale);
    const [released, orphan] = [await ask(), await ask()];
    host.releaseLanguageResult(released);
    host.releaseLanguageResult(released);
    assert.throws(() => host[method](released), stale);
    assert.ok(host[method](orphan));
    host.deactivate("tool");
    assert.throws(() => host[method](orphan), disposed);
  });
}

test("P39 prepareCompletion gives the edited text, with a snippet's stops as positions in it", async () => {
  const [before, after] = [
    { range: span(0, 0, 0, 3), text: "// 😀\nvar" },
    { range: span(2, 0, 2, 3), text: "" },
  ];
  const range = span(0, 4, 0, 7);
  const snippet = item({
    insertText: "f(${1:a},\r\n$1)",
    insertTextFormat: "snippet",
    range,
    additionalTextEdits: [after, before],
  });
  const { host, ask } = await serve("completion", [item({ insertText: "$1" }), snippet], {
    extras: ["completion-snippets"],
  });
  const result = await ask();
  assert.deepEqual(host.prepareCompletion(result), {
    snapshot: result.snapshot,
    content: "let o$1ne = 1\na😀b\nend",
    edits: [{ range: span(0, 5, 0, 5), text: "$1" }],
    tabstops: [],
  });
  assert.deepEqual(host.prepareCompletion(result, 1), {
    snapshot: result.snapshot,
    content: "// 😀\nvar f(a,\r\na) = 1\na😀b\n",
    edits: [before, { range, text: "f(a,\r\na)" }, after],
    tabstops: [
      { index: 1, ranges: [span(1, 6, 1, 7), span(2, 0, 2, 1)] },
      { index: 0, ranges: [span(2, 2, 2, 2)] },
    ],
  });
  for (const index of [2, -1, "0"]) assert.throws(() => host.prepareCompletion(result, index), invalid(/^index/));
  assert.throws(() => host.prepareCodeAction(result), invalid(/is for completion/));
  assert.throws(() => host.prepareFormatting(result), invalid(/is for completion/));
});

test("P39 prepareCodeAction gives an action's edit, once it has one", async () => {
  const { host, ask } = await actions([
    action({ edit: fix }),
    action({ resolveData: 1 }),
    action({ disabled: { reason: "no" } }),
  ]);
  const [result, kept] = [await ask(), await ask()];
  assert.deepEqual(host.prepareCodeAction(result), fix);
  assert.throws(() => host.prepareCodeAction(result, 1), { ...unavailable, message: /resolveCodeAction/ });
  assert.throws(() => host.prepareCodeAction(result, 2), { ...unavailable, message: /disabled/ });
  host.releaseCodeActions(result);
  assert.equal(host.inspect().resolveTokens, 1);
  assert.deepEqual(host.prepareCodeAction(await host.resolveCodeAction(kept.data[1].resolveToken)), fix);
});

test("P39 prepareFormatting gives the data", async () => {
  for (const data of [fix, null]) {
    const { host, ask } = await serve("format-document", data);
    assert.deepEqual(host.prepareFormatting(await ask()), data);
  }
});

test("P40 stops ascend with 0 last, and repeats share one text", () => {
  const stops = (...list) =>
    list.map(([index, ...pairs]) => ({ index, ranges: pairs.map(([start, end]) => ({ start, end })) }));
  assert.deepEqual(sdk.parseSnippet("$0😀$10 ${2}${10:ab}"), {
    text: "😀ab ab",
    tabstops: stops([2, [5, 5]], [10, [2, 4], [5, 7]], [0, [0, 0]]),
  });
  assert.deepEqual(sdk.parseSnippet(String.raw`{\\\$\{\}}` + "${99:\\}}"), {
    text: "{\\${}}}",
    tabstops: stops([99, [6, 7]], [0, [7, 7]]),
  });
});

test("P40 anything else is refused, with its offset", () => {
  for (const source of [
    "$",
    "$x",
    "${x}",
    "$100",
    "${1",
    "${1:a",
    "${1:${2}}",
    "${1|a,b|}",
    "${1:a}${1:b}",
    "\\n",
    "a\\",
  ]) {
    assert.throws(() => sdk.parseSnippet(source), invalid(/at offset \d+/), source);
    assert.throws(
      () => sdk.parseCompletionItem(item({ insertText: source, insertTextFormat: "snippet" })),
      invalid(/insertText/),
    );
  }
  sdk.parseSnippet("$1".repeat(128));
  sdk.parseSnippet("a".repeat(16384));
  for (const source of ["$1".repeat(129), "a".repeat(16385), `\${1:${"a".repeat(9000)}}$1`]) {
    assert.throws(() => sdk.parseSnippet(source), invalid(/128|16384/));
  }
});
