// URL and URLSearchParams.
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

const PARTS = "origin protocol username password host hostname port pathname search hash".split(" ");
const partsOf = (text) => PARTS.map((part) => new URL(text)[part]);
const afterSetting = (part, values, start = "http://u:p@a.test:81/x?q#h") =>
  values.map((value) => Object.assign(new URL(start), { [part]: value }).href);

cases({
  "parts-of-a-full-url": () => partsOf("https://us%20er:p@ss@A.test:8443/a/./b?x=1#top"),
  "parts-of-an-extension-url": () => partsOf(chrome.runtime.getURL("a/b.html?x#y")),
  "parts-of-an-opaque-url": () => partsOf("mailto:a@b.test?subject=x"),
  "parts-of-a-file-url": () => partsOf("file:///a/b.txt"),
  "empty-query-and-fragment-read-as-empty": () => [new URL("http://a.test/?#").href, ...partsOf("http://a.test/?#")],
  "origins": () =>
    ["blob:https://a.test/1", "blob:chrome-extension://abc/1", "data:,x", "ws://a.test:80", "ftp://a.test/", "x://a/"]
      .concat("chrome://settings/x", "devtools://devtools/x", "chrome-untrusted://a/", "moz-extension://a/")
      .map((url) => new URL(url).origin),
  "browser-schemes-have-a-path-and-a-lower-case-host": () =>
    ["chrome://Settings", "chrome-extension://ABC", "chrome-extension://abc?q", "x://ABC"].map((url) => new URL(url).href),
  "browser-schemes-take-slashes-as-http-does": () =>
    outcomes(
      ...["chrome-extension://abc\\a\\b", "chrome-extension:abc/x", "chrome:///x", "chrome://"].map((url) => () => new URL(url).href),
      () => new URL("..\\c", "chrome-extension://abc/a/b/").href,
    ),
  "resolves-against-an-extension-url": () =>
    ["../c", "/d", "?q", "", "//b/c"].map((url) => new URL(url, "chrome-extension://abc/a/b.js#h").href),
  "hosts-are-normalized": () =>
    ["http://bücher.test", "http://0x7f.1", "http://[0:0::1]:80", " http://a.\ntest\t/ "].map((url) => new URL(url).href),
  "paths-are-escaped": () => new URL("http://a.test/a b\"<>`{}é%zz?a b\"'<>é#a b\"<>`é").href,
  "carets-and-bars-are-escaped-in-paths-alone": () => ["http://a.test/^|?^|#^|", "x://a/^|", "x:^|"].map((url) => new URL(url).href),
  "stars-in-a-host-are-escaped": () => partsOf("https://*.a.test/*").concat(new URL("https://*/*").href),
  "any-url-can-take-a-web-scheme": () =>
    ["chrome-extension://a/b", "x://a/b", "x:a"].flatMap((start) => afterSetting("protocol", ["https"], start)),
  "web-url-keeps-a-web-scheme": () => afterSetting("protocol", ["x", "chrome-extension", "file"], "http://a.test/"),
  "object-urls-are-not-for-workers": () => typeof URL.createObjectURL,
  "lone-surrogate-becomes-a-replacement": () => new URL("http://a.test/\ud800").pathname,
  "constructor-errors": () =>
    outcomes(
      () => new URL(),
      () => new URL("x"),
      () => new URL("x", "y"),
      () => new URL("http://a.test/", ""),
      () => new URL("x", "about:blank"),
      () => new URL("http://a.test:99999"),
      () => new URL(Symbol()),
      () => URL("http://a.test/"),
    ),
  "arguments-become-strings": () => [new URL(1, new URL("http://a.test")).href, new URL("http://a.test", undefined).href],
  "parse-and-can-parse": () => [URL.parse("x"), URL.parse("x", "http://a.test").href, URL.canParse("x"), URL.canParse("a:b")],
  "static-errors": () => outcomes(() => URL.parse(), () => URL.canParse()),
  "url-as-text": () => [`${new URL("http://a.test")}`, JSON.stringify(new URL("http://a.test")), Object.keys(new URL("a:b"))],
  "set-href": () => outcomes(() => afterSetting("href", ["https://b.test"]), () => afterSetting("href", ["x"])),
  "set-protocol": () => afterSetting("protocol", ["https", "ws:junk", "", "1"]),
  "set-credentials": () => [...afterSetting("username", ["a b", ""]), ...afterSetting("password", ["@", ""])],
  "set-host": () => afterSetting("host", ["b.test", "b.test:80", "b.test:9/x", ""]),
  "set-hostname": () => afterSetting("hostname", ["B.test", "b.test/x", ""]),
  "set-port": () => afterSetting("port", [8080, "80", "", "12x", "99999"]),
  "set-pathname": () => afterSetting("pathname", ["a b", "", "/../c?d#e"]),
  "set-search": () => afterSetting("search", ["a=b c", "?x#y", "", "?"]),
  "set-hash": () => afterSetting("hash", ["a b", "#x", "", "#"]),
  "set-pathname-of-an-extension-url": () => afterSetting("pathname", ["b", ""], "chrome-extension://abc/a"),
  "origin-is-read-only": () => outcomes(() => Reflect.set(new URL("http://a.test"), "origin", "x")),
  "search-params-are-one-live-object": () => {
    const url = new URL("http://a.test/?a=1");
    const params = url.searchParams;
    url.search = "b=2";
    const afterSearch = [...params];
    url.href = "http://b.test/?c=%20#h";
    const afterHref = [...params];
    params.delete("c");
    return [params === url.searchParams, afterSearch, afterHref, url.href];
  },
  "reading-params-leaves-the-query-alone": () => {
    const url = new URL("http://a.test/?a=%20&b&c=~");
    const before = [url.searchParams.get("a"), url.search];
    url.searchParams.sort();
    return [before, url.search];
  },
  "params-from-text": () => ["?a=1&&b&=c&d=e=f", "a+b=%2B%zz%C3%A9", "??a", ""].map((text) => [...new URLSearchParams(text)]),
  "params-from-other-values": () =>
    [{ a: 1, b: [2, 3] }, [["a", 1]], new Map([[1, 2]]), new URLSearchParams("a=1"), undefined, null, 5].map((init) =>
      String(new URLSearchParams(init)),
    ),
  "params-constructor-errors": () =>
    outcomes(...[[["a"]], [1], ["ab"], [{}], { [Symbol()]: 1 }, { [Symbol.iterator]: 1 }].map((init) => () => String(new URLSearchParams(init)))),
  "params-are-escaped": () => String(new URLSearchParams({ "a b": "*-._~!'()/:é\n\ud800" })),
  "params-lookups": () => {
    const params = new URLSearchParams("a=1&b=2&a=3");
    return [params.size, params.get("a"), params.get("z"), params.getAll("a"), params.has("a", 3), params.has("a", 2), params.has("a", undefined)];
  },
  "params-edits": () => {
    const params = new URLSearchParams("a=1&b=2&a=3&b=4");
    params.set("a", null);
    params.delete("b", 2);
    params.append("c", undefined);
    params.set("d", "");
    return String(params);
  },
  "params-sort-is-stable-and-by-code-unit": () => {
    const params = new URLSearchParams("b=2&\uffff=0&a=9&\u{1f600}=0&b=1&B=0");
    params.sort();
    return String(params);
  },
  "params-argument-errors": () => {
    const params = new URLSearchParams();
    return outcomes(() => params.get(), () => params.set("a"), () => params.forEach(1), () => params.get.call({}, "a"));
  },
  "params-iterators": () => {
    const params = new URLSearchParams("a=1&b=2");
    const seen = [];
    params.forEach(function (value, name, owner) { seen.push([value, name, owner === params, this.tag]); }, { tag: 7 });
    return [[...params.keys()], [...params.values()], seen, String(params.keys()), params[Symbol.iterator] === params.entries];
  },
  "params-iteration-is-live": () => {
    const params = new URLSearchParams("a=1&b=2&c=3");
    const seen = [];
    for (const [name] of params) seen.push(name), params.delete(name);
    return [seen, String(params)];
  },
  "url-can-be-extended": () => {
    class Link extends URL {}
    return [new Link("http://a.test") instanceof Link, new Link("http://a.test").host];
  },
});

chrome.runtime.onInstalled.addListener(() => runProbes());
