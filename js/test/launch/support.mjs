import { launch } from "extsim";
import { folderWith } from "../package/project.mjs";

/** The folder of an extension with a worker, a popup and a content script on a.test, each empty unless given. */
export function extensionWith(files = {}, manifest = {}) {
  return folderWith({
    "manifest.json": JSON.stringify({
      manifest_version: 3,
      name: "Test",
      version: "1.0",
      permissions: ["alarms", "contextMenus", "debugger", "notifications", "sidePanel", "storage", "tabs"],
      host_permissions: ["http://a.test/*"],
      background: { service_worker: "worker.js" },
      action: { default_popup: "popup.html" },
      content_scripts: [{ matches: ["http://a.test/*"], js: ["content.js"] }],
      ...manifest,
    }),
    "worker.js": "",
    "content.js": "",
    "popup.html": "",
    "popup.js": "",
    ...files,
  });
}

/** A browser that is closed, and so checked, when the test ends. `site` holds the files of http://a.test. */
export async function start(context, { files, manifest, site = { "index.html": "" }, ...options } = {}) {
  const sites = { "http://a.test": folderWith(site) };
  const browser = await launch({ extension: extensionWith(files, manifest), sites, ...options });
  context?.after(() => browser.close());
  return browser;
}

/** A tab that shows this page. */
export async function pageWith(context, html, options = {}) {
  const browser = await start(context, { ...options, site: { "index.html": html, ...options.site } });
  return { browser, page: await browser.openTab("http://a.test/") };
}

export const logged = async (browser) => (await browser.consoleMessages()).map(({ text }) => text);

/** An extension whose popup adds to a count that the worker keeps, and which an alarm resets. */
export const COUNTER = {
  "worker.js": `
    chrome.runtime.onMessage.addListener((message, sender, respond) => {
      chrome.storage.local.get({ count: 0 }).then(async ({ count }) => {
        await chrome.storage.local.set({ count: ++count });
        await chrome.action.setBadgeText({ text: String(count) });
        await chrome.alarms.create("reset", { delayInMinutes: 30 });
        respond(count);
      });
      return true;
    });
    chrome.alarms.onAlarm.addListener(() => chrome.storage.local.clear());`,
  "popup.html": '<button>Add</button><p id="count">none</p><script src="popup.js"></script>',
  "popup.js": `
    document.querySelector("button").onclick = async () => {
      document.querySelector("#count").textContent = await chrome.runtime.sendMessage("add");
    };`,
};
