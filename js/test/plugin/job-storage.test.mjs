import assert from "node:assert/strict";
import { test } from "node:test";
import { createPluginHost } from "extsim/plugin";
import { createMemoryJobStore, createTestClock } from "extsim/plugin/testing";
import { deferred, DISPOSED, INVALID, OVER_BUDGET, PORT_GRANTS, settle } from "./host-support.mjs";
import {
  CONFLICT,
  DENIED,
  IDENTITY,
  jobHost,
  never,
  SCOPE,
  sha256,
  START,
  storage,
  storedJobHost,
  times,
  UNAVAILABLE,
  uuid,
} from "./job-support.mjs";

const WEEK = 604800000;
const delay = (faults, delayMs) => faults.enqueue({ operation: "store.write", kind: "delay", delayMs });
const ids = ({ items }) => items.map(({ jobId }) => Number(jobId.slice(-12)));

async function chatty({ job }) {
  job.log("info", "private log");
  job.reportProgress({ completed: 1, total: 2, message: "private progress" });
  await job.addArtifact({ id: "text", path: "report.txt", label: "private label" });
  await job.addBinaryArtifact({ id: "data", path: "data.bin", label: "private label" });
  return { note: "private result" };
}

async function advanceDays(clock, days) {
  for (let day = 0; day < days; day++) await clock.advance(86400000);
}

/** A new host over a store in which job 1 completed and job 2 was still running. */
async function restarted(fields) {
  const first = await storedJobHost();
  await first.run(chatty);
  await first.run(never);
  return storedJobHost({ snapshot: first.store.snapshot(), ...fields });
}

test("P61 a store must be this workspace's, and needs jobs", () => {
  const store = createMemoryJobStore({ identity: IDENTITY });
  const create = (options, fields) => createPluginHost({ jobs: true, jobStorage: storage(store, fields), ...options });
  assert.deepEqual(create().jobStorageCapabilities(), { protocolVersion: 1, enabled: true, identity: IDENTITY, limits: store.limits });
  assert.throws(() => create({ jobs: false }), INVALID);
  assert.throws(() => create({ scope: { ...SCOPE, projectId: "other" } }), CONFLICT);
  assert.throws(() => create({}, { workspaceIdentity: sha256("other") }), CONFLICT);
  for (const fields of [{ pluginArtifacts: { clerk: "v1" } }, { store: {} }, { redact: true }, { extra: 1 }]) {
    assert.throws(() => create({}, fields), INVALID);
  }
  create().dispose();
  assert.deepEqual(store.entries(), []);
});

test("P61 without a store there is nothing to recover or to flush", async () => {
  const { host } = await jobHost();
  const { limits, ...capabilities } = host.jobStorageCapabilities();
  assert.deepEqual([capabilities, limits.records], [{ protocolVersion: 1, enabled: false, identity: null }, 256]);
  assert.throws(() => host.recoverJob("clerk", uuid(1)), UNAVAILABLE);
  assert.throws(() => host.listJobHistory("clerk"), UNAVAILABLE);
  await assert.rejects(host.retryCommandJob("clerk", uuid(1), null, { jobId: uuid(2) }), UNAVAILABLE);
  await host.flushJobStore();
});

test("P61 a plugin with no hash cannot start a job", async () => {
  const { start, store } = await storedJobHost({ pluginArtifacts: {} });
  assert.throws(start, /pluginArtifacts has no hash for plugin "clerk"/);
  assert.equal(store.inspect().pins, 0);
});

test("P62 a record has its fields in order", async () => {
  const { host, run, store, writes } = await storedJobHost();
  const snapshot = await run();
  const expected = {
    ...IDENTITY,
    pluginArtifactSha256: sha256("clerk"),
    requestSha256: sha256('{"commandId":"work","input":0,"pluginId":"clerk","timeoutMs":300000}'),
    revision: 2,
    savedAt: START,
    expiresAt: START + WEEK,
    settled: true,
    contentPolicy: "metadata-only",
    grants: PORT_GRANTS,
    snapshot,
    events: host.getJobEvents(uuid(1)).events,
    binaryArtifacts: [],
  };
  assert.deepEqual(Object.entries(store.get(uuid(1))), Object.entries(expected));
  assert.deepEqual([writes[0].revision, writes[0].settled, writes[0].snapshot.state], [1, false, "running"]);
});

