importScripts("probe.js");
const { commands, idle, notifications, omnibox, power, sidePanel } = chrome;

const each = async (values, run) => {
  const results = [];
  for (const value of values) {
    try {
      results.push(await run(value));
    } catch (error) {
      results.push(`${error.name}: ${error.message}`);
    }
  }
  return results;
};

probe("commands-and-their-shortcuts", () => commands.getAll());

probe("panel-options-from-the-manifest", () => sidePanel.getOptions({}));
probe("panel-behaviour", async () => {
  const seen = [await sidePanel.getPanelBehavior()];
  for (const behaviour of [{ openPanelOnActionClick: true }, {}]) {
    await sidePanel.setPanelBehavior(behaviour);
    seen.push(await sidePanel.getPanelBehavior());
  }
  return seen;
});
probe("panel-layout", () => sidePanel.getLayout());
probe("panel-options-for-a-tab", async () => {
  const { id: tabId } = await openTab("http://a.test/");
  const read = async () => {
    const options = await sidePanel.getOptions({ tabId });
    return { ...options, tabId: options.tabId === tabId };
  };
  const seen = await each([undefined, { enabled: false }, { path: "other.html" }, { enabled: true }], async (options) => {
    if (options) await sidePanel.setOptions({ tabId, ...options });
    return read();
  });
  await chrome.tabs.remove(tabId);
  return [...seen, await read()];
});
probe("panel-options-for-a-missing-tab", async () => (await sidePanel.setOptions({ tabId: 987654, path: "a.html" }), sidePanel.getOptions({ tabId: 987654 })));
probe("panel-default-options-merge", () =>
  each([{ enabled: false }, { path: "/b.html?x" }, {}, { path: "http://a.test/" }, { path: "" }],
    async (options) => (await sidePanel.setOptions(options), sidePanel.getOptions({}))));
probe("panel-open-needs-a-gesture", () => each([{}, { tabId: 987654 }], (options) => sidePanel.open(options)));
probe("panel-close", async () => {
  await sidePanel.setOptions({ path: "page.html", enabled: true });
  const [{ id, windowId }] = await chrome.tabs.query({});
  const results = await each([{}, { windowId }, { windowId: 987654 }, { tabId: 987655 }, { tabId: id }], (options) => sidePanel.close(options));
  return results.map((result) => result?.replace(String(id), "<tab>"));
});

probe("omnibox-default-suggestion", () =>
  each(["plain", "<match>a</match> <dim><url>b</url></dim> &amp; %s", "<other>a</other>", ""], (description) => omnibox.setDefaultSuggestion({ description })));
probe("omnibox-default-suggestion-with-broken-markup", () =>
  each(["a & b", "<match>a", "a < b", "&nbsp;"], (description) => omnibox.setDefaultSuggestion({ description }).catch((error) => error.message.split(":")[0])));

probe("idle-state", () => each([15, 14], (seconds) => idle.queryState(seconds)));
probe("idle-interval", () => each([15, 14], (seconds) => idle.setDetectionInterval(seconds)));
probe("power-requests", () => each([() => power.requestKeepAwake("display"), () => power.releaseKeepAwake(), () => power.releaseKeepAwake()], (call) => call()));

const pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
const basic = { type: "basic", iconUrl: "icon.png", title: "Title", message: "Message" };
const withCallback = (method, ...args) =>
  new Promise((resolve) => notifications[method](...args, (result) => resolve([result, chrome.runtime.lastError?.message])));
const show = (options) => withCallback("create", "n", { ...basic, ...options });
probe("notification-permission", () => notifications.getPermissionLevel());
probe("notification-create-list-and-clear", async () => [
  await show({}), await show({}), await notifications.getAll(), await notifications.clear("n"), await notifications.clear("n"), await notifications.getAll(),
]);
probe("notification-generated-id", () =>
  each([() => notifications.create(basic), () => notifications.create("", basic)], async (create) => {
    const id = await create();
    await notifications.clear(id);
    return id.replace(/[0-9a-f]/g, "x");
  }));
probe("notification-long-id", async () => (await withCallback("create", "x".repeat(501), basic))[1]);
probe("notification-promise-hides-the-error", async () => [await notifications.create("bad", {}), await notifications.getAll()]);
probe("notification-promise-with-a-missing-icon", () => notifications.create("bad", { ...basic, iconUrl: "none.png" }));
probe("notification-required-options", () => each(Object.keys(basic), (key) => show({ [key]: undefined })));
probe("notification-icons", () => each(["none.png", "text.png", "/icon.png", chrome.runtime.getURL("icon.png"), "http://offline.test/a.png", "", pixel], (iconUrl) => show({ iconUrl })));
const items = [{ title: "a", message: "b" }];
probe("notification-options-of-other-types", () =>
  each([
    { imageUrl: "icon.png" }, { items }, { items: [] }, { progress: 5 }, { type: "image" }, { type: "list" }, { type: "progress" },
    { type: "image", imageUrl: "icon.png" }, { type: "list", items }, { type: "progress", progress: 100 }, { type: "progress", progress: 101 },
  ], show));
probe("notification-priority-and-buttons", () =>
  each([{ priority: -1 }, { priority: 3 }, { buttons: [{ title: "a" }, { title: "b" }, { title: "c" }] }, { buttons: [{ title: "a", iconUrl: "none.png" }] }], show));
probe("notification-update", async () => {
  await show({});
  return each([["none", {}], ["n", { title: "New" }], ["n", { progress: 5 }], ["n", { type: "progress", progress: 5 }], ["n", { progress: 200 }], ["n", { items }], ["n", { imageUrl: "icon.png" }], ["n", { iconUrl: "none.png" }]],
    ([id, options]) => withCallback("update", id, options));
});
probe("notification-closed-event", async () => {
  await notifications.clear("n");
  await sleep(200);
  const closed = [];
  notifications.onClosed.addListener((...args) => closed.push(args));
  await show({});
  await show({});
  await notifications.clear("n");
  await sleep(200);
  return closed;
});
runProbes();
