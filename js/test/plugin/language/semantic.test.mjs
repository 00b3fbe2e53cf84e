import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "extsim/plugin";
import { createTestClock, flushTestMicrotasks } from "extsim/plugin/testing";
import { budget, DOCUMENT, gate, invalid, LEGEND, refuses, SELECTOR, serve, span, stale } from "./support.mjs";
import { TEXT, times, tokens, unchecked } from "./support.mjs";

const DATA = [0, 0, 3, 0, 0, 0, 4, 3, 1, 3];
const shorten = ({ resultId }) => ({ baseResultId: resultId, resultId: "next", edits: [{ start: 5, deleteCount: 5 }] });

/** `update` asks again with an earlier result's ID, and says how that was answered. */
async function withDeltas(provideDelta = (_, previous) => shorten(previous)) {
  const served = await serve("semantic-tokens", tokens(DATA), { extras: ["semantic-tokens-delta"], provideDelta });
  const again = (result) => served.ask({ previousResultId: result.data.resultId });
  return { ...served, again, update: async (result) => (await again(result)).data.updateKind };
}

test("semantic tokens come in groups of five that fit their legend, their line and each other", async () => {
  for (const [data, message] of [
    [[0, 0, 3, 0], /takes 5/],
    [[0, 0, 0, 0, 0], /length is 0/],
    [[0, 0, 3, 0, 0, 0, 2, 1, 0, 0], /number 1 at 0:2-0:3: it overlaps/],
    [[0, 0, 3, 2, 0], /no type 2/],
    [[0, 0, 3, 0, 4], /no modifier 2/],
    [[0, -1, 3, 0, 0], /data\[1\]/],
    [[0, 0, 12, 0, 0], /line 0 ends at character 11/],
    [[3, 0, 1, 0, 0], /last line/],
  ]) {
    await refuses("semantic-tokens", tokens(data), invalid(message));
    assert.throws(() => sdk.validateSemanticTokens(tokens(data), TEXT), invalid(message));
  }
  const many = (count) => tokens(times(count, () => [1, 0, 1, 0, 0]).flat());
  assert.equal(sdk.parseSemanticTokens(many(20000)).data.length, 100000);
  assert.throws(() => sdk.parseSemanticTokens(many(20001)), budget);
});

test("a legend has up to 64 types with a known style and 16 modifiers, each named once", () => {
  const types = (count) => times(count, (n) => ({ name: `t${n}`, style: sdk.SEMANTIC_STYLE_KEYS[n % 9] }));
  const full = { tokenTypes: types(64), tokenModifiers: times(16, String) };
  const parse = (fields) => sdk.parseSemanticLegend({ ...full, ...fields });
  assert.deepEqual(parse(), full);
  assert.throws(() => parse({ tokenTypes: types(65) }), budget);
  assert.throws(() => parse({ tokenModifiers: times(17, String) }), budget);
  assert.throws(() => parse({ tokenTypes: [{ name: "a", style: "bold" }] }), invalid(/style/));
  assert.throws(() => parse({ tokenTypes: [...types(1), ...types(1)] }), invalid(/repeats/));
  assert.throws(() => parse({ tokenModifiers: ["a", "a"] }), invalid(/repeats/));
});

test("P41 decodeSemanticTokens gives ranges and names", () => {
  const all = tokens([...DATA, 1, 1, 2, 0, 2]);
  assert.deepEqual(sdk.validateSemanticTokens(all, TEXT), all);
  assert.deepEqual(sdk.decodeSemanticTokens(all, TEXT), [
    { range: span(0, 0, 0, 3), type: "word", style: "keyword", modifiers: [] },
    { range: span(0, 4, 0, 7), type: "name", style: "variable", modifiers: ["static", "readonly"] },
    { range: span(1, 1, 1, 3), type: "word", style: "keyword", modifiers: ["readonly"] },
  ]);
});

test("P41 a delta's offsets are in its base, and what it makes is checked against the new text", () => {
  const delta = (...edits) => ({ baseResultId: "mine", resultId: "next", edits });
  const apply = (it, text = TEXT) => sdk.applySemanticTokensDelta(tokens(DATA), it, text);
  const two = delta({ start: 0, deleteCount: 5 }, { start: 7, deleteCount: 1, data: [2] });
  assert.deepEqual(sdk.parseSemanticTokensDelta(two), two);
  assert.deepEqual(apply(two), tokens([0, 4, 2, 1, 3], "next"));
  assert.throws(() => apply(two, "short"), invalid(/line 0 ends/));
  assert.throws(() => apply({ ...two, baseResultId: "other" }), invalid(/baseResultId/));
  assert.throws(() => apply(delta({ start: 6, deleteCount: 5 })), invalid(/base has 10/));
  assert.throws(() => apply(delta({ start: 0, deleteCount: 1 })), invalid(/takes 5/));
  assert.throws(() => apply(delta({ start: 0, deleteCount: 5 }, { start: 4, deleteCount: 0 })), invalid(/overlaps/));
  assert.throws(() => apply(delta(...times(65, (start) => ({ start, deleteCount: 0 })))), budget);
});

