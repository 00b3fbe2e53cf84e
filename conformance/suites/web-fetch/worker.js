// fetch and the objects it works with. The manifest grants a.test and nowhere.test (which does not exist), not b.test.
importScripts("probe.js");

// Registers a case for each named action.
const cases = (actions) => Object.entries(actions).forEach(([name, run]) => probe(name, run));

// What each action gives, or the error that it throws or rejects with.
async function outcomes(...actions) {
  const results = [];
  for (const action of actions) {
    try {
      results.push(await action());
    } catch (error) {
      results.push(`${error.name}: ${error.message}`);
    }
  }
  return results;
}

const A = "http://a.test/";
const post = (body, init) => new Request(A, { method: "POST", body, ...init });
const summary = (response) => [response.type, response.status, response.statusText, response.ok, response.url, response.redirected, response.headers.get("content-type")];
const fetching = (...calls) => outcomes(...calls.map((call) => async () => summary(await fetch(...[call].flat()))));
const entriesOf = (form) => Promise.all([...form].map(async ([name, value]) => (value instanceof File ? [name, value.name, value.type, await value.text()] : [name, value])));
const OPTIONS = "method url mode credentials cache redirect referrer referrerPolicy integrity keepalive destination duplex isHistoryNavigation bodyUsed body".split(" ");
const optionsOf = (request) => OPTIONS.map((name) => request[name]);