test("P63 by default no result, log text, progress message or label is stored", async () => {
  const { run, store, writes } = await storedJobHost();
  assert.deepEqual((await run(chatty)).result, { note: "private result" });
  assert.doesNotMatch(JSON.stringify(writes), /private|label/);
  const { snapshot, events } = store.get(uuid(1));
  assert.deepEqual([snapshot.result, snapshot.progress], [null, { completed: 1, total: 2 }]);
  assert.deepEqual(events[1].data, { level: "info", message: "[redacted]" });
});

test("P63 redact chooses what is stored, and null means the default", async () => {
  const asked = new Map();
  const redact = (question) => {
    asked.set(question.kind, question);
    return question.kind === "result" ? { safe: true } : question.value.startsWith("private") ? `safe ${question.kind}` : null;
  };
  const { run, store, writes } = await storedJobHost({ redact });
  await run(chatty);
  const { contentPolicy, snapshot, events } = store.get(uuid(1));
  assert.deepEqual([contentPolicy, snapshot.result, snapshot.progress.message], ["host-redacted", { safe: true }, "safe progress"]);
  assert.deepEqual(events.flatMap(({ data }) => data.message ?? []), ["safe log", "safe progress", "[redacted]"]);
  const about = { jobId: uuid(1), pluginId: "clerk", commandId: "work" };
  assert.deepEqual(asked.get("result"), { kind: "result", value: { note: "private result" }, ...about });
  assert.doesNotMatch(JSON.stringify(writes), /private/);
});

test("P63 a redact that throws or answers badly fails the checkpoint", async () => {
  for (const [redact, code] of [[assert.fail, "provider_failed"], [() => "a\nb", "invalid_contract"], [async () => assert.fail(), "invalid_contract"]]) {
    const { host, run, writes } = await storedJobHost({ redact });
    const { state, error } = await run(({ job }) => job.log("info", "private") ?? never());
    assert.deepEqual([state, error, writes.length], ["cancelled", { code }, 1]);
    await assert.rejects(host.flushJobStore(), { code });
  }
});

test("P64 the handler waits for the first checkpoint, and later ones are coalesced", async () => {
  const { host, run, store, writes, faults, clock } = await storedJobHost();
  const gate = deferred();
  let job;
  delay(faults, 10);
  await run((call) => (job = call.job) && gate.promise);
  assert.deepEqual([job, store.inspect().pins], [undefined, 1]);
  await clock.advance(10);

  times(2, () => delay(faults, 10));
  for (const _ of [1, 2, 3]) await (job.log("info", "x") ?? settle());
  gate.resolve(null);
  await settle();
  assert.deepEqual([writes.length, host.inspect().pendingCheckpoints, host.inspect().pendingJobs], [2, 2, 0]);
  await clock.advance(10);
  assert.equal(store.inspect().pins, 1);
  await clock.advance(10);
  assert.deepEqual(writes.map(({ revision, snapshot }) => [revision, snapshot.lastSequence]), [[1, 1], [2, 2], [3, 5]]);
  assert.deepEqual([store.inspect().pins, host.inspect().pendingCheckpoints], [0, 0]);
});

test("P64 a failed write ends the job with its code, and fails the flush", async () => {
  for (const [fault, state, code] of [
    [{ kind: "deny" }, "cancelled", "permission_denied"],
    [{ kind: "exhaust" }, "timed_out", "budget_exceeded"],
    [{ kind: "corrupt", value: null }, "cancelled", "invalid_contract"],
  ]) {
    const { host, run, store, faults } = await storedJobHost();
    let ran = false;
    faults.enqueue({ operation: "store.write", ...fault });
    const snapshot = await run(() => (ran = true));
    assert.deepEqual([snapshot.state, snapshot.error, ran], [state, { code }, false]);
    await assert.rejects(host.flushJobStore(), { code });
    assert.deepEqual([store.inspect().pins, host.inspect().pendingJobs, host.inspect().pendingCheckpoints], [0, 0, 0]);
  }
});

test("P64 a flush waits for the checkpoints so far and not for the job, even after disposal", async () => {
  const { host, start, store } = await storedJobHost();
  const jobId = start(async ({ job, signal }) => {
    while (!signal.aborted) await (job.log("info", "busy") ?? settle());
  });
  for (const _ of [1, 2, 3]) await host.flushJobStore();
  assert.equal(store.get(jobId).snapshot.state, "running");
  host.dispose();
  await host.flushJobStore();
  assert.deepEqual(store.get(jobId).snapshot.error, DISPOSED);
  await settle();
  await host.flushJobStore();
  assert.deepEqual([store.get(jobId).settled, store.inspect().pins, host.inspect().retainedJobs], [true, 0, 0]);
});

