import assert from "node:assert/strict";
import { test } from "node:test";
import { createPluginHost, PluginSdkError } from "extsim/plugin";
import { JOB_LIMITS } from "extsim/plugin/jobs";
import { assertDeeplyFrozen, command, deferred, DISPOSED, INVALID, OVER_BUDGET, settle } from "./host-support.mjs";
import { CANCELLED, CONFLICT, DENIED, jobHost, never, SCOPE, START, times, UNAVAILABLE, uuid } from "./job-support.mjs";

const outcome = ({ state, error }) => [state, error?.code];

test("P52 jobs and binary artifacts are off unless asked for", async () => {
  const limits = { fileBytes: 1073741824, chunkBytes: 65536, artifacts: 16, concurrent: 4 };
  for (const [options, jobs, binary] of [
    [{}, true, true],
    [{ jobs: false }, false, false],
    [{ binaryArtifacts: false }, true, false],
    [{ workspace: {} }, true, false],
  ]) {
    const { host, start, inside } = await jobHost(options);
    assert.deepEqual(host.jobCapabilities(), { protocolVersion: 1, enabled: jobs, limits: JOB_LIMITS });
    assert.deepEqual(host.binaryArtifactCapabilities(), { protocolVersion: 1, enabled: binary, limits });
    for (const method of ["getJob", "cancelJob", "getJobEvents", "listJobBinaryArtifacts"]) {
      assert.throws(() => host[method](uuid(1)), UNAVAILABLE);
    }
    if (!jobs) assert.throws(start, UNAVAILABLE);
    if (!jobs || binary) continue;
    await inside((job) => assert.rejects(job.addBinaryArtifact({ id: "a", path: "data.bin" }), UNAVAILABLE));
    assert.throws(() => host.listJobBinaryArtifacts(uuid(1)), UNAVAILABLE);
  }
  assert.throws(() => createPluginHost({ jobs: "yes" }), INVALID);
});

test("P53 P54 a job starts as a running snapshot, and its handler runs later", async () => {
  const { host, context, clock } = await jobHost();
  const [calls, gate] = [[], deferred()];
  context.registerCommand(command("slow"), (input, call) => calls.push([input, Object.keys(call)]) && gate.promise);
  const running = host.startCommandJob("clerk", "slow", { n: 1 }, { jobId: uuid(1) });
  assert.deepEqual(running, {
    protocolVersion: 1,
    jobId: uuid(1),
    scope: SCOPE,
    pluginId: "clerk",
    commandId: "slow",
    state: "running",
    startedAt: START,
    updatedAt: START,
    timeoutMs: 300000,
    progress: null,
    artifacts: [],
    lastSequence: 1,
  });
  assertDeeplyFrozen(running);
  assert.deepEqual(calls, []);
  await clock.advance(5);
  assert.deepEqual(calls, [[{ n: 1 }, ["signal", "job"]]]);
  gate.resolve({ done: true });
  await settle();
  const succeeded = { ...running, state: "succeeded", updatedAt: START + 5, lastSequence: 2, result: { done: true } };
  assert.deepEqual(host.cancelJob(uuid(1)), succeeded);
  assert.equal(clock.inspect().timers, 0);
});

test("P53 a start is checked as a command is, and then its options", async () => {
  const { host, start } = await jobHost();
  assert.throws(() => host.startCommandJob("nobody", "nothing", undefined), DISPOSED);
  assert.throws(() => host.startCommandJob("clerk", "nothing", undefined), UNAVAILABLE);
  assert.throws(() => host.startCommandJob("clerk", "work", undefined, { jobId: uuid(1) }), INVALID);
  for (const fields of [{ jobId: "1" }, { timeoutMs: 0 }, { timeoutMs: 1800001 }, { signal: undefined }]) {
    assert.throws(() => start(never, fields), INVALID);
  }
  assert.equal(host.inspect().retainedJobs, 0);
});

test("P53 a repeated ID gives the same job for the same canonical request, and a conflict for another", async () => {
  const { host, context } = await jobHost();
  let runs = 0;
  context.registerCommand(command("count"), () => ++runs);
  const start = (id, input, fields) => host.startCommandJob("clerk", id, input, { jobId: uuid(1), ...fields });
  start("count", { a: 1, b: 2 });
  await settle();
  assert.equal(start("count", { b: 2, a: 1 }, { timeoutMs: 300000 }).result, 1);
  assert.throws(() => start("count", { a: 1 }), CONFLICT);
  assert.throws(() => start("count", { a: 1, b: 2 }, { timeoutMs: 5 }), CONFLICT);
  assert.throws(() => start("work", { a: 1, b: 2 }), CONFLICT);
});

