import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createFaultController, createMemoryJobStore } from "extsim/plugin/testing";
import { assertDeeplyFrozen, DISPOSED, INVALID, OVER_BUDGET } from "./host-support.mjs";
import { CONFLICT, IDENTITY, sha256, storedJobHost, times, uuid } from "./job-support.mjs";

// Written by version 0.1.0. Every later release must open it, so it is never regenerated.
const SAMPLE = JSON.parse(readFileSync(new URL("samples/job-store-v1.json", import.meta.url), "utf8"));

const create = (options) => createMemoryJobStore({ identity: IDENTITY, ...options });

function record(number, fields, snapshotFields) {
  const [base] = SAMPLE.records;
  return { ...base, revision: 1, snapshot: { ...base.snapshot, jobId: uuid(number), ...snapshotFields }, ...fields };
}

test("P67 a version 1 snapshot opens whole, and its jobs can be recovered", async () => {
  const { store, host } = await storedJobHost({ snapshot: SAMPLE });
  assert.equal(JSON.stringify(store.snapshot()), JSON.stringify(SAMPLE));
  const recovered = SAMPLE.records.map(({ snapshot }) => host.recoverJob("clerk", snapshot.jobId));
  assert.deepEqual(recovered.map((recovery) => recovery.record), SAMPLE.records);
  assert.deepEqual(
    recovered.map(({ disposition, record }) => `${record.snapshot.state}, ${disposition}, ${record.contentPolicy}`),
    [
      "succeeded, completed, metadata-only",
      "failed, completed, metadata-only",
      "cancelled, interrupted, metadata-only",
      "timed_out, completed, metadata-only",
      "running, interrupted, metadata-only",
      "succeeded, completed, host-redacted",
    ],
  );
});

test("P67 writes are checked against the identity and the revision, and entries keep their order", async () => {
  const store = create();
  assert.deepEqual(store.limits, { records: 256, recordBytes: 524288, storeBytes: 67108864, retentionMs: 604800000, pendingWrites: 32 });
  assert.deepEqual([store.identity, store.has(uuid(2)), store.get(uuid(2))], [IDENTITY, false, null]);
  assert.deepEqual(await store.write(record(2), 0), record(2));
  await store.write(record(1), 0);
  await assert.rejects(store.write(record(2), 0), CONFLICT);
  await assert.rejects(store.write(record(2, { revision: 3 }), 1), CONFLICT);
  await assert.rejects(store.write(record(3, { revision: 2 }), 1), CONFLICT);
  await assert.rejects(store.write(record(3, { storeId: uuid(1) }), 0), CONFLICT);
  await assert.rejects(store.write(record(3, { extra: 1 }), 0), INVALID);
  await assert.rejects(store.write(record(3, {}, { state: "running" }), 0), INVALID);
  await store.write(record(2, { revision: 2 }), 1);
  assert.deepEqual(store.entries(), [record(2, { revision: 2 }), record(1)]);
  assertDeeplyFrozen(store.entries());
  assert.deepEqual(store.inspect(), { records: 2, bytes: 2 * Buffer.byteLength(JSON.stringify(record(1))), pins: 0, pending: 0 });
  store.dispose();
  assert.throws(() => store.get(uuid(1)), DISPOSED);
});

test("P67 a store holds 256 records of 524288 bytes, and 32 pending writes", async () => {
  const store = create();
  await assert.rejects(store.write(record(0, {}, { result: "x".repeat(524288) }), 0), OVER_BUDGET);
  for (let batch = 0; batch < 8; batch++) {
    const writes = times(32, (index) => store.write(record(batch * 32 + index), 0));
    await Promise.all([...writes, assert.rejects(store.write(record(999), 0), /32 writes are pending/)]);
  }
  await assert.rejects(store.write(record(256), 0), OVER_BUDGET);
  await store.write(record(0, { revision: 2 }), 1);
  assert.equal(create({ snapshot: store.snapshot() }).inspect().records, 256);
});

test("P67 pins are counted, and a flush conflicts with a pending write", async () => {
  const faults = createFaultController();
  const store = create({ faults });
  const [release] = times(2, () => store.pin(uuid(1)));
  times(2, release);
  faults.enqueue({ operation: "store.write", kind: "drop" });
  const dropped = store.write(record(1), 0);
  assert.deepEqual(store.inspect(), { records: 0, bytes: 0, pins: 1, pending: 1 });
  await assert.rejects(store.flush(), CONFLICT);
  faults.dispose();
  await assert.rejects(dropped, DISPOSED);
  await store.flush();
});

test("P67 an unavailable record cannot be read, listed or written", async () => {
  for (const [reason, code] of [["corrupt", "conflict"], ["unsupported", "version_mismatch"]]) {
    const store = create();
    await store.write(record(1), 0);
    store.markUnavailable(uuid(1), reason);
    assert.throws(() => store.get(uuid(1)), { code });
    assert.deepEqual([store.has(uuid(1)), store.entries()], [true, []]);
    await assert.rejects(store.write(record(1, { revision: 2 }), 1), CONFLICT);
    assert.throws(() => store.markUnavailable(uuid(1), "lost"), INVALID);
  }
});

test("P67 a snapshot's hash covers its JSON in the existing key order", async () => {
  const store = create();
  await store.write(record(1, {}, { result: { b: 1, a: 2 } }), 0);
  const { sha256: hash, ...body } = store.snapshot();
  assert.deepEqual([Object.keys(body), hash], [["schemaVersion", "identity", "records"], sha256(JSON.stringify(body))]);
  const reordered = { ...body, records: [record(1, {}, { result: { a: 2, b: 1 } })], sha256: hash };
  assert.throws(() => create({ snapshot: reordered }), CONFLICT);
  assert.throws(() => create({ snapshot: store.snapshot(), identity: { ...IDENTITY, storeId: uuid(1) } }), CONFLICT);
});
