// Launches and closes a browser many times, and prints the time for each and how resident memory grew after warm-up.
//
//   node --expose-gc js/bench/launch.mjs [CYCLES]

import { launch } from "extsim";

const cycles = Number(process.argv[2] ?? 10_000);
const example = new URL("../../examples/read-later/", import.meta.url);

async function cycle() {
  const browser = await launch({ extension: example, sites: { "https://blog.test": new URL("site", example) } });
  await browser.openTab("https://blog.test/clocks.html");
  await browser.worker.evaluate(() => chrome.storage.local.get());
  await browser.close();
}

async function residentAfter(count) {
  for (let done = 0; done < count; done++) await cycle();
  globalThis.gc();
  // Node frees an addon's objects between turns of its loop.
  await new Promise(setImmediate);
  return process.memoryUsage.rss();
}

const warm = await residentAfter(cycles / 10);
const start = performance.now();
const end = await residentAfter(cycles);
console.log(JSON.stringify({ cycles, millisEach: (performance.now() - start) / cycles, warm, growth: end - warm }));
