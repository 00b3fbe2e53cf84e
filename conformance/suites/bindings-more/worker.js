// Argument errors across many namespaces, and the shape of the objects under `chrome`.
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

const MISSING_TAB = 987654;
const noop = () => {};
const each = (cases) => Object.entries(cases).forEach(([name, run]) => probe(name, run));
const messageOf = (run) => {
  try {
    run();
  } catch (error) {
    return error.message;
  }
};
const flagsOf = (object, key) => {
  void object[key];
  const { configurable, enumerable, writable, get } = Object.getOwnPropertyDescriptor(object, key);
  return { configurable, enumerable, writable, accessor: Boolean(get) };
};

// Signatures: nothing takes twelve arguments, so each function answers with its own.

for (const path of [
  "action", "alarms", "bookmarks", "contentSettings.images", "contextMenus", "cookies", "declarativeNetRequest",
  "desktopCapture", "downloads", "history", "i18n", "management", "notifications", "permissions",
  "privacy.network.webRTCIPHandlingPolicy", "runtime", "scripting", "storage.sync", "system.cpu", "tabs", "tts",
  "webNavigation", "windows",
]) {
  probe(`signatures-of-${path}`, () => {
    const object = path.split(".").reduce((parent, name) => parent[name], chrome);
    const methods = Object.keys(object).filter((name) => typeof object[name] === "function");
    const usage = (name) => messageOf(() => object[name](...Array(12).fill(0)));
    return methods.map((name) => usage(name).replace(/^Error in invocation of |: No matching signature\.$/g, ""));
  });
}

// Values

each({
  "not-a-number": () => chrome.alarms.create({ when: NaN }),
  "above-the-maximum": () => chrome.gcm.send({ destinationId: "a", messageId: "b", data: {}, timeToLive: 2 ** 30 }),
  "string-too-short": () => chrome.gcm.send({ destinationId: "", messageId: "b", data: {} }),
  "array-too-short": () => chrome.gcm.register([]),
  "array-too-long": () => chrome.action.setBadgeBackgroundColor({ color: [1, 2, 3, 4, 5] }),
  "additional-property-of-the-wrong-type": () => chrome.gcm.send({ destinationId: "a", messageId: "b", data: { n: 1 } }),
  "integer-past-32-bits": () => chrome.tabs.create({ index: 2 ** 31 }),
  "symbol-for-a-string": () => chrome.tabs.create({ url: Symbol() }),
  "bigint-for-an-integer": () => chrome.tabs.create({ index: 1n }),
  "negative-zero-for-a-string": () => chrome.tabs.create({ url: -0 }),
  "binary-for-a-string": () => chrome.tabs.create({ url: new DataView(new ArrayBuffer(1)) }),
  "boxed-string": () => chrome.tabs.create({ url: new String("a") }),
  "proxy-of-an-array": () => chrome.permissions.contains({ origins: new Proxy([], {}) }),
  "hole-in-an-array": () => chrome.permissions.contains({ origins: Array(1).concat("a") }),
  "null-for-a-required-property": () => chrome.cookies.get({ url: null, name: "a" }),
  "first-missing-property-by-name": () => chrome.cookies.get({}),
  "inherited-property-is-not-read": () => chrome.history.search(Object.create({ text: "" })),
  "referenced-enum-of-the-wrong-type": () => chrome.cookies.set({ url: "http://a.test/", sameSite: 1 }),
  "nested-types": () => chrome.declarativeNetRequest.updateSessionRules({
    addRules: [{ id: 1, action: { type: "block" }, condition: { resourceTypes: ["page"] } }],
  }),
  "unserializable-item": () => chrome.scripting.executeScript({ target: { tabId: 1 }, func: noop, args: [undefined] }),
  "getter-that-throws": () => chrome.tabs.query({ get url() { throw new RangeError("mine"); } }),
  "required-callback": () => chrome.desktopCapture.chooseDesktopMedia(["screen"]),
  "callback-for-a-function-without-one": () => chrome.tts.stop(noop),
  "null-callback-gives-a-promise": () => chrome.tabs.query({}, null) instanceof Promise,
  "setting-of-the-wrong-type": () => chrome.privacy.network.networkPredictionEnabled.set({ value: 1 }),
  "proxy-setting-without-a-mode": () => chrome.proxy.settings.set({ value: {} }),
  "content-setting-outside-its-enum": () => chrome.contentSettings.images.set({ primaryPattern: "<all_urls>", setting: "ask" }),
  "detached-storage-method": () => (0, chrome.storage.local.get)("a"),
  "detached-setting-method": () => (0, chrome.proxy.settings.get)({}),
  "detached-content-setting-method": () => (0, chrome.contentSettings.images.get)({}),
  "storage-method-on-another-area": () => chrome.storage.local.get.call(chrome.storage.session),
  "message-arguments": () => [[], [1, 2], [{}, {}, {}], ["a", 1, { b: 1 }], [1, 2, 3, noop, noop]].map((args) => {
    return messageOf(() => chrome.runtime.sendMessage(...args)).replace(/^.*callback\): /, "");
  }),
  "lone-surrogates": async () => {
    await chrome.storage.session.set({ lone: { "key\ud800": "value\udc00" } });
    return Object.entries((await chrome.storage.session.get("lone")).lone).flat().map(encodeURIComponent);
  },
  "values-that-json-lacks": async () => {
    const cycle = { list: [NaN, undefined, noop, 1n], map: new Map([[1, 2]]), error: new Error("a"), date: new Date(0) };
    await chrome.storage.session.set({ odd: Object.assign(cycle, { cycle, noop, toJSON: () => 1 }) });
    return chrome.storage.session.get("odd");
  },
  "nested-getter-that-throws": async () => {
    await chrome.storage.session.set({ getter: { get bad() { throw new Error("mine"); }, good: 1 } });
    return chrome.storage.session.get("getter");
  },
  "depth-that-survives": async () => {
    let deep = 1;
    for (let level = 0; level < 150; level++) deep = [deep];
    await chrome.storage.session.set({ deep });
    return JSON.stringify((await chrome.storage.session.get("deep")).deep).lastIndexOf("[") + 1;
  },
});

