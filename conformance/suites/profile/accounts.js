const { identity, management } = chrome;
const signIn = (page, options) => identity.launchWebAuthFlow({ url: `http://login.test/${page}?back=${identity.getRedirectURL("done")}`, ...options });

test("identity-redirect-urls", () => [undefined, "", "a/b", "/a", "?x y"].map((path) => identity.getRedirectURL(path)));
test("identity-nobody-is-signed-in", () => each(["getAccounts", "getProfileUserInfo", "clearAllCachedAuthTokens"], (name) => identity[name]()));
test("identity-token-needs-a-client", () => each([undefined, { scopes: ["x"] }], (details) => identity.getAuthToken(details)));
test("identity-unknown-token", () => identity.removeCachedAuthToken({ token: "x" }));
test("identity-flow-urls", () => each(["x", "ftp://a.test/", "about:blank", identity.getRedirectURL("self"), "http://nowhere.invalid/"], (url) => identity.launchWebAuthFlow({ url })));
test("identity-flow-redirected-by-a-script", () => each([false, true], (interactive) => signIn("at-once.html", { interactive })));
test("identity-flow-needs-the-user", () => each(["form.html", "later.html", "missing.html"], signIn));
test("identity-flow-waits-past-the-load", () => signIn("later.html", { abortOnLoadForNonInteractive: false }));
test("identity-flow-times-out", () => signIn("form.html", { abortOnLoadForNonInteractive: false, timeoutMsForNonInteractive: 11_000 }));

test("identity-flow-window-is-closed", async () => {
  const created = next(chrome.windows.onCreated);
  const flow = outcome(() => signIn("form.html", { interactive: true }));
  const { id, type } = await created;
  const second = await outcome(() => signIn("at-once.html", { interactive: true }));
  await chrome.windows.remove(id);
  return [type, second, await flow];
});

const warningsOf = (manifest) => management.getPermissionWarningsByManifest(JSON.stringify({ manifest_version: 3, name: "x", version: "1", ...manifest }));
test("management-self", () => management.getSelf());
test("management-all", async () => (await management.getAll()).map(({ name }) => name));
test("management-unknown-id", () => each(["get", "getPermissionWarningsById", "uninstall", "launchApp"], (name) => management[name]("x")));
test("management-enabling", () => each(["x", chrome.runtime.id], (id) => management.setEnabled(id, true)));
test("management-is-no-app", () => management.launchApp(chrome.runtime.id));
test("management-bad-manifests", () => each(["[]", "{}"], management.getPermissionWarningsByManifest));
test("management-no-warnings", () => warningsOf({ permissions: ["storage", "alarms"] }));
test("management-own-warnings", () => management.getPermissionWarningsById(chrome.runtime.id));

const WARNED = `accessibilityFeatures.modify accessibilityFeatures.read bookmarks clipboardRead clipboardWrite contentSettings
  debugger declarativeNetRequest declarativeNetRequestFeedback desktopCapture downloads downloads.open favicon geolocation history
  identity.email management nativeMessaging notifications pageCapture privacy proxy readingList sessions system.storage
  tabCapture tabGroups tabs topSites ttsEngine webAuthenticationProxy webNavigation`.split(/\s+/);
const warningsOfEach = async (lists) => Object.fromEntries(await each(lists, async (permissions) => [permissions, await warningsOf({ permissions })]));
const MILD = WARNED.filter((name) => !/^(debugger|pageCapture|proxy|tabCapture|webAuth)/.test(name));

test("management-warning-of-each-permission", () => warningsOfEach(WARNED.map((name) => [name])));
test("management-warnings-that-merge", () => warningsOfEach([["tabs", "sessions"], ["tabs", "history"], ["tabs", "topSites", "favicon", "webNavigation", "declarativeNetRequestFeedback"], ["topSites", "favicon"]]));
test("management-warnings-in-order", () => each([MILD, WARNED], (permissions) => warningsOf({ permissions })));
test("management-warnings-with-all-hosts", () => warningsOf({ permissions: MILD.filter((name) => name !== "history"), host_permissions: ["<all_urls>"] }));
test("management-warnings-of-a-new-tab-page", () => warningsOf({ permissions: ["tabs", "bookmarks"], host_permissions: [A], chrome_url_overrides: { newtab: "page.html" } }));
test("management-warnings-of-content-scripts", () => warningsOf({ content_scripts: [{ matches: [A], js: ["x.js"] }] }));
test("management-warnings-of-hosts", () => each([
  [A, "https://a.test/x"], [B, "*://*.a.test/*"], [A, B, "http://c.test/"], [A, B, "http://c.test/", "http://d.test/"], ["https://*/*"], ["file:///*"],
], (host_permissions) => warningsOf({ host_permissions })));
