// chrome.permissions: what is granted, and what can be asked or given up without a user gesture.
importScripts("probe.js");

const { permissions } = chrome;
const outcome = (promise) => promise.catch((error) => error.message);
const each = async (values, call) => Object.fromEntries(await Promise.all(values.map(async (value) => [value, await outcome(call(value))])));
const containsNames = (...names) => each(names, (name) => permissions.contains({ permissions: [name] }));
const containsOrigins = (...origins) => each(origins, (origin) => permissions.contains({ origins: [origin] }));

chrome.runtime.onInstalled.addListener(() => runProbes());

probe("granted-origins", async () => (await permissions.getAll()).origins);
probe("granted-names", async () => (await permissions.getAll()).permissions.sort());
probe("manifest-keeps-what-is-ignored", () => chrome.runtime.getManifest().permissions);
probe("contains-nothing", () => permissions.contains({}));
probe("contains-a-name", () => containsNames("tabs", "activeTab", "bookmarks", "history", "webRequestBlocking"));
probe("contains-an-unknown-name", () => containsNames("noSuchPermission", "http://a.test/*", ""));
probe("contains-narrower-origins", () => containsOrigins("http://a.test/", "https://x.a.test/other", "*://*.x.a.test/*", "http://a.test:81/*"));
probe("contains-wider-origins", () => containsOrigins("<all_urls>", "*://*/*", "*://b.test/*", "http://*.b.test/*", "ws://a.test/*"));
probe("contains-a-port", () => containsOrigins("http://port.test:8080/*", "http://port.test/*"));
probe("contains-a-content-scripts-origin", () => containsOrigins("http://script.test/path/*", "http://script.test/*", "http://whole.test/*", "http://whole.test/page"));
probe("contains-origins-not-granted", () => containsOrigins("https://optional.test/*", "http://misplaced.test/*", "file:///*"));
probe("contains-other-schemes", () => containsOrigins("chrome://settings/*", "chrome-extension://abc/*", "data:*", "about:blank", "ftp://a.test/*"));
probe("contains-a-bad-pattern", () => containsOrigins("a.test", "http://a.test", "http://*a.test/*", "http:///*", "http:a.test/*", "http://a.test:x/*", "http://a b/*", "HTTP://a.test/*"));

probe("remove-nothing", () => permissions.remove({}));
probe("remove-a-name", () => each(["bookmarks", "storage", "history", "debugger", "noSuchPermission"], (name) => permissions.remove({ permissions: [name] })));
probe("remove-an-origin", () => each(
  ["https://x.optional.test/*", "http://x.a.test/*", "http://whole.test/*", "http://unlisted.test/*", "<all_urls>"],
  (origin) => permissions.remove({ origins: [origin] }),
));

probe("request-needs-a-gesture-first", () => each(["tabs", "history", "noSuchPermission"], (name) => permissions.request({ permissions: [name] })));
probe("request-nothing", () => permissions.request({}));
