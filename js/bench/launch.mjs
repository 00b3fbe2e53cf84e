// Launches and closes a browser many times, and prints the process's resident memory along the way.
//
//   node --expose-gc js/bench/launch.mjs [CYCLES]

import { launch } from "extsim";
import { printHeading, printRow, rounded } from "./measure.mjs";

const cycles = Number(process.argv[2] ?? 10_000);
const example = new URL("../../examples/read-later/", import.meta.url);

async function cycle() {
  const browser = await launch({ extension: example, sites: { "https://blog.test": new URL("site", example) } });
  await browser.openTab("https://blog.test/clocks.html");
  await browser.worker.evaluate(() => chrome.storage.local.get());
  await browser.close();
}

printHeading("Cycles", "Resident MiB");
for (let done = 1; done <= cycles; done++) {
  await cycle();
  // Node frees an addon's objects between turns of its loop, which a test runner takes after each test.
  await new Promise(setImmediate);
  if (done % Math.ceil(cycles / 10) > 0) continue;
  globalThis.gc();
  printRow(rounded(done), rounded(process.memoryUsage.rss() / 2 ** 20));
}
