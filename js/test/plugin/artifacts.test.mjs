import assert from "node:assert/strict";
import { test } from "node:test";
import { createSettingsStore } from "extsim/plugin/settings";
import { flushTestMicrotasks } from "extsim/plugin/testing";
import { command, DISPOSED, INVALID, OVER_BUDGET, plugin, settle } from "./host-support.mjs";
import { CONFLICT, DENIED, FILES, jobHost, SCOPE, sha256, times, UNAVAILABLE, uuid } from "./job-support.mjs";

const TEXT = { id: "report", path: "report.txt", label: "Report" };
const BINARY = { id: "data", path: "data.bin" };
const REVISION = sha256(FILES["data.bin"]);

function chunk(offset, nextOffset) {
  const bytes = Buffer.from(FILES["data.bin"].slice(offset, nextOffset));
  return { offset, nextOffset, eof: nextOffset === 6, data: bytes.toString("base64"), sha256: sha256(bytes) };
}

test("P58 a text artifact is read again, and conflicts once its file has changed", async () => {
  const { host, inside, workspace } = await jobHost();
  const artifact = { ...TEXT, revision: sha256("héllo"), byteLength: 6 };
  const { jobId, artifacts } = await inside(async (job) => assert.deepEqual(await job.addArtifact(TEXT), artifact));
  assert.deepEqual(artifacts, [artifact]);
  assert.deepEqual(await host.readJobArtifact(jobId, "report"), { jobId, scope: SCOPE, artifact, content: "héllo" });
  workspace.setFile("report.txt", "hello");
  await assert.rejects(host.readJobArtifact(jobId, "report"), CONFLICT);
  workspace.removeFile("report.txt");
  await assert.rejects(host.readJobArtifact(jobId, "report"), UNAVAILABLE);
});

test("P58 an artifact needs workspace.read, a portable path and a true revision", async () => {
  const [granted, ungranted] = [await jobHost(), await jobHost({ grants: [] })];
  for (const method of ["addArtifact", "addBinaryArtifact"]) {
    await ungranted.inside((job) => assert.rejects(job[method](TEXT), DENIED));
    for (const fields of [{ path: ".env" }, { path: "../a" }, { id: "Report" }, { extra: 1 }]) {
      await granted.inside((job) => assert.rejects(job[method]({ ...TEXT, ...fields }), INVALID));
    }
  }
  granted.faults.enqueue({ operation: "file.read", kind: "corrupt", value: { path: TEXT.path, content: "a", revision: "r1" } });
  await granted.inside(async (job) => {
    await assert.rejects(job.addArtifact(TEXT), CONFLICT);
    await job.addArtifact(TEXT);
  });
});

test("P58 both kinds share one ID space and one limit, from the moment of the call", async () => {
  await (await jobHost()).inside(async (job) => {
    job.addArtifact(TEXT);
    await assert.rejects(job.addBinaryArtifact(TEXT), CONFLICT);
    await job.addBinaryArtifact(BINARY);
    await assert.rejects(job.addArtifact(BINARY), CONFLICT);
    times(14, (index) => job.addArtifact({ ...TEXT, id: `a${index}` }));
    await assert.rejects(job.addBinaryArtifact({ ...BINARY, id: "last" }), OVER_BUDGET);
  });
});

test("P59 P60 a binary artifact is logged, listed, and read in chunks as it was captured", async () => {
  const { host, inside, workspace } = await jobHost();
  const { jobId, artifacts } = await inside((job) => job.addBinaryArtifact(BINARY));
  const artifact = { ...BINARY, revision: REVISION, byteLength: 6 };
  assert.deepEqual(artifacts, []);
  assert.deepEqual(host.getJobEvents(jobId).events[1].data, { level: "info", message: "Binary artifact registered: data" });
  assert.deepEqual(host.listJobBinaryArtifacts(jobId), { jobId, scope: SCOPE, artifacts: [artifact] });
  workspace.setFile("data.bin", "changed");
  for (const [offset, length, end] of [[0, 4, 4], [4, 65536, 6], [6, 1, 6]]) {
    const read = await host.readJobBinaryArtifactChunk(jobId, "data", REVISION, offset, length);
    assert.deepEqual(read, { jobId, scope: SCOPE, artifact, ...chunk(offset, end) });
  }
});

test("P59 a capture is checked", async () => {
  const good = { path: "data.bin", revision: REVISION, byteLength: 6, readChunk() {} };
  for (const fields of [{ path: "other" }, { revision: "r1" }, { byteLength: 2 ** 30 + 1 }, { readChunk: null }]) {
    const { inside } = await jobHost({ workspace: { captureBinaryFile: () => ({ ...good, ...fields }) } });
    await inside((job) => assert.rejects(job.addBinaryArtifact(BINARY), INVALID));
  }
});

