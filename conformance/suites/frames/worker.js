importScripts("probe.js");
const { tabs, tabGroups, webNavigation } = chrome;
const HOST = "http://a.test/host.html";
const undo = [];
const listen = (event, listener, ...filter) => (event.addListener(listener, ...filter), undo.push(() => event.removeListener(listener)));
const next = (event, test = () => true) => new Promise((resolve) => listen(event, (...args) => void (test(...args) && resolve(args))));
const run = async (tabId, func, ...args) => (await chrome.scripting.executeScript({ target: { tabId }, func, args, world: "MAIN" }))[0].result;
const failure = (promise) => promise.then(() => "ok", (error) => error.message.replace(/\d{2,}/g, "N"));
const withTab = (name, body, url = HOST) => probe(name, async () => {
  const [first] = await tabs.query({});
  try {
    return await body((await openTab(url)).id);
  } finally {
    undo.splice(0).forEach((remove) => remove());
    await tabs.remove((await tabs.query({})).map(({ id }) => id).filter((id) => id !== first.id));
  }
}, { timeoutMs: 30_000 });
const inPage = (name, func) => withTab(name, (id) => run(id, func));

// Frames

inPage("blank-frame-loads-at-once", () => {
  let loads = 0;
  const frame = make({ onload: () => loads++ }), before = frame.contentWindow;
  document.body.append(frame);
  const { URL, readyState, compatMode, baseURI, referrer, documentElement } = frame.contentDocument;
  return [before, loads, URL, readyState, compatMode, baseURI, referrer, documentElement.outerHTML, frame.contentWindow.origin];
});
inPage("frame-starts-blank-and-keeps-its-window", async () => {
  const frame = document.body.appendChild(make({ src: "/" })), inner = frame.contentWindow, first = inner.location.href;
  await next(frame, "load");
  return [first, inner === frame.contentWindow, inner.document.title, inner.document.referrer, history.length];
});
inPage("windows-know-each-other", async () => {
  const frame = await load({ src: "/", name: "child" }), inner = frame.contentWindow;
  return [inner.parent === window, inner.top === window, inner.self === inner, inner.frameElement === frame, frames[0] === inner,
    window.child === inner, frame.contentDocument.defaultView === inner, inner.Array !== Array, length, inner.name, opener, String(inner)];
});
inPage("elements-are-named-on-the-window", () => {
  const element = document.body.appendChild(Object.assign(document.createElement("p"), { id: "named" }));
  const found = named === element;
  element.remove();
  return [found, typeof named];
});
inPage("srcdoc-outranks-src", async () => {
  const { contentWindow: inner } = await load({ src: "/", srcdoc: "<script>var x = parent.document.title</script>" });
  return [inner.x, inner.location.href, inner.origin, inner.document.baseURI];
});
inPage("removed-frame-is-closed", async () => {
  const frame = await load({ src: "/" }), inner = frame.contentWindow, seen = [];
  for (const kind of ["beforeunload", "pagehide", "visibilitychange"]) inner.addEventListener(kind, () => seen.push(kind));
  frame.remove();
  return [seen, frame.contentWindow, frame.contentDocument, inner.closed, inner.parent, length];
});
inPage("removed-frames-functions-still-work", () => {
  const frame = document.body.appendChild(make()), { btoa } = frame.contentWindow, node = frame.contentDocument.createElement("p");
  frame.remove();
  return [btoa("a"), document.body.appendChild(node).tagName];
});
inPage("events-of-leaving-a-frame", async () => {
  const frame = await load({ src: "/" }), seen = [];
  for (const kind of ["beforeunload", "pagehide", "visibilitychange", "unload"]) frame.contentWindow.addEventListener(kind, () => seen.push(kind));
  frame.src = "/echo.html";
  await next(frame, "load");
  return [seen, history.length];
});
inPage("cross-origin-window-is-shut", async () => {
  const frame = await load({ src: "http://b.test/" }), inner = frame.contentWindow;
  return [frame.contentDocument, inner.closed, inner.length, inner.parent === window, typeof inner.then, typeof inner.location.replace,
    attempt(() => inner.document), attempt(() => inner.location.href), attempt(() => (inner.x = 1))];
});
inPage("sandbox-refuses-scripts-and-the-origin", async () => {
  const srcdoc = "<script>document.title = 'ran'</script>", titles = [];
  for (const sandbox of ["allow-same-origin", "allow-scripts", "allow-scripts allow-same-origin"]) {
    titles.push((await load({ sandbox, srcdoc })).contentDocument?.title ?? null);
  }
  return titles;
});
inPage("failed-frame-still-fires-load", async () => (await load({ src: "http://unknown.test/" })).contentDocument);
withTab("frame-of-itself-stops-nesting", async (tabId) => (await webNavigation.getAllFrames({ tabId })).length < 5, "http://a.test/self.html");

