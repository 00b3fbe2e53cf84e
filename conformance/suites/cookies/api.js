// chrome.cookies.

const SETS = {
  "no-name": { name: undefined },
  "no-value": { value: undefined },
  "neither-name-nor-value": { name: undefined, value: undefined },
  "no-name-and-equals-in-value": { name: "", value: "a=b" },
  "semicolon-in-value": { value: "a;b" },
  "equals-in-name": { name: "a=b" },
  "space-around-value": { value: " a " },
  "space-inside": { name: "a b", value: "c d" },
  "control-character": { value: "a\u0001" },
  "tab-inside": { value: "a\tb" },
  "non-ascii": { name: "é", value: "ü" },
  "too-long": { value: "x".repeat(4096) },
  "default-path": { url: `${A}x/y/z?q` },
  "relative-path": { path: "x" },
  "path-with-a-space": { path: "/a b" },
  "other-path": { path: "/elsewhere" },
  "domain-in-capitals": { domain: ".A.test" },
  "parent-domain": { url: "http://sub.a.test/", domain: "a.test" },
  "child-domain": { domain: "sub.a.test" },
  "top-level-domain": { domain: "test" },
  "public-suffix": { url: "http://shop.co.uk/", domain: "co.uk" },
  "domain-of-localhost": { url: "http://localhost/", domain: "localhost" },
  "domain-of-an-address": { url: "http://10.0.0.1/", domain: "10.0.0.1" },
  "secure-over-http": { secure: true },
  "secure-on-localhost": { url: "http://localhost/", secure: true },
  "https-alone-is-not-secure": { url: SECURE_A },
  "http-only-and-strict": { httpOnly: true, sameSite: "strict" },
  "no-restriction-without-secure": { sameSite: "no_restriction" },
  "no-restriction": { url: SECURE_A, secure: true, sameSite: "no_restriction" },
  "secure-prefix-without-secure": { url: SECURE_A, name: "__secure-n" },
  "host-prefix": { url: SECURE_A, name: "__Host-n", secure: true },
  "host-prefix-with-a-domain": { url: SECURE_A, name: "__Host-n", secure: true, domain: "a.test" },
  "http-prefix-without-http-only": { url: SECURE_A, name: "__Http-n", secure: true },
  "expired": { expirationDate: 1 },
  "expiry-of-zero": { expirationDate: 0 },
  "invalid-url": { url: "a.test" },
  "no-host-permission": { url: "http://d.test/x" },
  "extension-url": { url: chrome.runtime.getURL("") },
  "unknown-store": { storeId: "7" },
  "incognito-store": { storeId: "1" },
  "partitioned": { url: SECURE_A, secure: true, partitionKey: PARTITION },
  "partitioned-without-secure": { url: SECURE_A, partitionKey: PARTITION },
  "partitioned-by-its-own-site": { url: SECURE_A, secure: true, partitionKey: { topLevelSite: "https://a.test" } },
  "partitioned-by-a-url": { url: SECURE_A, secure: true, partitionKey: { topLevelSite: "https://www.b.test:8/x" } },
  "partition-that-is-empty": { partitionKey: {} },
  "partition-with-an-empty-site": { partitionKey: { topLevelSite: "" } },
  "partition-that-is-no-site": { url: SECURE_A, secure: true, partitionKey: { topLevelSite: "b" } },
  "partition-without-a-site": { url: SECURE_A, secure: true, partitionKey: { hasCrossSiteAncestor: true } },
  "partition-that-denies-its-ancestor": { url: SECURE_A, secure: true, partitionKey: { ...PARTITION, hasCrossSiteAncestor: false } },
};
for (const [name, details] of Object.entries(SETS)) {
  cookieCase(`set-${name}`, async () => [await attempt(() => set(details)), (await everything()).length]);
}

cookieCase("expiry-is-kept-and-capped-at-400-days", async () => {
  const days = async (wanted) => Math.round(((await set({ expirationDate: inSeconds(wanted * 86400) })).expirationDate - inSeconds(0)) / 86400);
  return [await days(3), await days(1000), (await cookies.get({ url: A, name: "n" })).session];
});

cookieCase("cookie-expires", async () => {
  await set({ expirationDate: inSeconds(1) });
  await sleep(1200);
  return cookies.get({ url: A, name: "n" });
});

cookieCase("longer-paths-then-older-cookies-come-first", async () => {
  for (const [name, path] of [["z", "/"], ["deep", "/x"], ["a", "/"], ["sibling", "/xy"]]) await set({ name, path });
  const order = async () => names(await cookies.getAll({ url: `${A}x/y` }));
  const orders = [await order(), names(await cookies.getAll({}))];
  await set({ name: "z" });
  orders.push(await order());
  await set({ name: "z", value: "changed" });
  return [...orders, await order()];
});

