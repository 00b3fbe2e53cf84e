// Times one side of one work in a process of its own, and prints the result as JSON.
//
//   node js/bench/contender.mjs INDEX ours|theirs

import assert from "node:assert/strict";
import { cpuTime, descendantBytes } from "./measure.mjs";
import { WORKS } from "./works.mjs";

const [index, side] = process.argv.slice(2);
const { answer, [side]: contender } = WORKS[Number(index)];
const work = await contender.prepare();

/** @type {(times: number) => Promise<void>} */
async function repeat(times) {
  for (let done = 0; done < times; done++) assert.deepEqual(await work(), answer);
}

// A browser's memory is sampled during the warm-up, so that the sampling is not timed.
let browserBytes = 0;
const sampler = setInterval(() => (browserBytes = Math.max(browserBytes, contender.startsBrowser ? descendantBytes() : 0)), 200);
await repeat(Math.ceil(contender.times / 4));
clearInterval(sampler);

const start = cpuTime();
await repeat(contender.times);
const millis = (cpuTime() - start) / contender.times;
console.log(JSON.stringify({ millis, bytes: process.resourceUsage().maxRSS * 1024 + browserBytes }));
