// chrome.runtime and chrome.extension, apart from messages and ports.
importScripts("probe.js");

const { runtime, extension, tabs } = chrome;
runtime.onInstalled.addListener(() => runProbes());

const attempt = (promise) => promise.then((value) => ({ value }), (error) => error.message);
const callbackOf = (call) => new Promise((resolve) => call((...args) => resolve(args)));
const optionsPageRuns = () => new Promise((resolve) => runtime.onMessage.addListener(() => void resolve()));
const typesOf = async (filter) => (await runtime.getContexts(filter)).map(({ contextType }) => contextType).sort();

probe("id", () => /^[a-p]{32}$/.test(runtime.id));
probe("dynamic-id", () => typeof runtime.dynamicId);
probe("version", () => runtime.getVersion());
probe("manifest", () => runtime.getManifest());
probe("manifest-is-a-fresh-copy", () => runtime.getManifest() === runtime.getManifest());
probe("urls", () => ["", "/", "a.js", "/a.js", "//a.js", "../a.js", "a/../b.js", "a b?c d#e f", "é", "http://a.test/"].map((path) => runtime.getURL(path)));
probe("platform-info-keys", async () => Object.keys(await runtime.getPlatformInfo()).sort());
probe("uninstall-urls", () => Promise.all(["", "https://a.test/bye", "http://a.test", "ftp://a.test/", "bye", runtime.getURL("a")].map((url) => attempt(runtime.setUninstallURL(url)))));
probe("update-check", () => attempt(runtime.requestUpdateCheck()));
probe("update-check-with-a-callback", () => callbackOf((done) => runtime.requestUpdateCheck(done)));
probe("restart", () => attempt(runtime.restart() ?? Promise.resolve("no promise")));
probe("restart-after-a-delay", () => attempt(runtime.restartAfterDelay(10)));
probe("incognito-context", () => extension.inIncognitoContext);
probe("incognito-access", () => extension.isAllowedIncognitoAccess());
probe("file-access", () => extension.isAllowedFileSchemeAccess());
probe("update-url-data", () => attempt(extension.setUpdateUrlData("data") ?? Promise.resolve("no promise")));

probe("context-of-the-worker", async () => {
  return (await runtime.getContexts({})).map((context) => ({ ...context, contextId: context.contextId.length }));
});

probe("content-script-is-not-a-context", async () => {
  const tab = await openTab("http://a.test/");
  const func = () => [chrome.runtime.id, chrome.runtime.getURL("a"), chrome.runtime.getVersion(), chrome.extension.inIncognitoContext];
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func });
  const types = await typesOf({});
  await tabs.remove(tab.id);
  return { result, types };
});

probe("options-page-opens-once", async () => {
  const [value] = await Promise.all([runtime.openOptionsPage(), optionsPageRuns()]);
  const other = await openTab("http://a.test/");
  await runtime.openOptionsPage();
  const all = (await tabs.query({})).map(({ url, active }) => [url, active]);
  await tabs.remove(other.id);
  return { value, all };
});

probe("context-of-a-page", async () => {
  const [context] = await runtime.getContexts({ contextTypes: ["TAB"] });
  const [tab] = await tabs.query({ url: runtime.getURL("options.html") });
  const { contextId, documentId, tabId, windowId } = context;
  return { ...context, contextId: contextId.length, documentId: documentId.length, tabId: tabId === tab.id, windowId: windowId === tab.windowId };
});

probe("context-filters", async () => {
  const [page] = await runtime.getContexts({ contextTypes: ["TAB"] });
  const filters = {
    contextIds: [page.contextId], documentIds: [page.documentId], documentOrigins: [page.documentOrigin],
    documentUrls: [page.documentUrl], frameIds: [0], tabIds: [-1], windowIds: [page.windowId], incognito: true, contextTypes: [],
  };
  const answers = {};
  for (const [key, value] of Object.entries(filters)) answers[key] = await typesOf({ [key]: value });
  return answers;
});

probe("order-of-contexts", async () => (await runtime.getContexts({})).map(({ contextType }) => contextType));
