import assert from "node:assert/strict";
import { test } from "node:test";
import { COUNTER, logged, start } from "./support.mjs";

const ECHO = {
  "worker.js": `
    chrome.runtime.onMessage.addListener((message, sender, respond) => respond(message));
    chrome.runtime.onConnect.addListener((port) => {
      port.onMessage.addListener((message) => console.log("worker got", message));
      port.onDisconnect.addListener(() => console.log("worker's end closed"));
    });`,
};

test("a fault strikes one call, with Chromium's message, and the call is not carried out", async (t) => {
  const browser = await start(t);
  const save = (n) => browser.worker.evaluate((n) => chrome.storage.local.set({ n }).catch((error) => error.message), n);
  await save(1);
  for (const kind of ["deny", "disconnect", "exhaust"]) browser.faults.enqueue({ operation: "storage.local.set", kind });
  assert.equal(browser.faults.queued, 3);
  assert.deepEqual(
    [await save(2), await save(3), await save(4)],
    ["Access to storage is not allowed from this context.", "The browser is shutting down.", "Resource::kQuotaBytes quota exceeded"],
  );
  assert.deepEqual(await browser.storage(), { n: 1 });
  assert.equal(await save(5), undefined);
  assert.match(browser.formatTimeline(), /fault +storage\.local\.set: deny/);
});

test("a callback that does not read lastError is reported", async (t) => {
  const browser = await start(t);
  browser.faults.enqueue({ operation: "tabs.query", kind: "deny" });
  await browser.worker.evaluate(() => chrome.tabs.query({}, () => {}));
  assert.match(browser.takeErrors()[0].message, /Unchecked runtime.lastError: Access to extension API denied/);
});

test("a delayed call keeps the worker alive, and a dropped one never ends", async (t) => {
  const browser = await start(t);
  const read = () => browser.worker.evaluate(() => void chrome.storage.local.get().then(() => console.log("read")));
  browser.faults.enqueue({ operation: "storage.local.get", kind: "delay", delayMs: 60_000 });
  await read();
  await browser.clock.advance(59_999);
  assert.deepEqual(await logged(browser), []);
  await browser.clock.advance(1);
  assert.deepEqual(await logged(browser), ["read"]);
  browser.faults.enqueue({ operation: "storage.local.get", kind: "drop" });
  await read();
  await browser.clock.advance("1h");
  assert.deepEqual(await logged(browser), ["read"]);
});

test("faults strike messages, answers and synchronous functions", async (t) => {
  const browser = await start(t, { files: ECHO });
  const popup = await browser.openPopup();
  const send = (fault) => {
    browser.faults.enqueue(fault);
    return popup.evaluate(() => chrome.runtime.sendMessage("hi").catch((error) => error.message));
  };
  assert.match(await send({ operation: "runtime.sendMessage", kind: "deny" }), /Receiving end does not exist/);
  assert.match(await send({ operation: "sendResponse", kind: "disconnect" }), /message channel closed before/);
  assert.deepEqual(await send({ operation: "sendResponse", kind: "corrupt", value: [1] }), [1]);
  assert.equal(await send({ operation: "runtime.sendMessage", kind: "corrupt", value: null }), null);
  browser.faults.enqueue({ operation: "runtime.getURL", kind: "corrupt", value: "odd" });
  assert.equal(await popup.evaluate(() => chrome.runtime.getURL("a")), "odd");
});

test("a port's message is lost or changed, or both of its ends close", async (t) => {
  const browser = await start(t, { files: ECHO });
  const popup = await browser.openPopup();
  browser.faults.enqueue({ operation: "Port.postMessage", kind: "drop" });
  browser.faults.enqueue({ operation: "Port.postMessage", kind: "corrupt", value: "noise" });
  browser.faults.enqueue({ operation: "Port.postMessage", kind: "disconnect" });
  await popup.evaluate(() => {
    const port = chrome.runtime.connect();
    port.onDisconnect.addListener(() => console.log("popup's end closed"));
    for (const n of [1, 2, 3, 4]) port.postMessage(n);
  });
  assert.deepEqual((await logged(browser)).sort(), ["popup's end closed", "worker got noise", "worker's end closed"]);
});

