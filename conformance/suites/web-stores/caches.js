// The Cache API and navigator.storage.

const A = "http://a.test/";
const urls = async (cache, ...query) => (await cache.keys(...query)).map((request) => request.url.replace(A, ""));
const text = async (found) => (await found)?.text();

function cacheCase(name, run) {
  probe(`cache-${name}`, async () => {
    try {
      return await run(await caches.open("main"));
    } finally {
      for (const name of await caches.keys()) await caches.delete(name);
    }
  });
}

cacheCase("names-keep-their-order", async () => {
  for (const name of ["z", "a", "main", ""]) await caches.open(name);
  return [await caches.keys(), await caches.has("a"), await caches.has("A"), (await caches.open("a")) === (await caches.open("a"))];
});
cacheCase("put-replaces-and-moves-to-the-end", async (cache) => {
  for (const [path, body] of [["1", "old"], ["2", ""], ["1#part", "new"]]) await cache.put(A + path, new Response(body));
  return [await urls(cache), await text(cache.match(`${A}1#other`)), await cache.match(`${A}3`)];
});
cacheCase("query-options", async (cache) => {
  for (const path of ["p?1", "p?2", "q"]) await cache.put(A + path, new Response(path));
  const post = new Request(`${A}q`, { method: "POST" });
  return [
    await urls(cache, `${A}p`), await urls(cache, `${A}p?3`, { ignoreSearch: true }), await urls(cache, post), await urls(cache, post, { ignoreMethod: true }),
    await urls(cache, new Request(`${A}q`, { method: "HEAD" })), (await cache.matchAll()).length,
    await cache.delete(`${A}p`), await cache.delete(`${A}p`, { ignoreSearch: true }), await urls(cache),
  ];
});
cacheCase("vary", async (cache) => {
  const request = (shape) => new Request(A, { headers: shape ? { "x-shape": shape } : {} });
  await cache.put(request("round"), new Response("round", { headers: { vary: "Accept, X-Shape" } }));
  const found = [await text(cache.match(request("round"))), await text(cache.match(request("flat"))), await text(cache.match(request())), await text(cache.match(request(), { ignoreVary: true }))];
  await cache.put(request("flat"), new Response("flat", { headers: { vary: "x-shape" } }));
  return [found, (await cache.keys()).map((key) => key.headers.get("x-shape"))];
});
cacheCase("put-refusals", async (cache) => {
  const used = new Response("text");
  await used.text();
  return attemptAll(
    () => cache.put("own", new Response()), () => cache.put(new Request(A, { method: "POST" }), new Response()), () => cache.put(A, new Response("", { status: 206 })),
    () => cache.put(A, new Response("", { headers: { vary: "a, *" } })), () => cache.put(A, used), () => cache.put(A, "text"), () => cache.put(A), () => cache.match("http://["),
  );
});
cacheCase("put-uses-up-the-body", async (cache) => {
  const response = new Response(new Blob(["streamed"]).stream());
  return [await cache.put(A, response), response.bodyUsed, await text(cache.match(A)), await text(cache.match(A))];
});
cacheCase("put-of-a-failing-stream", (cache) => attemptAll(
  () => cache.put(A, new Response(new ReadableStream({ pull: (controller) => controller.error(new RangeError("broken")) }))).catch(() => "rejected"), () => urls(cache)));
cacheCase("keeps-what-a-response-is", async (cache) => {
  const responses = [await fetch(A), await fetch("http://b.test/", { mode: "no-cors" }), new Response(null, { status: 404, statusText: "Gone" }), Response.error(), Response.redirect(A)];
  const seen = [];
  for (const response of responses) {
    await cache.put(`${A}key`, response);
    const { type, url, status, statusText, headers } = await cache.match(`${A}key`);
    seen.push([type, url, status, statusText, await attempt(() => headers.set("a", "b"))]);
  }
  return seen;
});
cacheCase("keys-are-requests", async (cache) => {
  await cache.put(new Request(A, { headers: { a: "1" } }), new Response());
  const keys = await cache.keys();
  return [keys[0] instanceof Request, keys[0].method, keys[0].headers.get("a"), keys[0].signal.aborted, Object.isFrozen(keys), await text(cache.match(keys[0]))];
});
cacheCase("add-all-stores-all-or-nothing", (cache) => attemptAll(
  () => cache.addAll([A, `${A}missing`]), () => cache.add(`${A}missing`), () => cache.add("http://nowhere.test/"), () => cache.add("own"), () => cache.addAll([new Request(A, { method: "POST" })]),
  () => cache.addAll([A, A]), () => cache.add(new Request(A, { signal: AbortSignal.abort() })).catch((error) => error.name), () => urls(cache), () => cache.addAll([]), () => cache.addAll([`${A}frames.html`, new Request(A)]), () => urls(cache),
));
cacheCase("storage-searches-in-order", async (cache) => {
  await (await caches.open("second")).put(A, new Response("second"));
  await cache.put(A, new Response("first"));
  return [await text(caches.match(A)), await text(caches.match(A, { cacheName: "second" })), await caches.match(A, { cacheName: "none" }), await caches.has("none")];
});
cacheCase("deleted-one-still-works-for-its-holder", async (cache) => {
  await cache.put(A, new Response("kept"));
  await caches.delete("main");
  return [await text(cache.match(A)), await caches.match(A), await urls(await caches.open("main"))];
});
cacheCase("counts-in-the-estimate", async (cache) => {
  const before = await navigator.storage.estimate();
  await cache.put(A, new Response("x".repeat(100_000)));
  const after = await navigator.storage.estimate();
  return [Object.keys(after), after.usage - before.usage >= 100_000, after.usageDetails.caches >= 100_000, after.quota - after.usage, await navigator.storage.persisted(), typeof navigator.storage.persist];
});
probe("insecure-page-has-no-caches", async () => {
  const tab = await openTab(A);
  const func = () => [typeof caches, typeof Cache, typeof navigator.storage, typeof indexedDB];
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func });
  await chrome.tabs.remove(tab.id);
  return result;
});