test("P41 the host gives each result a UUID, and calls provideDelta for one that it has cached", async () => {
  const seen = [];
  const { host, ask, again, requests } = await withDeltas((asked, previous) => {
    seen.push([asked.snapshot.modelVersion, previous]);
    return shorten(previous);
  });
  const { randomUUID } = createTestClock().runtime;
  const full = await ask();
  assert.deepEqual(full.data, { resultId: randomUUID(), legend: LEGEND, data: DATA, updateKind: "full" });
  assert.equal(sdk.decodeSemanticTokens(full.data, TEXT).length, 2);
  host.setDocument({ ...DOCUMENT, modelVersion: 2, text: "let" });
  assert.deepEqual((await again(full)).data, {
    resultId: randomUUID(),
    legend: LEGEND,
    data: DATA.slice(0, 5),
    updateKind: "delta",
  });
  assert.deepEqual(seen, [[2, { ...tokens(DATA), snapshot: DOCUMENT }]]);
  assert.equal(requests.length, 1);
  assert.equal(host.inspect().semanticEntries, 2);
});

test("P41 a delta names its base by the provider's ID or the host's, and by no other", async () => {
  const byHost = await withDeltas((asked) => shorten({ resultId: asked.previousResultId }));
  assert.equal(await byHost.update(await byHost.ask()), "delta");
  const wrong = await withDeltas(() => shorten({ resultId: "other" }));
  await assert.rejects(wrong.update(await wrong.ask()), invalid(/delta\.baseResultId/));
});

test("P41 an ID that leads to no delta falls back to provide", async () => {
  const declining = await withDeltas(() => null);
  assert.equal(await declining.update(await declining.ask()), "fallback");

  const plain = await serve("semantic-tokens", tokens(DATA));
  assert.equal((await plain.ask({ previousResultId: (await plain.ask()).data.resultId })).data.updateKind, "fallback");

  const { host, context, ask, update } = await withDeltas(assert.fail);
  assert.equal(await update({ data: { resultId: "mine" } }), "fallback");
  const [released, kept] = [await ask(), await ask()];
  host.releaseLanguageResult(released);
  assert.equal(await update(released), "fallback");
  const other = { provide: (asked) => unchecked(asked, tokens([])), provideDelta: assert.fail };
  context.registerLanguageProvider("semantic-tokens", { ...SELECTOR, priority: 1 }, other);
  assert.equal(await update(kept), "fallback");
});

test("P41 provide is not called for a request that went stale during provideDelta", async () => {
  const { calls, wait } = gate();
  const { host, ask, again, requests } = await withDeltas(wait);
  const pending = assert.rejects(again(await ask()), stale);
  await flushTestMicrotasks();
  host.setDocument(DOCUMENT);
  calls[0].answer(null);
  await Promise.all([pending, flushTestMicrotasks()]);
  assert.equal(requests.length, 1);
});

test("P41 the cache survives only a higher version of the same URI and language", async () => {
  for (const [fields, entries] of [
    [{ modelVersion: 2, workspaceRevision: "r2" }, 1],
    [{}, 0],
    [{ modelVersion: 2, uri: "memory:///b.txt" }, 0],
    [{ modelVersion: 2, languageId: "other" }, 0],
  ]) {
    const { host, ask } = await withDeltas();
    await ask();
    host.setDocument({ ...DOCUMENT, ...fields });
    assert.equal(host.inspect().semanticEntries, entries);
  }
});

test("P41 a full cache evicts the least recently used entry", async () => {
  const { host, ask, update } = await withDeltas();
  const [first, second] = await Promise.all(times(8, () => ask()));
  assert.equal(await update(first), "delta");
  assert.equal(host.inspect().semanticEntries, 8);
  assert.equal(await update(second), "fallback");
  assert.equal(await update(first), "delta");
});

test("P41 the cache holds at most 4 MiB", async () => {
  const { host, ask } = await withDeltas();
  // JSON writes each of these characters in six bytes.
  host.setDocument({ ...DOCUMENT, modelVersion: 2, text: "\0".repeat(200_000) });
  await Promise.all(times(4, () => ask()));
  assert.equal(host.inspect().semanticEntries, 3);
});

test("P41 entries go after 60 seconds, and with their provider", async () => {
  const { host, clock, registration, ask, update } = await withDeltas();
  const result = await ask();
  await clock.advance(59_999);
  assert.equal(await update(result), "delta");
  await clock.advance(1);
  assert.equal(host.inspect().semanticEntries, 1);
  assert.equal(await update(result), "fallback");
  registration.dispose();
  assert.equal(host.inspect().semanticEntries, 0);
});
