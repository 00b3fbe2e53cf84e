// Tools for cases that watch the tab strip. Tabs are named t0, t1... and windows w0, w1... in the order they open.
const { tabs, windows } = chrome;
const [A, B] = ["http://a.test/", "http://b.test/"];
const pick = (object, ...keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

let names;
let [tabCount, windowCount] = [0, 0];
const nameTab = (id) => names.has(id) || names.set(id, `t${tabCount++}`);
const nameWindow = (id) => names.has(id) || names.set(id, `w${windowCount++}`);
tabs.onCreated.addListener(({ id }) => void nameTab(id));
windows.onCreated.addListener(({ id }) => void nameWindow(id));

// Puts names in place of the IDs in a value.
function named(value, key = "") {
  if (Array.isArray(value)) return value.map((item) => named(item, key));
  if (typeof value === "number") return /id/i.test(key) ? (names.get(value) ?? value) : value;
  if (typeof value === "string") return value.replace(/\d{5,}|(?<=id:? )\d+/gi, (id) => names.get(Number(id)) ?? id);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, named(item, name)]));
}

const failure = (promise) => promise.then(() => "resolved", (error) => error.message);

// Resolves with the arguments of the next event that passes `test`.
const next = (event, test = () => true) => new Promise((resolve) => {
  const listener = (...args) => void (test(...args) && (event.removeListener(listener), resolve(args)));
  event.addListener(listener);
});

// Resolves once no tab is loading.
async function settle() {
  do await sleep(100);
  while ((await tabs.query({ status: "loading" })).length > 0);
}

async function blankTabs(count, options) {
  const ids = [];
  while (ids.length < count) ids.push((await tabs.create({ url: "about:blank", active: false, ...options })).id);
  await settle();
  return ids;
}

async function blankWindow(options) {
  const window = await windows.create({ url: "about:blank", ...options });
  await settle();
  return window;
}

// Each window's tabs from left to right: * is active, + highlighted and ^ pinned.
async function strip() {
  const mark = (tab) => `${names.get(tab.id)}${tab.active ? "*" : tab.highlighted ? "+" : ""}${tab.pinned ? "^" : ""}`;
  return (await windows.getAll({ populate: true })).map((window) => window.tabs.map(mark).join(" ")).join(" | ");
}

const STRIP_EVENTS = ["onCreated", "onActivated", "onHighlighted", "onMoved", "onDetached", "onAttached", "onRemoved"];

// What `act` does to the strip: the events in order, and the tabs afterwards. Loads are left out.
async function effectsOf(act) {
  const events = [];
  // Chromium lists highlighted tabs in no particular order.
  const sorted = (info) => (info.tabIds ? { ...info, tabIds: info.tabIds.toSorted() } : info);
  const brief = (arg) => (typeof arg === "number" ? named(arg, "id") : arg.id ? names.get(arg.id) : sorted(named(arg)));
  const listeners = [
    ...STRIP_EVENTS.map((name) => [tabs[name], (...args) => events.push([name, ...args.map(brief)])]),
    ...["onCreated", "onRemoved"].map((name) => [windows[name], (arg) => events.push([`windows.${name}`, brief(arg)])]),
    [tabs.onUpdated, (id, change) => change.status || change.title || events.push(["onUpdated", brief(id), change])],
  ];
  for (const [event, listener] of listeners) event.addListener(listener);
  const outcome = await failure(act());
  await settle();
  for (const [event, listener] of listeners) event.removeListener(listener);
  return { events, strip: await strip(), ...(outcome !== "resolved" && { error: outcome }) };
}

// The changes that tabs.onUpdated reports while `act` and the loads that it starts go on.
async function updatesOf(act) {
  const changes = [];
  const listener = (_id, change) => change.favIconUrl || changes.push(change);
  tabs.onUpdated.addListener(listener);
  await act();
  await settle();
  tabs.onUpdated.removeListener(listener);
  return changes;
}

// A case that is given the browser's first tab, and leaves only that one behind.
let firstTab;
const tabProbe = (name, run) => probe(name, async () => {
  firstTab ??= (await tabs.query({}))[0];
  [names, tabCount, windowCount] = [new Map(), 0, 0];
  nameTab(firstTab.id);
  nameWindow(firstTab.windowId);
  try {
    return named(await run(firstTab));
  } catch (error) {
    return { rejected: named(error.message) };
  } finally {
    await tabs.remove((await tabs.query({})).map(({ id }) => id).filter((id) => id !== firstTab.id));
    await tabs.update(firstTab.id, { pinned: false });
    await settle();
  }
}, { timeoutMs: 40_000 });
