// The CPU time of one injection into a fresh realm, beside the least that node:vm needs for the same work.

import assert from "node:assert/strict";
import vm from "node:vm";
import { createNodeScriptExecutor } from "extsim/harness/node";

const ROUNDS = 7;
const CALLS = 400;

const source = "async (a, b) => ({ sum: a + b })";
const executor = createNodeScriptExecutor();
const { signal } = new AbortController();

const contenders = {
  extsim: (args) =>
    executor({ target: { documentId: "shop" }, script: { kind: "function", source, args }, world: "MAIN", signal }),
  "node:vm": async (args) => {
    const context = vm.createContext({}, { codeGeneration: { strings: false, wasm: false } });
    const code = `(${source})(...${JSON.stringify(args)}).then(JSON.stringify)`;
    return JSON.parse(await vm.runInContext(code, context));
  },
};

async function microsecondsEach(inject) {
  const start = process.cpuUsage();
  for (let call = 0; call < CALLS; call++) assert.equal((await inject([call, 1])).sum, call + 1);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / CALLS;
}

// They take turns, so that a busy machine slows both alike.
const samples = { extsim: [], "node:vm": [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, inject] of Object.entries(contenders)) samples[name].push(await microsecondsEach(inject));
}
const [ours, theirs] = Object.values(samples).map((times) => times.toSorted((a, b) => a - b)[ROUNDS >> 1]);
console.log(`extsim ${ours.toFixed(0)} µs, node:vm ${theirs.toFixed(0)} µs, ratio ${(ours / theirs).toFixed(2)}`);
