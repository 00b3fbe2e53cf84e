// crates/extsim-plugin/tests/it/generated.rs checks that the schemas are current. This checks that they are right.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import Ajv from "ajv";
import { parseManifest } from "extsim/plugin";
import { createTestRecorder, parseTestTrace } from "extsim/plugin/testing";
import { BAD_MANIFESTS, GOOD_MANIFESTS, manifest } from "./host-support.mjs";

const require = createRequire(import.meta.url);

function assertAgreement(name, parse, good, bad) {
  const validate = new Ajv({ strict: true }).compile(require(`extsim/schemas/${name}.schema.json`));
  for (const sample of good) {
    parse(sample);
    assert.ok(validate(sample), JSON.stringify(validate.errors));
  }
  for (const sample of bad) {
    assert.throws(() => parse(sample), { name: "PluginSdkError" });
    assert.ok(!validate(sample), JSON.stringify(sample));
  }
}

/** Copies of an object, with each field in turn removed or of a wrong type, and one with an unknown field. */
function misshapen(object) {
  const replaced = Object.keys(object).flatMap((key) => [undefined, null, true].map((value) => ({ ...object, [key]: value })));
  return [...replaced, { ...object, extra: 1 }];
}

test("the manifest's schema accepts and refuses what parseManifest does", () => {
  const nulls = [null, { label: null }, { order: null }].map((display) => manifest({ display }));
  const bad = [...BAD_MANIFESTS.map(([, sample]) => sample), ...misshapen(manifest()), ...nulls];
  assertAgreement("plugin-manifest", parseManifest, GOOD_MANIFESTS, [...bad, manifest({ protocolVersion: 2 })]);
});

test("the trace's schema accepts and refuses the shapes that parseTestTrace does", () => {
  const fixtures = [{ id: "ping", operation: "backend", input: 1, output: 2 }];
  const recorder = createTestRecorder({ synthetic: true, seed: 2 ** 32 - 1, fixtureVersion: 1, fixtures });
  const empty = recorder.snapshot();
  const event = recorder.record("ping", 1, 2);
  const trace = recorder.snapshot();

  const headers = [{ schemaVersion: 2 }, { seed: -1 }, { seed: 2 ** 32 }, { fixtureVersion: 0 }, { digest: "0" }];
  const fields = [{ sequence: 0 }, { at: -1 }, { fixtureId: "Ping" }, { operation: "dance" }, { sha256: "A".repeat(64) }];
  const events = [...misshapen(event), ...fields.map((field) => ({ ...event, ...field }))];
  const changes = [...headers, ...events.map((bad) => ({ events: [bad] })), { events: Array(1025).fill(event) }];
  const bad = [...misshapen(trace), ...changes.map((change) => ({ ...trace, ...change }))];
  assertAgreement("plugin-trace", parseTestTrace, [empty, trace], bad);
});
