import assert from "node:assert/strict";
import { test } from "node:test";
import { documentIds, fail, harnessWithPages } from "./pages.mjs";

const func = (a) => a;
const never = () => new Promise(() => {});

/** `executions` lists what the executor was called with. */
function setUp(executor = () => undefined, options = {}) {
  const harness = harnessWithPages(options);
  const executions = [];
  harness.scripting.setExecutor((execution) => (executions.push(execution), executor(execution)));
  const inject = (target = {}, rest = {}) => harness.chrome.scripting.executeScript({ target: { tabId: 4, ...target }, func, ...rest });
  return { harness, executions, inject };
}

test("H22 a target picks documents within its tab, frame 0 first and each once", async () => {
  const { inject } = setUp(({ target }) => target.url);
  assert.deepEqual(await inject(), [{ frameId: 0, documentId: "top", result: "https://shop.test/" }]);
  assert.deepEqual(documentIds(await inject({ allFrames: false })), ["top"]);
  assert.deepEqual(documentIds(await inject({ allFrames: true })), ["top", "inner", "outer"]);
  assert.deepEqual(documentIds(await inject({ frameIds: [5, 0, 5] })), ["top", "outer"]);
  assert.deepEqual(documentIds(await inject({ documentIds: ["outer", "inner", "outer"] })), ["inner", "outer"]);
});

test("H23 selectTargets answers at once with a frozen selection, and records no call", () => {
  const harness = harnessWithPages({ contexts: [{ kind: "contentScript", documentId: "top", contextId: "c" }] });
  const targets = harness.scripting.selectTargets({ tabId: 4 });
  assert.deepEqual(targets, [{ ...harness.contexts.documents.get("top"), contextIds: ["c"] }]);
  assert.ok([targets, targets[0], targets[0].contextIds].every(Object.isFrozen));
  assert.throws(() => harness.scripting.selectTargets({ tabId: 1 }), { message: "scripting.executeScript: tab 1 does not exist" });
  assert.deepEqual(harness.calls, []);
});

test("H23 a restricted page needs no permission", async () => {
  assert.deepEqual(documentIds(await setUp().inject({ tabId: 7 })), ["other"]);
});

test("H24 faults are reported in order, before any executor call", async () => {
  const { harness, executions } = setUp();
  const cycle = [];
  cycle.push(cycle);
  // Each has the later faults too, where it can.
  const before = (rest) => ({ target: null, ...rest });
  const at = (target) => ({ func, target });
  for (const [injection, phrase] of [
    [undefined, "injection must be an object"],
    [before({ func, speed: 1 }), 'unsupported injection option "speed"'],
    [before({ func, world: "OTHER" }), "world must be"],
    [before({ func, injectImmediately: 1 }), "injectImmediately must be"],
    [before({}), "exactly one of"],
    [before({ func, files: ["a.js"] }), "exactly one of"],
    [before({ files: [] }), "files must be"],
    [before({ files: ["a.js"], args: [] }), "args cannot"],
    [before({ func: "() => 1" }), "func must be a function"],
    [before({ func: Math.max }), "native or bound"],
    [before({ func: func.bind(null) }), "native or bound"],
    [before({ func, args: {} }), "args must be"],
    [before({ func, args: cycle }), "circular"],
    [before({ func, args: [1n] }), "BigInt"],
    [at(null), "target must be an object"],
    [at({ tabId: -1, frame: 1 }), "unsupported target option"],
    [at({ tabId: -1, allFrames: 1 }), "tabId must be a non-negative integer"],
    [at({ tabId: "4" }), "tabId must be a non-negative integer"],
    [at({ tabId: 1, allFrames: 1 }), "tab 1 does not exist"],
    [at({ tabId: 4, allFrames: 1, frameIds: [], documentIds: [] }), "must be a boolean"],
    [at({ tabId: 4, allFrames: true, frameIds: [] }), "mutually exclusive"],
    [at({ tabId: 4, frameIds: [0], documentIds: [] }), "mutually exclusive"],
    [at({ tabId: 4, frameIds: [] }), "non-empty array of non-negative integers"],
    [at({ tabId: 4, frameIds: [8, 0.5] }), "non-empty array of non-negative integers"],
    [at({ tabId: 4, documentIds: "top" }), "non-empty array of document IDs"],
    [at({ tabId: 4, documentIds: ["top", "other"] }), 'document "other" does not exist in tab 4'],
    [at({ tabId: 4, documentIds: ["TOP"] }), 'document "TOP" does not exist in tab 4'],
    [at({ tabId: 4, frameIds: [0, 8] }), "frame 8 has no registered document"],
    [at({ tabId: 9 }), "frame 0 has no registered document"],
    [at({ tabId: 9, allFrames: true }), "no registered documents"],
  ]) {
    await assert.rejects(harness.chrome.scripting.executeScript(injection), ({ message }) => {
      assert.ok(message.startsWith("scripting.executeScript: ") && message.includes(phrase), `${phrase} in: ${message}`);
      return true;
    });
  }
  assert.deepEqual([executions, harness.scripting.pendingExecutions], [[], 0]);
  harness.scripting.setExecutor(undefined);
  await assert.rejects(harness.chrome.scripting.executeScript(null), /no executor configured/);
});

test("H24 a function that only mentions native code is accepted", async () => {
  assert.equal((await setUp().inject({}, { func: () => "function () { [native code] }" })).length, 1);
});

