importScripts("probe.js");

const settings = chrome.contentSettings;
const RETIRED = ["fullscreen", "mouselock", "plugins", "unsandboxedPlugins"];
const TYPES = Object.keys(settings).filter((name) => settings[name].get && !RETIRED.includes(name)).sort();
const [A, B] = ["http://a.test/", "http://b.test/"];
const attempt = async (action) => {
  try {
    return await action();
  } catch (error) {
    return error.message;
  }
};
const read = (type, primaryUrl, secondaryUrl) => attempt(async () => (await settings[type].get({ primaryUrl, secondaryUrl })).setting);
const write = (type, primaryPattern, setting, more) => attempt(async () => (await settings[type].set({ primaryPattern, setting, ...more })) ?? "ok");
const clear = (type) => attempt(() => settings[type].clear({}));

function settingCase(name, run) {
  probe(name, async () => {
    try {
      return await run();
    } finally {
      await Promise.all(TYPES.map(clear));
    }
  });
}

for (const type of TYPES) {
  probe(`type-${type}`, async () => {
    const seen = { default: await read(type, A), identifiers: await attempt(() => settings[type].getResourceIdentifiers()) };
    for (const value of ["allow", "block", "ask", "session_only", "detect_important_content"]) {
      const outcome = await write(type, "http://a.test/*", value);
      if (!outcome.startsWith("Invalid invocation")) seen[value] = [outcome, await read(type, A), await write(type, "<all_urls>", value), await write(type, "*://*.a.test/*", value)];
    }
    seen.embedded = await write(type, "http://a.test/*", "block", { secondaryPattern: "http://b.test/*" });
    return { ...seen, cleared: await clear(type) };
  });
}

probe("retired-types-have-a-fixed-setting", () => Promise.all(RETIRED.map((type) => new Promise((resolve) => settings[type].get({ primaryUrl: A }, resolve)))));

settingCase("patterns", async () => {
  const patterns = ["http://a.test/", "http://a.test/x/*", "a.test", "http://a*.test/*", "http://a.test", "http:///*", "http://a.test:x/*", "http:/a.test/*", "ftp://a.test/*", "chrome://settings/*", "file:///*", "file:///a.html", "file:///a/*", "*://*/*", "http://*:81/*", ""];
  return Object.fromEntries(await Promise.all(patterns.map(async (pattern) => [pattern, await write("images", pattern, "block")])));
});

settingCase("ports-and-schemes", async () => {
  const seen = {};
  for (const pattern of ["http://a.test/*", "http://a.test:*/*", "http://a.test:81/*", "*://a.test/*", "*://*.a.test/*", "https://*/*"]) {
    await write("images", pattern, "block");
    seen[pattern] = (await Promise.all([A, "http://a.test:81/", "https://a.test/", "http://sub.a.test/"].map((url) => read("images", url)))).join();
    await clear("images");
  }
  return seen;
});

settingCase("narrower-pattern-wins", async () => {
  for (const [pattern, value] of [["*://sub.a.test/*", "session_only"], ["https://*.a.test/*", "block"], ["*://*.a.test/*", "allow"], ["<all_urls>", "block"], ["*://*.a.test:81/*", "session_only"]]) await write("cookies", pattern, value);
  return Promise.all([A, "https://a.test/", "https://sub.a.test/", "https://a.test:81/", B].map((url) => read("cookies", url)));
});

settingCase("secondary-pattern", async () => {
  await write("cookies", "<all_urls>", "block", { secondaryPattern: "http://b.test/*" });
  await write("cookies", "http://c.test/*", "session_only");
  return [await read("cookies", A), await read("cookies", A, B), await read("cookies", B), await read("cookies", "http://c.test/", B)];
});

settingCase("pattern-with-a-port-wins", async () => [await write("images", "http://a.test/*", "block"), await write("images", "http://a.test:80/*", "allow"), await read("images", A)]);

settingCase("own-and-browser-pages-are-exempt", async () => {
  await write("javascript", "<all_urls>", "block");
  return Promise.all([chrome.runtime.getURL(""), "chrome://version/", "about:blank", "file:///a.html"].map((url) => read("javascript", url)));
});

settingCase("refusals", async () => [
  await read("images", "a.test"), await read("images", A, "b"), await attempt(() => settings.images.get({ primaryUrl: A, incognito: true })),
  await write("images", "<all_urls>", "block", { scope: "incognito_session_only" }), await attempt(() => settings.images.clear({ scope: "incognito_session_only" })),
  await write("images", "<all_urls>", "block", { secondaryPattern: "x" }), await write("images", "<all_urls>", "block", { resourceIdentifier: { id: "x" } }),
]);

async function inTab(url, func) {
  const tab = await openTab(url, { active: false });
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func });
  await chrome.tabs.remove(tab.id);
  return result;
}

settingCase("blocked-site-has-no-cookies", async () => {
  await chrome.cookies.set({ url: A, name: "old", value: "1" });
  await write("cookies", "http://a.test/*", "block");
  const seen = await inTab(A, () => ((document.cookie = "new=1"), document.cookie));
  return [seen, (await chrome.cookies.getAll({ url: A })).map((cookie) => cookie.name)];
});

settingCase("blocked-site-runs-no-script", async () => {
  await write("javascript", "http://a.test/*", "block");
  return inTab(`${A}script.html`, () => document.title);
});

chrome.runtime.onInstalled.addListener(runProbes);
