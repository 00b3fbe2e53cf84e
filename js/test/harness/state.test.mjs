import assert from "node:assert/strict";
import { test } from "node:test";
import { createBrowserHarness, createManifestFixture, createTabFixture, createWindowFixture } from "extsim/harness";
import { fail } from "./pages.mjs";

const ids = (list) => list.map(({ id }) => id);

/** Collects `[name, ...args]` for each of the events. */
function record(namespace, ...names) {
  const heard = [];
  for (const name of names) namespace[name].addListener((...args) => heard.push([name, ...args]));
  return heard;
}

test("H69 storage keeps what Chromium keeps, and reports only changes", async () => {
  const { storage } = createBrowserHarness().chrome;
  const heard = record(storage, "onChanged");
  const value = { list: [undefined, () => {}], gone: undefined, date: new Date() };
  await storage.local.set({ é: value });
  await storage.local.set({ é: value });
  const kept = { date: {}, list: [null, null] };
  assert.deepEqual(heard, [["onChanged", { é: { newValue: kept } }, "local"]]);
  assert.deepEqual(await storage.local.get({ é: 0, other: 1 }), { é: kept, other: 1 });
  assert.deepEqual(await storage.local.getKeys(), ["é"]);
  assert.equal(await storage.local.getBytesInUse(), 2 + JSON.stringify(kept).length);
  await storage.local.remove("é");
  assert.deepEqual(await storage.local.get(), {});
});

test("H69 sync has Chromium's quotas, but no limit on the rate of writes", async () => {
  const { sync } = createBrowserHarness().chrome.storage;
  await assert.rejects(sync.set({ a: "x".repeat(8190) }), /quota exceeded/);
  for (let key = 0; key < 512; key++) await sync.set({ [key]: 0 });
  await assert.rejects(sync.set({ more: 0 }), /kMaxItems quota exceeded/);
  const large = Object.fromEntries(Array.from({ length: 13 }, (_, key) => [key, "x".repeat(8000)]));
  await assert.rejects(sync.set(large), /kQuotaBytes quota exceeded/);
});

test("odd keys and binary data survive storage", async () => {
  const { session } = createBrowserHarness().chrome.storage;
  await session.set({ bytes: new Uint8Array([1, 2, 3]).subarray(1), ["__proto__"]: 1, "\ud800": 2 });
  assert.deepEqual(await session.get(), { bytes: new Uint8Array([2, 3]).buffer, ["__proto__"]: 1, "\ufffd": 2 });
});

test("H70 the option gives data and quotas, and a refused write changes nothing", async () => {
  const quotas = { local: { maxItems: 1 }, sync: false };
  const harness = createBrowserHarness({ storage: { local: { a: 1 }, managed: { locked: true }, quotas } });
  const { local, managed, sync } = harness.chrome.storage;
  await assert.rejects(local.set({ a: 2, b: 2 }), /quota exceeded/);
  await assert.rejects(managed.clear(), /read-only/);
  await sync.set({ large: "x".repeat(200_000) });
  harness.storage.local.data.a = "changed";
  assert.deepEqual([harness.storage.local.data, harness.storage.managed.data], [{ a: 1 }, { locked: true }]);
});

test("H70 a cycle, a BigInt or an accessor refuses the whole write, and no getter runs", async () => {
  const harness = createBrowserHarness();
  const { runtime, storage } = harness.chrome;
  const heard = record(storage, "onChanged");
  const cycle = { list: [] };
  cycle.list.push(cycle);
  for (const area of ["local", "session", "sync"]) {
    await assert.rejects(storage[area].set({ a: 1, cycle }), /a cycle .* at "cycle.list.0"/);
    await assert.rejects(storage[area].set({ a: 1, deep: [{ big: 1n }] }), /a BigInt at "deep.0.big"/);
    await assert.rejects(storage[area].set({ a: 1, get lazy() { return heard.push("ran"); } }), /an accessor at "lazy"/);
    assert.deepEqual(harness.storage[area].data, {});
  }
  storage.local.set({ big: 1n }, () => heard.push(runtime.lastError.message));
  assert.deepEqual(heard, ['storage.local.set: cannot serialize a BigInt at "big"']);

  const shared = { n: 1 };
  await storage.local.set({ a: shared, b: [shared] });
  assert.deepEqual(harness.storage.local.data, { a: shared, b: [shared] });
});

test("H70 every quota of every area says quota exceeded", async () => {
  for (const area of ["local", "session", "sync"]) {
    for (const limit of ["maxBytes", "maxBytesPerItem", "maxItems"]) {
      const { storage } = createBrowserHarness({ storage: { quotas: { [area]: { [limit]: 1 } } } }).chrome;
      await assert.rejects(storage[area].set({ a: "x".repeat(99), b: 1 }), /quota exceeded/);
    }
  }
});

