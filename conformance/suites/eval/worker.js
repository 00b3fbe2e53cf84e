// Where Chromium's policies let text become code.
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

const attempt = () => {
  try {
    return eval("1 + 1");
  } catch (error) {
    return `${error.name}: ${error.message.replace(/[0-9a-f-]{36}/, "<random>")}`;
  }
};

async function attemptIn(world) {
  const tab = await openTab("http://a.test/");
  return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, world, func: attempt }))[0].result;
}

const nameOfError = (run) => (async () => run())().catch((error) => error.name);

probe("eval-in-the-worker", attempt);
probe("eval-in-the-isolated-world", () => attemptIn("ISOLATED"));
probe("eval-in-the-main-world", () => attemptIn("MAIN"));
probe("eval-of-a-value-that-is-not-text", () => eval(7));

probe("function-constructors", () => {
  const kinds = [() => {}, async () => {}, function* () {}, async function* () {}];
  return Promise.all(kinds.map((kind) => nameOfError(() => kind.constructor("return 1"))));
});

probe("import-of-a-remote-script", () => nameOfError(() => importScripts("http://a.test/remote.js")));
probe("import-of-a-data-url", () => nameOfError(() => importScripts("data:text/javascript,1")));

probe("extension-page-runs-only-its-own-files", () => new Promise((resolve) => {
  chrome.runtime.onMessage.addListener(resolve);
  chrome.tabs.create({ url: "page.html" });
}));
