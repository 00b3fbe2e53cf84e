// H36 to H38: the fresh-realm executor.

import assert from "node:assert/strict";
import { test } from "node:test";
import vm from "node:vm";
import { executeScript } from "extsim/harness";
import { createNodeScriptExecutor } from "extsim/harness/node";
import { execution, fresh, installedHarness } from "./scripts-support.mjs";

test("H36 every call has a new realm, in either world", async () => {
  const { run } = fresh();
  const count = () => (globalThis.count = (globalThis.count ?? 0) + 1);
  assert.deepEqual([await run(count), await run(count), await run(count, { world: "MAIN" })], [1, 1, 1]);
  assert.notEqual(await run(() => Math.random()), await run(() => Math.random()));
});

test("H36 a direct call throws for files, bad globals, bad source and a timeout, and else gives a promise", async () => {
  const { executor } = fresh();
  const script = { kind: "files", files: ["a.js"] };
  assert.throws(() => executor(execution("", { script })), /files are unsupported/);
  assert.throws(() => fresh({ globals: { JSON: 1 } }).executor(execution(() => 1)), /intrinsic global/);
  assert.throws(() => executor(execution("() => {")), /SyntaxError/);
  assert.throws(() => fresh({ timeout: 5 }).executor(execution("() => { for (;;); }")), /timed out/);
  await assert.rejects(executor(execution(() => new Set())), /Unsupported executor result type/);
});

test("H37 a dictionary is copied at creation, and each realm gets a writable copy", async () => {
  const globals = { cart: [3, 5], half: "\udc00" };
  const { run } = fresh({ globals });
  globals.cart.push(9);
  for (let call = 0; call < 2; call++) {
    assert.deepEqual(await run("() => { 'use strict'; cart.push(half.charCodeAt()); half = 0; return cart }"), [3, 5, 0xdc00]);
  }
});

test("H37 a factory gives each target its own globals", async (t) => {
  const globals = (target) => (target.frameId === 0 ? { cart: [3, 5] } : {});
  installedHarness(t).scripting.setExecutor(createNodeScriptExecutor({ globals }));
  const results = await executeScript({ target: { tabId: 4, allFrames: true }, func: () => globalThis.cart.length });
  assert.deepEqual(results.map(({ result }) => result), [2, null]);
});

test("H37 no guest code runs if the factory aborts", async () => {
  const controller = new AbortController();
  const { run, errors } = fresh({ globals: () => (controller.abort(), {}) });
  await assert.rejects(run("() => missing", { signal: controller.signal }), /execution aborted/);
  assert.deepEqual(errors, []);
});

test("H38 globals hold only JSON data, whether given at once or by a factory", async () => {
  const ring = {};
  ring.next = [ring];
  const accessor = { get: () => assert.fail("the getter ran"), enumerable: true };
  const refused = {
    "only JSON data, but there is": [() => {}, undefined, NaN, Infinity, 1n, Symbol(), Object.assign([], { length: 2 ** 32 - 1 })],
    cycles: [ring],
    "symbols or accessors": [{ [Symbol()]: 1 }, Object.defineProperty({}, "a", accessor), Object.defineProperty([], 0, accessor)],
    "not DOM or class instances": [new Date(), new Map(), new (class {})()],
    "nesting depth (100)": [Array.from({ length: 100 }).reduce((inner) => [inner], 1)],
  };
  for (const [phrase, values] of Object.entries(refused)) {
    const says = ({ message }) => message.includes(phrase) && message.includes('at globals["value"]');
    for (const value of values) {
      assert.throws(() => fresh({ globals: { value } }), says);
      await assert.rejects(fresh({ globals: () => ({ value }) }).run(() => 1), says);
    }
  }
});

test("H38 shared, prototype-free and other realms' objects are data", async () => {
  const shared = Object.assign(Object.create(null), { a: null });
  const globals = { value: [shared, shared, vm.runInNewContext("({ b: [true] })")] };
  assert.deepEqual(await fresh({ globals }).run("() => value"), [{ a: null }, { a: null }, { b: [true] }]);
});

test("H37 the copy of a global keeps the sign of zero", async () => {
  assert.equal(await fresh({ globals: { zero: -0 } }).run("() => Object.is(zero, -0)"), true);
});

test("H38 a non-dictionary or an intrinsic's name fails at execution", async () => {
  for (const globals of [null, [], "text", () => 1, () => undefined, async () => ({})]) {
    await assert.rejects(fresh({ globals }).run(() => 1), /globals must be a dictionary/);
  }
  for (const name of ["Object", "console", "globalThis", "undefined", "__proto__"]) {
    await assert.rejects(fresh({ globals: { [name]: 1 } }).run(() => 1), /Cannot replace intrinsic global/);
  }
  assert.equal(await fresh({ globals: { document: { title: "Shop" } } }).run("() => document.title"), "Shop");
});