test("H70 writes, events and callbacks are synchronous", () => {
  const { local } = createBrowserHarness().chrome.storage;
  const heard = record(local, "onChanged");
  local.set({ a: 1 }, () => local.get("a", (items) => heard.push(items)));
  assert.deepEqual(heard, [["onChanged", { a: { newValue: 1 } }], { a: 1 }]);
});

test("H70 flushChanges waits for listeners and their own writes, and throws their errors once", async () => {
  const harness = createBrowserHarness();
  const { local, session } = harness.chrome.storage;
  const later = () => new Promise(setImmediate);
  local.onChanged.addListener(() => later().then(() => session.set({ copy: 1 })));
  session.onChanged.addListener(() => later().then(() => fail("broken")));
  await local.set({ a: 1 });
  await assert.rejects(harness.storage.flushChanges(), /broken/);
  await harness.storage.flushChanges();
});

test("H73 permissions come from the option and never from the manifest", async () => {
  const content_scripts = [{ matches: ["https://b.test/*"], js: ["a.js"] }];
  const manifest = createManifestFixture({ permissions: ["tabs"], host_permissions: ["<all_urls>"], content_scripts });
  const granted = { permissions: ["storage"], origins: ["https://*.a.test/only/this"] };
  const { permissions } = createBrowserHarness({ manifest, permissions: granted }).chrome;
  assert.deepEqual(await permissions.getAll(), granted);
  assert.equal(await permissions.contains({ origins: ["https://www.a.test/other"] }), true);
  assert.equal(await permissions.contains({ origins: ["https://b.test/*"] }), false);
  assert.equal(await permissions.contains({ permissions: ["tabs"] }), false);
});

test("H73 changes emit what changed, except by set, and remove takes exact entries", async () => {
  const harness = createBrowserHarness();
  const { permissions } = harness.chrome;
  const heard = record(permissions, "onAdded", "onRemoved");
  assert.equal(await permissions.request({ permissions: ["tabs"], origins: ["https://a.test/*", "https://a.test/*"] }), true);
  harness.permissions.grant({ permissions: ["tabs", "alarms"] });
  await permissions.remove({ origins: ["https://*/*"] });
  await permissions.remove({ origins: ["https://a.test/*"] });
  harness.permissions.revoke({ permissions: ["alarms", "idle"] });
  harness.permissions.set({ permissions: ["menus"] });
  assert.deepEqual(heard, [
    ["onAdded", { permissions: ["tabs"], origins: ["https://a.test/*"] }],
    ["onAdded", { permissions: ["alarms"], origins: [] }],
    ["onRemoved", { permissions: [], origins: ["https://a.test/*"] }],
    ["onRemoved", { permissions: ["alarms"], origins: [] }],
  ]);
  assert.equal(await permissions.contains({ permissions: ["menus"] }), true);
});

test("H73 request grants any name, and patterns cover only http, https and file", async () => {
  const { permissions } = createBrowserHarness().chrome;
  assert.equal(await permissions.contains({ permissions: ["menus"] }), false);
  assert.equal(await permissions.request({ permissions: ["menus"], origins: ["<all_urls>"] }), true);
  assert.equal(await permissions.contains({ permissions: ["menus"], origins: ["*://a.test/*", "file:///*"] }), true);
  await assert.rejects(permissions.contains({ origins: ["ftp://a.test/*"] }), /Invalid value for origin pattern/);
  assert.throws(() => createBrowserHarness({ permissions: { origins: ["wss://a.test/*"] } }), /origin pattern/);
});

test("H74 getCurrent gives the active tab of the current window, and query takes a title literally", async () => {
  const { tabs, windows } = createBrowserHarness().chrome;
  assert.equal(await tabs.getCurrent(), undefined);
  const [first] = (await windows.create({ url: "https://a.test/" })).tabs;
  await tabs.create({ active: false });
  assert.equal((await tabs.getCurrent()).id, first.id);
  const [second] = (await windows.create({ url: "https://b.test/" })).tabs;
  assert.equal((await tabs.getCurrent()).id, second.id);

  const titled = ["What?", "Whats", "*"].map((title, id) => createTabFixture({ id, title }));
  const { query } = createBrowserHarness({ tabs: titled }).chrome.tabs;
  assert.deepEqual([ids(await query({ title: "What?" })), ids(await query({ title: "*" }))], [[0], [2]]);
});

test("H74 a seeded tab or window reads as its record did, but for what changes", async () => {
  const tab = createTabFixture({ url: "https://a.test", favIconUrl: "https://a.test/icon.png", audible: true, groupId: 3 });
  const harness = createBrowserHarness({ windows: [createWindowFixture({ tabs: [tab] })] });
  assert.deepEqual(harness.windows.values, [createWindowFixture({ tabs: [tab] })]);
  const updated = await harness.chrome.tabs.update(1, { pinned: true, url: "https://b.test/" });
  assert.deepEqual(updated, { ...tab, pinned: true, url: "https://b.test/" });
  assert.deepEqual(ids(await harness.chrome.tabs.query({ audible: true, groupId: 3 })), [1]);
});