test("a fetch fault strikes the extension's request, and not a web page's", async (t) => {
  const browser = await start(t, { site: { "index.html": "page" } });
  const tab = await browser.openTab("http://a.test/");
  const get = () => fetch("http://a.test/").then((response) => response.text(), String);
  browser.faults.enqueue({ operation: "fetch", kind: "disconnect" });
  browser.faults.enqueue({ operation: "fetch", kind: "corrupt", value: "{oops" });
  assert.equal(await tab.evaluate(get), "page");
  assert.equal(await browser.worker.evaluate(get), "TypeError: Failed to fetch");
  assert.equal((await browser.requests()).at(-1).error, "net::ERR_INTERNET_DISCONNECTED");
  assert.equal(await browser.worker.evaluate(get), "{oops");
});

test("a fault that makes no sense is refused at once", async (t) => {
  const browser = await start(t);
  for (const [fault, message] of [
    [{ operation: "storage.local.sett", kind: "deny" }, /is not an operation/],
    [{ operation: "fetch", kind: "explode" }, /is not one of/],
    [{ operation: "fetch", kind: "delay" }, /needs `delayMs`/],
    [{ operation: "fetch", kind: "deny", value: 1 }, /no other takes/],
  ]) {
    assert.throws(() => browser.faults.enqueue(fault), { name: "TypeError", message });
  }
});

test("a fault waits its turn behind a call that was not awaited", async (t) => {
  const browser = await start(t);
  const read = () => browser.worker.evaluate(() => chrome.storage.local.get().then(() => "ok", () => "failed"));
  const first = read();
  browser.faults.enqueue({ operation: "storage.local.get", kind: "deny" });
  assert.deepEqual(await Promise.all([first, read()]), ["ok", "failed"]);
});

// A parked reply keeps the second message behind it, as Chromium would, so that read sees the first write.
for (const [repliesOnly, parked, count] of [[false, 2, 1], [true, 1, 2]]) {
  test(repliesOnly ? "holding replies holds all that follows them" : "holding calls forces a lost update", async (t) => {
    const browser = await start(t, { files: COUNTER });
    const button = (await browser.openPopup()).getByRole("button");
    const gate = browser.hold("storage.local.get", { repliesOnly });
    await button.click();
    await button.click();
    assert.equal(gate.parked, parked);
    await gate.release();
    assert.deepEqual([gate.parked, await browser.storage()], [0, { count }]);
    await button.click();
    assert.deepEqual(await browser.storage(), { count: count + 1 });
  });
}

test("holding fetch keeps a response back while time passes", async (t) => {
  const browser = await start(t);
  const popup = await browser.openPopup();
  const gate = browser.hold("fetch");
  await popup.evaluate(() => void fetch("http://a.test/").then(({ status }) => console.log(status)));
  await browser.clock.advance("1m");
  assert.deepEqual(await logged(browser), []);
  await gate.release();
  assert.deepEqual(await logged(browser), ["200"]);
});

test("a stub answers what is not simulated, in the order of its lane", async (t) => {
  const browser = await start(t, { manifest: { permissions: ["nativeMessaging", "storage", "tts"] } });
  browser.stub("tts.getVoices", () => new Promise((resolve) => setImmediate(resolve, [{ voiceName: "A" }])));
  browser.stub("runtime.sendNativeMessage", (host, message) => {
    throw new Error(`${host} refuses ${message.text}`);
  });
  await browser.worker.evaluate(() => {
    chrome.tts.getVoices(([voice]) => console.log(voice.voiceName));
    chrome.runtime.sendNativeMessage("my.host", { text: "hi" }, () => console.log(chrome.runtime.lastError.message));
    chrome.storage.local.get(() => console.log("storage"));
  });
  assert.deepEqual(await logged(browser), ["A", "my.host refuses hi", "storage"]);
});

test("unstub gives a function back to the browser", async (t) => {
  const browser = await start(t);
  const read = () => browser.worker.evaluate(() => chrome.storage.local.get("a"));
  browser.stub("storage.local.get", (key) => ({ [key]: "stubbed" }));
  assert.deepEqual(await read(), { a: "stubbed" });
  browser.unstub("storage.local.get");
  assert.deepEqual(await read(), {});
});