cases({
  "headers-from-each-kind-of-init": () => [{ B: 1, a: 2 }, [["a", 1], ["A", 2]], new Headers({ a: 1 }), new Map([["a", 1]]), undefined].map((init) => [...new Headers(init)]),
  "headers-constructor-errors": () => outcomes(...[null, "a", [["a"]], [1], { "a b": 1 }, { a: "x\ny" }, { a: "€" }].map((init) => () => new Headers(init))),
  "headers-method-errors": () => {
    const headers = new Headers();
    return outcomes(
      ...["get", "has", "delete", "set", "append"].map((method) => () => headers[method]("", "")),
      () => headers.set("a", "\0"), () => headers.set("€", ""), () => headers.append("a", "€"), () => headers.set("a"),
    );
  },
  "headers-edits": () => {
    const headers = new Headers([["a", 1], ["b", 2], ["a", 3], ["c", "\t é \r\n"]]);
    headers.set("A", 4);
    headers.delete("B");
    return [[...headers], headers.get("b"), headers.has("C"), [...headers.keys()], String(headers.values())];
  },
  "set-cookie-is-not-joined": () => {
    const headers = new Headers([["set-cookie", "b=1"], ["Set-Cookie", "a=2"]]);
    return [[...headers], headers.get("set-cookie"), headers.getSetCookie()];
  },
  "request-drops-forbidden-headers": () => {
    const { headers } = new Request(A, { headers: { cookie: 1, host: 1, "sec-x": 1, "proxy-x": 1, origin: 1, referer: 1, "user-agent": 1, "x-http-method": "TRACE", kept: 1 } });
    headers.set("content-length", 1);
    return [...headers.keys()];
  },
  "no-cors-request-keeps-only-simple-headers": () => [...new Request(A, { mode: "no-cors", headers: { accept: "a", "content-type": "application/json", x: 1 } }).headers],
  "response-drops-set-cookie": () => [...new Response(null, { headers: { "set-cookie": "a", b: 1 } }).headers],
  "fetched-headers-are-immutable": async () => {
    const { headers } = await fetch(A);
    return outcomes(() => headers.set("a", 1), () => headers.append("a", 1), () => headers.delete("a"));
  },

  "request-defaults": () => optionsOf(new Request("a/b#h")),
  "request-options": () =>
    optionsOf(new Request(A, { method: "delete", mode: "same-origin", credentials: "omit", cache: "no-store", redirect: "manual", referrer: "", referrerPolicy: "origin", integrity: "x", keepalive: 1 })),
  "request-referrers": () => outcomes(...["page.html", "about:client", "http://b.test/", "http://["].map((referrer) => () => new Request(A, { referrer }).referrer)),
  "only-standard-methods-are-upper-cased": () => ["post", "patch"].map((method) => new Request(A, { method }).method),
  "request-url-errors": () => outcomes(() => new Request(), () => new Request("http://["), () => new Request("http://u:p@a.test/"), () => new Request(A, 1)),
  "request-init-errors": () =>
    outcomes(
      ...[
        { method: "a b" }, { method: "trace" }, { body: "" }, { mode: "navigate" }, { mode: "no-cors", method: "PUT" }, { cache: "only-if-cached" },
        { mode: "x" }, { credentials: "x" }, { cache: "x" }, { redirect: "x" }, { referrerPolicy: "x" }, { priority: "x" }, { signal: {} }, { headers: 1 }, { headers: { "a b": 1 } }, { headers: { a: "€" } },
      ].map((init) => () => new Request(A, init)),
    ),
  "request-takes-over-anothers-body": async () => {
    const first = post("text", { headers: { a: 1 } });
    const second = new Request(first, { method: "PUT" });
    return [first.bodyUsed, second.method, [...second.headers], await second.text(), await outcomes(() => new Request(first), () => first.clone())];
  },
  "request-uses-up-a-body-that-it-replaces": () => {
    const first = post("old");
    return Promise.all([new Request(first, { body: "new" }).text(), first.bodyUsed]);
  },
  "keepalive-limits-the-body": () => fetching(...[65536, 65537].map((size) => post(new Uint8Array(size), { keepalive: true }))),
  "request-clone-is-independent": async () => {
    const request = post("text");
    const copy = request.clone();
    copy.headers.set("a", 1);
    return [request.headers.has("a"), request.headers === request.headers, await request.text(), await copy.text()];
  },
  "request-signal-follows-the-given-one": () => {
    const controller = new AbortController();
    const request = new Request(A, { signal: controller.signal });
    const others = [request.clone(), new Request(request), new Request(request, { signal: null }), new Request(A)];
    controller.abort("why");
    return [request.signal === controller.signal, request.signal === request.signal, request.signal.reason, others.map(({ signal }) => signal.aborted)];
  },

  "response-defaults": () => [...summary(new Response()), new Response().body],
  "response-init": () => summary(new Response("a", { status: "404", statusText: "Gone", headers: { "content-type": "a/b" } })),
  "response-constructor-errors": () =>
    outcomes(...[{ status: 199 }, { status: 600 }, { status: 204 }, { statusText: "\n" }, { headers: 1 }, 1].map((init) => () => new Response("", init))),
  "response-error": () => outcomes(() => summary(Response.error()), () => Response.error().headers.set("a", 1)),
  "response-redirect": () =>
    outcomes(
      () => [Response.redirect(A).status, Response.redirect("x", 308).headers.get("location")],
      () => Response.redirect(A, 200),
      () => Response.redirect("http://["),
    ),
  "response-json": () => outcomes(() => summary(Response.json(1, { status: 201 })), () => Response.json(undefined), () => Response.json(1, { status: 204 })),
  "body-types": () =>
    ["a", 1, {}, new URLSearchParams(), new Blob([], { type: "a/b" }), new Blob(), new ArrayBuffer(1), null].map((body) => new Response(body).headers.get("content-type")),
  "body-readers": async () => {
    const body = () => new Response("[1]", { headers: { "content-type": "A/b; x=Y" } });
    const blob = await body().blob();
    return [await body().json(), [...(await body().bytes())], (await body().arrayBuffer()).byteLength, blob.type, blob.size];
  },
  "body-text-is-always-utf-8": () => new Response(Uint8Array.of(0xef, 0xbb, 0xbf, 0xc3, 0xa9), { headers: { "content-type": "text/plain;charset=latin1" } }).text(),
  "body-is-a-copy": () => {
    const bytes = Uint8Array.of(97);
    const response = new Response(bytes);
    bytes[0] = 98;
    return response.text();
  },
  "used-body-errors": async () => {
    const [response, request] = [new Response("a"), post("a")];
    await Promise.all([response.text(), request.text()]);
    return outcomes(() => response.json(), () => response.clone(), () => request.text(), () => fetch(request));
  },
  "missing-body-is-never-used": async () => {
    const response = new Response();
    return [await response.text(), await response.text(), response.bodyUsed];
  },
  "bad-json-rejects": () => new Response("{").json().catch((error) => error.name),
  "empty-json-rejects": () => outcomes(() => new Response("").json()),

  "blob-parts": async () => {
    const blob = new Blob([1, null, new DataView(Uint8Array.of(97, 98).buffer, 1), "\ud800", ["x", "y"]]);
    return [blob.size, await blob.text(), (await blob.arrayBuffer()).byteLength, (await blob.bytes())[0]];
  },
  "blob-types": () => ["A/B; C=d", "é", undefined, null].map((type) => new Blob([], { type }).type),
  "blob-constructor-errors": () => outcomes(() => new Blob("a"), () => new Blob(null), () => new Blob({}), () => new Blob([], 1), () => new Blob([], { endings: "x" })),
  "blob-slices": () => {
    const blob = new Blob(["abcdef"], { type: "a/b" });
    return Promise.all([[], [2], [-2], [1, -1, "X/y"], [4, 2], [-99, 99], [0.5, 1.5]].map(async (range) => [await blob.slice(...range).text(), blob.slice(...range).type]));
  },
  "blob-text-and-a-byte-order-mark": async () => (await new Blob(["\ufeffa"]).text()).length,
  "file-is-a-named-blob": () => {
    const file = new File(["ab"], "a/b.txt", { type: "a/b", lastModified: new Date(7) });
    return [file instanceof Blob, file.name, file.size, file.type, file.lastModified, file.webkitRelativePath, String(file.slice()), Math.abs(new File([], "").lastModified - Date.now()) < 1000];
  },
  "file-constructor-errors": () => outcomes(() => new File([]), () => new File(1, "a")),

  "form-data-entries": async () => {
    const form = new FormData();
    const file = new File(["f"], "f.txt", { type: "a/b" });
    form.append("a", 1);
    form.append("b", new Blob(["x"]));
    form.append("c", file);
    form.append("c", file, "renamed");
    form.append("gone", "");
    form.delete("gone");
    return [await entriesOf(form), form.get("c") === file, form.get("b") === form.get("b"), form.getAll("c").length, form.get("z"), form.has("a")];
  },
  "form-data-errors": () => outcomes(() => new FormData().append("a"), () => new FormData().append("a", "b", "c"), () => new FormData({})),
  "form-data-as-a-body": async () => {
    const form = new FormData();
    form.append('a"\n', "1\n2");
    form.append("b", new Blob(["x"]), 'n"\n');
    const request = post(form);
    const [, boundary] = /^multipart\/form-data; boundary=(----WebKitFormBoundary\w{16})$/.exec(request.headers.get("content-type"));
    return [(await request.clone().text()).replaceAll(boundary, "B"), await entriesOf(await request.formData())];
  },
  "form-data-from-a-body": () =>
    outcomes(
      async () => entriesOf(await new Response(new URLSearchParams("a=1&a=b+c")).formData()),
      () => new Response("a").formData(),
      () => new Response("a", { headers: { "content-type": "multipart/form-data; boundary=b" } }).formData(),
    ),

  "fetch-from-a-site": () => fetching(`${A}items.json?q#h`, A, `${A}absent`, [A, { method: "PUT", body: "a" }], new URL(A), new Request(A)),
  "fetch-from-the-extension": () => fetching("marked.json", "/two words.txt?q", "worker.js", "absent", "/"),
  "fetch-a-data-url": () => fetching("data:,a#b", "data:text/html;charset=x;base64,YQ", "data:x"),
  "fetched-json-may-have-a-byte-order-mark": async () => (await fetch("marked.json")).json(),
  "fetched-blob-types": () =>
    Promise.all([A, "marked.json", "data:text/plain;charset=x,a"].map(async (url) => (await (await fetch(url)).blob()).type)),
  "head-has-no-body": async () => (await fetch(A, { method: "HEAD" })).text(),
  "fetch-failures-look-alike": () => fetching("http://nowhere.test/", "http://b.test/", "about:blank", "ftp://a.test/", ["http://b.test/", { mode: "same-origin" }]),
  "host-access-lifts-every-mode": () => fetching([A, { mode: "same-origin" }], [A, { mode: "no-cors" }]),
  "opaque-response-shows-nothing": async () => {
    const response = await fetch("http://b.test/", { mode: "no-cors" });
    return [...summary(response), response.body];
  },
  "fetch-rejects-bad-arguments": () => Promise.all([fetch(), fetch("http://["), fetch(A, { body: "" }), fetch(A, { mode: "x" })].map((result) => result.catch(String))),
  "fetch-checks-integrity": () =>
    fetching(...["sha256-ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=", "sha256-AAAA", "md5-AAAA"].map((integrity) => ["data:,a", { integrity }])),
  "fetch-uses-up-a-request": async () => {
    const request = post("a");
    await fetch(request);
    return request.bodyUsed;
  },
  "aborted-signal-rejects-with-its-reason": () => Promise.all([AbortSignal.abort(), AbortSignal.abort("why")].map((signal) => fetch(A, { signal }).catch(String))),
  "abort-in-flight-rejects-with-the-reason": () => {
    const controller = new AbortController();
    const pending = fetch(A, { signal: controller.signal });
    controller.abort("why");
    return pending.catch(String);
  },
  "abort-after-the-response-spoils-its-body": async () => {
    const controller = new AbortController();
    const response = await fetch(A, { signal: controller.signal });
    controller.abort("why");
    return response.text().catch(String);
  },
});

chrome.runtime.onInstalled.addListener(() => runProbes());
