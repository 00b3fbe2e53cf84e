// H62 to H64: whole scenarios, through a harness.

import assert from "node:assert/strict";
import { test } from "node:test";
import { executeScript } from "extsim/harness";
import { bound, counts, TARGET } from "./scripts-support.mjs";

const target = { tabId: 4 };

async function retry() {
  for (globalThis.tries = 1; globalThis.tries < 10; globalThis.tries++) {
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  return { tries: globalThis.tries, at: Date.now() };
}

const FORMS = {
  promise: (api, injection) => api.scripting.executeScript(injection),
  callback: (api, injection) => new Promise((resolve) => api.scripting.executeScript(injection, resolve)),
};
for (const [form, send] of Object.entries(FORMS)) {
  test(`H62 a retry loop ends at 2700 ms and not at 2699, in ${form} form`, async (t) => {
    const { harness, runtime, clock } = bound(t, { clock: { epoch: 1000 } });
    const loop = send(harness.chrome, { target, func: retry });
    clock.advance(2699);
    assert.equal(runtime.pendingExecutions, 1);
    assert.equal((await send(harness.chrome, { target, func: () => globalThis.tries }))[0].result, 9);
    clock.advance(1);
    assert.equal(runtime.pendingExecutions, 0);
    assert.deepEqual(await loop, [{ frameId: 0, documentId: "shop", result: { tries: 10, at: 3700 } }]);
  });
}

const MANAGER = `globalThis.manager = new Map([["shop", {
  count: 0,
  next() { return ++this.count },
  nothing() {},
  fail() { throw new RangeError("out of stock") },
  wait() { return new Promise((resolve) => (globalThis.release = resolve)) },
}]])`;

async function remote(name, method, tries) {
  try {
    while (!globalThis.manager && --tries > 0) await new Promise((resolve) => setTimeout(resolve, 300));
    if (!globalThis.manager) throw new Error("no manager");
    const result = await globalThis.manager.get(name)[method]();
    return result === undefined ? { ok: true, hasResult: false } : { ok: true, hasResult: true, result };
  } catch ({ name, message }) {
    return { ok: false, error: { name, message } };
  }
}

function open({ result: answer }) {
  if (typeof answer?.ok !== "boolean") throw new Error(`malformed answer: ${JSON.stringify(answer)}`);
  if (!answer.ok) throw Object.assign(new Error(answer.error.message), { name: answer.error.name });
  return answer.hasResult ? answer.result : undefined;
}

const call = async (method) => open((await executeScript({ target, func: remote, args: ["shop", method, 10] }))[0]);

test("H63 a relay calls methods that count, return nothing, throw and wait", async (t) => {
  const { boot } = bound(t, { clock: true });
  boot(MANAGER);
  assert.deepEqual([await call("next"), await call("next"), await call("nothing")], [1, 2, undefined]);
  await assert.rejects(call("fail"), { name: "RangeError", message: "out of stock" });
  const waiting = call("wait");
  boot("release('paid')");
  assert.equal(await waiting, "paid");
});

for (const [during, bootstrap] of [["a wait", `${MANAGER}; manager.get("shop").next()`], ["a retry", ""]]) {
  test(`H63 removing the document during ${during} leaves nothing, and a new one starts over`, async (t) => {
    const { harness, runtime, boot, clock } = bound(t, { clock: true });
    boot(bootstrap);
    const waiting = call("wait");
    harness.contexts.documents.remove("shop");
    await assert.rejects(waiting, /removed/);
    clock.runAll();
    assert.deepEqual([...counts(runtime), harness.scripting.pendingExecutions, clock.now], [0, 0, 0, 0]);
    harness.contexts.documents.create(TARGET);
    boot(MANAGER);
    assert.equal(await call("next"), 1);
  });
}

test("H63 a call after a throwing bootstrap says that the realm is invalid", async (t) => {
  const { boot } = bound(t, { clock: true });
  assert.throws(() => boot(`${MANAGER}; throw new Error("half loaded")`), /half loaded/);
  await assert.rejects(call("next"), /realm invalidated by .*half loaded/);
});

test("H63 after a reset, a relay works once the executor and the manager are back", async (t) => {
  const { harness, executor, boot } = bound(t, { clock: true });
  boot(MANAGER);
  await call("next");
  harness.reset();
  await assert.rejects(call("next"), /no executor configured/);
  harness.scripting.setExecutor(executor);
  boot(MANAGER);
  assert.equal(await call("next"), 1);
});

test("H63 a waiting call finds a manager that comes late", async (t) => {
  const { runtime, boot, clock } = bound(t, { clock: true });
  const waiting = call("next");
  clock.advance(300);
  boot(MANAGER);
  assert.equal(runtime.pendingExecutions, 1);
  clock.advance(300);
  assert.equal(await waiting, 1);
});

test("H63 with no manager a call ends at 2700 ms, or at once for all frames", async (t) => {
  const { clock } = bound(t, { clock: true });
  const all = await executeScript({ target: { ...target, allFrames: true }, func: remote, args: ["shop", "next", 1] });
  assert.deepEqual([all.map(({ result }) => result.error.message), clock.now], [["no manager", "no manager"], 0]);
  const waiting = call("next");
  clock.runAll();
  await assert.rejects(waiting, /no manager/);
  assert.equal(clock.now, 2700);
});

test("H64 a consumer that rejects in the guest gets null, which an adapter can tell from an answer", async (t) => {
  const { errors } = bound(t, { clock: true });
  const [answer] = await executeScript({ target, func: () => Promise.reject(new Error("no manager")) });
  assert.throws(() => open(answer), /malformed answer: null/);
  assert.equal(errors[0].message, "no manager");
});
