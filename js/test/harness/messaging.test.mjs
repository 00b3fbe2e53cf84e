import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createBrowserHarness,
  createMessageSenderFixture,
  createTabFixture,
  installBrowserGlobals,
} from "extsim/harness";

const NO_RECEIVER = /Receiving end does not exist\./;
const settled = () => new Promise(setImmediate);
const viaCallback = (chrome, message) =>
  new Promise((resolve) => chrome.runtime.sendMessage(message, (...args) => resolve([args, chrome.runtime.lastError])));

/** A worker, a popup, and a content script in each of two frames of tab 4. */
function extension() {
  const harness = createBrowserHarness({ tabs: [createTabFixture({ id: 4, url: "https://shop.test/" })] });
  const add = (contextId, options) => harness.messaging.forContext(harness.contexts.create({ contextId, ...options }));
  const frame = (frameId) => ({
    kind: "contentScript",
    tabId: 4,
    frameId,
    documentId: undefined,
    url: "https://shop.test/",
  });
  const all = {
    worker: add("worker", { kind: "background" }),
    popup: add("popup", { kind: "extensionPage", contextType: "POPUP" }),
    top: add("top", frame(0)),
    child: add("child", frame(2)),
  };
  const listen = (name, listener) => all[name].chrome.runtime.onMessage.addListener(listener);
  /** The names of those who hear what `send` sends, by the time that it returns. */
  const audience = (send) => {
    const heard = [];
    const ids = harness.contexts.list().map(({ contextId }) => contextId);
    const stops = ids.map((id) => harness.contexts.get(id).onMessage.on(() => void heard.push(id)));
    send().catch(() => {});
    for (const stop of stops) stop();
    return heard;
  };
  return { harness, add, listen, audience, ...all };
}

test("H66 a root message reaches root listeners only, uncopied, and the first answer wins", async () => {
  const { harness, listen } = extension();
  const [message, answer] = [new Map(), new Set()];
  listen("worker", () => assert.fail("a context heard a root message"));
  assert.equal(await harness.chrome.runtime.sendMessage(message), undefined);

  const seen = [];
  harness.chrome.runtime.onMessage.addListener((got, sender, respond) => {
    seen.push([got === message, sender]);
    respond(answer);
  });
  harness.browser.runtime.onMessage.addListener((_got, _sender, respond) => respond("second"));
  assert.equal(await harness.chrome.runtime.sendMessage(message), answer);
  assert.equal(await harness.chrome.runtime.sendMessage(harness.chrome.runtime.id, message), answer);
  assert.equal(await harness.runtime.emitMessage(message), answer);
  assert.deepEqual(
    seen,
    Array.from({ length: 3 }, () => [true, createMessageSenderFixture()]),
  );
});

test("H66 a root channel stays open for a listener that returns true, until it is closed", async () => {
  const harness = createBrowserHarness({ messageSender: { id: "other" } });
  const responders = [];
  harness.runtime.events.onMessage.on((_message, sender, respond) => responders.push(() => respond(sender.id)) > 0);
  const sends = [harness.runtime.emitMessage(1), harness.runtime.emitMessage(2), viaCallback(harness.chrome, 3)];
  responders[0]();
  harness.runtime.closeMessageChannels();

  assert.equal(await sends[0], "other");
  await assert.rejects(sends[1], /message channel closed before a response was received\./);
  assert.match((await sends[2])[1].message, /message channel closed/);
});

test("H66 root tabs.sendMessage and ports are stubs", async () => {
  const { chrome, tabs } = createBrowserHarness();
  await assert.rejects(
    chrome.tabs.sendMessage(1, "hello"),
    /"tabs.sendMessage" was called without a configured result/,
  );
  assert.throws(() => chrome.runtime.connect(), /"runtime.connect" was called without a configured result/);
  tabs.sendMessage.setResult("answer");
  assert.equal(await chrome.tabs.sendMessage(1, "hello"), "answer");
});

