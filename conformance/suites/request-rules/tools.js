const dnr = chrome.declarativeNetRequest;
const [A, B, C] = ["http://a.test/", "http://b.test/", "http://c.test/"];
const rule = (id, action, condition, priority) => ({
  id, action: typeof action === "string" ? { type: action } : action, condition, ...(priority && { priority }),
});
const redirect = (redirect) => ({ type: "redirect", redirect });
const outcome = (promise) => promise.then((value) => value ?? "ok", (error) => error.message);
const session = (...addRules) => dnr.updateSessionRules({ addRules });
const dynamic = (...addRules) => dnr.updateDynamicRules({ addRules });

async function inTurn(items, run) {
  const results = [];
  for (const item of items) results.push(await run(item));
  return results;
}

async function clearRules() {
  const ids = (rules) => ({ removeRuleIds: rules.map(({ id }) => id) });
  await dnr.updateSessionRules(ids(await dnr.getSessionRules()));
  const kept = await dnr.getDynamicRules();
  if (kept.length) await dnr.updateDynamicRules(ids(kept));
}

const undo = [];
function tidyProbe(name, run) {
  probe(name, async () => {
    try {
      return await run();
    } finally {
      for (const step of undo.splice(0)) await step();
      await clearRules();
    }
  }, { timeoutMs: 20000 });
}

async function visit(url) {
  const { id } = await openTab(url);
  undo.push(() => chrome.tabs.remove(id));
  return id;
}

function listen(event, listener, ...options) {
  event.addListener(listener, ...options);
  undo.push(() => event.removeListener(listener));
}

const inPage = async (tabId, func, ...args) =>
  (await chrome.scripting.executeScript({ target: { tabId }, world: "MAIN", func, args }))[0].result;
const read = (url, init) =>
  fetch(url, init).then(async (response) => [response.url, (await response.text()).trim()], (error) => error.name);
const matches = async (request) =>
  (await dnr.testMatchOutcome({ type: "script", ...request })).matchedRules.map((it) => `${it.rulesetId} ${it.ruleId}`);