test("H25 the executor runs for each target before executeScript returns, with its own arguments", () => {
  const { executions, inject } = setUp(({ script }) => script.args?.[0].seen.push("once"));
  inject({ frameIds: [0, 2] }, { args: [{ seen: [], when: new Date(0), gone: undefined }] });
  const script = { kind: "function", source: "(a) => a", args: [{ seen: ["once"], when: "1970-01-01T00:00:00.000Z" }] };
  assert.deepEqual(executions.map((it) => [it.target.frameId, it.script, it.world, it.injectImmediately]), [
    [0, script, "ISOLATED", false],
    [2, script, "ISOLATED", false],
  ]);
  inject({}, { func: undefined, files: ["a.js"], world: "MAIN", injectImmediately: true });
  const [first, second, { signal, target: _, ...third }] = executions;
  assert.deepEqual(third, { script: { kind: "files", files: ["a.js"] }, world: "MAIN", injectImmediately: true });
  assert.deepEqual([first.signal === second.signal, first.signal === signal], [true, false]);
});

test("H25 a pending request keeps its executor", async () => {
  const { harness, inject } = setUp(() => (harness.scripting.setExecutor(() => "new"), "old"));
  assert.deepEqual((await inject({ frameIds: [0, 2] })).map(({ result }) => result), ["old", "old"]);
});

test("H26 a result is awaited and copied through JSON", async () => {
  const resultOf = async (value) => (await setUp(() => value).inject())[0].result;
  // oxlint-disable-next-line no-thenable
  assert.deepEqual(await resultOf({ then: (resolve) => resolve({ a: [undefined, NaN], b: undefined }) }), { a: [null, null] });
  assert.equal(await resultOf(undefined), undefined);
  const cycle = {};
  cycle.self = cycle;
  for (const refused of [cycle, 1n, func, Symbol("s")]) {
    await assert.rejects(resultOf(refused), /executor failed for document "top"/);
  }
});

test("H26 one failing target fails the request and aborts its signal", async () => {
  const { executions, inject } = setUp(({ target }) => (target.frameId === 2 ? fail("broken") : never()));
  await assert.rejects(inject({ allFrames: true }), {
    message: 'scripting.executeScript: executor failed for document "inner": broken',
    cause: new Error("broken"),
  });
  assert.deepEqual(executions.map(({ signal }) => signal.aborted), [true, true, true]);
});

test("H26 the callback runs asynchronously, with lastError on failure", async () => {
  const { chrome } = setUp(() => 1).harness;
  for (const [tabId, expected] of [
    [4, [[{ frameId: 0, documentId: "top", result: 1 }], undefined]],
    [1, [undefined, { message: "scripting.executeScript: tab 1 does not exist" }]],
  ]) {
    let returned = false;
    const seen = new Promise((resolve) => {
      chrome.scripting.executeScript({ target: { tabId }, func }, (all) => resolve([returned, all, chrome.runtime.lastError]));
      returned = true;
    });
    assert.deepEqual(await seen, [true, ...expected]);
  }
});

for (const [end, phrase] of [
  [(it) => it.scripting.cancelExecutions(), /cancelled by test/],
  [(it) => it.scripting.reset(), /cancelled by reset/],
  [(it) => it.contexts.reset(), /cancelled by reset/],
  [(it) => it.contexts.remove("c"), /context "c" was disposed$/],
  [(it) => it.contexts.documents.remove("inner"), /document "inner" was removed/],
  [(it) => it.chrome.tabs.remove(4), /document "top" was removed/],
]) {
  test(`H27 a request ends with "${phrase.source}" on ${end}`, async () => {
    const late = [];
    const contexts = [{ kind: "contentScript", documentId: "top", contextId: "c" }];
    const { harness, executions, inject } = setUp(() => new Promise((_, reject) => late.push(reject)), { contexts });
    const request = inject({ allFrames: true });
    assert.equal(harness.scripting.pendingExecutions, 1);
    end(harness);
    assert.deepEqual([harness.scripting.pendingExecutions, executions[0].signal.aborted], [0, true]);
    for (const reject of late) reject(new Error("too late"));
    await assert.rejects(request, phrase);
  });
}

test("H27 losing a later context or another document leaves a request alone", () => {
  const { harness, inject } = setUp(never);
  inject();
  harness.contexts.remove(harness.contexts.create({ kind: "contentScript", documentId: "top" }).info.contextId);
  harness.contexts.documents.remove("outer");
  harness.scripting.executeScript.reset();
  assert.equal(harness.scripting.pendingExecutions, 1);
});

test("H27 an executor that ends the request is not called for the other targets", async () => {
  const { harness, executions, inject } = setUp(() => harness.contexts.documents.remove("top"));
  await assert.rejects(inject({ allFrames: true }), /was removed/);
  assert.equal(executions.length, 1);
});

test("H74 registered content scripts are state, which scripting.reset restores", async () => {
  const script = (id) => ({ id, matches: ["https://*/*"], js: ["content.js"] });
  const { harness, inject } = setUp(never, { registeredContentScripts: [script("first")] });
  const { scripting } = harness.chrome;
  const ids = async () => (await scripting.getRegisteredContentScripts()).map(({ id }) => id);
  await scripting.registerContentScripts([script("second")]);
  await assert.rejects(scripting.registerContentScripts([script("first")]), /Duplicate script ID/);
  assert.deepEqual(await ids(), ["first", "second"]);
  harness.scripting.reset();
  assert.deepEqual([harness.calls, await ids()], [[], ["first"]]);
  await assert.rejects(inject(), /no executor configured/);
});
