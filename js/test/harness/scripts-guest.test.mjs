// H28 to H35: what holds for the executor and the runtime alike. Guest code is a string where it is not host code too.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { describe, test } from "node:test";
import { executeScript } from "extsim/harness";
import { BOTH, execution, installedHarness, isPending, TARGET } from "./scripts-support.mjs";

for (const [kind, make] of BOTH) {
  describe(kind, () => {
    test("H28 a realm has the language and a console, and nothing of a browser's or the host's", async (t) => {
      const absent = `window self document location chrome browser process require module fetch setTimeout setInterval
        performance queueMicrotask structuredClone hostOnly`.split(/\s+/);
      globalThis.hostOnly = 1;
      t.after(() => delete globalThis.hostOnly);
      const { run } = make();
      const present = (...names) => names.filter((name) => name in globalThis);
      assert.deepEqual(await run(present, { args: [...absent, "Map", "console"] }), ["Map", "console"]);
      assert.equal(await run("() => import('node:fs').then(() => 'loaded', (error) => error.name)"), "TypeError");
    });

    test("H28 arguments are built inside the realm, exactly", async () => {
      const args = [JSON.parse('{"__proto__": [1]}'), "\ud800"];
      const look = (it, text) => [it.__proto__ instanceof Array, it instanceof Object, text.charCodeAt(0)];
      assert.deepEqual(await make().run(look, { args }), [true, true, 0xd800]);
    });

    test("H28 code cannot be made from strings or from WebAssembly", async () => {
      const { run, errors } = make();
      for (const code of ["eval('1')", "new Function('')", "(async () => {}).constructor('')"]) {
        assert.equal(await run(`() => ${code}`), null);
        assert.equal(errors[0].name, "EvalError");
        assert.match(errors.pop().message, /Code generation from strings disallowed/);
      }
      await run(() => new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])));
      await run(() => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])));
      assert.deepEqual(errors.map(({ name }) => name), ["CompileError", "CompileError"]);
    });

    test("H28 any function expression runs, any thenable is awaited, and shorthand does not compile", async () => {
      const { run } = make();
      assert.equal(await run("function named() { return { then: (resolve) => resolve(7) } } // end"), 7);
      await assert.rejects(run({ method() {} }.method), /^Error: Node script executor: .*SyntaxError/);
    });

    test("H29 a target that throws or rejects gives null, and the others keep their results", async (t) => {
      const harness = installedHarness(t);
      const { executor } = make();
      harness.scripting.setExecutor((it) => executor({ ...it, script: { ...it.script, args: [it.target.frameId] } }));
      for (const func of [(frame) => frame || null.x, async (frame) => frame || Promise.reject(1)]) {
        assert.deepEqual(await executeScript({ target: { tabId: 4, allFrames: true }, func }), [
          { frameId: 0, documentId: "shop", result: null },
          { frameId: 2, documentId: "ad", result: 2 },
        ]);
      }
    });

    test("H30 a script exception reaches onScriptError as plain data", async () => {
      const { run, errors } = make();
      const cases = [
        ["new RangeError('far')", "RangeError", "far"],
        ["missing", "ReferenceError", "missing is not defined"],
        ["'text'", "Error", "text"],
        ["undefined", "Error", "undefined"],
        ["Symbol('s')", "Error", "Symbol(s)"],
        ["{ name: 'Own', message: 'words' }", "Own", "words"],
        ["{ name: 1, message: 2, toString: () => 'told' }", "Error", "told"],
        ["{ get name() { throw 1 }, message: 'kept' }", "Error", "kept"],
        ["Object.create(null)", "Error", "#<Object>"],
      ];
      for (const [thrown, name, message] of cases) {
        assert.equal(await run(`() => { throw ${thrown} }`), null);
        assert.deepEqual(errors.splice(0), [{ target: TARGET, name, message }]);
      }
    });

    test("H31 an infrastructure failure fails the request and skips onScriptError", async (t) => {
      const { executor, errors } = make();
      installedHarness(t).scripting.setExecutor(executor);
      const failed = 'executor failed for document "shop": Node script executor: ';
      const target = { tabId: 4 };
      await assert.rejects(executeScript({ target, files: ["a.js"] }), new RegExp(`${failed}files are unsupported`));
      await assert.rejects(executeScript({ target, func: () => new Map() }), new RegExp(`${failed}Unsupported`));
      assert.deepEqual(errors, []);
    });

    test("H31 a throw from onScriptError fails the call", async () => {
      const error = new Error("from the test");
      const { run } = make({ onScriptError: () => assert.fail(error) });
      await assert.rejects(run("() => missing"), (reason) => reason === error);
    });

    test("H32 nothing, a BigInt and a back reference give null, and a Date or a RegExp its own fields", async () => {
      const { run } = make();
      for (const body of ["{}", "undefined", "1n"]) assert.equal(await run(`() => ${body}`), null);
      const ring = "() => { const shared = [1], it = { a: shared, b: shared }; it.in = { it }; return it }";
      assert.deepEqual(await run(ring), { a: [1], b: [1], in: { it: null } });
      const dates = () => [new Date(0), new Date(NaN), /a/g, Object.assign(new Date(), { tag: 1 })];
      assert.deepEqual(await run(dates), [{}, {}, {}, { tag: 1 }]);
    });

    test("H33 data is copied in order, and what JSON lacks becomes null at any depth", async () => {
      const result = await make().run(`() => ({
        z: [undefined, , NaN, -Infinity, 1n, () => {}, Symbol()],
        a: undefined,
        point: new (class { x = 1.5; get inherited() { return 2 } })(),
        get read() { return "é😀" },
        told: { toJSON: () => "no" },
        watched: new Proxy([1, 2], {}),
        ["__proto__"]: 2 ** 53,
        [Symbol()]: 1,
      })`);
      const text = `{"z":[${Array(7).fill("null")}],"a":null,"point":{"x":1.5},"read":"é😀","told":{"toJSON":null},`;
      assert.equal(JSON.stringify(result), `${text}"watched":[1,2],"__proto__":9007199254740992}`);
    });

    test("H33 strings and keys come back exactly, lone surrogates included", async () => {
      const odd = () => ({ "\ud800": "a\udc00\ufffd", "\ud801": ["😀"[0], "😀"], "\ufffd": 1, '"\0\\': '"\0\\', 7: "" });
      assert.deepEqual(await make().run(odd), odd());
    });

    test("H33 a branded object, a throwing getter and too much depth or size are refused", async () => {
      const { run, errors } = make();
      for (const value of ["Map()", "Set()", "Error()", "Uint8Array(1)", "ArrayBuffer(1)", "Promise(() => {})"]) {
        await assert.rejects(run(`() => ({ inside: [new ${value}] })`), /Unsupported executor result type/);
      }
      await assert.rejects(run("() => ({ get a() { throw new Error('unreadable') } })"), /unreadable/);
      await assert.rejects(run("() => new Array(2 ** 32 - 1)"), /larger than the limit/);
      const nest = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);
      assert.deepEqual(await run(nest, { args: [100] }), nest(100));
      await assert.rejects(run(nest, { args: [101] }), /nesting depth \(100\)/);
      assert.deepEqual(errors, []);
    });

    test("H34 a missing coverage counter is explained, even after an await", async () => {
      const { run, errors } = make();
      const explained = /Istanbul coverage instrumentation.*"cov_1a".*uninstrumented source/;
      await assert.rejects(run("() => { cov_1a().s[0]++ }"), explained);
      await assert.rejects(run("async () => { await 0; cov_1a ( ).s[0]++ }"), explained);
      assert.equal(await run("() => { /* cov_1a() */ const cov_2b = () => 'cov_3c()'; return cov_2b() }"), "cov_3c()");
      assert.deepEqual(errors, []);
      for (const body of ["cov_1a", "cov_1a(1)", "(() => 'cov_2b()', cov_1a)"]) await run(`() => ${body}`);
      assert.deepEqual(errors.map(({ message }) => message), Array(3).fill("cov_1a is not defined"));
    });

    test("H35 timeout is checked at creation, and stops a loop", async () => {
      for (const timeout of [0, -1, 1.5, NaN, Infinity, 2 ** 31, "5", null, 5n, () => 5]) {
        assert.throws(() => make({ timeout }), /timeout must be a positive integer/);
      }
      assert.equal(await make({ timeout: 2 ** 31 - 1 }).run(() => 1), 1);
      await assert.rejects(make({ timeout: 10 }).run("() => { for (;;); }"), /Node script executor: .*timed out/);
    });

    test("H35 an abort before or during the call rejects it, and no listener stays", async () => {
      const { executor, errors } = make();
      await assert.rejects(executor(execution("() => missing", { signal: AbortSignal.abort() })), /execution aborted/);
      assert.deepEqual(errors, []);

      const controller = new AbortController();
      const { signal } = controller;
      await executor(execution(() => 1, { signal }));
      assert.equal(getEventListeners(signal, "abort").length, 0);
      const calls = Array.from({ length: 12 }, () => executor(execution(() => new Promise(() => {}), { signal })));
      assert.ok(await isPending(Promise.race(calls)));
      controller.abort();
      await Promise.all(calls.map((call) => assert.rejects(call, /execution aborted/)));
      assert.equal(getEventListeners(signal, "abort").length, 0);
    });
  });
}
