import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { logged, start } from "./support.mjs";

const get = (url) => fetch(url).then((response) => response.text(), String);

test("a route sees a request and fulfils it", async (t) => {
  const browser = await start(t);
  await browser.route("**/api/*", (route, request) =>
    route.fulfill({ status: 201, json: [request.method(), request.headers()["x-key"], request.postDataJSON()] }),
  );
  const answer = await browser.worker.evaluate(async () => {
    const response = await fetch("http://a.test/api/items", { method: "PUT", headers: { "X-Key": "k" }, body: "[1]" });
    return [response.status, response.headers.get("content-type"), await response.json()];
  });
  assert.deepEqual(answer, [201, "application/json", ["PUT", "k", [1]]]);
});

test("a route answers navigations, frames and redirects", async (t) => {
  const browser = await start(t, { site: { "frame.html": "<p>from the site</p>" } });
  await browser.route("https://b.test/old", (route) => route.fulfill({ status: 302, headers: { location: "/new" } }));
  await browser.route(/\/new$/, (route) =>
    route.fulfill({ contentType: "text/html", body: '<h1>new</h1><iframe src="http://c.test/"></iframe>', delay: "2s" }),
  );
  await browser.route((url) => url.host === "c.test", (route) => route.continue({ url: "http://a.test/frame.html" }));
  const tab = await browser.openTab("https://b.test/old");
  assert.deepEqual([await tab.locator("h1").textContent(), await tab.evaluate(() => location.pathname)], ["new", "/new"]);
  assert.equal(await tab.frameLocator("iframe").locator("p").textContent(), "from the site");
  assert.equal(browser.timeline.findLast(({ url }) => url === "https://b.test/new").time, 2000);
});

test("a route serves a page's scripts, which run in their order", async (t) => {
  const html = '<script defer src="c.js"></script><script src="a.js"></script><script>console.log("/b")</script>';
  const browser = await start(t, { site: { "index.html": html } });
  await browser.route("**/*.js", (route, request) => route.fulfill({ body: `console.log("${new URL(request.url()).pathname}")` }));
  await browser.openTab("http://a.test/");
  assert.deepEqual(await logged(browser), ["/a.js", "/b", "/c.js"]);
});

test("a route aborts, and lasts for its times or until it is removed", async (t) => {
  const browser = await start(t, { site: { "index.html": "site" } });
  const fetched = () => browser.worker.evaluate(get, "http://a.test/");
  await browser.route("http://a.test/", (route) => route.fulfill({ body: "older" }));
  await browser.route("**", (route) => route.abort("timedout"), { times: 1 });
  assert.equal(await fetched(), "TypeError: Failed to fetch");
  assert.equal((await browser.requests()).at(-1).error, "net::ERR_TIMED_OUT");
  assert.equal(await fetched(), "older");
  await browser.unroute("http://a.test/");
  assert.equal(await fetched(), "site");
});

test("a fulfilled response is still subject to CORS", async (t) => {
  const browser = await start(t);
  await browser.route("**/closed", (route) => route.fulfill({ body: "a" }));
  await browser.route("**/open", (route) => route.fulfill({ body: "b", headers: { "access-control-allow-origin": "*" } }));
  const put = (url) => fetch(url, { method: "PUT" }).then((response) => response.text(), String);
  assert.equal(await browser.worker.evaluate(put, "https://b.test/closed"), "TypeError: Failed to fetch");
  assert.equal(await browser.worker.evaluate(put, "https://b.test/open"), "b");
});

test("how long handlers take in real time does not change the run", async (t) => {
  const worker = `for (const n of [0, 1]) fetch("http://a.test/" + n).then(() => console.log(n));
    setTimeout(() => console.log("timer"), 1);`;
  const timelineWith = async (waits) => {
    const handler = async (route, request) => {
      await sleep(waits[request.url().at(-1)]);
      await route.fulfill();
    };
    const beforeInstall = (browser) => browser.route("**", handler);
    const browser = await start(t, { files: { "worker.js": worker }, shuffle: true, seed: 3, beforeInstall });
    await browser.clock.advance("1m");
    assert.equal((await logged(browser)).length, 3);
    return browser.timeline.map(({ type, time, text }) => [type, time, text]);
  };
  assert.deepEqual(await timelineWith([20, 0]), await timelineWith([0, 20]));
});

test("a handler's mistake fails the call that was running, and the browser goes on", async (t) => {
  const browser = await start(t, { site: { "index.html": "site" } });
  const fetched = () => browser.worker.evaluate(get, "http://a.test/");
  for (const [handler, message] of [
    [() => {}, /ended without fulfill/],
    [() => browser.clock.advance(1), /cannot drive the browser/],
    [() => browser.hold("fetch"), /cannot drive the browser/],
    [(route) => route.fulfill({ status: 99 }), /not a status/],
    [(route) => route.abort("oops"), /is not an error/],
    [(route) => (route.abort(), route.abort()), /decided on already/],
  ]) {
    await browser.route("**", handler, { times: 1 });
    await assert.rejects(fetched(), message);
    assert.equal(await fetched(), "site");
  }
  await assert.rejects(browser.route("/api", () => {}), /must cover the whole URL/);
});
