importScripts("probe.js");

const data = chrome.browsingData;
const [A, B, LOCAL] = ["http://a.test", "http://b.test", "http://localhost"];
const EVERYTHING = { cookies: true, localStorage: true, indexedDB: true, cacheStorage: true };
const attempt = async (action) => {
  try {
    return (await action()) ?? "ok";
  } catch (error) {
    return error.message;
  }
};

async function inTab(url, action) {
  const tab = await openTab(url, { active: false });
  const run = async (func) => (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
  return action(run).finally(() => chrome.tabs.remove(tab.id));
}

async function fill() {
  globalThis.document && (document.cookie = "n=1");
  globalThis.localStorage?.setItem("n", "1");
  await (await globalThis.caches?.open("n"))?.put("http://a.test/", new Response("1"));
  await new Promise((resolve) => (indexedDB.open("n").onsuccess = (event) => resolve(event.target.result.close())));
}

async function look() {
  const found = { cookies: globalThis.document?.cookie, localStorage: globalThis.localStorage?.length, indexedDB: (await indexedDB.databases()).length, caches: await globalThis.caches?.has("n") };
  return Object.keys(found).filter((name) => found[name]).join();
}

// What each origin has left after `clear`.
function clearingCase(name, origins, clear) {
  probe(name, async () => {
    for (const origin of origins) await inTab(origin, (run) => run(fill));
    await clear();
    const left = [];
    for (const origin of origins) left.push(await inTab(origin, (run) => run(look)));
    await data.remove({}, EVERYTHING);
    return left;
  }, { timeoutMs: 60_000 });
}

clearingCase("everything", [LOCAL], () => data.remove({}, EVERYTHING));
clearingCase("nothing", [LOCAL], () => data.remove({}, { cookies: false }));
for (const kind of ["Cookies", "LocalStorage", "IndexedDB", "CacheStorage", "Cache"]) clearingCase(`only-${kind}`, [LOCAL], () => data[`remove${kind}`]({}));
clearingCase("since-later", [LOCAL], () => data.remove({ since: Date.now() + 60_000 }, EVERYTHING));
clearingCase("since-earlier", [LOCAL], () => data.remove({ since: Date.now() - 60_000 }, EVERYTHING));
clearingCase("origins", [A, B], () => data.remove({ origins: [`${A}/path`] }, EVERYTHING));
clearingCase("cookies-go-by-site", [A], () => data.remove({ origins: ["https://sub.a.test"] }, EVERYTHING));
clearingCase("excluded-origins", [A, B], () => data.remove({ excludeOrigins: [A] }, EVERYTHING));
clearingCase("other-origin-types", [A], () => data.remove({ originTypes: { protectedWeb: true } }, EVERYTHING));
clearingCase("empty-origin-types", [A], () => data.remove({ originTypes: {} }, EVERYTHING));

probe("extension-keeps-its-own-unless-asked", async () => {
  await fill();
  await chrome.storage.local.set({ n: 1 });
  await data.remove({}, EVERYTHING);
  const kept = await look();
  await data.remove({ originTypes: { extension: true } }, EVERYTHING);
  return [kept, await look(), await chrome.storage.local.get()];
}, { timeoutMs: 60_000 });

probe("open-database-is-closed", () => inTab(A, async (run) => {
  await run(() => new Promise((resolve) => (indexedDB.open("n").onsuccess = ({ target }) => resolve(void (globalThis.ended = new Promise((end) => (target.result.onclose = (event) => end(event.type))))))));
  await data.removeIndexedDB({});
  return run(() => globalThis.ended);
}), { timeoutMs: 30_000 });

probe("session-storage-goes-with-local-storage", () => inTab(A, async (run) => {
  await run(() => void (sessionStorage.n = localStorage.n = 1));
  await data.removeLocalStorage({});
  await sleep(500);
  return run(() => [localStorage.length, sessionStorage.length]);
}), { timeoutMs: 30_000 });

probe("cleared-cookie-is-announced", async () => {
  await chrome.cookies.set({ url: A, name: "n", value: "1" });
  const removal = new Promise((resolve) => chrome.cookies.onChanged.addListener(({ removed, cause }) => removed && resolve(cause)));
  await data.removeCookies({});
  return removal;
}, { timeoutMs: 30_000 });

probe("history-and-downloads", async () => {
  await chrome.history.addUrl({ url: `${A}/visited` });
  const done = new Promise((resolve) => chrome.downloads.onChanged.addListener(({ state }) => state && resolve()));
  const id = await chrome.downloads.download({ url: "data:text/plain,text", conflictAction: "overwrite" });
  await done;
  await chrome.downloads.removeFile(id);
  const left = async () => [(await chrome.history.search({ text: "visited" })).length, (await chrome.downloads.search({})).length];
  await data.remove({ since: Date.now() + 60_000 }, { history: true, downloads: true });
  const seen = [await left()];
  await data.removeDownloads({});
  seen.push(await left());
  await data.removeHistory({});
  return [...seen, await left()];
}, { timeoutMs: 60_000 });

probe("refusals", () => Promise.all([
  () => data.removeCookies({ origins: [A], excludeOrigins: [B] }), () => data.removeCookies({ origins: [] }), () => data.removeCookies({ origins: ["a.test"] }), () => data.removeCookies({ excludeOrigins: ["data:,"] }),
  () => data.removeCookies({ excludeOrigins: [] }),
].map(attempt)), { timeoutMs: 30_000 });

probe("kinds-that-take-origins", async () => {
  const kinds = ["appcache", "cache", "cacheStorage", "cookies", "downloads", "fileSystems", "formData", "history", "indexedDB", "localStorage", "passwords", "pluginData", "serverBoundCertificates", "serviceWorkers", "webSQL"];
  return Object.fromEntries(await Promise.all(kinds.map(async (kind) => [kind, await attempt(() => data.remove({ origins: [A] }, { [kind]: true }))])));
}, { timeoutMs: 60_000 });

probe("each-function", async () => {
  const names = Object.keys(data).filter((name) => /^remove./.test(name));
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await attempt(() => data[name]({}))])));
}, { timeoutMs: 60_000 });

probe("settings", async () => {
  const settings = await data.settings();
  return { ...settings, options: { ...settings.options, since: Math.round((Date.now() - settings.options.since) / 60_000) } };
});

chrome.runtime.onInstalled.addListener(runProbes);
