import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserHarness, createExtensionContextFixture, createTabFixture } from "extsim/harness";
import { documentIds, fail, harnessWithPages, saying } from "./pages.mjs";

const ORIGIN = "chrome-extension://test-extension-id";
const contextIds = (contexts) => contexts.map(({ contextId }) => contextId);

test("H17 a document takes its defaults from its tab", () => {
  const { documents } = createBrowserHarness({ tabs: [createTabFixture({ id: 4, windowId: 2, incognito: true })] }).contexts;
  assert.deepEqual(documents.list(), []);
  const inTab = { url: "https://a.test/", origin: "https://a.test", tabId: 4, frameId: 0, windowId: 2, incognito: true };
  assert.deepEqual(documents.create({ tabId: 4, url: "HTTPS://A.test:443" }), { documentId: "test-document-1", ...inTab });
  const url = "moz-extension://id/popup.html";
  const outside = { url, origin: "moz-extension://id", tabId: -1, frameId: -1, windowId: -1, incognito: false };
  assert.deepEqual(documents.create({ url }), { documentId: "test-document-2", ...outside });
});

test("H17 a refused document changes nothing", () => {
  const { documents } = harnessWithPages().contexts;
  const url = "https://a.test";
  for (const [options, phrase] of [
    [{ url: "/relative" }, "invalid absolute URL"],
    [{}, "invalid absolute URL"],
    [{ url, documentId: "top" }, "already exists"],
    [{ url, tabId: 99 }, "tab 99 does not exist"],
    [{ url, tabId: 4 }, "already has a document"],
    [{ url, tabId: 4, frameId: -1 }, "invalid frameId"],
    [{ url, tabId: 4, frameId: 8, parentFrameId: 8 }, "another registered frame"],
    [{ url, tabId: 7, frameId: 8, parentFrameId: 5 }, "another registered frame"],
    [{ url, tabId: 9, windowId: 2 }, "disagrees with its tab"],
    [{ url, tabId: 9, incognito: true }, "disagrees with its tab"],
  ]) {
    assert.throws(() => documents.create(options), saying(phrase));
  }
  assert.equal(documents.list().length, 4);
  assert.equal(documents.create({ url }).documentId, "test-document-1");
});

test("H17 documents are copies, follow a moved tab and outlive tabs.update", async () => {
  const { chrome, contexts } = harnessWithPages();
  contexts.documents.get("top").url = "changed";
  await chrome.tabs.update(4, { url: "https://elsewhere.test/" });
  await chrome.tabs.move(4, { windowId: 2, index: 0 });
  const { url, windowId } = contexts.documents.get("top");
  assert.deepEqual([url, windowId], ["https://shop.test/", 2]);
  assert.equal(contexts.documents.get("missing"), undefined);
});

for (const [what, remove, left] of [
  ["frame 0 removes the tab's documents", (it) => it.contexts.documents.remove("top"), ["other"]],
  ["a child removes its descendants", (it) => it.contexts.documents.remove("outer"), ["top", "other"]],
  ["a tab removes its documents", (it) => it.chrome.tabs.remove(4), ["other"]],
  ["a window removes its documents", (it) => it.chrome.windows.remove(2), ["top", "outer", "inner"]],
  ["a tab by tabs.set removes its documents", (it) => it.tabs.set([createTabFixture({ id: 7 })]), ["other"]],
  ["a window by windows.set removes its documents", (it) => it.windows.set([{ id: 2 }]), ["other"]],
  ["nothing but an event removes none", (it) => it.tabs.events.onRemoved.emit(4, {}), ["top", "outer", "inner", "other"]],
]) {
  test(`H18 removing ${what}`, () => {
    const harness = harnessWithPages();
    remove(harness);
    assert.deepEqual(documentIds(harness.contexts.documents.list()), left);
  });
}

test("H18 documents vanish, then contexts are disposed, then cleanups run, and errors come last", () => {
  const { contexts } = harnessWithPages();
  const seen = [];
  contexts.documents.onRemoved("top", () => fail("broken"));
  contexts.documents.onRemoved("top", () => seen.push("cleanup"));
  contexts.create({ kind: "contentScript", documentId: "inner" }).onDispose(() => seen.push(documentIds(contexts.documents.list())));
  assert.throws(() => contexts.documents.remove("top"), (error) => {
    assert.deepEqual(error.errors, [new Error("broken")]);
    return error.message.includes("document cleanup failed");
  });
  assert.deepEqual(seen, [["other"], "cleanup"]);
});

test("H18 a cleanup's error fails the call that closed the tab", async () => {
  const { chrome, contexts } = harnessWithPages();
  contexts.documents.onRemoved("top", () => fail("broken"));
  await assert.rejects(chrome.tabs.remove(4), /document cleanup failed/);
  await assert.rejects(chrome.tabs.get(4), /No tab with id: 4/);
});

test("H18 onRemoved needs a live document, unsubscribes, and does not follow a reused ID", () => {
  const { documents } = harnessWithPages().contexts;
  assert.throws(() => documents.onRemoved("missing", () => {}), /does not exist/);
  let runs = 0;
  const count = () => runs++;
  documents.onRemoved("top", count)();
  documents.onRemoved("top", count);
  documents.remove("top");
  documents.create({ documentId: "top", tabId: 4, url: "https://a.test" });
  documents.remove("top");
  assert.equal(runs, 1);
});

