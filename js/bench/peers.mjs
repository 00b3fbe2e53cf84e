// extsim beside its peers. Exits 1 if a ratio is under what it must reach.
//
//   node js/bench/peers.mjs [TEXT]     only the rows that contain TEXT

import { folderWith, node, outputOf, repository } from "../test/package/project.mjs";
import { median, printHeading, printRow, rounded } from "./measure.mjs";
import { WORKS } from "./works.mjs";

const ROUNDS = 5;
const SHAKE_RUNS = 4000;
const MIN_SHAKE_GAIN = 1.7;

/** @type {(row: string) => boolean} */
const isWanted = (row) => row.includes(process.argv[2] ?? "");

/** @type {<T>(sides: string[], measure: (side: string) => T) => T[][]} They take turns, so that a busy machine slows both alike. */
function inTurns(sides, measure) {
  const rounds = Array.from({ length: ROUNDS }, () => sides.map(measure));
  return sides.map((_, index) => rounds.map((round) => round[index]));
}

/** @type {(ratio: number, must?: number) => string} */
function judged(ratio, must) {
  if (ratio < must) process.exitCode = 1;
  return `${rounded(ratio)}${must ? ` (${ratio < must ? "under" : "must:"} ${must})` : ""}`;
}

printHeading("Work", "Peer", "extsim, ms", "Peer, ms", "Times less CPU", "Peak MiB: extsim, peer");
for (const [index, { work, peer, must }] of WORKS.entries()) {
  if (!isWanted(work + peer)) continue;
  const sides = inTurns(["ours", "theirs"], (side) => JSON.parse(outputOf(node(["js/bench/contender.mjs", `${index}`, side], { cwd: repository }))));
  const [ours, theirs] = sides.map((rounds) => median(rounds.map((it) => it.millis)));
  const peaks = sides.map((rounds) => Math.round(median(rounds.map((it) => it.bytes)) / 2 ** 20));
  printRow(work, peer, rounded(ours), rounded(theirs), judged(theirs / ours, must), peaks.join(", "));
}

if (isWanted("shake")) {
  const args = ["js/bin/extsim.js", "shake", "zoo/storage-lost-update/fixed", "--site=http://a.test=conformance/sites/a.test", "--out", folderWith()];
  const [one, two] = inTurns(["1", "2"], (jobs) => {
    const start = performance.now();
    outputOf(node([...args, `--runs=${SHAKE_RUNS}`, `--jobs=${jobs}`], { cwd: repository }));
    return (1000 * SHAKE_RUNS) / (performance.now() - start);
  }).map(median);
  printHeading("`shake`", "`--jobs 1`", "`--jobs 2`", "Times more");
  printRow("Runs a second", rounded(one), rounded(two), judged(two / one, MIN_SHAKE_GAIN));
}
