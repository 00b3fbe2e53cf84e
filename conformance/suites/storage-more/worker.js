// chrome.storage at its edges: exact sizes and limits, defaults, access levels and the order of events.
importScripts("probe.js");

const { local, session, sync, managed, onChanged } = chrome.storage;
const outcome = (promise) => promise.then((value) => value ?? "ok", (error) => error.message);
const text = (length) => "x".repeat(length);

chrome.runtime.onInstalled.addListener(() => runProbes());

const storageProbe = (name, run) => {
  probe(name, () => run().finally(() => Promise.all([local, session, sync].map((area) => area.clear()))), { timeoutMs: 30_000 });
};

async function sizes(area, values) {
  const found = [];
  for (const value of values) {
    await area.set({ k: value });
    found.push(await area.getBytesInUse("k"));
  }
  return found;
}

async function withPage(run) {
  const tab = await openTab("http://a.test/");
  const call = (area, method, ...args) => chrome.tabs.sendMessage(tab.id, { area, method, args });
  return run(call).finally(() => chrome.tabs.remove(tab.id));
}

// Reading

storageProbe("stored-null-beats-the-default", async () => {
  await local.set({ a: null, b: 1, c: { list: [1], deep: { x: 1 } } });
  return local.get({ a: 5, b: { x: 1 }, c: { list: [7, 8], deep: { y: 2 } }, d: null });
});

storageProbe("session-merges-defaults", async () => {
  await session.set({ a: { x: 1 } });
  return session.get({ a: { y: 2 }, b: 3 });
});

storageProbe("results-are-sorted", async () => {
  await local.set({ z: 1, m: { b: 1, a: [{ y: 1, x: 1 }] } });
  return [JSON.stringify(await local.get(["z", "m"])), JSON.stringify(await local.get({ z: 0, n: 0, m: { c: 1, A: 1 } }))];
});

storageProbe("dots-and-empty-keys", async () => {
  await local.set({ "a.b": 1, "": 2 });
  return Promise.all([local.get("a"), local.get("a.b"), local.get(""), local.getKeys()]);
});

storageProbe("binary-values", () => Promise.all([local, sync].map((area) => outcome(area.set({ bytes: new ArrayBuffer(2) })))));

storageProbe("managed-area", () => Promise.all([
  managed.getKeys(), managed.getBytesInUse(null), managed.remove("a"), managed.clear(), managed.set({}),
].map(outcome)));

// Sizes

storageProbe("bytes-of-numbers", () => sizes(local, [0, -1, 2 ** 31 - 1, 2 ** 31, 0.5, -0.25, 1e11, 1e12, 1700000000000, 1234567890123, 1e21, 1e-6, 1e-7, 1.5e300]));
storageProbe("bytes-of-strings", () => sizes(local, ["é", "😀", "<", ">", "\n", "\u0001", "\u007f", "\u2028", '"', "/"]));
storageProbe("bytes-of-containers", () => sizes(sync, [null, true, [], {}, { "<": [1, null] }]));

storageProbe("bytes-of-repeated-and-no-keys", async () => {
  await Promise.all([local.set({ a: 1 }), session.set({ a: text(100) })]);
  return Promise.all([local, session].flatMap((area) => [area.getBytesInUse(["a", "a"]), area.getBytesInUse([])]));
});

storageProbe("session-bytes-of-scalars", () => sizes(session, [null, true, 1, 0.5]));
storageProbe("session-bytes-of-strings", () => sizes(session, [0, 1, 22, 23, 24, 25, 26, 31, 32, 33, 47, 48, 100, 1000].map(text)));
storageProbe("session-bytes-of-lists", () => sizes(session, [[], [1], [1, 2], [1, 2, 3], [1, 2, 3, 4, 5], [text(100)], [[1]]]));
storageProbe("session-bytes-of-objects", () => sizes(session, [{}, { a: 1 }, { a: 1, b: 1 }, { a: 1, b: 1, c: 1 }, { [text(100)]: 1 }, { a: { b: text(100) } }]));

storageProbe("session-bytes-of-keys", async () => {
  const keys = [22, 23, 24, 30, 100].map(text);
  await session.set(Object.fromEntries(keys.map((key) => [key, 1])));
  return Promise.all(keys.map((key) => session.getBytesInUse(key)));
});