test("P64 a flush ends with the store's own", async () => {
  const flush = () => Promise.reject(Object.assign(new Error("private"), { code: "unavailable" }));
  const { host } = await jobHost({ jobStorage: storage({ ...createMemoryJobStore({ identity: IDENTITY }), flush }) });
  await assert.rejects(host.flushJobStore(), UNAVAILABLE);
});

test("P64 an ID that is only in the store conflicts, and a refused start leaves no pin", async () => {
  const { start, store } = await restarted();
  times(2, () => assert.throws(start, CONFLICT));
  times(4, () => start(never));
  assert.throws(start, OVER_BUDGET);
  assert.equal(store.inspect().pins, 4);
});

test("P65 recovery tells what became of each job, and runs nothing", async () => {
  const { host, run, store, clock } = await restarted();
  const recover = (number) => {
    const { disposition, unrecordedTail, record } = host.recoverJob("clerk", uuid(number));
    return [disposition, unrecordedTail, record !== null];
  };
  assert.deepEqual(host.recoverJob("clerk", uuid(1)), {
    protocolVersion: 1,
    jobId: uuid(1),
    scope: SCOPE,
    storeId: IDENTITY.storeId,
    disposition: "completed",
    unrecordedTail: "none",
    record: store.get(uuid(1)),
  });
  assert.deepEqual(recover(2), ["interrupted", "unknown", true]);
  assert.deepEqual(recover(3), ["missing", "unknown", false]);
  assert.equal(host.inspect().retainedJobs, 0);
  await run(never, { jobId: uuid(3) });
  assert.deepEqual(recover(3), ["live", "unknown", true]);
  for (const reason of ["corrupt", "unsupported"]) {
    store.markUnavailable(uuid(2), reason);
    assert.deepEqual(recover(2), [reason, "unknown", false]);
  }
  await advanceDays(clock, 7);
  assert.deepEqual(recover(1), ["expired", "unknown", false]);
});

test("P65 P66 only the same plugin, with the same code, grants and command, sees a job", async () => {
  for (const [fields, change, error] of [
    [{ options: { grants: ["workspace.read"] } }, () => "clerk", DENIED],
    [{ pluginArtifacts: { clerk: sha256("newer") } }, () => "clerk", CONFLICT],
    [{}, (kit) => kit.activate("other").then(() => "other"), CONFLICT],
    [{}, (kit) => kit.registration.dispose() ?? "clerk", UNAVAILABLE],
  ]) {
    const kit = await restarted(fields);
    const pluginId = await change(kit);
    assert.throws(() => kit.host.recoverJob(pluginId, uuid(1)), error);
    assert.deepEqual(kit.host.listJobHistory(pluginId).items, []);
  }
  const { host } = await restarted({ options: { grants: [] } });
  for (const [pluginId, error] of [["clerk", DENIED], ["nobody", DISPOSED]]) {
    assert.throws(() => host.recoverJob(pluginId, uuid(9)), error);
    assert.throws(() => host.listJobHistory(pluginId), error);
  }
});

test("P65 a completed or interrupted job is retried under a new ID", async () => {
  const { host, run } = await restarted();
  const retry = (old, next) => host.retryCommandJob("clerk", uuid(old), "again", { jobId: uuid(next) });
  for (const old of [1, 2]) {
    const { jobId, record } = await retry(old, old + 10);
    assert.deepEqual([jobId, record.attemptOf, Object.keys(record).at(-1)], [uuid(old + 10), uuid(old), "attemptOf"]);
    const request = `{"attemptOf":"${uuid(old)}","commandId":"work","input":"again","pluginId":"clerk","timeoutMs":300000}`;
    assert.equal(record.requestSha256, sha256(request));
  }
  await run(never, { jobId: uuid(3) });
  for (const pair of [[3, 20], [9, 20], [1, 1], [1, 2]]) await assert.rejects(retry(...pair), CONFLICT);
  assert.deepEqual(ids(host.listJobHistory("clerk", { attemptOf: uuid(2) })), [12]);
});