// Events

const { onAlarm } = chrome.alarms;
const listen = (event, ...options) => {
  const listener = () => {};
  event.addListener(listener, ...options);
  const added = event.hasListener(listener);
  event.removeListener(listener);
  return added;
};

each({
  "listener-that-is-no-function": () => [onAlarm.addListener(1), onAlarm.removeListener(), onAlarm.hasListeners()],
  "has-listener-without-a-function": () => [[], [undefined], [1], ["a"], [{}]].map((args) => messageOf(() => onAlarm.hasListener(...args))),
  "detached-event-method": () => (0, onAlarm.addListener)(noop),
  "undefined-filter-on-an-event-without-filters": () => listen(onAlarm, undefined),
  "undefined-filter": () => listen(chrome.webNavigation.onCompleted, undefined),
  "url-filter": () => listen(chrome.webNavigation.onCompleted, { url: [{ hostSuffix: "a.test" }] }),
  "unknown-url-condition": () => listen(chrome.webNavigation.onCompleted, { url: [{ host: "a.test" }] }),
  "url-filter-that-is-a-string": () => listen(chrome.webNavigation.onCompleted, { url: ["a.test"] }),
  "array-for-a-filter": () => listen(chrome.webNavigation.onCompleted, []),
  "unknown-filter": () => listen(chrome.webNavigation.onCompleted, { urls: ["a"] }),
  "request-filter": () => listen(chrome.webRequest.onCompleted, { urls: ["http://a.test/*"] }, ["responseHeaders"]),
  "request-filter-missing": () => listen(chrome.webRequest.onCompleted),
  "request-filter-without-urls": () => listen(chrome.webRequest.onCompleted, {}),
  "request-option-outside-its-enum": () => listen(chrome.webRequest.onCompleted, { urls: [] }, ["body"]),
  "too-many-listeners": () => {
    const event = chrome.downloads.onDeterminingFilename;
    event.addListener(noop);
    return [messageOf(() => event.addListener(() => {})), event.removeListener(noop)];
  },
  "dispatch-gathers-results": () => {
    const listeners = [(a, b) => a + b, noop, () => null];
    const before = onAlarm.dispatch(1, 2);
    listeners.forEach((listener) => onAlarm.addListener(listener));
    const after = onAlarm.dispatch(1, 2);
    listeners.forEach((listener) => onAlarm.removeListener(listener));
    return [before, after];
  },
  "listener-removed-during-dispatch-still-runs": () => {
    const second = () => "second";
    const first = () => [first, second].forEach((listener) => onAlarm.removeListener(listener));
    [first, second].forEach((listener) => onAlarm.addListener(listener));
    return onAlarm.dispatch();
  },
  "microtasks-and-listeners": async () => {
    const order = [];
    const { onChanged } = chrome.storage.session;
    const first = () => (order.push("first"), Promise.resolve().then(() => order.push("microtask")));
    const second = () => order.push("second");
    [first, second].forEach((listener) => onChanged.addListener(listener));
    await chrome.storage.session.set({ order: 1 });
    await sleep(50);
    [first, second].forEach((listener) => onChanged.removeListener(listener));
    return order;
  },
  "keys-of-events": () => [onAlarm, chrome.declarativeContent.onPageChanged].map((event) => {
    const names = ["addListener", "hasListeners", "dispatch", "addRules", "getRules", "removeRules"];
    return [Object.keys(event), names.filter((name) => name in event)];
  }),
  "listening-to-a-declarative-event": () => messageOf(() => chrome.declarativeContent.onPageChanged.addListener(noop)) !== undefined,
  "rules-that-are-no-list": () => chrome.declarativeContent.onPageChanged.addRules({}),
  "declarative-condition": () => {
    const matcher = new chrome.declarativeContent.PageStateMatcher({ pageUrl: { hostEquals: "a.test" } });
    return [matcher, matcher instanceof chrome.declarativeContent.PageStateMatcher, new chrome.declarativeContent.ShowAction()];
  },
  "declarative-condition-with-an-unknown-property": () => new chrome.declarativeContent.PageStateMatcher({ url: "" }),
  "declarative-condition-from-a-string": () => new chrome.declarativeContent.PageStateMatcher("a"),
});