// Messages

inPage("message-goes-to-a-frame-and-back", async () => {
  const { contentWindow: inner } = await load({ src: "http://b.test/echo.html" });
  inner.postMessage("lost", "http://c.test");
  inner.postMessage("lost");
  inner.postMessage({ n: 1 }, "http://b.test/any/path");
  const { data, origin, source } = await next(window, "message");
  return [data, origin, source === inner];
});
inPage("bad-message-is-refused", () => [attempt(() => postMessage(1, "nowhere")), attempt(() => postMessage(() => {}, "*")).slice(0, 14)]);
inPage("page-needs-a-gesture-to-open-a-window", () => open("/echo.html"));
withTab("opened-window-answers-and-closes", () => chrome.runtime.sendMessage({ task: "open" }), "page.html");

// Location and history

inPage("fragment-changes-at-once", async () => {
  const seen = [];
  onpopstate = ({ state }) => seen.push(["popstate", state]);
  location.hash = "a";
  seen.push(location.hash);
  const { oldURL, newURL } = await next(window, "hashchange");
  return [seen, oldURL, newURL, history.length];
});
inPage("state-comes-back", async () => {
  history.pushState({ n: 1 }, "", "?1");
  history.pushState({ n: 2 }, "", "?2");
  history.replaceState({ n: 3 }, "");
  const top = [history.state, history.state === history.state, history.length, location.search];
  history.back();
  const { state } = await next(window, "popstate");
  return [top, state, state === history.state, document.URL];
});
inPage("bad-addresses-are-refused", () => [() => history.pushState(0, "", "http://b.test/"), () => location.assign("http://"),
  () => (location.href = "http://"), () => open("http://")].map(attempt));
inPage("back-moves-the-frame-that-navigated", async () => {
  const frame = await load({ src: "/" });
  await pause();
  frame.src = "/echo.html";
  await next(frame, "load");
  history.back();
  await next(frame, "load");
  return [frame.contentWindow.location.pathname, location.pathname];
});
for (const method of ["assign", "replace", "reload"]) {
  withTab(`location-${method}`, async (id) => {
    const committed = next(webNavigation.onCommitted), completed = next(webNavigation.onCompleted);
    await run(id, (method) => void setTimeout(() => location[method]("http://b.test/"), 50), method);
    const [{ transitionType, transitionQualifiers, url }] = await committed;
    await completed;
    return [transitionType, transitionQualifiers, url, await run(id, () => [history.length, document.referrer])];
  });
}
withTab("visibility-follows-the-active-tab", async (id) => {
  await run(id, () => void (window.changed = next(document, "visibilitychange")));
  await openTab(HOST);
  return run(id, () => changed.then(() => document.visibilityState));
});

// The extension

const EVENTS = ["onBeforeNavigate", "onCommitted", "onDOMContentLoaded", "onCompleted", "onErrorOccurred",
  "onReferenceFragmentUpdated", "onHistoryStateUpdated", "onCreatedNavigationTarget"];
const navigations = (name, func) => withTab(name, async (id) => {
  const seen = [];
  for (const event of EVENTS) {
    listen(webNavigation[event], (it) => seen.push([event, it.url, it.transitionType, it.transitionQualifiers, Object.keys(it)].join(" ")));
  }
  await run(id, func);
  await sleep(2500);
  return seen;
});
navigations("navigation-events-of-a-frame", () => load({ src: "/" }).then(() => {}));
navigations("navigation-events-of-a-blank-frame", () => void document.body.append(make()));
navigations("navigation-events-of-a-failed-frame", () => load({ src: "http://unknown.test/" }).then(() => {}));
navigations("navigation-events-within-a-page", () => void (history.pushState(0, "", "?x"), (location.hash = "a")));
withTab("one-frame-by-its-id", async (tabId) => [Object.keys(await webNavigation.getFrame({ tabId, frameId: 0 })),
  Object.keys((await webNavigation.getAllFrames({ tabId }))[0]), await webNavigation.getFrame({ tabId, frameId: 9999 }),
  await webNavigation.getAllFrames({ tabId: 99 }), await failure(webNavigation.getFrame({ tabId }))]);
