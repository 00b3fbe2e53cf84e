// What the extension learns of the rules that matched.

tidyProbe("debug-event", async () => {
  await session(rule(1, "block", { urlFilter: "?ad" }), rule(2, "allow", { urlFilter: "nested", resourceTypes: ["main_frame"] }));
  const seen = [];
  listen(dnr.onRuleMatchedDebug, (info) => void seen.push(info));
  const tab = await visit(`${A}nested.html`);
  await read(`${A}?ad`);
  await sleep(200);
  const hidden = ["requestId", "documentId", "parentDocumentId"];
  const mask = ([key, value]) => [key, hidden.includes(key) ? typeof value : key === "tabId" && value === tab ? "tab" : value > 0 ? "frame" : value];
  return seen.map(({ rule, request }) => [rule, Object.fromEntries(Object.entries(request).map(mask))]);
});

const matchedIn = async (filter) => (await dnr.getMatchedRules(filter)).rulesMatchedInfo.map((it) => it.rule.ruleId);

tidyProbe("matched-rules-of-a-tab", async () => {
  await session(rule(41, "block", { urlFilter: "?ad" }), rule(42, "allow", { urlFilter: "ad.html", resourceTypes: ["main_frame"] }));
  const { id: tabId } = await openTab(`${A}ad.html`);
  const ours = async (filter) => (await matchedIn(filter)).filter((id) => id > 40);
  const results = [await ours({ tabId }), await ours({ tabId, minTimeStamp: Date.now() + 5000 })];
  await chrome.tabs.update(tabId, { url: `${A}plain.html` });
  await sleep(1000);
  results.push(await ours({ tabId }), await ours({ tabId: -1 }));
  await chrome.tabs.remove(tabId);
  return [...results, await ours()];
});

probe("matched-rules-of-no-tab", () => dnr.getMatchedRules({ tabId: 999999 }));

probe("matched-rules-quota", async () => [...new Set(await inTurn(Array(25), () => outcome(dnr.getMatchedRules().then(() => {}))))]);

tidyProbe("action-count", async () => {
  await session(rule(1, "block", { urlFilter: "?ad" }), rule(2, "allow", { urlFilter: "?fine" }));
  const tabId = await visit(`${A}nested.html`);
  const options = (options) => outcome(dnr.setExtensionActionOptions(options));
  const add = (increment) => options({ tabUpdate: { tabId, increment } });
  const steps = [
    () => add(1), () => options({ displayActionCountAsBadgeText: true }), () => readIn(tabId, "name.txt?fine"), () => readIn(tabId, "?ad"), () => add(10),
    () => add(-100), () => add(1), () => options({ tabUpdate: { tabId: 999999, increment: 1 } }), () => chrome.action.setBadgeText({ text: "all" }),
    () => chrome.action.setBadgeText({ tabId, text: "own" }), () => chrome.tabs.update(tabId, { url: `${A}ad.html` }).then(() => sleep(1000)),
    () => chrome.tabs.update(tabId, { url: `${A}plain.html` }).then(() => sleep(1000)), () => add(2), () => options({ displayActionCountAsBadgeText: false }),
  ];
  return inTurn(steps, async (step) => [await step(), await chrome.action.getBadgeText({ tabId })]);
});