test("H19 each kind of context has its default URL and type", () => {
  const { contexts } = harnessWithPages();
  const made = [
    { kind: "background" },
    { kind: "extensionPage" },
    { kind: "extensionPage", contextType: "POPUP", url: `${ORIGIN}/popup.html` },
    { kind: "offscreen" },
    { kind: "contentScript", tabId: 9, url: "https://a.test" },
    { kind: "contentScript", documentId: "top", contextId: "mine" },
  ].map((options) => contexts.create(options).info);
  assert.deepEqual(made.map(({ contextId, contextType, documentId, url }) => [contextId, contextType, documentId, url]), [
    ["test-context-1", "BACKGROUND", undefined, `${ORIGIN}/background.js`],
    ["test-context-2", "TAB", "test-document-1", `${ORIGIN}/index.html`],
    ["test-context-3", "POPUP", "test-document-2", `${ORIGIN}/popup.html`],
    ["test-context-4", "OFFSCREEN_DOCUMENT", "test-document-3", `${ORIGIN}/offscreen.html`],
    ["test-context-5", undefined, "test-document-4", "https://a.test/"],
    ["mine", undefined, "top", "https://shop.test/"],
  ]);
  assert.deepEqual(contexts.list(), made);
});

test("H19 a refused context leaves no document behind", () => {
  const { contexts } = harnessWithPages();
  contexts.create({ kind: "background", contextId: "taken" });
  for (const [options, phrase] of [
    [{ kind: "extensionPage", contextId: "taken" }, "already exists"],
    [{ kind: "contentScript", url: "https://a.test" }, "needs a tab document"],
    [{ kind: "contentScript", documentId: "missing" }, "does not exist"],
    [{ kind: "contentScript", documentId: "top", tabId: 7 }, "tabId disagrees"],
    [{ kind: "background", documentId: "top" }, "cannot have a document"],
    [{ kind: "offscreen", tabId: 9 }, "cannot belong to a tab"],
    [{ kind: "offscreen", contextType: "POPUP" }, "invalid contextType"],
    [{ kind: "worker" }, "unknown variant"],
  ]) {
    assert.throws(() => contexts.create(options), saying(phrase));
  }
  assert.deepEqual([contexts.list().length, contexts.documents.list().length], [1, 4]);
});

test("H19 the constructor's ExtensionContext records come back as they were given", async () => {
  const page = { documentId: "page", documentOrigin: ORIGIN, documentUrl: `${ORIGIN}/a.html`, frameId: 0, windowId: 1 };
  const records = [
    createExtensionContextFixture(),
    createExtensionContextFixture({ contextId: "popup", contextType: "POPUP", windowId: 8 }),
    createExtensionContextFixture({ contextId: "tab", contextType: "TAB", tabId: 1, ...page }),
  ];
  const { chrome } = createBrowserHarness({ tabs: [createTabFixture()], contexts: records });
  assert.deepEqual(await chrome.runtime.getContexts({}), records);
  await chrome.tabs.remove(1);
  assert.deepEqual(await chrome.runtime.getContexts({}), records.slice(0, 2));
});

test("H19 contexts.reset brings back the constructor's registry as new, where its tabs are left", async () => {
  const harness = harnessWithPages({ contexts: [{ kind: "background" }, { kind: "contentScript", documentId: "other" }] });
  const { contexts } = harness;
  const old = contexts.get("test-context-1");
  contexts.create({ kind: "offscreen" });
  await harness.chrome.tabs.remove(7);
  contexts.reset();
  assert.deepEqual([old.disposed, contexts.get("test-context-1").disposed], [true, false]);
  assert.deepEqual(contextIds(contexts.list()), ["test-context-1"]);
  assert.deepEqual(documentIds(contexts.documents.list()), ["top", "outer", "inner"]);
});

test("H20 removing a context ends all that hangs on it, and leaves its document", async () => {
  const { contexts } = harnessWithPages();
  const context = contexts.create({ kind: "contentScript", documentId: "top", contextId: "c" });
  assert.equal(contexts.get("c"), context);
  assert.equal(await context.track(Promise.resolve(3)), 3);
  const seen = [];
  const tracked = context.track(new Promise(() => {}));
  context.onMessage.on(() => {});
  context.onDispose(() => seen.push(context.disposed, context.signal.aborted, context.onMessage.listenerCount()));
  contexts.remove("c");
  assert.deepEqual(seen, [true, true, 0]);
  await assert.rejects(tracked, /Browser test context "c" was disposed/);
  await assert.rejects(context.track(Promise.resolve()), /was disposed/);
  assert.deepEqual([contexts.get("c"), context.info.documentId, contexts.documents.list().length], [undefined, "top", 4]);
});

test("H21 getContexts leaves out content scripts, and a filter's fields must all match", async () => {
  const { chrome, contexts } = harnessWithPages({
    contexts: [
      { kind: "background", contextId: "worker" },
      { kind: "extensionPage", contextId: "page", tabId: 9 },
      { kind: "extensionPage", contextId: "private", contextType: "POPUP", incognito: true },
      { kind: "contentScript", contextId: "script", documentId: "top" },
    ],
  });
  const found = async (filter) => contextIds(await chrome.runtime.getContexts(filter));
  assert.deepEqual(await found({}), ["worker", "page", "private"]);
  assert.deepEqual(await found({ contextTypes: ["TAB", "POPUP"], incognito: false }), ["page"]);
  assert.deepEqual(await found({ incognito: true }), ["private"]);
  assert.deepEqual(await found({ tabIds: [4] }), []);
  assert.deepEqual(contextIds(contexts.list({ tabIds: [4, 9] })), ["page", "script"]);
  assert.deepEqual(contextIds(contexts.list({ kinds: ["background", "contentScript"] })), ["worker", "script"]);
});
