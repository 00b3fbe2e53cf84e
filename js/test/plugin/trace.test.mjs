import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { TRACE_OPERATIONS, createTestRecorder, createTestReplay, parseTestTrace } from "extsim/plugin/testing";
import { CONFLICT, mulberry32, sha256, times } from "./fixture-support.mjs";
import { DISPOSED, INVALID, OVER_BUDGET, assertDeeplyFrozen } from "./host-support.mjs";

const MISMATCH = { code: "version_mismatch" };
const ping = { id: "ping", operation: "backend", input: { b: 1, B: 4, 10: 2, 9: 3 }, output: ["é", null] };
const open = { id: "open", operation: "workspace", input: "a.txt", output: { size: 3 } };
const options = (fields) => ({ synthetic: true, seed: 3, fixtureVersion: 1, fixtures: [ping, open], ...fields });

/** JavaScript's own key order puts array indexes first. */
const sorted = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.keys(value).sort().map((key) => [key, value[key]])) : value;
const H = (value) => sha256(JSON.stringify(value, sorted));

function record(uses, fields) {
  const recorder = createTestRecorder(options(fields));
  for (const { id, input, output } of uses) recorder.record(id, input, output);
  return recorder.snapshot();
}

/** Gives any events a valid chain of hashes. */
function seal(trace) {
  const { events: unsealed, digest: _, ...header } = trace;
  let previousSha256 = H(header);
  const events = unsealed.map(({ sha256: __, ...fields }) => {
    const event = { ...fields, previousSha256 };
    previousSha256 = H(event);
    return { ...event, sha256: previousSha256 };
  });
  return { ...header, events, digest: H({ header, events }) };
}

test("P75 the check value comes out", () => {
  const { digest } = record([ping], { fixtures: [ping] });
  assert.equal(digest, "42cbd6aa97dd28b953013f566701c346cac5fc0c0382a44b2411bfd40c9f577e");
});

test("P74 payloads hash as canonical JSON, with array indexes first", () => {
  const keys = ["b", "4294967295", "4294967294", "01", "10", "9", "-1", "\uff5e", "😀"];
  const input = [Object.fromEntries(keys.map((key) => [key, 0])), 1e21, 1e-7, -0, "\ud800\u2028\x7f\n"];
  const fixture = { ...ping, input };
  assert.equal(record([fixture], { fixtures: [fixture] }).events[0].inputSha256, H(input));
});

test("P75 a trace is a chain of hashes with no payloads", () => {
  const prints = [open, ping].map(({ id, operation, input, output }) => ({
    id, operation, inputSha256: H(input), outputSha256: H(output),
  }));
  const events = prints.map(({ id, ...print }, index) => ({ sequence: index + 1, at: 0, fixtureId: id, ...print }));
  const trace = record([open, ping]);
  assert.deepEqual(trace, seal({ schemaVersion: 1, seed: 3, fixtureVersion: 1, fixtureDigest: H(prints), events }));
  assertDeeplyFrozen(trace);
});

test("P75 options and fixtures are checked", () => {
  assert.equal(TRACE_OPERATIONS.join(" "), "command language workspace project job binary settings secret backend");
  const many = (count, fields) => times(count, (index) => ({ ...ping, id: `f${index}`, ...fields }));
  const badFixtures = [{ id: "Ping" }, { id: "a".repeat(65) }, { operation: "net" }, { output: undefined }, { note: 1 }];
  for (const fields of [
    { synthetic: false }, { synthetic: undefined }, { seed: -1 }, { fixtureVersion: 0 }, { now: 1 }, { fixtures: [] },
    { fixtures: [ping, ping] }, { fixtures: many(65) }, ...badFixtures.map((bad) => ({ fixtures: many(1, bad) })),
  ]) {
    assert.throws(() => record([], fields), INVALID);
  }
  assert.equal(record([], { fixtures: many(64) }).events.length, 0);
  assert.throws(() => record([], { fixtures: many(17, { input: "x".repeat(250000) }) }), OVER_BUDGET);
});

test("P76 a refused record changes nothing", () => {
  let time = 10;
  const recorder = createTestRecorder(options({ now: () => time }));
  const event = recorder.record("ping", ping.input, ping.output);
  assert.throws(() => recorder.record("pong", ping.input, ping.output), CONFLICT);
  assert.throws(() => recorder.record("ping", {}, ping.output), CONFLICT);
  assert.throws(() => recorder.record("ping", ping.input, []), CONFLICT);
  time = 9;
  assert.throws(() => recorder.record("ping", ping.input, ping.output), CONFLICT);
  assert.deepEqual([event.at, recorder.snapshot().events], [10, [event]]);
  recorder.dispose();
  assert.throws(recorder.snapshot, DISPOSED);
  assert.throws(() => recorder.record("ping", ping.input, ping.output), DISPOSED);
});