cookieCase("filters", async () => {
  await set({ name: "host" });
  await set({ name: "wide", domain: "a.test", path: "/x", expirationDate: inSeconds(60) });
  await set({ name: "sub", url: "https://sub.a.test/", secure: true });
  await set({ name: "other", url: B });
  const filters = [
    { domain: "a.test" }, { domain: ".a.test" }, { domain: "sub.a.test" }, { domain: "test" }, { domain: "est" }, { domain: "" },
    { name: "sub" }, { path: "/x" }, { secure: true }, { session: false }, { url: "http://sub.a.test/x" },
    { url: "https://sub.a.test/x" }, { url: "http://d.test/" }, { url: "nonsense" }, { storeId: "0" }, { storeId: "" }, { storeId: "9" },
  ];
  return Promise.all(filters.map((filter) => attempt(async () => names(await cookies.getAll(filter)).sort().join())));
});

cookieCase("insecure-url-cannot-shadow-a-secure-cookie", async () => {
  await set({ url: SECURE_A, secure: true });
  return [await attempt(() => set({ value: "plain" })), await cookies.get({ url: A, name: "n" })];
});

cookieCase("remove-takes-every-cookie-that-the-url-would-get", async () => {
  for (const details of [{}, { domain: "a.test" }, { path: "/x" }, { path: "/y" }]) await set(details);
  return [await cookies.remove({ url: `${A}x`, name: "n" }), (await everything()).map((cookie) => cookie.path)];
});

cookieCase("remove-what-is-missing", () => cookies.remove({ url: "http://a.test", name: "absent" }));

cookieCase("partitions-are-apart", async () => {
  await set({ url: SECURE_A, secure: true, value: "shared" });
  await set({ url: SECURE_A, secure: true, value: "partitioned", partitionKey: PARTITION });
  const keys = [undefined, {}, { topLevelSite: "" }, PARTITION, { ...PARTITION, hasCrossSiteAncestor: false }, { topLevelSite: "https://c.test" }, { topLevelSite: "b" }, { hasCrossSiteAncestor: true }];
  const all = (details) => attempt(async () => (await cookies.getAll(details)).map((cookie) => cookie.value).sort().join());
  const one = (details) => attempt(async () => (await cookies.get(details))?.value);
  return Promise.all(keys.map(async (partitionKey) => [await all({ partitionKey }), await all({ url: SECURE_A, partitionKey }), await one({ url: SECURE_A, name: "n", partitionKey })]));
});

cookieCase("remove-from-a-partition", async () => {
  await set({ url: SECURE_A, secure: true, value: "shared" });
  await set({ url: SECURE_A, secure: true, value: "partitioned", partitionKey: PARTITION });
  return [await cookies.remove({ url: SECURE_A, name: "n", partitionKey: PARTITION }), (await everything()).map((cookie) => cookie.value)];
});

cookieCase("partition-key-of-a-frame", async () => {
  const tab = await openTab("http://sub.a.test/", { active: false });
  const [{ documentId }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: () => {} });
  const asked = [{ tabId: tab.id }, { tabId: tab.id, frameId: 0 }, { documentId }, { documentId, frameId: 5 }, { tabId: tab.id, frameId: 99 }, { tabId: 0 }, { frameId: 0 }, { frameId: 99 }, { documentId: "x" }, {}];
  const keys = await Promise.all(asked.map((details) => attempt(() => cookies.getPartitionKey(details))));
  await chrome.tabs.remove(tab.id);
  return keys;
});

cookieCase("one-store-has-every-tab", async () => {
  const [stores, tabs] = [await cookies.getAllCookieStores(), await chrome.tabs.query({})];
  return stores.map(({ id, tabIds }) => [id, tabIds.join() === tabs.map((tab) => tab.id).join()]);
});

cookieCase("changes-of-set-and-remove", () =>
  changesOf(async () => {
    await set({});
    await set({});
    await set({ httpOnly: true });
    await set({ expirationDate: 1 });
    await set({ expirationDate: 1 });
    await set({ value: "again" });
    await cookies.remove({ url: A, name: "n" });
  }),
);

cookieCase("expiry-is-noticed-by-the-next-read", () =>
  changesOf(async () => {
    await set({ expirationDate: inSeconds(0.5) });
    await sleep(1000);
    await set({ url: B, name: "before" });
    await cookies.getAll({ url: A });
  }),
);

cookieCase("changes-by-a-page", () =>
  changesOf(() => inTab(A, () => {
    for (const line of ["n=1", "n=1", "n=2", "n=; max-age=0"]) document.cookie = line;
    return document.cookie;
  })),
);

cookieCase("full-domain-loses-its-oldest-cookies", async () => {
  for (let index = 0; index <= 180; index++) set({ name: `n${index}` });
  await set({ url: B });
  const left = names(await cookies.getAll({ domain: "a.test" }));
  return [left.length, left[0]];
}, { timeoutMs: 60_000 });