// Objects

each({
  "keys-of-chrome": () => Object.keys(chrome),
  "permissions-that-are-never-granted": async () => {
    const { permissions } = await chrome.permissions.getAll();
    return ["notAPermission", "usb", "webRequestBlocking", "webRequest"].filter((name) => permissions.includes(name));
  },
  "keys-of-browser": () => Object.keys(browser),
  "keys-of-runtime": () => Object.keys(chrome.runtime),
  "keys-of-a-storage-area": () => [Object.keys(chrome.storage), Object.keys(chrome.storage.sync)],
  "browser-shares-its-namespaces": () => [browser === chrome, browser.tabs === chrome.tabs, browser.system === chrome.system],
  "property-flags": () => ({
    chrome: flagsOf(globalThis, "chrome"),
    browser: flagsOf(globalThis, "browser"),
    namespace: flagsOf(chrome, "tabs"),
    method: flagsOf(chrome.tabs, "query"),
    event: flagsOf(chrome.tabs, "onCreated"),
    constant: flagsOf(chrome.tabs, "TAB_ID_NONE"),
    id: flagsOf(chrome.runtime, "id"),
  }),
  "function-name-and-length": () => [chrome.tabs.query, chrome.storage.local.get, onAlarm.addListener].map(({ name, length }) => [name, length]),
  "a-method-can-be-replaced": () => {
    const original = chrome.tabs.query;
    chrome.tabs.query = () => "mine";
    return [chrome.tabs.query(), void (chrome.tabs.query = original)];
  },
  "last-error-is-a-property-only-in-a-failed-callback": () => new Promise((resolve) => {
    const before = "lastError" in chrome.runtime;
    chrome.tabs.get(MISSING_TAB, () => {
      const inside = flagsOf(chrome.runtime, "lastError");
      const same = chrome.runtime.lastError === chrome.runtime.lastError;
      const old = chrome.extension.lastError;
      const microtask = Promise.resolve().then(() => "lastError" in chrome.runtime);
      setTimeout(async () => resolve({ before, inside, same, old, microtask: await microtask, after: "lastError" in chrome.runtime }));
    });
  }),
  "enum-with-a-dotted-value": () => chrome.declarativeContent.ShowActionInstanceType,
  "substitutions-of-other-types": () => [[1], 1, Array(10).fill("")].map((it) => chrome.i18n.getMessage("@@ui_locale", it)),
  "variables": () => [chrome.extension.inIncognitoContext, typeof chrome.runtime.dynamicId],
  "menu-item-id-comes-at-once": () => chrome.contextMenus.create({ id: "mine", title: "Mine" }),
  "members-in-a-content-script": async () => {
    const tab = await openTab("http://a.test/");
    await sleep(500);
    await chrome.tabs.remove(tab.id);
    return chrome.storage.local.get(["content", "namespaces"]);
  },
});
