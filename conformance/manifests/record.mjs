#!/usr/bin/env node
// Loads every extension of cases.mjs in one Chromium, and writes what it said of each to recorded.jsonl.
import { spawn } from "node:child_process";
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import cases from "./cases.mjs";

const LIMIT_MS = 240_000;
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "manifests-")));

function write(name, files) {
  for (const [file, contents] of Object.entries(files)) {
    const target = path.join(scratch, name, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, contents);
  }
  return path.join(scratch, name);
}

// Loaded last, so that its worker runs when every other folder has been tried.
const witness = write("witness", {
  "manifest.json": JSON.stringify({ manifest_version: 3, name: "Witness", version: "1", permissions: ["management"], background: { service_worker: "a.js" } }),
  "a.js": "setTimeout(async () => console.log(`INSTALLED ${(await chrome.management.getAll()).length - 1}`), 5000);",
});
const folders = Object.values(cases).map((files, index) => write(String(index), files));
const browser = spawn(process.env.CHROMIUM ?? "chromium", [
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--noerrdialogs",
  "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr", "--remote-debugging-port=0", "--lang=en-US",
  `--user-data-dir=${path.join(scratch, "profile")}`, `--load-extension=${[...folders, witness]}`, "about:blank",
], { stdio: ["ignore", "ignore", "pipe"], detached: true });
const stop = () => process.kill(-browser.pid, "SIGKILL");
const limit = setTimeout(stop, LIMIT_MS);

const refusals = new Map();
let installed;
for await (const line of readline.createInterface({ input: browser.stderr })) {
  const [, folder, message] = /Failed to load extension from: (\S+)\. (.*)/.exec(line) ?? [];
  if (folder) refusals.set(folder, message.replaceAll(folder, ""));
  installed = /"INSTALLED (\d+)"/.exec(line)?.[1];
  if (installed) { stop(); break; }
}
clearTimeout(limit);
fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 20 });

const lines = Object.entries(cases).map(([name, contents], index) => {
  const files = Object.entries(contents).map(([file, data]) => [file, isUtf8(Buffer.from(data)) ? String(data) : [...data]]);
  return `${JSON.stringify({ name, refusal: refusals.get(folders[index]) ?? null, files: Object.fromEntries(files) })}\n`;
});
const summary = `${lines.length} cases: ${installed} installed, ${refusals.size} refused`;
if (Number(installed) + refusals.size !== lines.length) throw new Error(`Chromium did not account for all ${summary}`);
fs.writeFileSync(new URL("recorded.jsonl", import.meta.url), lines.join(""));
console.log(summary);
