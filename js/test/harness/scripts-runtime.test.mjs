// H40 to H52: the lasting runtime.

import assert from "node:assert/strict";
import { test } from "node:test";
import { executeScript } from "extsim/harness";
import { bound, counts, execution, isPending, lasting, TARGET, thrownBy } from "./scripts-support.mjs";

const COUNT = () => (globalThis.count = (globalThis.count ?? 0) + 1);
const GATES = "var gates = {}; var wait = (name) => new Promise((open, fail) => (gates[name] = { open, fail }));";
const FOREVER = () => new Promise(() => {});

test("H40 state lasts, apart for each document, world and runtime", async () => {
  const { run } = lasting();
  const others = [run(COUNT, { world: "MAIN" }), run(COUNT, { documentId: "ad" }), lasting().run(COUNT)];
  assert.deepEqual(await Promise.all([run(COUNT), run(COUNT), ...others]), [1, 2, 1, 1, 1]);
});

test("H41 a realm is made on first use, and only unsettled calls are pending", async () => {
  const { runtime, run, boot } = lasting();
  assert.deepEqual([...counts(runtime), runtime.clock], [0, 0, undefined]);
  boot("new Promise(() => {})");
  run(FOREVER, { world: "MAIN" });
  run(() => void new Promise(() => {}));
  assert.deepEqual(counts(runtime), [2, 1]);
  await assert.rejects(runtime.executor(execution("() => {")), /SyntaxError/);
  assert.throws(() => boot("chrome.runtime.id"), /chrome is not defined/);
});

test("H42 later code sees what a bootstrap declares, and its completion value is ignored", async () => {
  const { run, boot } = lasting();
  assert.equal(boot("var a = 1; let b = 2; class C {}; ({ get then() { a = 0 } })"), undefined);
  boot("const d = b + 1; Promise.reject(new Error('detached'))");
  assert.deepEqual(await run("() => [a, b, C.name, d]"), [1, 2, "C", 3]);
  assert.throws(() => boot("export {}"), /SyntaxError/);
});

test("H43 bad arguments change nothing", async () => {
  const { runtime, run, boot } = lasting();
  for (const documentId of ["", 1, null]) {
    assert.throws(() => boot("", { documentId }), /documentId must be a non-empty string/);
    await assert.rejects(run(COUNT, { documentId }), /documentId must be a non-empty string/);
  }
  assert.throws(() => boot("", { world: "OTHER" }), /unsupported execution world/);
  await assert.rejects(run(COUNT, { world: "main" }), /unsupported execution world/);
  for (const source of [undefined, 1, COUNT]) {
    assert.throws(() => boot(source), /bootstrap source must be classic JavaScript text/);
  }
  for (const filename of ["", 1]) assert.throws(() => boot("", { filename }), /filename must be a non-empty string/);
  for (const args of [{}, "[]", null, COUNT]) await assert.rejects(run(COUNT, { args }), /args must serialize to an array/);
  assert.deepEqual(counts(runtime), [0, 0]);
  await assert.rejects(run("("), /injection-1\.js/);
});

test("H44 an entry delivers what it finished, at once and in the order of finishing", async () => {
  const { runtime, run, boot, errors } = lasting();
  boot(GATES);
  const calls = ["a", "b", "c", "d"].map((name) => run("(name) => wait(name)", { args: [name] }));
  boot("gates.c.fail('third'); gates.b.open(2); gates.a.fail('first')");
  assert.deepEqual(errors.map(({ message }) => message), ["third", "first"]);
  assert.equal(runtime.pendingExecutions, 1);
  assert.ok(await isPending(calls[3]));
  await run("async () => { await 0; gates.d.open(4) }");
  assert.deepEqual(await Promise.all(calls), [null, 2, null, 4]);
});

test("H45 an exception, a refused result, a missing counter and a throwing callback keep the realm", async () => {
  const { run, boot } = lasting({ onScriptError: () => assert.fail("refused") });
  boot("var changes = 0");
  for (const ending of ["throw 1", "return new Map()", "cov_1()"]) {
    await assert.rejects(run(`() => { changes++; ${ending} }`));
  }
  assert.equal(await run("() => changes"), 3);
});

