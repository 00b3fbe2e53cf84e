importScripts("probe.js");
const { action, contextMenus: menus } = chrome;

const outcome = async (run) => {
  try {
    return await run();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const each = async (values, run) => {
  const results = [];
  for (const value of values) results.push(await outcome(() => run(value)));
  return results;
};
const inTab = async (run) => {
  const { id } = await openTab("http://a.test/");
  try {
    return await run(id);
  } finally {
    await chrome.tabs.remove(id);
  }
};
const navigate = (tabId, url) =>
  new Promise((resolve) => {
    chrome.tabs.onUpdated.addListener(function loaded(id, change) {
      if (id !== tabId || change.status !== "complete") return;
      chrome.tabs.onUpdated.removeListener(loaded);
      resolve();
    });
    chrome.tabs.update(tabId, { url });
  });
const state = async (tabId) => ({
  title: await action.getTitle({ tabId }),
  badge: await action.getBadgeText({ tabId }),
  popup: await action.getPopup({ tabId }),
  background: await action.getBadgeBackgroundColor({ tabId }),
  color: await action.getBadgeTextColor({ tabId }),
  enabled: await action.isEnabled(tabId),
});
const setAll = async (tabId) => {
  await action.setTitle({ tabId, title: "Mine" });
  await action.setBadgeText({ tabId, text: "7" });
  await action.setPopup({ tabId, popup: "page.html" });
  await action.setBadgeBackgroundColor({ tabId, color: "red" });
  await action.setBadgeTextColor({ tabId, color: "blue" });
  await action.disable(tabId);
};

probe("action-defaults", () => state());
probe("action-user-settings", () => action.getUserSettings());
probe("action-values-of-one-tab", () => inTab(async (id) => (await setAll(id), [await state(id), await state()])));
probe("action-values-after-navigation", () =>
  inTab(async (id) => (await setAll(id), await navigate(id, "http://b.test/"), state(id))));
probe("action-values-after-a-fragment-navigation", () =>
  inTab(async (id) => (await setAll(id), await navigate(id, "http://a.test/#x"), state(id))));
probe("action-empty-values-for-a-tab", () =>
  inTab(async (tabId) => {
    await setAll();
    await action.setTitle({ tabId, title: "" });
    await action.setBadgeText({ tabId, text: "" });
    await action.setPopup({ tabId, popup: "" });
    await action.setBadgeBackgroundColor({ tabId, color: [0, 0, 0, 0] });
    await action.enable(tabId);
    return state(tabId);
  }));
probe("action-badge-without-text-clears", () =>
  inTab(async (tabId) => {
    await action.setBadgeText({ tabId, text: "tab" });
    await action.setBadgeText({ tabId, text: null });
    const inherited = await action.getBadgeText({ tabId });
    await action.setBadgeText({});
    return [inherited, await action.getBadgeText({})];
  }));
probe("action-tab-inherits-disabled", () => inTab((id) => action.isEnabled(id)));
probe("action-empty-global-title", async () => (await action.setTitle({ title: "" }), action.getTitle({})));
probe("action-long-badge", async () => (await action.setBadgeText({ text: "x".repeat(150) }), (await action.getBadgeText({})).length));
probe("action-missing-tab", () =>
  each([
    (tabId) => action.setTitle({ tabId, title: "" }),
    (tabId) => action.getPopup({ tabId }),
    (tabId) => action.enable(tabId),
    (tabId) => action.isEnabled(tabId),
    (tabId) => action.setIcon({ tabId, path: "icon.png" }),
    (tabId) => action.setBadgeTextColor({ tabId, color: "nonsense" }),
  ], (call) => call(987654)));
probe("action-tab-minus-one", () => each([-1, -2], (id) => action.isEnabled(id)));
const background = async (color) => (await action.setBadgeBackgroundColor({ color }), action.getBadgeBackgroundColor({}));
probe("action-hex-colours", () => each(["#f80", "#F80A", "#ff8800", "#ff880080", "#ff", "ff8800", "#gggggg", ""], background));
probe("action-named-colours", () => each(["green", "RED", "rebeccapurple", "transparent", "currentcolor", " red "], background));
probe("action-function-colours", () =>
  each([
    "rgb(1, 2, 3)", "rgba(1,2,3,0.5)", "rgb(1 2 3)", "rgb(300, 0, 0)", "rgb(50%, 0%, 0%)", "RGB(1,2,3)", "rgb(1,2,3,0.5)",
    "hsl(120, 100%, 25%)", "hsla(240, 100%, 50%, 0.25)", "hsl(120deg 100% 25%)", "hwb(0 0% 0%)", "oklch(0.5 0.1 20)",
    "rgba(1,2,3,.5)", "rgba(1,2,3,2)", "rgba(1,2,3)", "rgb( 1 , 2 , 3 )", "rgb(1.5,2,3)", "rgb(-1,2,3)", "hsl(400, 150%, 25%)", "hsl(33, 47%, 61%)", "hsl(-30.5, 50%, 50%)",
  ], background));
probe("action-array-colours", () => each([[1, 2, 3, 4], [1, 2, 3], [256, 0, 0, 0]], background));
probe("action-transparent-text-colour", () => each([[1, 2, 3, 0], "#0000"], (color) => action.setBadgeTextColor({ color })));
probe("action-popup-paths", () =>
  each(["/page.html?a=1#b", "missing.html", "a/../page.html", chrome.runtime.getURL("page.html"), "http://a.test/", "//a.test/"],
    async (popup) => (await action.setPopup({ popup }), action.getPopup({}))));
probe("action-icon-from-a-file", () =>
  each(["icon.png", "/icon.png", { 16: "icon.png", 32: "icon.png" }, chrome.runtime.getURL("icon.png")], (path) => action.setIcon({ path })));
probe("action-icon-that-is-missing", () => each(["none.png", { 16: "none.png" }], (path) => action.setIcon({ path })));
probe("action-icon-that-is-no-image", () => each(["text.png", "icon.svg", "http://a.test/none.png"], (path) => action.setIcon({ path })));
probe("action-icon-without-a-source", () => each([{}, { path: {} }, { imageData: {} }, { imageData: { 16: {} } }], (details) => action.setIcon(details)));
probe("action-icon-error-with-a-callback", () =>
  new Promise((resolve) => action.setIcon({ path: "none.png" }, () => resolve(chrome.runtime.lastError?.message))));
probe("action-icon-for-a-missing-tab-with-a-callback", () =>
  new Promise((resolve) => action.setIcon({ tabId: 987654, path: "icon.png" }, () => resolve(chrome.runtime.lastError?.message))));
probe("action-open-popup-without-one", async () => (await action.enable(), await action.setPopup({ popup: "" }), action.openPopup()));
probe("action-open-popup-in-a-missing-window", () => action.openPopup({ windowId: 987654 }));

const create = (properties) => new Promise((resolve) => menus.create(properties, () => resolve(chrome.runtime.lastError?.message ?? "ok")));
const menuProbe = (name, run) => probe(name, async () => (await menus.removeAll(), run()));
const createEach = (name, items) => menuProbe(name, () => each(items, create));

menuProbe("menu-create-returns-the-id", () => menus.create({ id: "a", title: "A" }));
menuProbe("menu-create-without-an-id-returns-a-number", () => typeof menus.create({ title: "A" }, () => chrome.runtime.lastError));
menuProbe("menu-create-callback-arguments", () => new Promise((resolve) => menus.create({ id: "a", title: "A" }, (...args) => resolve(args))));
createEach("menu-duplicate-id", [{ id: "a", title: "A" }, { id: "a", title: "B" }, { id: "a" }]);
createEach("menu-empty-id", [{ id: "", title: "A" }]);
createEach("menu-titles", [{ id: "a" }, { id: "b", title: "" }, { id: "c", type: "separator" }, { id: "d", type: "radio" }]);
createEach("menu-checked", [
  { id: "a", title: "A", checked: true },
  { id: "b", title: "B", checked: false },
  { id: "c", title: "C", type: "checkbox", checked: true },
  { id: "d", type: "separator", checked: true },
]);
createEach("menu-parents", [
  { id: "a", title: "A", parentId: "none" },
  { id: "b", title: "B", parentId: 42 },
  { id: "box", title: "Box", type: "checkbox" },
  { id: "c", title: "C", parentId: "box" },
  { id: "d", title: "D", parentId: "d" },
]);
createEach("menu-patterns", [
  { id: "a", title: "A", documentUrlPatterns: ["nonsense"] },
  { id: "b", title: "B", targetUrlPatterns: ["http://a.test"] },
  { id: "c", title: "C", documentUrlPatterns: ["<all_urls>", "chrome://*/*", "chrome-extension://*/*", "file:///*"], targetUrlPatterns: ["mailto:*"] },
  { id: "e", title: "E", targetUrlPatterns: ["foo://*/*"] },
  { id: "f", title: "F", targetUrlPatterns: ["magnet:*", "tel:*"] },
  { id: "d", title: "D", documentUrlPatterns: [] },
]);
createEach("menu-contexts", [
  { id: "a", title: "A", contexts: ["launcher"] },
  { id: "b", title: "B", contexts: ["browser_action", "page_action"] },
  { id: "c", title: "C", contexts: ["all"] },
]);
createEach("menu-order-of-checks", [
  { id: "a", contexts: ["launcher"], checked: true, documentUrlPatterns: ["x"], parentId: "none" },
  { id: "a", checked: true, documentUrlPatterns: ["x"], parentId: "none" },
  { id: "a", title: "A", checked: true, documentUrlPatterns: ["x"], parentId: "none" },
  { id: "a", title: "A", documentUrlPatterns: ["x"], parentId: "none" },
]);
createEach("menu-more-action-items-than-are-shown", [..."abcdefg"].map((id) => ({ id, title: id, contexts: ["action"] })));
menuProbe("menu-item-limit", async () => {
  const results = await Promise.all(Array.from({ length: 1002 }, (_, index) => create({ id: `item${index}`, title: "A" })));
  return [results.lastIndexOf("ok"), results.at(-1)];
});
menuProbe("menu-update-or-remove-a-missing-item", () =>
  each([() => menus.update("none", {}), () => menus.update(42, {}), () => menus.remove("none"), () => menus.remove(42)], (call) => call()));
menuProbe("menu-updates", async () => {
  await each([{ id: "a", title: "A" }, { id: "b", title: "B", parentId: "a" }, { id: "box", title: "Box", type: "checkbox" }, { id: "line", type: "separator" }], create);
  return each([
    ["a", { title: "" }], ["a", { checked: true }], ["a", { checked: false }], ["a", { parentId: "a" }], ["a", { parentId: "b" }],
    ["a", { parentId: "none" }], ["b", { parentId: "box" }], ["b", { type: "radio", checked: true }], ["line", { type: "normal" }],
    ["b", { documentUrlPatterns: ["x"] }], ["b", { contexts: ["launcher"] }], ["b", { onclick() {} }], ["a", { type: "checkbox" }],
  ], ([id, changes]) => menus.update(id, changes));
});
menuProbe("menu-failed-update-keeps-the-new-type", async () => {
  await create({ id: "a", title: "A" });
  await outcome(() => menus.update("a", { type: "checkbox", parentId: "none" }));
  return create({ id: "b", title: "B", parentId: "a" });
});
menuProbe("menu-remove-takes-descendants", async () => {
  await each([{ id: "a", title: "A" }, { id: "b", title: "B", parentId: "a" }, { id: "c", title: "C", parentId: "b" }, { id: "d", title: "D", parentId: "a" }], create);
  await menus.update("d", { title: "Still a child" });
  await menus.remove("a");
  return each([..."bcd"], (id) => menus.remove(id));
});
runProbes();
