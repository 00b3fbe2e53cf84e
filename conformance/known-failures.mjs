#!/usr/bin/env node
// Runs every suite, calm and shuffled, and holds the cases that disagree with Chromium against known-failures.txt.
// usage: known-failures.mjs --bin PATH [--prune] [--list FILE] [SUITE_DIR...]
// Exits 1 on a failure that is not listed, and on a listed case that passes. --prune removes those; nothing adds any.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs, promisify } from "node:util";
import { root } from "./suite.mjs";

const SCHEDULES = [[], ...["1", "2", "3"].map((seed) => ["--shuffle", "--seed", seed])];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    bin: { type: "string", default: "extsim" },
    list: { type: "string", default: path.join(root, "known-failures.txt") },
    prune: { type: "boolean" },
  },
});
const everySuite = fs.readdirSync(path.join(root, "suites")).map((name) => path.join(root, "suites", name));
const suites = positionals.length ? positionals : everySuite;

/** The cases that disagree on any schedule, each with what went wrong first. */
const failures = new Map();
for (const schedule of SCHEDULES) {
  const args = [path.join(root, "check.mjs"), "--bin", values.bin, "--min", "0", ...schedule, ...suites];
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 1 << 28 });
  const label = schedule.join(" ") || "calm";
  for (const [, name, answers] of stdout.matchAll(/^(\S+)\n( {2}chromium: [^\n]*\n[^\n]*)/gm)) {
    if (!failures.has(name)) failures.set(name, `(${label})\n${answers}`);
  }
  console.log(`${stdout.trimEnd().split("\n").at(-1)} (${label})`);
}

const lines = fs.readFileSync(values.list, "utf8").split(/\r?\n/);
const wasRun = (name) => !positionals.length || suites.some((suite) => name.startsWith(`${path.basename(suite)}/`));
const isStale = (line) => line !== "" && !line.startsWith("#") && wasRun(line) && !failures.has(line);
const unlisted = [...failures].filter(([name]) => !lines.includes(name));
const stale = lines.filter(isStale);

for (const [name, details] of unlisted) console.log(`new failure: ${name} ${details}`);
for (const name of stale) console.log(`${values.prune ? "removed" : "listed, but not a failure"}: ${name}`);
if (values.prune) fs.writeFileSync(values.list, lines.filter((line) => !isStale(line)).join("\n"));
else if (stale.length) console.log(`To remove them: node conformance/known-failures.mjs --bin ${values.bin} --prune`);
process.exitCode = unlisted.length || (stale.length && !values.prune) ? 1 : 0;