test("P66 history lists the newest first, then by ID, under filters", async () => {
  const { host, run, clock } = await restarted();
  await clock.advance(10);
  await run(assert.fail, { jobId: uuid(3) });
  const { items, ...page } = host.listJobHistory("clerk");
  assert.deepEqual(page, {
    protocolVersion: 1,
    scope: SCOPE,
    storeId: IDENTITY.storeId,
    pluginId: "clerk",
    pluginArtifactSha256: sha256("clerk"),
    asOf: START + 10,
    expiresAt: START + 60010,
    nextCursor: null,
  });
  assert.deepEqual(items[2], {
    jobId: uuid(2),
    commandId: "work",
    state: "running",
    disposition: "interrupted",
    startedAt: START,
    updatedAt: START,
    expiresAt: START + WEEK,
    revision: 1,
    attemptOf: null,
    contentPolicy: "metadata-only",
    artifactCount: 0,
    snapshotCount: 0,
    resultAvailability: "none",
  });
  assert.deepEqual([items[1].artifactCount, items[1].resultAvailability], [2, "source-references"]);
  for (const [query, expected] of [
    [{}, [3, 1, 2]],
    [{ state: "failed" }, [3]],
    [{ disposition: "completed" }, [3, 1]],
    [{ commandId: "other" }, []],
    [{ from: START + 10 }, [3]],
    [{ to: START }, [1, 2]],
  ]) {
    assert.deepEqual(ids(host.listJobHistory("clerk", query)), expected);
  }
  for (const query of [{ limit: 0 }, { limit: 33 }, { state: "done" }, { from: 2, to: 1 }, { cursor: "1" }, { page: 1 }]) {
    assert.throws(() => host.listJobHistory("clerk", query), INVALID);
  }
  await advanceDays(clock, 7);
  const [{ disposition, resultAvailability }] = host.listJobHistory("clerk").items;
  assert.deepEqual([disposition, resultAvailability], ["expired", "expired"]);
});

test("P66 a cursor pages through the list as it was, for a minute, with the same filters", async () => {
  const { host, run, clock } = await storedJobHost();
  for (let count = 0; count < 17; count++) await run();
  const list = (query) => host.listJobHistory("clerk", query);
  const [drawn, next] = times(2, createTestClock().runtime.randomUUID);
  const { nextCursor: cursor, items } = list();
  assert.deepEqual([cursor, items.length], [`${drawn}:16`, 16]);
  await clock.advance(59999);
  await run();
  const last = list({ cursor });
  assert.deepEqual([ids(last), last.asOf, last.nextCursor], [[17], START, null]);
  assert.equal(clock.runtime.randomUUID(), next);
  assert.throws(() => list({ cursor, state: "succeeded" }), CONFLICT);
  times(7, () => list());
  assert.throws(list, OVER_BUDGET);
  await clock.advance(1);
  assert.throws(() => list({ cursor }), CONFLICT);
  list();
});

test("any mix of starts, cancellations, faults and delays leaves nothing open and a store that agrees", async () => {
  for (let seed = 1; seed <= 12; seed++) {
    const { runtime: dice } = createTestClock({ seed });
    const pick = (choices) => choices[parseInt(dice.randomUUID().slice(0, 4), 16) % choices.length];
    const { host, start, store, faults, clock } = await storedJobHost();
    const waiting = ({ signal }) => new Promise((resolve) => signal.addEventListener("abort", resolve));
    const started = [];
    const steps = [
      () => host.inspect().pendingJobs < 4 && started.push(start(pick([chatty, waiting, assert.fail]), { timeoutMs: 20 })),
      () => started.length > 0 && host.cancelJob(pick(started)),
      () => faults.enqueue({ operation: pick(["store.write", "file.read", "file.capture"]), kind: pick(["deny", "exhaust"]) }),
      () => delay(faults, pick([1, 15])),
      () => clock.advance(pick([0, 5, 20])),
    ];
    for (let step = 0; step < 30; step++) await pick(steps)();
    await clock.runUntilIdle();
    await settle();

    const { pendingJobs, pendingCheckpoints, binaryOperations, timers } = host.inspect();
    const open = [pendingJobs, pendingCheckpoints, binaryOperations, timers, store.inspect().pins, store.inspect().pending];
    assert.deepEqual(open, [0, 0, 0, 0, 0, 0], `seed ${seed}`);
    const allSaved = await host.flushJobStore().then(() => true, () => false);
    for (const jobId of started) {
      const [{ state }, record] = [host.getJob(jobId), store.get(jobId)];
      assert.notEqual(state, "running", `seed ${seed}`);
      if (allSaved || record?.settled) assert.deepEqual([record.settled, record.snapshot.state], [true, state], `seed ${seed}`);
    }
  }
});
