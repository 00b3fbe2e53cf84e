import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserHarness } from "extsim/harness";

const PARAMETERS = { url: "parser.html", reasons: ["DOM_PARSER"], justification: "Parse feeds" };

function hold(gate) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  gate.setImplementation(() => held);
  return release;
}

test("H71 one offscreen document may exist, outside any tab", async () => {
  const { chrome, offscreen, contexts } = createBrowserHarness();
  await assert.rejects(chrome.offscreen.closeDocument(), /no current offscreen document/i);
  await chrome.offscreen.createDocument(PARAMETERS);
  await assert.rejects(chrome.offscreen.createDocument(PARAMETERS), /only a single offscreen document/i);

  const [{ contextId, tabId, windowId, frameId, documentUrl }] = await chrome.runtime.getContexts({
    contextTypes: ["OFFSCREEN_DOCUMENT"],
  });
  assert.deepEqual([tabId, windowId, frameId, documentUrl], [-1, -1, 0, chrome.runtime.getURL("parser.html")]);
  assert.equal(offscreen.context, contexts.get(contextId));

  await chrome.offscreen.closeDocument();
  assert.deepEqual([await chrome.offscreen.hasDocument(), offscreen.context], [false, undefined]);
  assert.deepEqual(contexts.documents.list(), []);
});

test("H71 an offscreen context that a test registers is the offscreen document", async () => {
  const { chrome, contexts } = createBrowserHarness();
  const context = contexts.create({ kind: "offscreen" });
  assert.equal(await chrome.offscreen.hasDocument(), true);
  contexts.remove(context.info.contextId);
  assert.equal(await chrome.offscreen.hasDocument(), false);
});

test("H72 creation checks its parameters", async () => {
  const { chrome, offscreen } = createBrowserHarness();
  const create = (overrides) => chrome.offscreen.createDocument({ ...PARAMETERS, ...overrides });
  await assert.rejects(create({ url: "https://shop.test/" }), /Invalid URL/);
  await assert.rejects(create({ reasons: [] }), /`reason` must be provided/);
  assert.throws(() => create({ reasons: ["FUN"] }), /Value must be one of/);
  assert.deepEqual(offscreen.beforeCreate.calls, []);
  await create({ reasons: ["TESTING"] });
});

test("H72 beforeCreate and beforeClose delay the change, and overlapping calls fail", async () => {
  const { chrome, offscreen } = createBrowserHarness();
  const [releaseCreate, releaseClose] = [hold(offscreen.beforeCreate), hold(offscreen.beforeClose)];
  const created = chrome.offscreen.createDocument(PARAMETERS);
  await assert.rejects(chrome.offscreen.createDocument(PARAMETERS), /only a single offscreen document/i);
  assert.equal(offscreen.context, undefined);
  releaseCreate();
  await created;

  const closed = chrome.offscreen.closeDocument();
  await assert.rejects(chrome.offscreen.closeDocument(), /no current offscreen document/i);
  assert.equal(offscreen.context.disposed, false);
  releaseClose();
  await closed;
  assert.equal(offscreen.context, undefined);
});

test("H72 a failing gate fails the call and changes nothing", async () => {
  const { chrome, offscreen } = createBrowserHarness();
  offscreen.beforeCreate.failNext(new Error("no memory"));
  await assert.rejects(chrome.offscreen.createDocument(PARAMETERS), /no memory/);
  await chrome.offscreen.createDocument(PARAMETERS);
  offscreen.beforeClose.failNext(new Error("busy"));
  await assert.rejects(chrome.offscreen.closeDocument(), /busy/);
  assert.equal(await chrome.offscreen.hasDocument(), true);
});

test("H72 a reset cancels a creation that is held", async () => {
  const harness = createBrowserHarness();
  const release = hold(harness.offscreen.beforeCreate);
  const created = harness.chrome.offscreen.createDocument(PARAMETERS);
  harness.reset();
  release();
  await assert.rejects(created, /reset/);
  assert.equal(await harness.chrome.offscreen.hasDocument(), false);
});
