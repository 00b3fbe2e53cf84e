// Source maps and coverage, on real builds of a TypeScript project.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { launch } from "extsim";
import { createInstrumenter } from "istanbul-lib-instrument";
import { folderWith } from "../package/project.mjs";

const PROJECT = {
  "dist/manifest.json": JSON.stringify({
    manifest_version: 3,
    name: "Test",
    version: "1.0",
    permissions: ["scripting"],
    host_permissions: ["http://a.test/*"],
    background: { service_worker: "worker.js" },
    content_scripts: [{ matches: ["http://a.test/*"], js: ["content.js"] }],
  }),
  "node_modules/library/index.js": "export function twice(n) { return n * 2; }",
  "src/shared.ts": `import { twice } from "library";

export function label(count: number): string {
  if (count < 0) {
    throw new RangeError("négatif");
  }
  return String(twice(count));
}
`,
  "src/content.ts": 'import { label } from "./shared";\nchrome.runtime.sendMessage(label(location.search ? -1 : 1));\n',
  "src/worker.ts": `import { label } from "./shared";

function inPage(): void {
  if (location.hash) {
    throw new Error("in the page");
  }
}
chrome.runtime.onMessage.addListener((text: string, { tab }: any) => {
  console.log(label(Number(text)));
  chrome.scripting.executeScript({ target: { tabId: tab.id }, func: inPage });
});
`,
};

function built(options) {
  const root = realpathSync(folderWith(PROJECT));
  const build = () =>
    buildSync({ absWorkingDir: root, entryPoints: ["src/worker.ts", "src/content.ts"], outdir: "dist", bundle: true, ...options });
  build();
  return { root, build, extension: join(root, "dist"), coverage: join(root, "coverage") };
}

function lineCounts(folder, file) {
  const records = readFileSync(join(folder, "lcov.info"), "utf8").split("end_of_record");
  const record = records.find((record) => record.includes(`${file}\n`));
  return Object.fromEntries([...record.matchAll(/^DA:(\d+),(\d+)$/gm)].map(([, line, count]) => [line, Number(count)]));
}

const BUILDS = {
  "a linked map": { sourcemap: true },
  "an inline map, minified": { sourcemap: "inline", minify: true },
  "a hidden map without the sources": { sourcemap: "external", sourcesContent: false },
};

for (const [name, options] of Object.entries(BUILDS)) {
  test(`${name} leads errors to the TypeScript, with coverage and without`, async () => {
    const { root, extension, coverage } = built(options);
    for (const more of [{}, { coverage }]) {
      const browser = await launch({ extension, ...more });
      await browser.openTab("http://a.test/?negative");
      await browser.openTab("http://a.test/#hash");
      const [thrown, injected] = browser.takeErrors();
      assert.deepEqual([thrown.url, thrown.line], [join(root, "src/shared.ts"), 5]);
      assert.ok(thrown.stack.includes(`${join(root, "src/content.ts")}:2:`), thrown.stack);
      assert.deepEqual([injected.url, injected.line], [join(root, "src/worker.ts"), 5]);
      await browser.close();
    }
  });

  test(`${name} leads the command to the TypeScript`, () => {
    const { root, coverage } = built(options);
    const bin = fileURLToPath(new URL("../../bin/extsim.js", import.meta.url));
    const args = [bin, "run", "dist", "--open", "http://a.test/?negative", "--coverage", "coverage"];
    const { stdout, status } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stdout, /at src\/shared\.ts:5:\d+\n.*if \(count < 0\) \{\n.*5 \| +throw new RangeError\("négatif"\)/);
    assert.match(stdout, /at .*src\/content\.ts:2:/);
    assert.equal(lineCounts(coverage, "shared.ts")[5], 1);
  });
}

test("coverage adds up over bundles and browsers, and starts anew for an edited file", async () => {
  const { root, build, extension, coverage } = built({ sourcemap: true });
  const visit = async () => {
    const browser = await launch({ extension, coverage });
    await browser.openTab("http://a.test/");
    await browser.close();
  };
  await visit();
  await visit();
  assert.deepEqual(lineCounts(coverage, "shared.ts"), { 4: 4, 5: 0, 7: 4 });
  assert.deepEqual(lineCounts(coverage, "worker.ts"), { 4: 2, 5: 0, 8: 2, 9: 2, 10: 2 });
  const report = JSON.parse(readFileSync(join(coverage, "coverage-final.json"), "utf8"));
  assert.deepEqual(Object.keys(report), ["content", "shared", "worker"].map((name) => join(root, `src/${name}.ts`)));

  writeFileSync(join(root, "src/shared.ts"), `\n${PROJECT["src/shared.ts"]}`);
  build();
  await visit();
  assert.deepEqual(lineCounts(coverage, "shared.ts"), { 5: 2, 6: 0, 8: 2 });
});

test("on a real library, the counts are Istanbul's own", async () => {
  const library = readFileSync(new URL(import.meta.resolve("webextension-polyfill")), "utf8").replace(/\/\/# source.*/, "");
  const source = `var browser = undefined;\n${library}\nbrowser.storage.local.set({ a: 1 }).then(() => browser.storage.local.get());`;
  const manifest = JSON.stringify({ ...JSON.parse(PROJECT["dist/manifest.json"]), permissions: ["storage"], content_scripts: undefined });
  const instrumenter = createInstrumenter({ coverageGlobalScope: "globalThis", coverageGlobalScopeFunc: false });

  const reference = await launch({ extension: folderWith({ "manifest.json": manifest, "worker.js": instrumenter.instrumentSync(source, "a.js") }) });
  const [expected] = Object.values(await reference.worker.evaluate(() => globalThis.__coverage__));
  await reference.close();
  const coverage = folderWith({});
  await (await launch({ extension: folderWith({ "manifest.json": manifest, "worker.js": source }), coverage })).close();
  const [actual] = Object.values(JSON.parse(readFileSync(join(coverage, "coverage-final.json"), "utf8")));

  const at = ({ start, end }) => `${start.line}:${start.column}-${end.line}:${end.column}`;
  const counts = ({ statementMap, s, fnMap, f, branchMap, b }) => [
    Object.entries(s).map(([id, count]) => `${at(statementMap[id])} ${count}`).sort(),
    Object.entries(f).map(([id, count]) => `${at(fnMap[id].loc)} ${count}`).sort(),
    Object.entries(b).map(([id, count]) => `${at(branchMap[id].loc)} ${branchMap[id].type} ${count}`).sort(),
  ];
  assert.ok(Object.values(actual.s).filter(Boolean).length > 50);
  assert.deepEqual(counts(actual), counts(expected));
});

test("a hazard names its line in the TypeScript", async () => {
  const { root, build, extension } = built({ sourcemap: true, minify: true });
  writeFileSync(join(root, "src/worker.ts"), "type Unused = 1;\n\nsetTimeout(console.log, 60_000);\n");
  build();
  const browser = await launch({ extension });
  await browser.clock.advance("1m");
  assert.match(browser.timeline.find(({ hazard }) => hazard === "lost-timer").message, /src.worker\.ts:3:\d+\)\.$/);
  await browser.close();
});
