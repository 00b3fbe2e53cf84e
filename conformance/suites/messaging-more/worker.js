// What the suites `messaging` and `ports` leave open: web pages, other receivers, odd answers and odd arguments.
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

const { runtime, tabs } = chrome;
const OTHER_ID = "a".repeat(32);
const undo = [];

function scenario(name, body) {
  probe(name, async () => {
    try {
      return await body();
    } finally {
      while (undo.length > 0) await undo.pop()();
    }
  });
}

async function visit(url = "http://a.test/") {
  const tab = await openTab(url);
  undo.push(() => tabs.remove(tab.id));
  return tab;
}

function listen(event, listener) {
  event.addListener(listener);
  undo.push(() => event.removeListener(listener));
}

const next = (event) => new Promise((resolve) => listen(event, (...args) => void resolve(args)));

async function run(tab, world, func, ...args) {
  return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, world, func, args }))[0].result;
}

const inContent = async (func, ...args) => run(await visit(), "ISOLATED", func, ...args);
const inPage = async (func, ...args) => run(await visit(), "MAIN", func, ...args);

async function outcomeOf(call) {
  let pending;
  try {
    pending = call();
  } catch (error) {
    return { thrown: `${error.name}: ${error.message}` };
  }
  return Promise.resolve(pending).then((resolved) => ({ resolved }), (error) => ({ rejected: `${error.name}: ${error.message}` }));
}

const closing = (port) => new Promise((resolve) => port.onDisconnect.addListener(() => resolve(runtime.lastError?.message)));
const masked = (sender) => ({ ...sender, documentId: typeof sender.documentId, tab: sender.tab?.url });

const ask = (...args) => chrome.runtime.sendMessage(...args).then(
  (answer) => ({ resolved: answer === undefined ? "<undefined>" : answer }),
  (error) => ({ rejected: error.message }),
);

function askWorker(...listeners) {
  for (const listener of listeners) listen(runtime.onMessage, listener);
  return inContent(ask, "question");
}

async function connectToEcho() {
  const tab = await visit();
  await run(tab, "ISOLATED", () => chrome.runtime.onConnect.addListener((port) => {
    port.onMessage.addListener((message) => port.postMessage(message));
  }));
  const port = tabs.connect(tab.id);
  undo.push(() => port.disconnect());
  return port;
}

// --- Web pages

scenario("page-message-is-external", async () => {
  listen(runtime.onMessage, (_message, _sender, respond) => respond("internal"));
  listen(runtime.onMessageExternal, (_message, sender, respond) => respond(masked(sender)));
  return inPage(ask, runtime.id, "question");
});

scenario("page-needs-an-external-listener", () => {
  listen(runtime.onMessage, (_message, _sender, respond) => respond("internal"));
  return inPage(ask, runtime.id, "question");
});

for (const [name, listener] of Object.entries({
  "is-silent": () => {},
  "answers-late-without-returning-true": (_message, _sender, respond) => void setTimeout(respond, 200, "late"),
  "returns-a-promise": async () => "promised",
  "throws": () => { throw new Error("broken"); },
})) {
  scenario(`external-listener-${name}`, async () => {
    listen(runtime.onMessageExternal, listener);
    const tab = await visit();
    return Promise.race([run(tab, "MAIN", ask, runtime.id, "question").catch(() => {}), sleep(2500).then(() => "pending")]);
  });
}

scenario("page-must-name-the-extension", () => inPage(() => ["sendMessage", "connect"].map((name) => {
  try {
    return chrome.runtime[name]({});
  } catch (error) {
    return error.message;
  }
})));

scenario("page-port-is-external", async () => {
  const [[port]] = await Promise.all([
    next(runtime.onConnectExternal),
    inPage((id) => void chrome.runtime.connect(id, { name: "from the page" }), runtime.id),
  ]);
  return { name: port.name, sender: masked(port.sender) };
});

scenario("page-that-asks-for-a-tls-channel-id", () => {
  listen(runtime.onMessageExternal, (_message, sender, respond) => respond(typeof sender.tlsChannelId));
  return inPage(ask, runtime.id, "question", { includeTlsChannelId: true });
});

scenario("unlisted-page-has-no-runtime", async () => run(await visit("http://b.test/"), "MAIN", () => typeof chrome.runtime));

// --- Other receivers

scenario("other-extension-is-not-there", async () => {
  return [await outcomeOf(() => runtime.sendMessage(OTHER_ID, "question")), await closing(runtime.connect(OTHER_ID))];
});

scenario("empty-id-means-this-extension", () => {
  listen(runtime.onMessage, (message, _sender, respond) => respond(message));
  return inContent(ask, "", "question");
});

scenario("connect-checks-the-id", () => outcomeOf(() => runtime.connect("topic")));