test("H46 a failed bootstrap drops its realm alone, whose calls reject with the same error", async () => {
  const { runtime, run, boot } = lasting();
  await run(COUNT, { world: "MAIN" });
  for (const [source, filename, ending] of [
    ["throw new TypeError('broken')", undefined, "bootstrap.js: TypeError: broken"],
    ["throw null", "relay.js", "relay.js: null"],
    ["gates.a.open(); throw 0", undefined, "bootstrap.js: 0"],
  ]) {
    boot(GATES);
    const call = run("() => wait('a')");
    const error = thrownBy(() => boot(source, { filename }));
    assert.equal(error.message, `document "shop" world ISOLATED, ${ending}`);
    assert.deepEqual(counts(runtime), [1, 0]);
    await assert.rejects(call, (reason) => reason === error);
  }
  assert.equal(await run(COUNT, { world: "MAIN" }), 2);
});

test("H46 an injection that does not compile is named by its number", async () => {
  const { run } = lasting();
  await run(COUNT, { documentId: "ad" });
  const named = /document "shop" world ISOLATED, injection-3\.js: SyntaxError/;
  await Promise.all([run(FOREVER), run("() => {")].map((call) => assert.rejects(call, named)));
});

test("H47 only a successful evaluate recovers an invalidated realm", async () => {
  const { runtime, run, boot } = lasting();
  for (const reason of ["first", "second"]) {
    const { message } = thrownBy(() => boot(`var partial = 1; throw '${reason}'`));
    const advice = `realm invalidated by ${message}; bootstrap it again with runtime.evaluate()`;
    assert.throws(() => boot(1), /bootstrap source/);
    await assert.rejects(run(COUNT), { message: `Node script executor: ${advice}` });
    assert.deepEqual(counts(runtime), [0, 0]);
  }
  boot("");
  assert.equal(await run("() => typeof partial"), "undefined");
});

test("H48 an aborted call's late answer is ignored, and all else goes on", async () => {
  const { runtime, run, boot, clock, errors } = lasting({ clock: true });
  boot(GATES);
  const controller = new AbortController();
  const aborted = run("() => (setTimeout(() => gates.a.fail(gates.b.open(2)), 5), wait('a'))", { signal: controller.signal });
  const other = run("() => wait('b')");
  controller.abort();
  assert.deepEqual(counts(runtime), [1, 1]);
  clock.advance(5);
  await assert.rejects(aborted, /execution aborted/);
  assert.deepEqual([await other, errors], [2, []]);
});

const DROPS = {
  'document "shop" was removed': ({ harness, boot }) => {
    harness.contexts.documents.remove("shop");
    harness.contexts.documents.create(TARGET);
    boot("");
  },
  "was removed": ({ harness }) => harness.reset(),
  "runtime is disposed": ({ runtime }) => runtime.dispose(),
  "bootstrap.js: again": ({ boot }) => thrownBy(() => boot("throw 'again'")),
};
for (const [reason, drop] of Object.entries(DROPS)) {
  test(`H49 a realm that onScriptError drops loses its undelivered answers: ${reason}`, async (t) => {
    const made = bound(t, { onScriptError: () => (made.boot("", { documentId: "ad" }), drop(made)) });
    made.boot(GATES);
    const [before, ...lost] = ["a", "b", "c"].map((name) => made.run("(name) => wait(name)", { args: [name] }));
    made.boot("gates.a.open(1); gates.b.fail(); gates.c.open(3)");
    await Promise.all(lost.map((call) => assert.rejects(call, ({ message }) => message.includes(reason))));
    assert.deepEqual([await before, made.runtime.pendingExecutions], [1, 0]);
  });
}

test("H49 a guest that replaces built-ins cannot break delivery", async () => {
  const { run, boot, errors } = lasting();
  boot(`const global = globalThis, names = Object.getOwnPropertyNames(global);
    Promise.prototype.then = Promise.resolve = JSON.stringify = JSON.parse = Object.keys = Array.isArray = null;
    Array.prototype[Symbol.iterator] = Array.prototype.push = Function.prototype.apply = Function.prototype.call = null;
    Object.prototype.toJSON = () => "spoiled";
    names.forEach((name) => delete global[name]);`);
  assert.deepEqual(await run("async (a, b) => ({ list: [a, await b] })", { args: [1, { c: 2 }] }), { list: [1, { c: 2 }] });
  await run("async () => { throw 'told' }");
  assert.equal(errors[0].message, "told");
});

