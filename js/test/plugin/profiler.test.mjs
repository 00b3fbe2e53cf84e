import assert from "node:assert/strict";
import { test } from "node:test";
import { PluginSdkError } from "extsim/plugin";
import {
  DIAGNOSTIC_LIMITS, DIAGNOSTIC_OPERATIONS, DIAGNOSTIC_RESOURCES,
  createDiagnosticSession, parseDiagnosticReport, profileHost, profileTransport,
} from "extsim/plugin/diagnostics";
import { createScenarioHost } from "extsim/plugin/testing";
import { times } from "./fixture-support.mjs";
import { INVALID, OVER_BUDGET, assertDeeplyFrozen, command, plugin } from "./host-support.mjs";

function setup(options) {
  const time = { now: 0 };
  const session = createDiagnosticSession({ enabled: true, now: () => time.now, ...options });
  const column = (key) => session.snapshot().events.map((event) => event[key]);
  const counts = () => ["attempted", "sampled", "dropped", "pending"].map((key) => session.snapshot()[key]);
  return { time, session, column, counts };
}

test("P85 the constants are the documented ones", () => {
  const limits = { events: 256, pending: 64, exportBytes: 262144, retentionMs: 300000, sampleEvery: 1000, count: 1e12 };
  assert.deepEqual(DIAGNOSTIC_LIMITS, limits);
  const operations = "activation command language transport workspace project job binary settings secret backend dispose";
  assert.equal(DIAGNOSTIC_OPERATIONS.join(" "), operations);
  const [, ...counts] = Object.keys(createScenarioHost().host.inspect());
  assert.deepEqual(DIAGNOSTIC_RESOURCES, [...counts, "subscriptions", "fileHandles", "processes", "memoryBytes"]);
});

test("P85 a session is off by default, and then never reads the clock", (t) => {
  const now = t.mock.fn();
  const session = createDiagnosticSession({ now });
  session.begin("command").end();
  assert.equal(session.measure("command", (id) => id), null);
  assert.deepEqual(session.snapshot(), {
    schemaVersion: 1, enabled: false, sampleEvery: 1, retentionMs: 60000, capacity: 128,
    attempted: 0, sampled: 0, dropped: 0, pending: 0, events: [],
  });
  assert.equal(now.mock.callCount(), 0);
});

test("P85 options and metrics are checked", () => {
  for (const options of [{ enabled: 1 }, { now: 1 }, { sampleEvery: 1001 }, { retentionMs: 300001 }, { capacity: 257 }, { x: 1 }]) {
    assert.throws(() => setup(options), INVALID);
  }
  const { session, counts } = setup();
  assert.throws(() => session.begin("network"), INVALID);
  for (const metadata of [{ inputBytes: -1 }, { queueDepth: 1e12 + 1 }, { inputBytes: 0.5 }, { path: "a" }]) {
    assert.throws(() => session.begin("command", metadata), INVALID);
  }
  const span = session.begin("command");
  for (const outcome of [{ status: "bad" }, { errorCode: "text" }, { resources: { x: 1 } }, { resources: { timers: -1 } }]) {
    assert.throws(() => span.end(outcome), INVALID);
  }
  assert.deepEqual(counts(), [1, 1, 0, 1]);
});

test("P85 time never runs backwards, and is performance.now by default", (t) => {
  const readings = [10.5, 4];
  t.mock.method(performance, "now", () => readings.shift() ?? 0);
  const { session, column } = setup({ now: undefined });
  session.begin("job").end();
  assert.deepEqual([column("startedAt"), column("durationMs")], [[10.5], [0]]);
});

test("P86 and P87 events come in ending order, and a parent must be open", () => {
  const { session, time } = setup();
  const outer = session.begin("command", { inputBytes: 5, queueDepth: 0 });
  time.now = 2;
  session.begin("backend", { parentId: outer.id }).end();
  time.now = 7;
  outer.end({ status: "error", errorCode: "conflict", outputBytes: 1e12, resources: { timers: 1 } });
  outer.end();
  assert.throws(() => session.begin("backend", { parentId: "d1" }), INVALID);
  assert.deepEqual(session.snapshot().events, [
    {
      id: "d2", parentId: "d1", operation: "backend", startedAt: 2, durationMs: 0, status: "ok",
      inputBytes: null, outputBytes: null, queueDepth: null, resources: {},
    },
    {
      id: "d1", parentId: null, operation: "command", startedAt: 0, durationMs: 7, status: "error",
      inputBytes: 5, outputBytes: 1e12, queueDepth: 0, resources: { timers: 1 }, errorCode: "conflict",
    },
  ]);
  assertDeeplyFrozen(session.snapshot());
});

test("P86 the first attempt and every sampleEvery-th after it are sampled", () => {
  const { session, counts } = setup({ sampleEvery: 3 });
  assert.deepEqual(times(7, () => session.begin("job").id), ["d1", null, null, "d2", null, null, "d3"]);
  assert.deepEqual(counts(), [7, 3, 0, 3]);
});