scenario("missing-tab-has-no-receiver", async () => {
  return [await outcomeOf(() => tabs.sendMessage(987654, "question")), await closing(tabs.connect(987654))];
});

for (const [name, options] of Object.entries({
  "missing-frame": { frameId: 987654 },
  "negative-frame": { frameId: -1 },
  "missing-document": { documentId: "A".repeat(32) },
  "malformed-document": { documentId: "x" },
})) {
  scenario(`${name}-as-the-target`, async () => {
    const tab = await visit();
    await run(tab, "ISOLATED", () => chrome.runtime.onMessage.addListener((_message, _sender, respond) => respond("here")));
    return outcomeOf(() => tabs.sendMessage(tab.id, "question", options));
  });
}

scenario("top-frame-by-its-ids", async () => {
  const tab = await visit();
  const [{ documentId }] = await chrome.scripting.executeScript({
    target: { tabId: tab.id },
    func: () => chrome.runtime.onMessage.addListener((_message, _sender, respond) => respond("here")),
  });
  const targets = [{ frameId: 0 }, { documentId }, { documentId, frameId: 0 }, { documentId, frameId: 987654 }, { documentId: documentId.toLowerCase() }];
  return Promise.all(targets.map((target) => outcomeOf(() => tabs.sendMessage(tab.id, "question", target))));
});

scenario("tab-message-reaches-an-extension-page", async () => tabs.sendMessage((await visit("page.html")).id, "question"));

scenario("worker-as-sender-to-an-extension-page", async () => {
  await visit("page.html");
  return runtime.sendMessage("question");
});

scenario("page-does-not-hear-itself-through-its-tab", async () => {
  await visit("page.html");
  return runtime.sendMessage("ask your own tab");
});

scenario("silent-page-does-not-end-the-wait-for-the-worker", async () => {
  await visit("page.html");
  listen(runtime.onMessage, () => sleep(100).then(() => "late"));
  return inContent(ask, "stay silent");
});

scenario("native-host-is-not-installed", async () => [
  await outcomeOf(() => runtime.sendNativeMessage("org.example.missing", {})),
  await closing(runtime.connectNative("org.example.missing")),
]);

scenario("native-host-names", () => Promise.all(["Upper", "a..b", ".a", "a.", "a-b", "a_1", ""].map((name) => {
  return outcomeOf(() => runtime.sendNativeMessage(name, {}));
})));

// --- Answers

scenario("thenable-is-not-an-answer", () => askWorker(() => ({ then: (resolve) => resolve("thenable") })));
scenario("truthy-value-is-not-true", () => askWorker((_message, _sender, respond) => (setTimeout(respond, 20, "late"), 1)));
scenario("microtask-answer-without-return-true", () => askWorker((_message, _sender, respond) => void queueMicrotask(() => respond("soon"))));
scenario("answer-wins-over-a-later-throw", () => askWorker((_message, _sender, respond) => {
  respond("answer");
  throw new Error("broken");
}));
scenario("throw-wins-over-an-earlier-return-true", () => askWorker(() => true, () => { throw new Error("broken"); }));
scenario("throw-wins-over-an-earlier-promise", () => askWorker(async () => "promised", () => { throw new Error("broken"); }));
scenario("settled-promise-against-a-later-answer", () => askWorker(async () => "promised", (_message, _sender, respond) => respond("direct")));
scenario("thrown-string", () => askWorker(() => { throw "broken"; }));
scenario("thrown-object-with-a-message", () => askWorker(() => { throw { message: "broken" }; }));
scenario("thrown-error-with-no-message", () => askWorker(() => { throw new Error(); }));
scenario("thrown-type-error", () => askWorker(() => { throw new TypeError("broken"); }));
scenario("thrown-dom-exception", () => askWorker(() => { throw new DOMException("broken", "AbortError"); }));
scenario("rejection-with-no-message", () => askWorker(() => Promise.reject(new Error())));
scenario("rejection-with-an-object-with-a-message", () => askWorker(() => Promise.reject({ message: "refused" })));
scenario("rejection-with-a-dom-exception", () => askWorker(() => Promise.reject(new DOMException("refused", "AbortError"))));
scenario("promise-of-something-unserializable", () => askWorker(async () => 1n));

scenario("unserializable-answer", async () => {
  let inListener;
  const outcome = await askWorker((_message, _sender, respond) => void (inListener = outcomeOf(() => respond(1n))));
  return { outcome, inListener: await inListener };
});

scenario("second-answer-is-not-even-read", async () => {
  let second;
  await askWorker((_message, _sender, respond) => void (respond(1), (second = outcomeOf(() => respond(1n)))));
  return second;
});

scenario("listeners-share-their-arguments", async () => {
  const seen = [];
  const keep = () => (...args) => void seen.push(args);
  [keep(), keep()].forEach((listener) => listen(runtime.onMessage, listener));
  await inContent(ask, {});
  return seen[0].map((argument, index) => argument === seen[1][index]);
});

