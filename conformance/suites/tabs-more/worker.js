// chrome.tabs and chrome.windows: the order of events, openers, titles, zoom and errors.
importScripts("probe.js", "tools.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

// Sizes and times depend on the machine.
const shapeOf = (value, ...keys) => ({ ...value, ...Object.fromEntries(keys.map((key) => [key, typeof value[key]])) });
const tabShape = (tab) => shapeOf(tab, "height", "lastAccessed", "width");
const windowShape = (window) => shapeOf(window, "height", "left", "top", "width");

async function loadedFields(url) {
  const created = await tabs.create({ url });
  await settle();
  return { before: pick(created, "pendingUrl", "title"), after: pick(await tabs.get(created.id), "title", "url") };
}

// Fields

tabProbe("every-field-of-the-first-tab", (first) => tabShape(first));
tabProbe("every-field-of-a-new-tab", async () => tabShape(await tabs.create({ url: A })));
tabProbe("tab-in-the-created-event", async () => {
  const [[tab]] = await Promise.all([next(tabs.onCreated), tabs.create({ url: A })]);
  return pick(tab, "active", "highlighted", "openerTabId", "pendingUrl", "status", "title", "url");
});
// The URL that it ends up at depends on the search engine.
tabProbe("new-tab-page", () => loadedFields(undefined).then(({ before, after }) => ({ before, title: after.title })));
tabProbe("title-of-a-blank-page", () => loadedFields("about:blank"));
tabProbe("title-of-an-error-page", () => loadedFields("http://unknown.test/path?query"));
tabProbe("title-of-a-secure-error-page", () => loadedFields("https://www.unknown.test/"));
tabProbe("title-of-a-page-without-one", () => loadedFields(`${A}missing?query#fragment`));
tabProbe("title-of-a-data-url", () => loadedFields("data:text/html,text"));
tabProbe("title-of-a-missing-extension-page", () => loadedFields("absent.html"));
tabProbe("title-of-an-extension-file", () => loadedFields("/page.js"));
tabProbe("extensions-page", () => loadedFields("chrome://extensions"));
tabProbe("version-page", () => loadedFields("about:version"));
tabProbe("unknown-browser-page", () => loadedFields("chrome://absent/"));
tabProbe("urls-that-are-refused", async () => {
  const urls = ["http://", "chrome://kill", "chrome://crash/", "devtools://devtools/", "chrome-untrusted://print/"];
  return Promise.all(urls.map((url) => failure(tabs.create({ url }))));
});
tabProbe("host-and-port-without-a-scheme", async () => (await tabs.create({ url: "b.test:8080/path" })).pendingUrl);
tabProbe("current-tab-and-window-of-a-page", async () => {
  await blankWindow();
  const create = tabs.create({ url: "page.html", windowId: firstTab.windowId, active: false });
  return (await Promise.all([next(chrome.runtime.onMessage), create]))[0][0];
});

// Loads

tabProbe("updates-of-a-new-tab", () => updatesOf(() => tabs.create({ url: A })));
tabProbe("updates-of-a-blank-tab", () => updatesOf(() => tabs.create({ url: "about:blank" })));
for (const [name, url] of Object.entries({ "new-page": B, "same-url": A, fragment: `${A}#part`, "untitled-page": `${A}missing` })) {
  tabProbe(`updates-of-going-to-a-${name}`, async () => {
    const { id } = await openTab(A);
    return updatesOf(() => tabs.update(id, { url }));
  });
}
tabProbe("updates-of-a-reload", async () => {
  await openTab(A);
  return updatesOf(() => tabs.reload());
});
tabProbe("updates-of-an-error-page", () => updatesOf(() => tabs.create({ url: "http://unknown.test/" })));
tabProbe("updates-of-a-duplicate", async () => {
  const { id } = await openTab(A);
  return updatesOf(() => tabs.duplicate(id));
});
tabProbe("tab-in-the-update-for-a-fragment", async () => {
  const { id } = await openTab(A);
  const [[, , tab]] = await Promise.all([next(tabs.onUpdated, (_id, { url }) => url), tabs.update(id, { url: `${A}#part` })]);
  return pick(tab, "status", "title", "url");
});
tabProbe("duplicate-has-its-page-at-once", async () => {
  return pick(await tabs.duplicate((await openTab(A)).id), "openerTabId", "pendingUrl", "status", "title", "url");
});
tabProbe("go-forward-without-history", () => tabs.goForward());

// The strip

tabProbe("create-in-front", () => effectsOf(() => tabs.create({ url: A })));
tabProbe("create-behind", () => effectsOf(() => tabs.create({ url: A, active: false })));
tabProbe("create-pinned", () => effectsOf(() => tabs.create({ url: A, pinned: true })));
tabProbe("create-stays-behind-pinned-tabs", async () => {
  await blankTabs(2, { pinned: true });
  await blankTabs(1, { index: 0 });
  return strip();
});
tabProbe("create-with-an-opener", async (first) => {
  await blankTabs(2);
  return pick(await tabs.create({ url: A, openerTabId: first.id }), "index", "openerTabId");
});
tabProbe("bad-openers", async (first) => {
  const other = await blankWindow();
  return [
    await failure(tabs.create({ openerTabId: 987654 })),
    await failure(tabs.create({ openerTabId: first.id, windowId: other.id })),
    await failure(tabs.update(first.id, { openerTabId: first.id })),
    await failure(tabs.update(first.id, { openerTabId: 987654 })),
    await failure(tabs.update(first.id, { openerTabId: other.tabs[0].id })),
  ];
});
tabProbe("activate", async () => {
  const [id] = await blankTabs(2);
  return effectsOf(() => tabs.update(id, { active: true }));
});
tabProbe("activate-the-active-tab", (first) => effectsOf(() => tabs.update(first.id, { active: true })));
tabProbe("pin", async () => {
  const [, id] = await blankTabs(2);
  return effectsOf(() => tabs.update(id, { pinned: true }));
});
tabProbe("unpin", async () => {
  const [id] = await blankTabs(2, { pinned: true });
  return effectsOf(() => tabs.update(id, { pinned: false }));
});
tabProbe("mute-and-unmute", async () => {
  const [id] = await blankTabs(1);
  return effectsOf(async () => {
    for (const muted of [false, true, true, false]) await tabs.update(id, { muted, autoDiscardable: !muted });
  });
});
tabProbe("update-highlighted", async () => {
  const [one, two] = await blankTabs(2);
  const steps = [[one, true], [two, true], [two, false]];
  const effects = [];
  for (const [id, highlighted] of steps) effects.push(await effectsOf(() => tabs.update(id, { highlighted })));
  return effects;
});
tabProbe("highlight", async () => {
  await blankTabs(3);
  return effectsOf(() => tabs.highlight({ tabs: [3, 1] }));
});
tabProbe("highlight-keeps-the-active-tab", async () => {
  await blankTabs(2);
  return effectsOf(() => tabs.highlight({ tabs: [2, 0] }));
});
tabProbe("highlight-gives-the-window", async () => (await tabs.highlight({ tabs: 0 })).tabs.length);
tabProbe("bad-highlights", () => Promise.all([[], [5]].map((list) => failure(tabs.highlight({ tabs: list })))));
tabProbe("move-several", async () => {
  const [one, , three] = await blankTabs(3);
  return effectsOf(() => tabs.move([three, one], { index: 0 }));
});
tabProbe("move-several-to-the-right", async (first) => {
  const [one] = await blankTabs(4);
  return effectsOf(() => tabs.move([first.id, one], { index: 2 }));
});
tabProbe("move-keeps-pinned-tabs-first", async (first) => {
  const [one] = await blankTabs(2, { pinned: true });
  return effectsOf(() => tabs.move(first.id, { index: 0 }).then(() => tabs.move(one, { index: -1 })));
});
tabProbe("move-gives-a-list-only-for-several", async (first) => {
  const [one] = await blankTabs(1);
  const isList = async (ids) => Array.isArray(await tabs.move(ids, { index: 0 }));
  return [await isList([one]), await isList([one, first.id]), await failure(tabs.move([], { index: 0 }))];
});
tabProbe("move-to-another-window", async () => {
  const [id] = await blankTabs(1, { active: true, pinned: true });
  const other = await blankWindow();
  return effectsOf(() => tabs.move(id, { windowId: other.id, index: -1 }));
});
tabProbe("move-the-last-tab-of-a-window", async (first) => {
  const other = await blankWindow();
  return effectsOf(() => tabs.move(other.tabs[0].id, { windowId: first.windowId, index: 0 }));
});
tabProbe("move-to-a-popup", async (first) => {
  const popup = await blankWindow({ type: "popup" });
  return failure(tabs.move(first.id, { windowId: popup.id, index: 0 }));
});
tabProbe("duplicate-a-pinned-tab", async () => {
  const [id] = await blankTabs(2, { pinned: true });
  return effectsOf(() => tabs.duplicate(id));
});
tabProbe("remove-the-active-tab", async () => {
  await blankTabs(1);
  const [id] = await blankTabs(1, { active: true });
  return effectsOf(() => tabs.remove(id));
});
tabProbe("remove-returns-to-the-opener", async (first) => {
  await blankTabs(2);
  const [id] = await blankTabs(1, { active: true, openerTabId: first.id });
  await tabs.remove(id);
  return strip();
});
tabProbe("remove-goes-to-a-tab-with-the-same-opener", async (first) => {
  await blankTabs(1, { openerTabId: first.id });
  await blankTabs(2);
  await tabs.remove(await blankTabs(1, { active: true, openerTabId: first.id }));
  return strip();
});
tabProbe("remove-does-not-go-to-an-opened-tab", async () => {
  const [opener] = await blankTabs(1, { active: true });
  await blankTabs(1);
  await blankTabs(1, { openerTabId: opener });
  await tabs.remove(opener);
  return strip();
});
tabProbe("moving-a-tab-hands-over-the-tabs-it-opened", async (first) => {
  const [opener] = await blankTabs(1, { openerTabId: first.id });
  const [opened] = await blankTabs(1, { openerTabId: opener });
  await tabs.move(opener, { index: 0 });
  return pick(await tabs.get(opened), "openerTabId");
});
tabProbe("remove-a-tab-in-the-background", async () => {
  const [id] = await blankTabs(1, { index: 0 });
  return effectsOf(() => tabs.remove(id));
});
tabProbe("remove-stops-at-a-missing-tab", async () => {
  const [one, two] = await blankTabs(2);
  return pick(await effectsOf(() => tabs.remove([one, 987654, two])), "error", "strip");
});
tabProbe("remove-the-last-tab-of-a-window", async () => {
  const other = await blankWindow();
  return effectsOf(() => tabs.remove(other.tabs[0].id));
});

// Queries

tabProbe("query-by-state", async () => {
  await blankTabs(1, { pinned: true });
  await blankWindow();
  const queries = [
    { pinned: true }, { index: 1 }, { currentWindow: false }, { lastFocusedWindow: true }, { highlighted: false },
    { windowId: windows.WINDOW_ID_CURRENT }, { windowId: windows.WINDOW_ID_NONE }, { windowId: 987654 },
    { audible: true }, { groupId: -1 }, { groupId: 5 }, { url: [] }, { url: "<all_urls>" }, { title: "about:b?ank" },
    { title: "" },
  ];
  const find = async (query) => (await tabs.query(query)).map(({ id }) => names.get(id)).join(" ");
  return Promise.all(queries.map(find));
});

// Zoom

tabProbe("zoom-is-shared-by-a-host", async () => {
  const [one, two, other] = [await openTab(A), await openTab(A), await openTab(B)];
  const [[change]] = await Promise.all([next(tabs.onZoomChange, ({ tabId }) => tabId === one.id), tabs.setZoom(one.id, 2)]);
  const factors = await Promise.all([one, two, other].map(({ id }) => tabs.getZoom(id)));
  await tabs.setZoom(one.id, 0);
  return { change, factors, reset: await tabs.getZoom(two.id), settings: await tabs.getZoomSettings() };
});

// Windows

tabProbe("every-field-of-a-window", async () => windowShape(await windows.getLastFocused()));
tabProbe("window-in-the-created-event", async () => {
  const [[window]] = await Promise.all([next(windows.onCreated), windows.create({ url: A })]);
  return windowShape(window);
});
tabProbe("create-a-window", () => effectsOf(() => windows.create({ url: [A, B] })));
tabProbe("create-an-empty-window", async () => {
  const window = await windows.create();
  return { focused: window.focused, urls: window.tabs.map(({ pendingUrl }) => pendingUrl) };
});
tabProbe("create-a-window-around-a-tab", async () => {
  const [tabId] = await blankTabs(1);
  return effectsOf(() => windows.create({ tabId, url: A }));
});
tabProbe("create-a-popup-with-several-urls", async () => {
  await blankWindow({ type: "popup", url: [A, B] });
  return strip();
});
tabProbe("tab-for-a-popup-opens-in-a-normal-window", async () => {
  const popup = await blankWindow({ type: "popup" });
  const opened = [await tabs.create({ url: A }), await tabs.create({ url: A, windowId: popup.id })];
  return opened.map((tab) => pick(tab, "windowId"));
});
tabProbe("focus-follows-windows", async () => {
  const steps = [];
  const listener = (windowId) => windowId !== windows.WINDOW_ID_NONE && steps.push({ windowId });
  const look = async () => (await settle(), steps.push(pick(await windows.getLastFocused(), "id")));
  windows.onFocusChanged.addListener(listener);
  const other = await blankWindow();
  await look();
  await blankWindow({ focused: false }).then(look);
  // Headless Chromium gives the focus to new windows only.
  windows.onFocusChanged.removeListener(listener);
  await windows.remove(other.id).then(look);
  return steps;
});
tabProbe("remove-a-window", async () => {
  const { id } = await blankWindow({ url: [A, B] });
  return effectsOf(() => windows.remove(id));
});
tabProbe("windows-by-type", async () => {
  const popup = await blankWindow({ type: "panel" });
  return {
    all: (await windows.getAll()).map(({ type }) => type),
    normal: (await windows.getAll({ windowTypes: ["normal"] })).length,
    get: await failure(windows.get(popup.id, { windowTypes: ["normal"] })),
  };
});
tabProbe("bounds-are-kept", async () => {
  const bounds = (window) => pick(window, "height", "left", "top", "width");
  const popup = await blankWindow({ type: "popup", left: 20, top: 30, width: 520, height: 400 });
  const [[changed]] = await Promise.all([next(windows.onBoundsChanged), windows.update(popup.id, { width: 540 })]);
  return [bounds(popup), bounds(changed)];
});
tabProbe("states-are-kept", async () => {
  const { id } = await blankWindow();
  const states = [];
  for (const state of ["maximized", "minimized", "normal"]) {
    await windows.update(id, { state }).then(settle);
    states.push((await windows.get(id)).state);
  }
  return states;
});
tabProbe("bad-windows", async ({ windowId }) => [
  await failure(windows.create({ state: "minimized", focused: true })),
  await failure(windows.create({ state: "maximized", width: 500 })),
  await failure(windows.create({ left: 100_000, top: 0, width: 500, height: 400 })),
  await failure(windows.create({ tabId: 987654 })),
  await failure(windows.create({ url: "javascript:void 0" })),
  await failure(windows.update(windowId, { state: "fullscreen", focused: false })),
  await failure(windows.update(windowId, { state: "minimized", left: 0 })),
  await failure(windows.update(windowId, { left: 100_000 })),
  await failure(windows.get(windows.WINDOW_ID_NONE)),
]);
