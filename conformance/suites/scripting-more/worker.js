// chrome.scripting: errors, pages that cannot be scripted, timing, results and registrations.
// The extension has no "tabs" permission, and may access a.test, b.test and unknown.test, but not c.test.
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

const { scripting, tabs } = chrome;
const [A, B] = ["http://a.test/", "http://b.test/"];
const mask = (message) => message.replace(/\b[0-9A-F]{32}\b/gi, "<document>").replace(/(tab with id:?) \d+/g, "$1 <n>");
const outcome = async (call) => {
  try {
    return (await call()) ?? "resolved";
  } catch (error) {
    return { error: mask(error.message) };
  }
};

// A case that leaves no tab and no registered script behind.
const scenario = (name, run) => probe(name, async () => {
  try {
    return await run();
  } finally {
    await tabs.remove((await tabs.query({})).slice(1).map(({ id }) => id));
    await scripting.unregisterContentScripts();
  }
}, { timeoutMs: 30_000 });

const entriesOf = (tab, injection, target) => scripting.executeScript({ target: { tabId: tab.id, ...target }, ...injection });
const inject = (...args) => outcome(async () => (await entriesOf(...args)).map(({ result }) => result));
const href = { func: () => location.href };
const ran = { func: () => globalThis.ran ?? [] };
const injectAt = async (url, injection = href, target = {}) => inject(await openTab(url), injection, target);
const resultOf = async (func) => (await injectAt(A, { func }))[0];

// Pages

const PAGES = {
  "host-without-permission": "http://c.test/",
  "blank-page": "about:blank",
  "new-tab-page": undefined,
  "browser-page": "chrome://version/",
  "data-url": "data:text/html,text",
  "own-page": "page.html",
  "error-page": "http://unknown.test/",
  "error-page-without-permission": "http://other.test/",
  "web-store": "https://chromewebstore.google.com/",
  "missing-page": `${A}missing`,
};
for (const [name, url] of Object.entries(PAGES)) scenario(`inject-into-${name}`, () => injectAt(url));

scenario("own-page-shows-its-url", async () => "url" in (await openTab("page.html")));
scenario("hidden-title-is-not-reported", async () => {
  const changes = [];
  const listener = (_id, change) => changes.push(change);
  tabs.onUpdated.addListener(listener);
  await openTab("http://c.test/");
  tabs.onUpdated.removeListener(listener);
  return changes;
});
scenario("pending-url-needs-access", async () => {
  const fields = ({ pendingUrl, title, url }) => ({ pendingUrl, title, url });
  return [fields(await tabs.create({ url: A })), fields(await tabs.create({ url: "http://c.test/" }))];
});

scenario("css-needs-access-too", async () => {
  const insertAt = async (url) => {
    const target = { tabId: (await openTab(url)).id };
    return outcome(() => scripting.insertCSS({ target, css: "h1 {}" }));
  };
  return [await insertAt("http://c.test/"), await insertAt("http://unknown.test/")];
});

// Timing

scenario("injection-waits-for-a-new-tab", async () => inject(await tabs.create({ url: A }), href));
scenario("immediate-injection-waits-for-a-new-tab", async () => {
  return inject(await tabs.create({ url: A }), { ...href, injectImmediately: true });
});
scenario("new-tab-without-permission-is-refused", async () => inject(await tabs.create({ url: "http://c.test/" }), href));
scenario("injection-sees-a-parsed-document", async () => {
  return inject(await tabs.create({ url: A }), { func: () => document.title });
});
scenario("injections-keep-their-order", async () => {
  const tab = await tabs.create({ url: A });
  const push = (name) => inject(tab, { func: (name) => void (globalThis.ran ??= []).push(name), args: [name] });
  await Promise.all(["a", "b", "c"].map(push));
  return inject(tab, ran);
});
for (const [name, url] of Object.entries({ "the-same-site": `${A}?next`, "another-site": B })) {
  scenario(`pending-injection-and-a-move-to-${name}`, async () => {
    const tab = await openTab(A);
    const pending = inject(tab, { func: () => (globalThis.endless = new Promise(() => {})) });
    await inject(tab, href);
    await tabs.update(tab.id, { url });
    return Promise.race([pending, sleep(3000).then(() => "still pending")]);
  });
}
scenario("closing-a-new-tab-rejects-its-injection", async () => {
  const tab = await tabs.create({ url: A });
  return (await Promise.all([inject(tab, { func: () => new Promise(() => {}) }), tabs.remove(tab.id)]))[0];
});
scenario("title-set-by-an-injection-reaches-the-tab", async () => {
  const tab = await openTab(A);
  await inject(tab, { func: () => void (document.title = "  New \n title ") });
  await sleep(500);
  return (await tabs.get(tab.id)).title;
});