withTab("origin-fallback-reaches-a-data-frame", async (id) => {
  const marked = next(chrome.runtime.onMessage, ({ marked }) => marked === "data:");
  await run(id, () => void document.body.append(Object.assign(document.createElement("iframe"), { src: "data:text/html,hi" })));
  const [, { origin, url }] = await marked;
  return [origin, url];
}, "http://b.test/");
withTab("extension-page-in-a-web-page", async (id) => {
  const hello = next(chrome.runtime.onMessage, ({ hello }) => hello);
  await run(id, (src) => load({ src }).then(() => {}), chrome.runtime.getURL("page.html?framed"));
  const [, { origin, tab, frameId }] = await hello;
  return [origin, tab.id === id, frameId > 0, await chrome.runtime.sendMessage({ task: "views" })];
});
withTab("sandboxed-page-has-eval-and-no-apis", () => chrome.runtime.sendMessage({ task: "sandbox" }), "page.html");
withTab("page-is-its-own-view", () => chrome.runtime.sendMessage({ task: "isOwnView" }), "page.html");
withTab("page-closes-its-tab", async (id) => {
  const removed = next(tabs.onRemoved);
  chrome.runtime.sendMessage({ task: "close" }).catch(() => {});
  return (await removed)[0] === id;
}, "page.html");
withTab("popup-runs-until-another-tab-is-active", async () => {
  const hello = next(chrome.runtime.onMessage, ({ hello }) => hello), popups = () => chrome.runtime.getContexts({ contextTypes: ["POPUP"] });
  await chrome.action.openPopup();
  const [[, sender], [{ frameId, tabId, windowId }]] = [await hello, await popups()];
  const views = await chrome.runtime.sendMessage({ task: "views" }), again = await failure(chrome.action.openPopup());
  await openTab(HOST);
  await sleep(500);
  return [Object.keys(sender), frameId, tabId, windowId, views, again, (await popups()).length];
});

// Groups

withTab("events-of-a-group", async (id) => {
  const seen = [];
  for (const event of ["onCreated", "onUpdated", "onRemoved"]) listen(tabGroups[event], ({ id, windowId, ...rest }) => seen.push([event, rest]));
  listen(tabs.onUpdated, (_, { groupId }) => groupId && seen.push(groupId > 0));
  await tabGroups.update(await tabs.group({ tabIds: id }), { title: "A" });
  await tabs.ungroup(id);
  await sleep(200);
  return seen;
});
withTab("tabs-join-and-leave-groups", async (id) => {
  const ids = [id, (await openTab(HOST)).id, (await openTab(HOST)).id, (await openTab(HOST)).id];
  const row = async () => (await tabs.query({})).slice(1).map((tab) => ids.indexOf(tab.id) + (tab.groupId < 0 ? "" : "g")).join();
  const groupId = await tabs.group({ tabIds: ids.slice(0, 2) }), rows = [];
  for (const step of [() => tabs.group({ groupId, tabIds: ids[3] }), () => tabs.ungroup(ids[1]), () => tabs.move(ids[2], { index: 2 }),
    () => tabGroups.move(groupId, { index: -1 }), () => tabs.move(ids[3], { index: 1 })]) {
    rows.push(await failure(step()), await row());
  }
  return [rows, (await tabGroups.get(await tabs.group({ tabIds: ids[1] }))).color];
});
withTab("bad-groups-are-refused", (id) => Promise.all([tabGroups.get(77), tabs.group({ tabIds: id, groupId: 77 }),
  tabs.group({ tabIds: id, groupId: 77, createProperties: {} }), tabs.ungroup(77)].map(failure)));

runProbes();