test("P60 a chunk must cover exactly the range, under its own hash", async () => {
  const { host, inside, faults } = await jobHost();
  const { jobId } = await inside((job) => job.addBinaryArtifact(BINARY));
  for (const [value, error] of [
    [chunk(1, 3), INVALID],
    [chunk(0, 1), INVALID],
    [{ ...chunk(0, 2), eof: true }, INVALID],
    [{ ...chunk(0, 1), nextOffset: 2 }, INVALID],
    [{ ...chunk(0, 2), data: "AAE" }, INVALID],
    [{ ...chunk(0, 2), sha256: REVISION }, CONFLICT],
  ]) {
    faults.enqueue({ operation: "file.chunk", kind: "corrupt", value });
    await assert.rejects(host.readJobBinaryArtifactChunk(jobId, "data", REVISION, 0, 2), error);
  }
});

test("P60 reads throw only for bad options or a disposed host", async () => {
  const { host, inside } = await jobHost();
  const { jobId } = await inside((job) => Promise.all([job.addArtifact(TEXT), job.addBinaryArtifact(BINARY)]));
  const [text, binary] = [host.readJobArtifact, host.readJobBinaryArtifactChunk];
  await assert.rejects(text(uuid(9), "report"), UNAVAILABLE);
  await assert.rejects(text(jobId, "data"), UNAVAILABLE);
  await assert.rejects(text(jobId, "report", { signal: AbortSignal.abort() }), { code: "cancelled" });
  await assert.rejects(binary(jobId, "report", REVISION, 0, 1), UNAVAILABLE);
  await assert.rejects(binary(jobId, "data", sha256("other"), 0, 1), CONFLICT);
  for (const range of [[7, 1], [-1, 1], [0, 0], [0, 65537]]) await assert.rejects(binary(jobId, "data", REVISION, ...range), INVALID);
  assert.throws(() => text(jobId, "report", { timeoutMs: 0 }), INVALID);
  assert.throws(() => binary(jobId, "data", REVISION, 0, 1, { signal: 1 }), INVALID);

  const pending = text(jobId, "report");
  host.deactivate("clerk");
  await assert.rejects(pending, DISPOSED);
  await assert.rejects(text(jobId, "report"), DISPOSED);
  host.dispose();
  assert.throws(() => text(jobId, "report"), DISPOSED);
  assert.throws(() => binary(jobId, "data", REVISION, 0, 1), DISPOSED);
});

test("P60 captures and reads share four slots", async () => {
  const { host, inside, run, faults, clock } = await jobHost();
  const { jobId } = await inside((job) => job.addBinaryArtifact(BINARY));
  const read = () => host.readJobBinaryArtifactChunk(jobId, "data", REVISION, 0, 1, { timeoutMs: 5 });
  for (const kind of ["chunk", "chunk", "chunk", "capture"]) faults.enqueue({ operation: `file.${kind}`, kind: "drop" });
  const timedOut = times(3, () => assert.rejects(read(), /within 5 ms/));
  await run(({ job }) => job.addBinaryArtifact(BINARY));
  assert.equal(host.inspect().binaryOperations, 4);
  await assert.rejects(read(), OVER_BUDGET);
  await inside((job) => assert.rejects(job.addBinaryArtifact(BINARY), OVER_BUDGET));
  await Promise.all([...timedOut, clock.advance(5)]);
  host.cancelJob(uuid(2));
  await settle();
  assert.equal(host.inspect().binaryOperations, 0);
});

test("P70 a job that uses a file, a backend, settings and a binary artifact ends within 128 turns", async () => {
  const permissions = ["workspace.read", "backend.invoke", "settings.read"];
  const settings = { busy: createSettingsStore({ schemaVersion: 1, pluginId: "busy", version: 1, settings: {} }) };
  const { host } = await jobHost({ grants: permissions, settings, backends: { echo: async (input) => input } });
  const activate = (context) =>
    context.registerCommand(command("all"), async (_, { job }) => {
      await context.workspace.readFile("report.txt");
      await context.settings.read();
      await job.addBinaryArtifact(BINARY);
      return job.invokeBackend("echo", 1);
    });
  await host.activate(plugin(activate, { id: "busy", capabilities: ["commands", "settings"], permissions }));
  host.startCommandJob("busy", "all", null, { jobId: uuid(1) });
  await flushTestMicrotasks(128);
  assert.equal(host.getJob(uuid(1)).result, 1);
});