scenario("fragment-keeps-the-document", async () => {
  const tab = await openTab(A);
  await inject(tab, { files: ["one.js"] });
  await tabs.update(tab.id, { url: `${A}#part` });
  await sleep(1000);
  return [await inject(tab, href), await inject(tab, ran)];
});

// Targets

scenario("frame-ids", async () => {
  const tab = await openTab(A);
  return Promise.all([[0], [0, 0], [], [7], [-1]].map((frameIds) => inject(tab, href, { frameIds })));
});
scenario("document-ids", async () => {
  const [tab, other] = [await openTab(A), await openTab(B)];
  const [[{ documentId: own }], [{ documentId: foreign }]] = [await entriesOf(tab, href), await entriesOf(other, href)];
  const lists = [[own], [own, own], [own.toLowerCase()], [], [foreign], ["text"], ["A".repeat(32)]];
  return Promise.all(lists.map((documentIds) => inject(tab, href, { documentIds })));
});
scenario("all-frames-false-with-frame-ids", () => injectAt(A, href, { allFrames: false, frameIds: [0] }));

// Sources

const SOURCES = {
  "args-with-files": { files: ["one.js"], args: [] },
  "func-with-files": { ...href, files: ["one.js"] },
  "function-in-place-of-func": { function: href.func },
  "func-with-function": { ...href, function: href.func },
  "same-file-twice": { files: ["one.js", "one.js"] },
  "same-file-by-two-names": { files: ["one.js", "/one.js"] },
  "empty-file": { files: ["empty.js"] },
  "empty-path": { files: [""] },
  "missing-file-with-a-slash": { files: ["/absent.js"] },
  "file-outside-the-extension": { files: ["../one.js"] },
  "file-by-url": { files: [chrome.runtime.getURL("one.js")] },
  "file-that-is-not-a-script": { files: ["text.txt"] },
  "file-that-is-not-utf-8": { files: ["latin1.js"] },
  "file-that-gives-a-promise": { files: ["promise.js"] },
  "throwing-file-before-another": { files: ["throws.js", "one.js"] },
  "throwing-file-after-another": { files: ["one.js", "throws.js"] },
  "method-as-func": { func() { return 1; } },
  "args-with-sorted-keys": { func: (value) => Object.keys(value), args: [{ b: 1, a: 2 }] },
  "binary-arg": { func: (value) => value, args: [new ArrayBuffer(1)] },
};
for (const [name, injection] of Object.entries(SOURCES)) scenario(name, () => injectAt(A, injection));
scenario("source-is-checked-before-the-target", async () => [await inject({ id: 987654 }, {}), await inject({ id: 987654 }, { files: ["absent.js"] })]);

// Results

scenario("negative-zero-result", async () => Object.is(await resultOf(() => -0), 0));
scenario("odd-results", () => resultOf(() => [Symbol(), /x/, new Number(1), new String("ab"), [, 1], Promise.resolve(1), "\ud800"]));
scenario("function-result", () => resultOf(() => () => {}));
scenario("shared-object-in-a-result", () => resultOf(() => ((shared) => [shared, shared])({ n: 1 })));
scenario("throwing-getter-in-a-result", () => resultOf(() => ({ get broken() { throw new Error("getter"); }, n: 1 })));
scenario("host-objects-in-a-result", () => resultOf(() => ({ url: new URL("http://a.test/"), document })));
scenario("nested-binary-result", async () => (await resultOf(() => ({ bytes: new Uint16Array(2) }))).bytes.byteLength);

// Style sheets