test("P76 a trace holds 1024 events", () => {
  const full = record(times(1024, () => open));
  assert.equal(parseTestTrace(full).events.length, 1024);
  assert.throws(() => record(times(1025, () => open)), OVER_BUDGET);
  assert.throws(() => parseTestTrace({ ...full, events: [...full.events, full.events[0]] }), INVALID);
});

test("P77 parsing checks shape, version, order and operations, even under a valid chain", () => {
  const trace = record([open, ping], { now: () => 5 });
  assert.deepEqual(parseTestTrace(structuredClone(trace)), trace);
  for (const bad of [JSON.stringify(trace), { ...trace, note: 1 }, { ...trace, events: {} }, null]) {
    assert.throws(() => parseTestTrace(bad), INVALID);
  }
  assert.throws(() => parseTestTrace({ ...trace, digest: "0".repeat(1048576) }), OVER_BUDGET);
  assert.throws(() => parseTestTrace({ ...trace, schemaVersion: 2, more: 1 }), MISMATCH);
  assert.throws(() => parseTestTrace({ ...trace, events: trace.events.slice(0, 1) }), CONFLICT);
  for (const change of [{ sequence: 3 }, { at: 4 }, { operation: "net" }]) {
    const events = trace.events.with(1, { ...trace.events[1], ...change });
    const message = new RegExp(`events\\[1\\]\\.${Object.keys(change)}`);
    assert.throws(() => parseTestTrace(seal({ ...trace, events })), { ...CONFLICT, message });
  }
});

test("P77 any change to one field of a trace is refused", () => {
  const next = mulberry32(77);
  const pick = (list) => list[next() % list.length];
  const changes = (key, value) => {
    if (key === "events") return [value.slice(1), value.slice(0, -1), [...value, value[0]]];
    if (key === "operation") return TRACE_OPERATIONS.filter((other) => other !== value);
    if (typeof value === "number") return [value + 1, value - 1, value + 0.5, String(value)];
    const index = next() % value.length;
    return [[...value].with(index, value[index] === "a" ? "b" : "a").join(""), value.toUpperCase()];
  };
  for (let round = 0; round < 8; round++) {
    let time = 0;
    const trace = record(times(1 + (next() % 4), () => pick([open, ping])), { seed: next(), now: () => (time += next() % 3) });
    const copy = structuredClone(trace);
    for (const owner of [copy, ...copy.events]) {
      for (const [key, value] of Object.entries(owner)) {
        for (const changed of [...changes(key, value), null, undefined]) {
          owner[key] = changed;
          assert.throws(() => parseTestTrace(copy), { name: "PluginSdkError" }, `${key} became ${changed}`);
        }
        owner[key] = value;
      }
    }
    assert.deepEqual(parseTestTrace(copy), trace);
  }
});

test("P78 a replay needs the recording's options, without now", () => {
  const trace = record([ping]);
  assert.throws(() => createTestReplay(trace, options({ now: () => 0 })), INVALID);
  for (const fields of [{ seed: 4 }, { fixtureVersion: 2 }, { fixtures: [ping, { ...open, output: 0 }] }]) {
    assert.throws(() => createTestReplay(trace, options(fields)), MISMATCH);
  }
  const forged = seal({ ...trace, events: [{ ...trace.events[0], outputSha256: H(0) }] });
  assert.throws(() => createTestReplay(forged, options()).next("ping", ping.input), CONFLICT);
});

test("P78 a replay gives frozen outputs in order, and stays put when refused", () => {
  const replay = createTestReplay(record([open, ping]), options({ fixtures: [open, ping] }));
  for (const [id, input] of [["ping", ping.input], ["open", "b.txt"], ["pong", 0]]) {
    assert.throws(() => replay.next(id, input), CONFLICT);
  }
  assertDeeplyFrozen(replay.next("open", open.input));
  assert.throws(replay.assertComplete, CONFLICT);
  assert.deepEqual(replay.inspect(), { position: 1, remaining: 1 });
  assert.deepEqual(replay.next("ping", ping.input), ping.output);
  replay.assertComplete();
  assert.throws(() => replay.next("ping", ping.input), CONFLICT);
  replay.dispose();
  assert.throws(() => replay.next("ping", ping.input), DISPOSED);
  assert.deepEqual(replay.inspect(), { position: 2, remaining: 0 });
});

test("a saved trace of version 1 still replays", () => {
  const saved = JSON.parse(readFileSync(new URL("samples/trace-v1.json", import.meta.url), "utf8"));
  const replay = createTestReplay(saved, options());
  for (const { id, input, output } of [open, ping, open]) assert.deepEqual(replay.next(id, input), output);
  replay.assertComplete();
});
