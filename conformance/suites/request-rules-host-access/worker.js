importScripts("probe.js");

const dnr = chrome.declarativeNetRequest;

probe("even-blocking-needs-host-access", async () => {
  await dnr.updateSessionRules({ addRules: [{ id: 1, action: { type: "block" }, condition: { urlFilter: "name" } }] });
  const results = [];
  for (const url of ["http://a.test/name.txt", "http://c.test/name.txt"]) {
    results.push(await fetch(url, { mode: "no-cors" }).then((it) => it.type, (error) => error.name));
    results.push((await dnr.testMatchOutcome({ url, type: "script" })).matchedRules.length);
  }
  return results;
});

probe("matched-rules-need-feedback", () => dnr.getMatchedRules());
probe("debug-event-needs-feedback", () => typeof dnr.onRuleMatchedDebug);
probe("no-static-rulesets", async () => [await dnr.getEnabledRulesets(), await dnr.getAvailableStaticRuleCount()]);

probe("action-count-is-hidden", async () => {
  await dnr.setExtensionActionOptions({ displayActionCountAsBadgeText: true });
  const { id: tabId } = await openTab("http://a.test/");
  const before = await chrome.action.getBadgeText({ tabId });
  await dnr.setExtensionActionOptions({ tabUpdate: { tabId, increment: 2 } });
  return [before, await chrome.action.getBadgeText({ tabId }), await chrome.action.getBadgeText({})];
});

probe("blocking-listener-is-not-called", async () => {
  let calls = 0;
  const listener = () => ({ cancel: ++calls > 0 });
  chrome.webRequest.onBeforeRequest.addListener(listener, { urls: ["<all_urls>"] }, ["blocking"]);
  await sleep(200);
  const { status } = await fetch("http://a.test/");
  await sleep(200);
  return [status, calls, chrome.webRequest.onBeforeRequest.hasListener(listener), (await chrome.permissions.getAll()).permissions.sort()];
});

runProbes();
