importScripts("probe.js");

const [A, B, C] = ["http://a.test/", "http://b.test/", "http://c.test/"];
const ALL = { urls: ["<all_urls>"] };
const EVENTS = ["onBeforeRequest", "onBeforeSendHeaders", "onSendHeaders", "onHeadersReceived", "onBeforeRedirect", "onResponseStarted", "onCompleted", "onErrorOccurred"];
const { webRequest, declarativeNetRequest: dnr } = chrome;

/** The events during `run`, as pairs of a name and details. */
async function heard(run, { names = EVENTS, filter = ALL, extra } = {}) {
  const seen = [];
  const listeners = names.map((name) => [webRequest[name], (details) => void seen.push([name, details])]);
  for (const [event, listener] of listeners) event.addListener(listener, filter, extra);
  await sleep(100);
  await run();
  await sleep(300);
  for (const [event, listener] of listeners) event.removeListener(listener);
  return seen.filter(([, { url }]) => !url.endsWith("favicon.ico"));
}

const read = (url, init) => fetch(url, init).then((response) => response.text()).catch(() => {});
async function visit(url, func) {
  const { id } = await openTab(url);
  if (func) await chrome.scripting.executeScript({ target: { tabId: id }, world: "MAIN", func });
  await sleep(100);
  await chrome.tabs.remove(id);
}
async function withRule(action, condition, run) {
  await dnr.updateSessionRules({ addRules: [{ id: 1, action, condition }] });
  try { return await run(); } finally { await dnr.updateSessionRules({ removeRuleIds: [1] }); }
}
const VARYING = ["requestId", "documentId", "parentDocumentId", "timeStamp", "ip"];
const mask = ([key, value]) => [key, VARYING.includes(key) ? typeof value : key.endsWith("Id") && value > 0 ? "positive" : value];
const masked = (seen) => seen.map(([name, details]) => [name, Object.fromEntries(Object.entries(details).map(mask))]);
const brief = (seen) => seen.map(([name, it]) => [name, it.method, it.url, it.statusLine, it.redirectUrl, it.error].filter(Boolean).join(" "));
const starts = (seen) => seen.map(([, it]) => `${it.type} ${it.url} from ${it.initiator}`);
const first = { names: ["onBeforeRequest"] };

probe("details-of-a-worker-fetch", async () => masked(await heard(() => read(`${A}name.txt`))));
probe("details-of-a-page", async () => masked(await heard(() => visit(`${A}plain.html`))));
probe("details-of-frames", async () => masked(await heard(() => visit(`${A}nested.html`), first)).sort((a, b) => a[1].url + a[1].frameId < b[1].url + b[1].frameId ? -1 : 1));
probe("details-of-a-failure", async () => masked(await heard(() => read("http://unknown.test/"))));
probe("order-of-keys", async () => (await heard(() => visit(`${A}plain.html`), { names: ["onCompleted"], extra: ["responseHeaders"] })).map(([, it]) => Object.keys(it).join()));
probe("one-id-for-a-request", async () => new Set((await heard(async () => [await read(A), await read(B)])).map(([, it]) => it.requestId)).size);
probe("fragment", async () => starts(await heard(async () => [await read(`${A}#a`), await visit(`${A}plain.html#b`)], first)));

probe("types", async () => starts(await heard(() => visit(`${A}plain.html`, async () => {
  for (const [tag, props] of [["link", { rel: "stylesheet", href: "red.css" }], ["img", { src: "dot.gif" }], ["script", { src: "count.js", type: "module" }]]) {
    await new Promise((onload) => document.body.append(Object.assign(document.createElement(tag), props, { onload })));
  }
  await fetch("data:,a");
  navigator.sendBeacon("name.txt", "a");
}), first)));

probe("host-access-to-url-and-initiator", async () => starts(await heard(async () => [await visit(`${C}ad.html`), await read(`${C}name.txt`)], first)));
probe("frame-needs-no-access-to-its-parent", async () => starts(await heard(() => visit(`${C}framing.html`), first)));
probe("own-files", async () => brief(await heard(() => read("own.txt"))));
probe("own-page", async () => masked(await heard(() => visit("page.html"))));
probe("redirected-to-an-own-file", async () =>
  brief(await withRule({ type: "redirect", redirect: { extensionPath: "/own.txt" } }, {}, () => heard(() => read(A)))));