test("H74 a tab that was seeded muted can be unmuted", async () => {
  const { tabs } = createBrowserHarness({ tabs: [createTabFixture({ mutedInfo: { muted: true } })] }).chrome;
  assert.deepEqual(ids(await tabs.query({ muted: true, audible: false })), [1]);
  assert.equal((await tabs.update(1, { muted: false })).mutedInfo.muted, false);
});

test("H74 tabs and windows keep state and emit events", async () => {
  const { tabs, windows } = createBrowserHarness({ tabs: [createTabFixture({ id: 4 })] }).chrome;
  const heard = record(tabs, "onCreated", "onUpdated", "onRemoved");
  const created = await tabs.create({ url: "https://a.test/" });
  assert.deepEqual([created.id, created.url, created.status, created.index], [5, "https://a.test/", "complete", 1]);
  const updated = await tabs.update(5, { url: "https://b.test/" });
  await tabs.remove(5);
  assert.deepEqual(heard, [
    ["onCreated", created],
    ["onUpdated", 5, { url: "https://b.test/" }, updated],
    ["onRemoved", 5, { isWindowClosing: false, windowId: 1 }],
  ]);
  assert.equal((await windows.create({ url: "https://c.test/" })).id, 2);
  assert.equal((await windows.getLastFocused()).id, 2);
  await windows.remove(2);
  assert.equal((await windows.getCurrent()).id, 1);
  await assert.rejects(windows.get(2), { message: "No window with id: 2." });
  await assert.rejects(tabs.get(5), { message: "No tab with id: 5." });
});

test("H74 set replaces state with no events, and query sorts by window and index", async () => {
  const harness = createBrowserHarness({ tabs: [createTabFixture({ id: 9 })] });
  const { tabs } = harness.chrome;
  const heard = record(tabs, "onCreated", "onRemoved", "onActivated");
  harness.tabs.set([
    createTabFixture({ id: 1, windowId: 2, url: "https://a.test/1" }),
    createTabFixture({ id: 2, index: 1, url: "https://b.test/", title: "Inbox" }),
    createTabFixture({ id: 3, url: "https://a.test/3" }),
  ]);
  assert.throws(() => harness.tabs.set([createTabFixture({ id: -2 })]), /must not be negative/);
  assert.deepEqual([ids(harness.tabs.values), heard, harness.calls], [[3, 2, 1], [], []]);
  assert.deepEqual(ids(await tabs.query({ url: "https://a.test/*" })), [3, 1]);
  assert.deepEqual(ids(await tabs.query({ title: "Inbox" })), [2]);
  assert.deepEqual(ids(await tabs.query({ active: true, currentWindow: true })), [3]);
  harness.windows.set([createWindowFixture({ id: 2 })]);
  assert.deepEqual(ids(await tabs.query({ lastFocusedWindow: true })), [1]);
});

test("any mix of seeding and calls keeps tabs, windows and documents consistent", async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const [id, flag] = [() => 1 + below(5), () => below(2) === 0];
  const some = (make) => [1, 2, 3, 4, 5].filter(flag).map(make);
  const tab = (id) => ({ id, windowId: 1 + below(3), index: below(3), active: flag(), pinned: flag(), highlighted: flag(), openerTabId: below(6) });
  const harness = createBrowserHarness();
  const { tabs, windows } = harness.chrome;
  const steps = [
    () => harness.tabs.set(some(tab)),
    () => harness.windows.set(some((id) => ({ id, focused: flag(), type: flag() ? "normal" : "popup", tabs: flag() ? [tab(id)] : [] }))),
    () => harness.contexts.create({ kind: "contentScript", tabId: id(), frameId: below(3), url: "https://a.test" }),
    () => tabs.create({ windowId: id(), active: flag() }),
    () => tabs.update(id(), { active: flag(), pinned: flag(), highlighted: flag(), url: `https://a.test/${id()}` }),
    () => tabs.move(id(), { windowId: id(), index: below(3) }),
    () => tabs.duplicate(id()),
    () => tabs.goBack(id()),
    () => tabs.remove(id()),
    () => windows.create({ tabId: id() }),
    () => windows.update(id(), { focused: flag() }),
    () => windows.remove(id()),
  ];
  for (let round = 0; round < 1500; round++) {
    const refusals = /^No |does not exist|already has|normal windows|Cannot find a next/;
    await (async () => steps[below(steps.length)]())().catch((error) => assert.match(error.message, refusals));
    const all = harness.windows.values;
    for (const { id, tabs } of all) {
      assert.deepEqual(tabs.map((tab) => [tab.windowId, tab.index]), tabs.map((_, index) => [id, index]));
    }
    for (const { tabId, windowId } of harness.contexts.list()) {
      assert.ok(ids(all.find(({ id }) => id === windowId).tabs).includes(tabId));
    }
  }
});