// Quotas

storageProbe("sync-item-at-the-limit", () => Promise.all([8189, 8190].map((length) => outcome(sync.set({ k: text(length) })))));

storageProbe("sync-total-at-the-limit", async () => {
  await sync.set(Object.fromEntries([..."abcdefghijklmnopqrst"].map((key) => [key, text(5117)])));
  return [await sync.getBytesInUse(null), await outcome(sync.set({ u: 0 })), await outcome(sync.set({ a: text(5116) }))];
});

storageProbe("sync-quota-that-is-named-first", () => {
  const many = (length) => Object.fromEntries(Array.from({ length: 600 }, (_, index) => [index, text(length)]));
  return Promise.all([many(200), { ...many(200), z: text(9000) }].map((items) => outcome(sync.set(items))));
});

storageProbe("session-over-quota", async () => [await outcome(session.set({ small: 1, big: text(11 << 20) })), await session.getKeys()]);

storageProbe("session-at-the-limit", async () => {
  const fits = (length) => outcome(session.set({ k: text(length) }));
  return [await fits(session.QUOTA_BYTES - 9), await fits(session.QUOTA_BYTES - 1)];
});

// Events

storageProbe("order-of-events-and-reply", async () => {
  const orders = [];
  for (const area of [local, session, sync]) {
    const order = [];
    const [own, shared] = [() => order.push("area"), () => order.push("shared")];
    await sleep(200);
    area.onChanged.addListener(own);
    onChanged.addListener(shared);
    await area.set({ a: 1 });
    order.push("reply");
    await sleep(200);
    area.onChanged.removeListener(own);
    onChanged.removeListener(shared);
    orders.push(order);
  }
  return orders;
});

storageProbe("changes-as-written", async () => {
  const seen = [];
  const listener = (changes) => seen.push(JSON.stringify(changes));
  await sleep(200);
  onChanged.addListener(listener);
  for (const area of [local, session]) {
    for (const items of [{ z: null, a: { y: 1, x: 1 } }, { a: { x: 1, y: 1 } }, { z: 1 }, {}]) await area.set(items);
    await area.remove(["z", "a", "z"]);
    await area.clear();
  }
  await sleep(200);
  onChanged.removeListener(listener);
  return seen;
});

// Access levels

const OPEN = { accessLevel: "TRUSTED_AND_UNTRUSTED_CONTEXTS" };
const CLOSED = { accessLevel: "TRUSTED_CONTEXTS" };

storageProbe("content-script-cannot-set-the-level", () => withPage((call) => {
  return Promise.all(["local", "session"].map((area) => call(area, "setAccessLevel", OPEN)));
}));

storageProbe("other-areas-can-be-closed", () => withPage(async (call) => {
  const results = [];
  for (const area of ["local", "sync", "managed"]) {
    results.push([await call(area, "get"), await outcome(chrome.storage[area].setAccessLevel(CLOSED)), await call(area, "get")]);
    await outcome(chrome.storage[area].setAccessLevel(OPEN));
  }
  return results;
}));

storageProbe("content-script-hears-only-open-areas", () => withPage(async (call) => {
  await call("sync", "get");
  await session.set({ closed: 1 });
  await session.setAccessLevel(OPEN);
  await session.set({ open: 1 });
  await session.setAccessLevel(CLOSED);
  await local.setAccessLevel(CLOSED);
  await local.set({ closed: 1 });
  await local.setAccessLevel(OPEN);
  await local.set({ open: 1 });
  await sleep(200);
  return call("sync", "get");
}));

// Write rates. These come last, because they use up the allowances.

const failures = async (count, write) => {
  const outcomes = await Promise.all(Array.from({ length: count }, (_, index) => outcome(write(index))));
  return outcomes.filter((result) => result !== "ok");
};

probe("local-has-no-write-rate", () => failures(200, (count) => local.set({ count })), { timeoutMs: 30_000 });

probe("each-method-has-its-own-allowance", async () => {
  const [removes, clears] = [await failures(125, () => sync.remove("absent")), await failures(125, () => sync.clear())];
  return { removes, clear: clears[0], set: await outcome(sync.set({ a: 1 })), get: await sync.get() };
}, { timeoutMs: 30_000 });