probe("blocked", async () => brief(await withRule({ type: "block" }, {}, () => heard(() => read(A)))));
const toB = { type: "redirect", redirect: { url: `${B}name.txt` } };
probe("redirected", async () => brief(await withRule(toB, { urlFilter: "?go" }, () => heard(() => read(`${A}?go`)))));
probe("details-of-a-redirect", async () => masked(await withRule(toB, { urlFilter: "?go" }, () => heard(() => read(`${A}?go`), { names: ["onBeforeRedirect"], extra: ["responseHeaders"] }))));
const byHeader = { urlFilter: "?go", responseHeaders: [{ header: "content-type" }] };
probe("redirected-by-header", async () => brief(await withRule(toB, byHeader, () => heard(() => read(`${A}name.txt?go`)))));
probe("blocked-by-header", async () => brief(await withRule({ type: "block" }, byHeader, () => heard(() => read(`${A}name.txt?go`)))));
const inPage = async (func, options) => brief((await heard(() => visit(`${A}plain.html`, func), options)).filter(([, it]) => it.type !== "main_frame"));
probe("refused-by-cors", () => inPage(() => fetch("http://b.test/name.txt").catch(() => {})));
probe("preflight", () => inPage(() => fetch("http://b.test/name.txt", { method: "PUT" }).catch(() => {})));

probe("filters", async () => {
  const [{ id: tabId }] = await chrome.tabs.query({});
  const results = [];
  for (const filter of [{ urls: [] }, { urls: ["*://b.test/*"] }, { urls: [`${A}*.html`, `${B}*`] }, { ...ALL, types: ["main_frame"] }, { ...ALL, tabId: -1 }, { ...ALL, tabId }]) {
    results.push((await heard(async () => [await visit(`${A}plain.html`), await read(B)], { ...first, filter })).map(([, it]) => it.url));
  }
  return results;
}, { timeoutMs: 30000 });

probe("filter-by-window", async () => {
  const [{ windowId }] = await chrome.tabs.query({});
  const run = async () => [await visit(`${A}plain.html`, () => fetch("name.txt").then(() => {})), await read(B)];
  const count = async (windowId) => (await heard(run, { ...first, filter: { ...ALL, types: ["xmlhttprequest"], windowId } })).length;
  return [await count(windowId), await count(windowId + 1000)];
});

probe("each-listener-gets-what-it-asked-for", async () => {
  const names = ["onCompleted"];
  let inner;
  const outer = await heard(async () => (inner = await heard(() => read(A), { names, extra: ["responseHeaders"] })), { names });
  return [outer, inner].map((seen) => seen.map(([, it]) => it.responseHeaders?.filter(({ name }) => /content-type/i.test(name)) ?? null));
});

probe("one-function-with-two-filters", async () => {
  const [urls, event] = [[], webRequest.onBeforeRequest];
  const listener = ({ url }) => void urls.push(url);
  for (const url of [A, B]) event.addListener(listener, { urls: [url] });
  await heard(async () => [await read(A), await read(B)]);
  event.removeListener(listener);
  const isLeft = event.hasListener(listener);
  event.removeListener(listener);
  return [urls, isLeft];
});

probe("request-headers", async () => {
  const results = [];
  for (const extra of [["requestHeaders"], ["requestHeaders", "extraHeaders"]]) {
    const seen = await heard(() => visit(`${A}plain.html`, () => fetch("name.txt", { method: "POST", body: "a", headers: { "x-own": "1" } })), { names: ["onSendHeaders"], extra });
    const shown = ({ name, value }) => name === "User-Agent" ? name : `${name}: ${value}`;
    results.push(seen.map(([, it]) => it.requestHeaders.map(shown).sort()));
  }
  return results;
});

probe("request-bodies", async () => {
  const form = new FormData();
  form.append("a", "1");
  const seen = await heard(async () => {
    for (const body of [undefined, "text", new URLSearchParams("a=1&a=2&b=é"), form]) await read(A, { method: "POST", body });
    await read(A);
  }, { ...first, extra: ["requestBody"] });
  return seen.map(([, { requestBody: it }]) => it?.raw?.map(({ bytes }) => [String(bytes), new TextDecoder().decode(bytes)]) ?? it);
});

probe("offscreen-document-is-in-no-tab", async () => masked(await heard(async () => {
  await chrome.offscreen.createDocument({ url: "offscreen.html", reasons: ["DOM_PARSER"], justification: "A request" });
  await sleep(300);
  await chrome.offscreen.closeDocument();
}, first)));

probe("listener-arguments", () => [[], [{}], [{ urls: ["nonsense"] }], [ALL, ["nonsense"]], [ALL, ["responseHeaders"]]].map((options) => {
  const listener = () => {};
  try {
    webRequest.onBeforeRequest.addListener(listener, ...options);
    return webRequest.onBeforeRequest.hasListener(listener);
  } catch (error) {
    return error.message;
  } finally {
    webRequest.onBeforeRequest.removeListener(listener);
  }
}));

probe("handler-behavior-changed", () => webRequest.handlerBehaviorChanged());

runProbes();
