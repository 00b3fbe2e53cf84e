importScripts("probe.js");

const { onPageChanged, PageStateMatcher, ShowAction } = chrome.declarativeContent;
const rule = (condition, more) => ({ conditions: [new PageStateMatcher(condition)], actions: [new ShowAction()], ...more });
const call = (method, ...args) =>
  new Promise((resolve) => onPageChanged[method](...args, (value) => resolve(chrome.runtime.lastError?.message ?? value))).catch(String);

function withRules(name, run) {
  probe(name, () => run().finally(() => call("removeRules", undefined)));
}

withRules("rules-get-an-id-and-a-priority", async () => {
  const added = await call("addRules", [rule({ pageUrl: { hostEquals: "a.test" } }), rule({ css: ["a"] }, { id: "mine", priority: 7, tags: ["t"] }), rule({})]);
  return [added, (await call("getRules", undefined)).map(({ id }) => id), await call("getRules", ["mine", "none"]), await call("getRules", [])];
});

withRules("rules-are-removed-by-id", async () => {
  await call("addRules", ["a", "b"].map((id) => rule({}, { id })));
  const ids = async () => (await call("getRules", undefined)).map(({ id }) => id);
  return [await call("removeRules", ["a", "none"]), await ids(), await call("removeRules", []), await ids()];
});

withRules("an-id-is-used-once", async () => {
  await call("addRules", [rule({}, { id: "a" })]);
  return [await call("addRules", [rule({}, { id: "b" }), rule({}, { id: "a" })]), (await call("getRules", undefined)).length];
});

for (const [name, make] of Object.entries({
  "no-conditions": () => ({ conditions: [], actions: [new ShowAction()], id: "a" }),
  "no-actions": () => ({ conditions: [new PageStateMatcher({})], actions: [], id: "a" }),
  "a-plain-condition": () => ({ conditions: [{}], actions: [new ShowAction()], id: "a" }),
  "a-plain-action": () => ({ conditions: [new PageStateMatcher({})], actions: [{}], id: "a" }),
  "a-bad-expression": () => rule({ pageUrl: { urlMatches: "(" } }, { id: "a" }),
  "a-host-in-capitals": () => rule({ pageUrl: { hostEquals: "A.test" } }, { id: "a" }),
})) {
  // The rest of the message about an expression is the wording of Chromium's engine.
  withRules(`a-rule-with-${name}`, () => call("addRules", [make()]).then((result) => result.replace?.(/': .*/, "'") ?? result));
}

probe("css-takes-compound-selectors", () =>
  ["a.b[c]", "a b", "a,b", "??", "A:hover"].map((selector) => {
    try {
      return new PageStateMatcher({ css: [selector] }).css.length;
    } catch (error) {
      return String(error);
    }
  }));

withRules("a-bookmark-condition-needs-the-permission", () => call("addRules", [rule({ isBookmarked: true })]));

withRules("the-api-does-not-see-what-a-rule-shows", async () => {
  await chrome.action.disable();
  await call("addRules", [rule({ pageUrl: { hostEquals: "a.test" } })]);
  const tab = await openTab("http://a.test/");
  await sleep(300);
  return [await chrome.action.isEnabled(tab.id), await chrome.action.openPopup().catch((error) => error.message)];
});

chrome.runtime.onInstalled.addListener(runProbes);