test("P54 a handler's failure keeps only the code of a PluginSdkError", async () => {
  const { run } = await jobHost();
  for (const [handler, code] of [
    [() => Promise.reject(new PluginSdkError("conflict", "private")), "conflict"],
    [() => Promise.reject(new PluginSdkError("budget_exceeded", "private")), "budget_exceeded"],
    [() => Promise.reject(Object.assign(new Error("private"), CONFLICT)), "provider_failed"],
    [async () => undefined, "invalid_contract"],
  ]) {
    const snapshot = await run(handler);
    assert.deepEqual([snapshot.state, snapshot.error, "result" in snapshot], ["failed", { code }, false]);
  }
});

test("P54 P55 cancellation and timeout end a job at once and for good, but not its slot", async () => {
  for (const [end, state, code] of [
    [({ host }) => host.cancelJob(uuid(1)), "cancelled", "cancelled"],
    [({ clock }) => clock.advance(10), "timed_out", "budget_exceeded"],
  ]) {
    const [kit, gate] = [await jobHost(), deferred()];
    let call;
    await kit.run((given) => (call = given) && gate.promise, { timeoutMs: 10 });
    await end(kit);
    const ended = kit.host.getJob(uuid(1));
    assert.deepEqual([...outcome(ended), call.signal.reason.code], [state, code, code]);
    assert.deepEqual([kit.host.inspect().pendingJobs, kit.host.inspect().timers], [1, 0]);
    gate.resolve("late");
    await settle();
    assert.deepEqual([kit.host.cancelJob(uuid(1)), kit.host.inspect().pendingJobs], [ended, 0]);
  }
});

test("P54 a job that is cancelled first never starts", async () => {
  const { host, start } = await jobHost();
  let ran = false;
  host.cancelJob(start(() => (ran = true)));
  await settle();
  assert.deepEqual([ran, host.inspect().pendingJobs], [false, 0]);
});

test("P54 removing the command or the plugin cancels its jobs, and they cannot be read", async () => {
  for (const remove of [(kit) => kit.registration.dispose(), (kit) => kit.host.deactivate("clerk"), (kit) => kit.host.dispose()]) {
    const kit = await jobHost();
    let signal;
    await kit.run(() => "done");
    await kit.run((call) => new Promise((resolve) => (signal = call.signal).addEventListener("abort", resolve)));
    remove(kit);
    assert.equal(signal.reason.code, "disposed");
    for (const jobId of [uuid(1), uuid(2)]) assert.throws(() => kit.host.getJob(jobId), DISPOSED);
    await settle();
    assert.deepEqual([kit.host.inspect().pendingJobs, kit.clock.inspect().timers], [0, 0]);
  }
});

test("P55 success waits for operations that were not awaited, and for those that they lead to", async () => {
  const gates = [deferred(), deferred()];
  const { host, run } = await jobHost({ backends: { wait: (index) => gates[index].promise } });
  const { jobId } = await run(({ job }) => {
    job.invokeBackend("missing", null);
    job.invokeBackend("wait", 0).then(() => job.invokeBackend("wait", 1));
    return "done";
  });
  for (const gate of gates) {
    assert.equal(host.getJob(jobId).state, "running");
    gate.resolve(null);
    await settle();
  }
  assert.equal(host.getJob(jobId).result, "done");
});

test("P55 a failure aborts the job's operations, which keep its slot", async () => {
  const gate = deferred();
  let signal;
  const { host, run } = await jobHost({ backends: { wait: (_, call) => (signal = call.signal) && gate.promise } });
  const snapshot = await run(async ({ job }) => {
    job.invokeBackend("wait", null);
    await Promise.resolve();
    throw new Error("private");
  });
  assert.deepEqual([snapshot.state, signal.aborted, host.inspect().pendingJobs], ["failed", true, 1]);
  gate.resolve(null);
  await settle();
  assert.equal(host.inspect().pendingJobs, 0);
});

test("P55 four jobs run and 32 are retained, each until retentionMs after its last update", async () => {
  const { host, start, run, clock } = await jobHost();
  const gate = deferred();
  const held = times(4, () => start(() => gate.promise));
  await settle();
  held.forEach(host.cancelJob);
  assert.throws(start, OVER_BUDGET);
  await clock.advance(900000);
  assert.equal(host.inspect().retainedJobs, 4);
  gate.resolve(null);
  await settle();
  assert.equal(host.inspect().retainedJobs, 0);

  for (let count = 0; count < 32; count++) await run();
  await clock.advance(899999);
  assert.throws(start, OVER_BUDGET);
  await clock.advance(1);
  assert.throws(() => host.getJob(uuid(6)), UNAVAILABLE);
  start();
});