test("H50 dispose is final and repeatable", async () => {
  const { runtime, run, boot, clock } = lasting({ clock: true });
  const call = run(FOREVER);
  runtime.dispose();
  runtime.dispose();
  assert.deepEqual(counts(runtime), [0, 0]);
  for (const action of [() => boot(""), () => clock.advance(0), () => clock.runAll()]) {
    assert.throws(action, /runtime is disposed/);
  }
  await Promise.all([call, runtime.executor(execution(COUNT))].map((it) => assert.rejects(it, /runtime is disposed/)));
});

test("H51 a bound runtime checks the target, then subscribes once for each document", async () => {
  const cleanups = new Set();
  const documents = {
    get: (id) => (id === "shop" ? TARGET : undefined),
    onRemoved: (_, cleanup) => (cleanups.add(cleanup), () => cleanups.delete(cleanup)),
  };
  const { runtime, run, boot } = lasting({ documents });
  assert.throws(() => boot("", { documentId: "ad" }), /document "ad" does not exist in the bound registry/);
  for (const [field, value] of Object.entries({ tabId: 5, frameId: 1, url: "https://other.test/" })) {
    const mismatch = new RegExp(`target ${field} does not match document "shop" in the bound registry`);
    await assert.rejects(run(COUNT, { target: { ...TARGET, [field]: value } }), mismatch);
  }
  assert.deepEqual([cleanups.size, runtime.realmCount], [0, 0]);

  assert.throws(() => boot("throw 1"));
  const call = run(FOREVER, { world: "MAIN" });
  assert.equal(cleanups.size, 1);
  cleanups.forEach((cleanup) => cleanup());
  assert.deepEqual([cleanups.size, ...counts(runtime)], [0, 0, 0]);
  await assert.rejects(call, /document "shop" was removed/);

  assert.deepEqual([await run(COUNT), cleanups.size], [1, 1]);
  runtime.dispose();
  assert.equal(cleanups.size, 0);
});

test("H51 a reused ID starts clean when bound, and keeps its state when standalone", async (t) => {
  const { harness, run } = bound(t);
  const standalone = lasting();
  await Promise.all([run(COUNT), standalone.run(COUNT)]);
  harness.contexts.documents.remove("shop");
  harness.contexts.documents.create(TARGET);
  assert.deepEqual([await run(COUNT), await standalone.run(COUNT)], [1, 2]);
});

const RESETS = {
  "scripting.executeScript.reset": [(it) => it.scripting.executeScript.reset(), true, true],
  "scripting.reset": [(it) => it.scripting.reset(), false, true],
  "contexts.reset": [(it) => it.contexts.reset(), false, false],
  reset: [(it) => it.reset(), false, false],
};
for (const [name, [reset, keepsRequests, keepsRealms]] of Object.entries(RESETS)) {
  test(`H52 ${name}() keeps what its row says`, async (t) => {
    const { harness, run, clock } = bound(t, { clock: true });
    const later = () => new Promise((resolve) => setTimeout(resolve, 20, "done"));
    const outcome = (call) => call.then(JSON.stringify, String);
    await run(COUNT);
    const [request, direct] = [executeScript({ target: { tabId: 4 }, func: later }), run(later)].map(outcome);
    clock.advance(10);
    reset(harness);
    clock.advance(10);
    assert.match(await request, keepsRequests ? /done/ : /cancelled by reset/);
    assert.match(await direct, keepsRealms ? /done/ : /was removed/);
    assert.deepEqual([await run(COUNT), clock.now], [keepsRealms ? 2 : 1, 20]);
    const next = executeScript({ target: { tabId: 4 }, func: () => "ran" });
    assert.match(await outcome(next), keepsRequests ? /ran/ : /no executor configured/);
  });
}