test("H67 a context's facades are stable, share the harness's state and have their own controls", async () => {
  const { harness, worker, popup, listen } = extension();
  assert.equal(harness.messaging.forContext("popup"), popup);
  assert.throws(() => harness.messaging.forContext("nobody"), /context "nobody" does not exist/);
  await popup.browser.storage.local.set({ a: 1 });
  assert.deepEqual(await worker.chrome.storage.local.get(), { a: 1 });

  listen("popup", (_message, _sender, respond) => respond("real"));
  popup.runtime.sendMessage.setResult("configured");
  assert.equal(await popup.browser.runtime.sendMessage(1), "configured");
  assert.equal(await worker.chrome.runtime.sendMessage(2), "real");
  assert.deepEqual(
    worker.runtime.sendMessage.calls.map(({ args }) => args),
    [[2]],
  );
  assert.deepEqual(harness.runtime.sendMessage.calls, []);
});

test("H67 messageContext installs a context's facades", (t) => {
  const { harness, top } = extension();
  assert.throws(
    () => installBrowserGlobals(harness, { profile: "firefox", messageContext: "nobody" }),
    /does not exist/,
  );
  assert.equal(harness.sidebar.flavor, "sidePanel");
  t.after(installBrowserGlobals(harness, { profile: "firefox", messageContext: "top" }));
  assert.equal(chrome, top.chrome);
  assert.equal(browser, top.browser);
});

test("H67 the first answer or error settles a send", async () => {
  const { top, listen } = extension();
  listen("worker", (message) => (message === "throw" ? assert.fail("broken") : true));
  listen("popup", async (message) => (message === "reject" ? assert.fail("refused") : message));
  assert.equal(await top.chrome.runtime.sendMessage("echo"), "echo");
  await assert.rejects(top.chrome.runtime.sendMessage("throw"), /broken/);
  await assert.rejects(top.chrome.runtime.sendMessage("reject"), /refused/);
});

test("H67 with promiseListeners set to ignore, a promise is no answer and its rejection is kept", async () => {
  const { harness, top, listen } = extension();
  const error = new Error("unheard");
  harness.messaging.promiseListeners = "ignore";
  listen("worker", () => Promise.reject(error));
  assert.equal(await top.chrome.runtime.sendMessage(1), undefined);
  assert.deepEqual(
    harness.messaging.ignoredPromiseRejections.map((it) => it.error),
    [error],
  );
  assert.throws(() => (harness.messaging.promiseListeners = "sometimes"), /accept/);

  harness.reset();
  assert.deepEqual([harness.messaging.promiseListeners, harness.messaging.ignoredPromiseRejections], ["accept", []]);
});

test("H67 pendingChannels lists open sends, and closeChannels ends those of one context or all", async () => {
  const { harness, top, child, listen } = extension();
  listen("worker", () => true);
  const [first, second] = [top.chrome.runtime.sendMessage(1), child.chrome.runtime.sendMessage(2)];
  const pending = () =>
    harness.messaging.pendingChannels.map((it) => [it.api, it.sourceContextId, it.recipientContextIds]);
  harness.messaging.closeChannels("top");
  await assert.rejects(first, /message channel closed/);
  assert.deepEqual(pending(), [["runtime.sendMessage", "child", ["worker"]]]);

  harness.messaging.closeChannels();
  await assert.rejects(second, /message channel closed/);
  assert.deepEqual(pending(), []);
});

test("H67 a send fails when its sender is removed or the harness is reset", async () => {
  const { harness, top, child, listen } = extension();
  listen("worker", () => true);
  const [first, second] = [top.chrome.runtime.sendMessage(1), child.chrome.runtime.sendMessage(2)];
  harness.contexts.remove("top");
  await assert.rejects(first, /message channel closed/);
  await assert.rejects(top.chrome.runtime.sendMessage(3), /context "top" was disposed/);
  harness.reset();
  await assert.rejects(second, /message channel closed/);
});

test("H68 a runtime message goes to extension contexts outside the sender's document", () => {
  const { harness, add, audience, worker, popup, top } = extension();
  add("twin", { kind: "extensionPage", documentId: harness.contexts.get("popup").info.documentId });
  assert.deepEqual(
    audience(() => top.chrome.runtime.sendMessage(1)),
    ["worker", "popup", "twin"],
  );
  assert.deepEqual(
    audience(() => worker.chrome.runtime.sendMessage(1)),
    ["popup", "twin"],
  );
  assert.deepEqual(
    audience(() => popup.chrome.runtime.sendMessage(1)),
    ["worker"],
  );
});

