importScripts("probe.js");

const [A, SECURE_A, B] = ["http://a.test/", "https://a.test/", "http://b.test/"];
const PARTITION = { topLevelSite: "https://b.test" };
const { cookies } = chrome;
const everything = () => cookies.getAll({ partitionKey: {} });
const names = (list) => list.map((cookie) => cookie.name);
const stored = async () => names(await everything()).sort();
const inSeconds = (seconds) => Date.now() / 1000 + seconds;
const attempt = async (action) => {
  try {
    return await action();
  } catch (error) {
    return error.message;
  }
};
const set = (details) => cookies.set({ url: A, name: "n", value: "v", ...details });

// A case that leaves the jar empty.
function cookieCase(name, run, options) {
  probe(name, async () => {
    try {
      return await run();
    } finally {
      for (const { domain, path, name, partitionKey } of await everything()) {
        const scheme = domain === "c.test" ? "http" : "https";
        await cookies.remove({ url: `${scheme}://${domain.replace(/^\./, "")}${path}`, name, partitionKey });
      }
    }
  }, options);
}

async function inTab(url, func, ...args) {
  const tab = await openTab(url, { active: false });
  try {
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func, args }))[0].result;
  } finally {
    await chrome.tabs.remove(tab.id);
  }
}

// The changes that an action causes. A last cookie marks their end.
async function changesOf(action) {
  await sleep(300);
  const seen = [];
  const { promise, resolve } = Promise.withResolvers();
  const listener = ({ cause, removed, cookie }) =>
    cookie.name === "end" ? resolve() : seen.push(`${removed ? "-" : "+"}${cookie.name}=${cookie.value} ${cause}`);
  cookies.onChanged.addListener(listener);
  await action();
  await set({ name: "end" });
  await promise;
  cookies.onChanged.removeListener(listener);
  return seen;
}

importScripts("api.js", "pages.js");
chrome.runtime.onInstalled.addListener(runProbes);