test("P56 progress and log entries are checked", async () => {
  const { progress, lastSequence } = await (await jobHost()).inside((job) => {
    for (const [completed, total] of [[-1, 1], [2, 1], [0, 0], [0.5, 1]]) {
      assert.throws(() => job.reportProgress({ completed, total }), INVALID);
    }
    for (const message of ["", "a\nb", "\x7f", "é".repeat(1025), 1]) {
      assert.throws(() => job.log("info", message), INVALID);
      assert.throws(() => job.reportProgress({ completed: 0, total: 1, message }), INVALID);
    }
    assert.throws(() => job.log("warn", "text"), INVALID);
    for (const level of ["debug", "info", "warning", "error"]) job.log(level, "é".repeat(1024));
    job.reportProgress({ completed: 1, total: 1, message: "done" });
  });
  assert.deepEqual([progress, lastSequence], [{ completed: 1, total: 1, message: "done" }, 7]);
});

test("P56 a job's backend call gets the job, has no timeout, and hides every error", async () => {
  const gate = deferred();
  const backends = {
    slow(input, { job, signal, ...rest }) {
      job.reportProgress({ completed: 1, total: 2 });
      return gate.promise.then(() => ({ input, aborted: signal.aborted, ...rest }));
    },
    broken: () => Promise.reject(new PluginSdkError("conflict", "private")),
  };
  const { host, run, inside, clock } = await jobHost({ backends });
  const { jobId, progress } = await run(({ job }) => job.invokeBackend("slow", 7));
  assert.deepEqual(progress, { completed: 1, total: 2 });
  await clock.advance(299999);
  gate.resolve();
  await settle();
  assert.deepEqual(host.getJob(jobId).result, { input: 7, aborted: false, pluginId: "clerk", scope: SCOPE });

  await inside(async (job) => {
    await assert.rejects(job.invokeBackend("broken", null), { code: "provider_failed" });
    await assert.rejects(job.invokeBackend("missing", null), UNAVAILABLE);
    const calls = times(32, () => job.invokeBackend("slow", null));
    await assert.rejects(job.invokeBackend("slow", null), OVER_BUDGET);
    await Promise.all(calls);
    await job.invokeBackend("slow", null);
  });
  await (await jobHost({ backends, grants: [] })).inside((job) => assert.rejects(job.invokeBackend("slow", 1), DENIED));
});

test("P56 job calls give cancelled once the job has ended", async () => {
  const { host, inside } = await jobHost();
  let job;
  await inside((given) => (job = given));
  for (const _ of ["retained", "disposed"]) {
    assert.throws(() => job.log("info", "late"), CANCELLED);
    assert.throws(() => job.reportProgress({ completed: 0, total: 1 }), CANCELLED);
    for (const method of ["invokeBackend", "addArtifact", "addBinaryArtifact"]) await assert.rejects(job[method](), CANCELLED);
    host.dispose();
    host.inspect();
  }
});

test("P57 events run from state to state", async () => {
  const { host, inside } = await jobHost();
  const { jobId, artifacts } = await inside((job) => {
    job.reportProgress({ completed: 0, total: 1 });
    job.log("info", "hello");
    return job.addArtifact({ id: "report", path: "report.txt" });
  });
  const events = [
    ["state", { state: "running" }],
    ["progress", { completed: 0, total: 1 }],
    ["log", { level: "info", message: "hello" }],
    ["artifact", artifacts[0]],
    ["state", { state: "succeeded" }],
  ].map(([kind, data], index) => ({ sequence: index + 1, at: START, kind, data }));
  const page = { jobId, scope: SCOPE, after: 0, nextCursor: 5, dropped: 0, hasMore: false, events };
  assert.deepEqual(host.getJobEvents(jobId), page);
  assert.deepEqual(host.getJobEvents(jobId, 5), { ...page, after: 5, events: [] });
  for (const after of [6, -1, 0.5]) assert.throws(() => host.getJobEvents(jobId, after), INVALID);
});

test("P57 the oldest events are dropped past 256 or 65536 bytes, and pages hold 64", async () => {
  const { host, inside } = await jobHost();
  const many = await inside((job) => times(298, () => job.log("info", "x")));
  const summary = (after) => {
    const { dropped, events, nextCursor, hasMore } = host.getJobEvents(many.jobId, after);
    return [dropped, events[0].sequence, events.length, nextCursor, hasMore];
  };
  assert.deepEqual(summary(0), [44, 45, 64, 108, true]);
  assert.deepEqual(summary(40), [4, 45, 64, 108, true]);
  assert.deepEqual(summary(236), [0, 237, 64, 300, false]);

  const large = await inside((job) => times(40, () => job.log("info", "x".repeat(2048))));
  const { dropped, events } = host.getJobEvents(large.jobId);
  const sizes = events.map((event) => JSON.stringify(event).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  assert.ok(bytes <= 65536 && bytes + sizes[0] > 65536);
  assert.equal(dropped + events.length, 42);
});