test("P86 spans past 64, too old or open at disposal are dropped", () => {
  const { session, time, counts, column } = setup({ retentionMs: 100 });
  const spans = times(65, () => session.begin("job"));
  time.now = 99;
  assert.deepEqual([spans[64].id, counts().slice(2)], [null, [1, 64]]);
  time.now = 100;
  spans[0].end();
  const last = session.begin("job");
  session.dispose();
  last.end();
  assert.deepEqual([counts().slice(2), column("id"), session.begin("job").id], [[66, 0], [], null]);
});

test("P86 events leave by capacity, age and clear", () => {
  const { session, time, column } = setup({ capacity: 2, retentionMs: 100 });
  for (time.now of [0, 10, 20]) session.begin("job").end();
  assert.deepEqual(column("id"), ["d2", "d3"]);
  time.now = 110;
  assert.deepEqual(column("id"), ["d3"]);
  session.clear();
  assert.deepEqual(column("id"), []);
});

test("P87 a report is validated", () => {
  const { session } = setup();
  session.begin("job").end();
  const report = session.snapshot();
  const [event] = report.events;
  assert.deepEqual(parseDiagnosticReport(structuredClone(report)), report);
  const badEvents = [{ id: "x" }, { status: "late" }, { durationMs: -1 }, { message: "text" }, { inputBytes: undefined }];
  for (const change of [
    { schemaVersion: 2 }, { pending: 65 }, { note: 1 }, { events: [event, event] },
    { capacity: 1, events: [event, { ...event, id: "d2" }] }, ...badEvents.map((bad) => ({ events: [{ ...event, ...bad }] })),
  ]) {
    assert.throws(() => parseDiagnosticReport({ ...report, ...change }), INVALID);
  }
  assert.throws(() => parseDiagnosticReport({ ...report, events: times(2000, () => event) }), OVER_BUDGET);
});

test("P88 measure passes results and errors through, and keeps only a code", async () => {
  const { session, time, column } = setup();
  assert.equal(session.measure("job", (id) => id), "d1");
  assert.equal(await session.measure("job", () => Promise.resolve().then(() => (time.now = 8))), 8);
  assert.throws(() => session.measure("job", () => assert.fail("private")), { message: "private" });
  for (const code of ["cancelled", "disposed", "conflict"]) {
    const error = new PluginSdkError(code, "private");
    await assert.rejects(session.measure("job", () => Promise.reject(error)), (thrown) => thrown === error);
  }
  assert.deepEqual(column("durationMs"), [0, 8, 0, 0, 0, 0]);
  assert.deepEqual(column("status"), ["ok", "ok", "error", "cancelled", "disposed", "error"]);
  assert.deepEqual(column("errorCode"), [undefined, undefined, "provider_failed", "cancelled", "disposed", "conflict"]);
  assert.doesNotMatch(JSON.stringify(session.snapshot()), /private/);
});

test("P88 a fault in profiling never changes the outcome", () => {
  const { session, time } = setup();
  assert.equal(session.measure("job", () => 1, { parentId: "d9" }), 1);
  assert.equal(session.measure("job", () => ((time.now = NaN), 2)), 2);
  assert.equal(setup({ now: assert.fail }).session.measure("job", () => 3), 3);
});

test("P88 a profiled transport keeps this and its arguments", () => {
  const { session, column } = setup();
  const client = { base: 1, send: profileTransport(function (n) { return this.base + n; }, session) };
  assert.deepEqual([client.send(2), column("operation")], [3, ["transport"]]);
  assert.throws(() => profileTransport(null, session), INVALID);
});

test("P89 a profiled host records queue depth at the start and its counts at the end", async () => {
  const [{ session, column }, scenario] = [setup(), createScenarioHost()];
  const host = profileHost(scenario.host, session);
  assert.deepEqual([Object.keys(host), Object.isFrozen(host)], [Object.keys(scenario.host), true]);
  await host.activate(plugin((context) => context.registerCommand(command("echo"), (input) => input)));
  assert.deepEqual(await Promise.all([1, 2].map((n) => host.executeCommand("clerk", "echo", n))), [1, 2]);
  host.dispose();
  assert.deepEqual(column("operation"), ["activation", "command", "command", "dispose"]);
  assert.deepEqual(column("queueDepth"), [0, 0, 1, 0]);
  assert.deepEqual(column("resources").map(({ commands }) => commands), [1, 1, 1, 0]);
  assert.deepEqual({ ...column("resources")[3], disposed: true }, host.inspect());
  for (const bad of [new Map(), {}, { ...host, size: 1 }, null]) assert.throws(() => profileHost(bad, session), INVALID);
});

test("P89 only the documented methods are recorded", async () => {
  const recorded = {};
  for (const name of Object.keys(createScenarioHost().host)) {
    const { session, column } = setup();
    await Promise.resolve().then(() => profileHost(createScenarioHost().host, session)[name]()).catch(() => {});
    for (const operation of column("operation")) (recorded[operation] ??= new Set()).add(name);
  }
  assert.deepEqual(recorded, {
    activation: new Set(["activate"]),
    command: new Set(["executeCommand"]),
    language: new Set(["requestDiagnostics", "requestLanguage", "resolveCompletion", "resolveCodeAction"]),
    job: new Set(["startCommandJob", "cancelJob"]),
    binary: new Set(["readJobArtifact", "readJobBinaryArtifactChunk"]),
    dispose: new Set(["dispose"]),
  });
});
