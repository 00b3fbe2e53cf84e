const { history } = chrome;
const all = (query) => history.search({ text: "", startTime: 0, ...query });
const urls = (items) => items.map(({ url }) => url);
const transitions = async (url) => (await history.getVisits({ url })).map(({ transition, referringVisitId }) => [transition, referringVisitId !== "0"]);
const historyTest = (name, run) => test(name, async () => (afterwards(() => history.deleteAll()), masked(JSON.parse(JSON.stringify(await run(), (key, value) => key === "id" || key === "visitId" ? typeof value : value)))));
const inTab = (tabId, func) => chrome.scripting.executeScript({ target: { tabId }, func });

async function add(...list) {
  for (const url of list) await history.addUrl({ url }), await all(), await sleep(5);
}

historyTest("top-sites-of-a-new-profile", () => chrome.topSites.get());
historyTest("history-starts-empty", all);
historyTest("history-added-url", async () => (await add(A), [await all(), await history.getVisits({ url: A })]));
historyTest("history-first-visit-to-an-intranet-host-counts-as-typed", async () => {
  await add(`${A}1`, `${A}2`, "http://wiki/", "http://example.com/", "http://192.0.2.1/");
  return (await all()).map((item) => [item.url, item.typedCount]);
});

historyTest("history-bad-url", () => each(["addUrl", "deleteUrl", "getVisits"], (name) => history[name]({ url: "x" })));
historyTest("history-visits-of-an-unknown-url", () => history.getVisits({ url: B }));

historyTest("history-schemes", async () => {
  await add("about:blank", "chrome://version/", "javascript:1", "data:,x", "file:///x", "ftp://a.test/", "view-source:http://a.test/", "http://u:p@a.test/", chrome.runtime.getURL("page.html"));
  return urls(await all());
});

historyTest("history-order-and-limits", async () => {
  await add(`${A}1`, `${A}2`, `${A}3`, `${A}1`);
  return each([{}, { maxResults: 2 }, { maxResults: 0 }, { endTime: 1000 }, { endTime: 0 }, { startTime: Date.now() + 1e6 }], async (query) => urls(await all(query)));
});

historyTest("history-range-ends", async () => {
  await add(`${A}1`, `${A}2`, `${A}3`, `${A}1`);
  const [, { lastVisitTime: third }] = await all();
  const before = await all({ endTime: third - 1 });
  return [urls(before), before.map((item) => [item.visitCount, item.lastVisitTime > third]), urls(await all({ startTime: third - 1 }))];
});

historyTest("history-text-search", async () => {
  await add(`${A}green-apple?kind=Pie`, `${B}pineapple`, `${B}caf%C3%A9`);
  const texts = ["apple", "APP", "ap", "pple", "pie green", "b.test", "test", "http", "b", '"green apple"', '"gree"', "café", "cafe", " ", "green-app"];
  return Object.fromEntries(await each(texts, async (text) => [text, urls(await all({ text }))]));
});

historyTest("history-events", async () => {
  const heard = hear(history, "onVisited", "onVisitRemoved");
  await add(A, A, B);
  await history.deleteUrl({ url: A });
  await history.deleteUrl({ url: `${A}unknown` });
  await history.deleteRange({ startTime: 1, endTime: 2 });
  await history.deleteRange({ startTime: 1, endTime: Date.now() + 1000 });
  await history.deleteAll();
  await all();
  return heard;
});

historyTest("history-range-removes-some-visits", async () => {
  await add(A, B, A);
  const [{ lastVisitTime }] = await all();
  const removed = next(history.onVisitRemoved);
  await history.deleteRange({ startTime: 1, endTime: lastVisitTime - 1 });
  return [await removed, await all()];
});

historyTest("history-tab-visit", async () => {
  const visited = next(history.onVisited);
  await visit(A);
  await sleep(1500);
  return [await visited, await all(), await transitions(A)];
});

historyTest("history-reload-and-back", async () => {
  const tab = await visit(A);
  await loadedBy(tab, () => chrome.tabs.update(tab, { url: B }));
  await loadedBy(tab, () => chrome.tabs.reload(tab));
  await loadedBy(tab, () => inTab(tab, () => history.back()));
  return [await transitions(A), await transitions(B), (await all()).map((item) => [item.url, item.visitCount, item.typedCount])];
});

historyTest("history-followed-link", async () => {
  const tab = await visit(A);
  await loadedBy(tab, () => inTab(tab, () => void (location.href = "/?next")));
  return transitions(`${A}?next`);
});

historyTest("history-moves-within-a-page", async () => {
  const tab = await visit(A);
  const last = next(history.onVisited, ({ url }) => url.endsWith("replaced"));
  await inTab(tab, () => { location.hash = "part"; history.pushState(0, "", "/pushed"); history.replaceState(0, "", "/replaced"); });
  await last;
  return (await all()).map((item) => [item.url, item.title]).sort();
});

historyTest("history-leaves-out-failures-and-frames", async () => {
  for (const url of [`${A}missing`, "http://nowhere.invalid/", `${A}frames.html`, chrome.runtime.getURL("page.html")]) await visit(url);
  return [urls(await all()), await transitions(`${A}missing`), await transitions("http://nowhere.invalid/"), await transitions(B)];
});

historyTest("top-sites-after-a-while", async () => {
  await visit(A), await visit(`${A}?not-typed`), await add(B);
  for (let round = 0; round < 3; round++) await sleep(6000), await all();
  return chrome.topSites.get();
});

historyTest("top-sites-ignore-added-urls", async () => (await add(A, A), await visit(B), chrome.topSites.get()));
