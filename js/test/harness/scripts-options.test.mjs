// The options that node:vm could not offer.

import assert from "node:assert/strict";
import { createHook } from "node:async_hooks";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { createInstrumenter } from "istanbul-lib-instrument";
import { folderWith } from "../package/project.mjs";
import { BOTH, counts, lasting } from "./scripts-support.mjs";

const ENDLESS = [
  "async () => { await 0; for (;;); }",
  "async () => { for (;;) await 0 }",
  "() => { const again = () => void Promise.resolve().then(again); again() }",
  "() => { for (;;) try { new Promise(() => { for (;;); }) } catch {} }",
  "() => ({ get result() { for (;;); } })",
  "() => { throw { toString() { for (;;); } } }",
];

const MEASURED = "async (list, rate = 2) => { await 0; for (const it of list) if (it > 1 && rate) return it * rate; }";

/** `MEASURED` as Istanbul rewrites it, loaded in the host. `counts()` reads the host's counters. */
function instrumented(t, coverageVariable = "__coverage__") {
  const path = `/project/${t.name}/${Math.random()}.js`;
  const instrumenter = createInstrumenter({ coverageVariable, reportLogic: true });
  const func = vm.runInThisContext(instrumenter.instrumentSync(`(${MEASURED})`, path));
  t.after(() => delete globalThis[coverageVariable]?.[path]);
  const { s, f, b, bT } = globalThis[coverageVariable][path];
  return { func, counts: () => structuredClone({ s, f, b, bT }) };
}

for (const [kind, make] of BOTH) {
  describe(kind, () => {
    test("timeout and maxSteps stop endless code wherever it runs, with async hooks on", async (t) => {
      const hook = createHook({ init() {}, before() {}, after() {} }).enable();
      t.after(() => hook.disable());
      for (const source of ENDLESS) {
        for (const [options, message] of [[{ timeout: 10 }, /timed out/], [{ maxSteps: 50_000 }, /Step limit exceeded/]]) {
          const { run, errors } = make(options);
          await assert.rejects(run(source), message);
          assert.deepEqual(errors, []);
        }
      }
    });

    test("maxSteps ends at the same point each time, and counts each entry alone", async () => {
      const lastLine = async () => {
        let last;
        const { run } = make({ maxSteps: 100_000, onConsole: ({ text }) => (last = text) });
        for (let call = 0; call < 4; call++) await run("() => { for (let i = 0; i < 20000; i++); }");
        await assert.rejects(run("() => { for (let i = 0; ; i++) if (i % 100 === 0) console.log(i) }"), /Step limit/);
        return Number(last);
      };
      const first = await lastLine();
      assert.ok(first > 10_000 && first < 100_000);
      assert.equal(await lastLine(), first);
    });

    test("maxMemory fails even if the script catches the error, and other realms go on", async () => {
      const { run } = make({ maxMemory: 4 << 20 });
      const hoard = "async () => { const all = []; try { for (;;) all.push([await 0, 'x'.repeat(9999)]) } catch {} }";
      await assert.rejects(run(hoard), /Memory limit exceeded/);
      await assert.rejects(run("() => void new ArrayBuffer(2 ** 30)", { world: "MAIN" }), /Memory limit exceeded/);
      assert.equal(await run("() => new ArrayBuffer(2 ** 20).byteLength", { documentId: "ad" }), 2 ** 20);
      await assert.rejects(make({ maxMemory: 1 }).run(() => 1), /Memory limit exceeded/);
    });

    test("bad options are refused at creation", () => {
      const file = join(folderWith({ "a.js": "" }), "a.js");
      const bad = { maxSteps: [0, "1"], maxMemory: [1.5], coverage: [1], root: [file, `${file}x`, 1], onConsole: [1] };
      for (const [name, values] of Object.entries(bad)) {
        for (const value of values) assert.throws(() => make({ [name]: value }), new RegExp(`: ${name} must be`));
      }
    });

    test("root loads files in order, and the last one's value is the result", async () => {
      const folder = folderWith({
        "secret.js": "1",
        "dist/a.js": "\ufeffvar seen = ['a']; Promise.resolve().then(() => seen.push('micro')); throw new Error('in a')",
        "dist/lib/b.js": "Promise.resolve([...seen, 'b'])",
      });
      const { run, errors } = make({ root: pathToFileURL(join(folder, "dist")) });
      const load = (...files) => run("", { script: { kind: "files", files } });
      assert.deepEqual(await load("a.js", "/lib/b.js"), ["a", "micro", "b"]);
      assert.deepEqual(errors.splice(0).map(({ message }) => message), ["in a"]);
      await assert.rejects(load("a.js", "c.js"), /Could not load file: 'c.js'/);
      await assert.rejects(load("../secret.js"), /leads outside the folder/);
      fs.writeFileSync(join(folder, "dist/lib/b.js"), "(");
      await assert.rejects(load("a.js", "lib/b.js"), /SyntaxError/);
      assert.deepEqual(errors, []);
    });

    for (const variable of ["__coverage__", "__VITEST_COVERAGE__"]) {
      test(`coverage adds to ${variable} what running in the host would have`, async (t) => {
        const [inGuest, inHost] = [instrumented(t, variable), instrumented(t, variable)];
        const { run } = make({ coverage: true });
        await Promise.all([inGuest.func([]), inHost.func([])]);
        for (const args of [[[1, 3]], [[1, 5], 0]]) {
          assert.equal(await run(inGuest.func, { args }), (await inHost.func(...args)) ?? null);
        }
        assert.deepEqual(inGuest.counts(), inHost.counts());
        assert.equal(inGuest.counts().f[0], 3);
      });
    }

    test("without coverage an instrumented function is explained, and counts nothing", async (t) => {
      const { func, counts } = instrumented(t);
      const before = counts();
      await assert.rejects(make().run(func, { args: [[]] }), /Istanbul coverage instrumentation/);
      assert.deepEqual(counts(), before);
    });

    test("onConsole gets each line with its level and its realm", async () => {
      const lines = [];
      const { run } = make({ onConsole: (line) => lines.push(line) });
      await run("async () => { console.warn('%d items', 2, [1]); await 0; console.assert(false, 'so') }", { world: "MAIN" });
      assert.deepEqual(lines, [
        { documentId: "shop", world: "MAIN", level: "warn", text: "2 items [1]" },
        { documentId: "shop", world: "MAIN", level: "error", text: "Assertion failed: so" },
      ]);
    });

    test("a throw from onConsole fails the call", async () => {
      const { run } = make({ onConsole: ({ text }) => assert.fail(text) });
      await assert.rejects(run(() => console.error("unexpected")), /unexpected/);
    });
  });
}

test("a limit in a bootstrap or a timer invalidates the realm", async () => {
  const { runtime, boot, run, clock } = lasting({ maxSteps: 50_000, clock: true });
  assert.throws(() => boot("for (;;);"), /bootstrap\.js: .*Step limit exceeded/);
  boot("setTimeout(async () => { for (;;) await 0 })");
  assert.throws(() => clock.runAll(), /timer-1\.js: .*Step limit exceeded/);
  await assert.rejects(run(() => 1), /realm invalidated by .*timer-1\.js/);
  assert.deepEqual(counts(runtime), [0, 0]);
});

test("coverage counts a bootstrap's function when a timer runs it", (t) => {
  const { func, counts } = instrumented(t);
  const { boot, clock } = lasting({ coverage: true, clock: true });
  boot(`setInterval(${func}, 5, [])`);
  clock.advance(10);
  assert.equal(counts().f[0], 2);
});