scenario("bad-style-sheets", async () => {
  const target = { tabId: (await openTab(A)).id };
  const sources = [{}, { css: "" }, { files: [] }, { files: ["absent.css"] }, { files: ["one.js"] }, { files: ["style.css", "style.css"] }];
  const attempt = (method) => Promise.all(sources.map((source) => outcome(() => scripting[method]({ target, ...source }))));
  return { insert: await attempt("insertCSS"), remove: await attempt("removeCSS") };
});

// Registered scripts

const script = (fields) => ({ id: "one", matches: [`${A}*`], js: ["one.js"], ...fields });
const register = (...scripts) => outcome(() => scripting.registerContentScripts(scripts.map(script)));
const update = (...scripts) => outcome(() => scripting.updateContentScripts(scripts));
const ids = async (filter) => (await scripting.getRegisteredContentScripts(filter)).map(({ id }) => id);

const REGISTRATIONS = {
  "an-empty-id": { id: "" },
  "a-reserved-id": { id: "_one" },
  "no-matches": { matches: undefined },
  "empty-matches": { matches: [] },
  "a-bad-exclusion": { excludeMatches: [`${A}*`, "a.test"] },
  "a-browser-page": { matches: ["chrome://version/*"] },
  "no-files": { js: undefined },
  "empty-files": { js: [], css: [] },
  "a-missing-script": { js: ["absent.js"] },
  "a-missing-style-sheet": { css: ["absent.css"] },
  "a-file-that-is-not-a-script": { js: ["text.txt"] },
  "a-file-that-is-not-utf-8": { js: ["latin1.js"] },
  "a-file-outside": { js: ["../one.js"] },
  "a-path-and-origin-fallback": { matches: [`${A}page`], matchOriginAsFallback: true },
};
for (const [name, fields] of Object.entries(REGISTRATIONS)) scenario(`register-${name}`, () => register(fields));

scenario("every-field-is-listed", async () => {
  await register({
    matches: ["<all_urls>", "http://*.B.test:80/*"], excludeMatches: [`${A}x*`], js: ["/one.js", "./two.js", "../declared.js", "text.txt"], css: ["style.css"],
    allFrames: true, matchOriginAsFallback: false, persistAcrossSessions: false, runAt: "document_end", world: "MAIN",
  });
  return scripting.getRegisteredContentScripts();
});
scenario("same-id-twice-in-one-call", () => register({}, {}));
scenario("scripts-are-listed-as-registered", async () => {
  await register({ id: "b" }, { id: "a" });
  await register({ id: "c" });
  const before = await ids({ ids: [] });
  await update({ id: "b", allFrames: true });
  return [before, await ids()];
});
scenario("unregistering-an-empty-list", async () => {
  await register({});
  await scripting.unregisterContentScripts({ ids: [] });
  return ids();
});
scenario("unregistering-bad-ids", () => Promise.all(["", "_one"].map((id) => outcome(() => scripting.unregisterContentScripts({ ids: [id] })))));
scenario("bad-updates", async () => {
  await register({});
  return [await update({ id: "absent" }), await update({ id: "one" }, { id: "one" }), await update({ id: "one", js: [] }), await update({ id: "_one" })];
});
scenario("update-keeps-the-world-and-persistence", async () => {
  await register({ world: "MAIN", persistAcrossSessions: false, css: ["style.css"] });
  await update({ id: "one", css: [] });
  return scripting.getRegisteredContentScripts();
});
scenario("registered-scripts-follow-declared-ones", async () => {
  await register({ id: "b", js: ["two.js"] }, { id: "a" });
  return injectAt(`${A}?declared`, ran);
});
scenario("registered-script-needs-host-access", async () => {
  await register({ matches: ["http://*/*"], js: ["announces.js"] });
  const heard = [];
  const listener = (href) => void heard.push(href);
  chrome.runtime.onMessage.addListener(listener);
  for (const url of ["http://c.test/", B]) await openTab(url);
  await sleep(1000);
  chrome.runtime.onMessage.removeListener(listener);
  return heard;
});
scenario("file-in-two-scripts", async () => {
  await register({ id: "a" }, { id: "b" });
  return injectAt(A, ran);
});
