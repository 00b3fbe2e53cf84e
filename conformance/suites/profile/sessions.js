const { sessions } = chrome;
const sizeless = (value) => JSON.parse(JSON.stringify(value, (key, item) => /^(width|height|left|top|lastAccessed)$/.test(key) ? typeof item : item));
const latest = async () => (await sessions.getRecentlyClosed({ maxResults: 1 }))[0];
const close = async (url, options) => chrome.tabs.remove((await openTab(url, options)).id);

async function closeWindowOf(...list) {
  const { id, tabs: [blank] } = await chrome.windows.create({ url: "about:blank" });
  for (const url of list) await openTab(url, { windowId: id });
  await chrome.tabs.remove(blank.id);
  const removed = next(chrome.windows.onRemoved);
  await chrome.windows.remove(id);
  await removed;
}

test("sessions-devices", () => sessions.getDevices());
test("sessions-unknown-ids", () => each(["999999", "x", "", "tag.1"], sessions.restore));
test("sessions-closed-tab", async () => (await close(A), sizeless(await latest())));
test("sessions-time-unit", async () => Math.round(Date.now() / (await latest()).lastModified));
test("sessions-blank-tabs", () => each(["about:blank", "chrome://version/"], async (url) => (await close(A), await close(url), (await latest()).tab.url)));
test("sessions-closed-window", async () => (await closeWindowOf(A, B), sizeless(await latest())));
test("sessions-closed-window-of-one-tab", async () => (await closeWindowOf(B), Object.keys(await latest()).sort()));
test("sessions-last-tab-of-a-window", async () => {
  const { id, tabs: [blank] } = await chrome.windows.create({ url: "about:blank" });
  const tab = await openTab(A, { windowId: id });
  const removed = next(chrome.windows.onRemoved);
  await chrome.tabs.remove(blank.id), await chrome.tabs.remove(tab.id), await removed;
  return Object.keys(await latest()).sort();
});
test("sessions-limit-of-zero", async () => (await sessions.getRecentlyClosed({ maxResults: 0 })).length);

test("sessions-restored-tab", async () => {
  await close(`${A}?restored`, { index: 0, pinned: true });
  const { sessionId } = (await latest()).tab;
  const { tab } = await sessions.restore(sessionId);
  afterwards(() => chrome.tabs.remove(tab.id));
  return [tab.url || tab.pendingUrl, tab.index, tab.pinned, tab.active, "sessionId" in tab, (await latest()).tab?.sessionId === sessionId];
});

test("sessions-restored-window", async () => {
  await closeWindowOf(A, B);
  const { window } = await sessions.restore();
  afterwards(() => chrome.windows.remove(window.id));
  return [window.type, window.tabs.map((tab) => [tab.url || tab.pendingUrl, tab.active])];
});

test("sessions-one-tab-of-a-window", async () => {
  await closeWindowOf(A, B, `${A}?third`);
  const { tab } = await sessions.restore((await latest()).window.tabs[0].sessionId);
  afterwards(() => chrome.tabs.remove(tab.id));
  return [tab.url || tab.pendingUrl, urls((await latest()).window.tabs), (await chrome.windows.getAll()).length];
});

test("sessions-changes", async () => {
  const heard = hear(sessions, "onChanged");
  await close(A);
  await latest();
  return heard;
});

test("sessions-go-with-the-history", async () => (await close(A), await history.deleteAll(), await sleep(500), [await sessions.getRecentlyClosed(), await outcome(() => sessions.restore())]));

test("search-refusals", () => each([{ text: "" }, { text: "x", tabId: 999999 }, { text: "x", tabId: 1, disposition: "NEW_TAB" }], chrome.search.query));

test("search-dispositions", () => each([undefined, "NEW_TAB", "NEW_WINDOW"], async (disposition) => {
  const before = await chrome.tabs.get(await visit(A));
  const searched = new Promise((resolve) => listen(chrome.tabs.onUpdated, (_, { status }, tab) => status === "complete" && tab.url.includes("q=") && resolve(tab)));
  await chrome.search.query({ text: "a b&é", disposition });
  const tab = await searched;
  if (tab.id !== before.id) await chrome.tabs.remove(tab.id);
  return [tab.id === before.id, tab.windowId === before.windowId, tab.active, /[?&](q=[^&]*)/.exec(tab.url)[1]];
}));