scenario("order-of-the-sender-keys", () => askWorker((_message, sender, respond) => respond(Object.keys(sender))));

scenario("callback-gets-a-listener-error", async () => {
  listen(runtime.onMessage, () => Promise.reject(new Error("refused")));
  return inContent(() => new Promise((resolve) => {
    chrome.runtime.sendMessage("question", (...args) => resolve([args.length, chrome.runtime.lastError.message]));
  }));
});

scenario("navigation-before-the-answer", async () => {
  const tab = await visit();
  await run(tab, "ISOLATED", () => chrome.runtime.onMessage.addListener((_message, _sender, respond) => {
    globalThis.respond = respond;
    return true;
  }));
  const outcome = outcomeOf(() => tabs.sendMessage(tab.id, "question"));
  await sleep(500);
  await tabs.update(tab.id, { url: "http://a.test/?next" });
  return outcome;
});

// --- Serialization

scenario("function-as-a-message", () => outcomeOf(() => runtime.sendMessage(() => {}, () => {})));
scenario("symbol-as-a-message", () => outcomeOf(() => runtime.sendMessage(Symbol())));
scenario("throwing-to-json", () => outcomeOf(() => runtime.sendMessage({ toJSON() { throw new Error("broken"); } })));

scenario("lone-surrogate-survives", async () => {
  const port = await connectToEcho();
  port.postMessage("\ud800");
  return (await next(port.onMessage))[0].charCodeAt(0);
});

scenario("replaced-json-is-not-used", async () => {
  const port = await connectToEcho();
  const { parse, stringify } = JSON;
  undo.push(() => Object.assign(JSON, { parse, stringify }));
  Object.assign(JSON, { parse: () => "parsed", stringify: () => '"stringified"' });
  port.postMessage("plain");
  return (await next(port.onMessage))[0];
});

// --- The Port object

scenario("keys-of-a-port", async () => {
  const port = await connectToEcho();
  return { own: Object.keys(port), tag: String(port), event: ["addListener", "removeListener", "hasListener", "hasListeners"].map((key) => typeof port.onMessage[key]) };
});

scenario("properties-of-a-port", async () => {
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(await connectToEcho()));
  return Object.fromEntries(descriptors.map(([key, it]) => [key, [it.writable, it.enumerable, it.configurable]]));
});

scenario("post-takes-one-argument", async () => {
  const port = await connectToEcho();
  return Promise.all([[], [1, 2], [() => {}]].map((args) => outcomeOf(() => port.postMessage(...args))));
});

scenario("posted-undefined-arrives-as-null", async () => {
  const port = await connectToEcho();
  port.postMessage(undefined);
  return (await next(port.onMessage))[0];
});

scenario("port-methods-need-their-port", async () => {
  const { postMessage, disconnect } = await connectToEcho();
  return [await outcomeOf(() => postMessage(1)), await outcomeOf(() => disconnect())];
});

scenario("post-inside-on-disconnect", () => new Promise((resolve) => {
  runtime.connect().onDisconnect.addListener((port) => resolve(runtime.lastError && outcomeOf(() => port.postMessage(1))));
}));

scenario("events-of-a-disconnected-port", async () => {
  const port = await connectToEcho();
  const listener = () => {};
  port.onMessage.addListener(listener);
  port.onDisconnect.addListener(listener);
  port.disconnect();
  const kept = port.onMessage.hasListener(listener);
  return { kept, added: await outcomeOf(() => port.onDisconnect.addListener(listener)), name: port.name };
});

scenario("messages-in-flight-are-dropped-after-own-disconnect", async () => {
  const port = await connectToEcho();
  const heard = [];
  port.onMessage.addListener((message) => (heard.push(message), port.disconnect()));
  [1, 2, 3].forEach((n) => port.postMessage(n));
  await sleep(500);
  return heard;
});

scenario("port-opened-and-closed-at-once-still-delivers", async () => {
  const log = [];
  const done = new Promise((resolve) => listen(runtime.onConnect, (port) => {
    port.onMessage.addListener((message) => log.push(message));
    port.onDisconnect.addListener(resolve);
  }));
  await inContent(() => {
    const port = chrome.runtime.connect();
    port.postMessage("only");
    port.disconnect();
  });
  await done;
  return log;
});

for (const [name, url] of Object.entries({ "another-site": "http://b.test/", "a-blank-page": "about:blank", "the-same-url": "http://a.test/" })) {
  scenario(`port-of-a-page-that-goes-to-${name}`, async () => {
    const tab = await visit();
    const [[port]] = await Promise.all([next(runtime.onConnect), run(tab, "ISOLATED", () => void chrome.runtime.connect())]);
    return (await Promise.all([closing(port), tabs.update(tab.id, { url })]))[0];
  });
}