test("H68 a tab message goes to the tab's contexts, narrowed by frame or document", () => {
  const { harness, add, audience, worker } = extension();
  add("embedded", { kind: "extensionPage", tabId: 4, frameId: 3 });
  const { documentId } = harness.contexts.get("top").info;
  const heardWith = (options) => audience(() => worker.chrome.tabs.sendMessage(4, 1, options));
  assert.deepEqual(heardWith(undefined), ["top", "child", "embedded"]);
  assert.deepEqual(heardWith({ frameId: 2 }), ["child"]);
  assert.deepEqual(heardWith({ documentId }), ["top"]);
  assert.deepEqual(heardWith({ documentId, frameId: 2 }), []);
});

test("H68 a listener learns the sender's tab, frame and URL", async () => {
  const { harness, child, listen } = extension();
  listen("worker", async (_message, { tab, ...sender }) => ({ ...sender, tab: tab.id }));
  assert.deepEqual(await child.chrome.runtime.sendMessage(1), {
    id: "test-extension-id",
    url: "https://shop.test/",
    origin: "https://shop.test",
    tab: 4,
    frameId: 2,
    documentId: harness.contexts.get("child").info.documentId,
    documentLifecycle: "active",
  });
});

test("H68 payloads are JSON, and an empty response is null", async () => {
  const { top, listen } = extension();
  listen("worker", (message, _sender, respond) => (message === "empty" ? respond() : respond([message, new Map()])));
  const sent = { at: new Date(0), gone: undefined, half: "\ud800" };
  assert.deepEqual(await top.chrome.runtime.sendMessage(sent), [
    { at: "1970-01-01T00:00:00.000Z", half: "\ud800" },
    {},
  ]);
  assert.equal(await top.chrome.runtime.sendMessage("empty"), null);
  assert.throws(() => top.chrome.runtime.sendMessage({ n: 1n }), /Could not serialize message/);
  assert.throws(() => top.chrome.tabs.sendMessage("four", 1), /No matching signature/);
});

test("H68 no listener, no answer and a lost responder each end a send in their own way", async () => {
  const { harness, top, listen } = extension();
  await assert.rejects(top.chrome.runtime.sendMessage(1), NO_RECEIVER);
  listen("worker", (message) => message === "wait");
  assert.equal(await top.chrome.runtime.sendMessage(1), undefined);
  assert.deepEqual(await viaCallback(top.chrome, 1), [
    [],
    { message: "The message port closed before a response was received." },
  ]);

  const waiting = top.chrome.runtime.sendMessage("wait");
  harness.contexts.remove("worker");
  await assert.rejects(waiting, /message channel closed/);
});

test("a port carries JSON both ways in order, until one side disconnects", async () => {
  const { worker, top } = extension();
  const seen = [];
  worker.chrome.runtime.onConnect.addListener((port) => {
    port.postMessage(`${port.name} from tab ${port.sender.tab.id}`);
    port.onMessage.addListener((message) => port.postMessage([message]));
    port.onDisconnect.addListener(() => seen.push("disconnected"));
  });
  const port = top.chrome.runtime.connect({ name: "sync" });
  port.onMessage.addListener((message) => seen.push(message));
  port.postMessage(new Map());
  await settled();
  port.disconnect();
  await settled();

  assert.deepEqual(seen, ["sync from tab 4", [{}], "disconnected"]);
  assert.throws(() => port.postMessage(1), /Attempting to use a disconnected port object/);
});

test("a port disconnects when nobody listens, with lastError, and when its tab closes", async () => {
  const { worker, top } = extension();
  const ending = (port) =>
    new Promise((resolve) => port.onDisconnect.addListener(() => resolve(worker.chrome.runtime.lastError?.message)));
  assert.match(await ending(worker.chrome.tabs.connect(4)), NO_RECEIVER);

  top.chrome.runtime.onConnect.addListener(() => {});
  const ended = ending(worker.chrome.tabs.connect(4, { frameId: 0 }));
  await settled();
  await worker.chrome.tabs.remove(4);
  assert.equal(await ended, undefined);
});
