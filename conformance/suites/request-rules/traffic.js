// What rules do to real requests.

const loadIn = (tab, tag, url) => inPage(tab, (tag, url) => new Promise((resolve) => {
  const element = Object.assign(document.createElement(tag), tag === "link" ? { rel: "stylesheet", href: url } : { src: url });
  element.onload = element.onerror = (event) => resolve(event.type);
  document.body.append(element);
}), tag, url);
const readIn = (tab, url, init = {}) => inPage(tab, (url, init) =>
  fetch(url, init).then(async (it) => [it.url, it.redirected, (await it.text()).trim()], (error) => error.name), url, init);
const scriptsRun = async (tabId) =>
  (await chrome.scripting.executeScript({ target: { tabId, allFrames: true }, world: "MAIN", func: () => window.ran ?? 0 })).map((it) => it.result);

tidyProbe("block-by-resource-type", async () => {
  const tab = await visit(`${A}plain.html`);
  return inTurn(["script", "stylesheet", "image", "xmlhttprequest"], async (type) => {
    await dnr.updateSessionRules({ removeRuleIds: [1], addRules: [rule(1, "block", { resourceTypes: [type] })] });
    const loads = await inTurn([["script", "count.js"], ["link", "red.css"], ["img", "dot.gif"]], ([tag, path]) => loadIn(tab, tag, `${A}${path}?${type}`));
    const sync = await inPage(tab, () => {
      const request = new XMLHttpRequest();
      request.open("GET", "name.txt", false);
      try { return request.send() ?? request.status; } catch (error) { return error.name; }
    });
    return [...loads, await readIn(tab, "name.txt"), sync];
  });
});

tidyProbe("blocked-page-is-an-error-page", async () => {
  await session(rule(1, "block", { resourceTypes: ["main_frame"] }));
  const tab = await visit(`${C}plain.html`);
  const { url, title } = await chrome.tabs.get(tab);
  return [url, title];
});

tidyProbe("own-files-are-spared", async () => {
  await session(rule(1, "block", {}));
  return [await read("open.txt"), await read("data:,a"), await read(`${A}name.txt`)];
});

tidyProbe("content-script-asks-for-its-page", async () => {
  const tabId = await visit(`${A}plain.html`);
  await session(rule(1, "block", { initiatorDomains: ["a.test"], tabIds: [tabId] }));
  const func = () => fetch("name.txt").then((it) => it.status, (error) => error.name);
  return [(await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result, await read(`${A}name.txt`)];
});

const targets = {
  url: [{ url: `${A}name.txt?new` }, { url: `${B}name.txt` }, { url: "data:,inline" }, { extensionPath: "/open.txt" }, { extensionPath: "/closed.txt" }],
  transform: [
    { query: "" }, { query: "?z" }, { path: "/absent", query: "" }, { host: "b.test", query: "" }, { queryTransform: { removeParams: ["go", "b"] } },
    { queryTransform: { removeParams: ["go"], addOrReplaceParams: [{ key: "b", value: "x y&é" }, { key: "c", value: "3" }, { key: "d", value: "4", replaceOnly: true }] } },
    { queryTransform: { removeParams: ["absent"] } }, { queryTransform: { removeParams: ["go", "a", "b"] } },
  ].map((transform) => ({ transform })),
};
for (const [name, list] of Object.entries(targets)) {
  tidyProbe(`redirect-by-${name}`, async () => {
    const tab = await visit(`${A}plain.html`);
    return inTurn(list, async (target) => {
      await dnr.updateSessionRules({ removeRuleIds: [1], addRules: [rule(1, redirect(target), { urlFilter: "?go" })] });
      const url = `${A}name.txt?go&a=1&b=2&b=3`;
      return [await read(url), await readIn(tab, url)];
    });
  });
}

tidyProbe("redirect-by-substitution", async () => {
  await session(
    rule(1, redirect({ regexSubstitution: "a.test/\\2?\\1" }), { regexFilter: "a\\.test/(\\d+)/([a-z.]+)" }),
    rule(2, redirect({ regexSubstitution: "not a url" }), { regexFilter: "^.*invalid$" }),
  );
  return [await read(`${A}12/name.txt`), await read(`${A}name.txt?invalid`)];
});

tidyProbe("redirect-keeps-the-method-and-obeys-the-mode", async () => {
  await session(rule(1, redirect({ url: `${A}name.txt` }), { urlFilter: "?go" }));
  const methods = [];
  listen(chrome.webRequest.onBeforeRequest, (it) => void methods.push(it.method), { urls: [`${A}name.txt`] });
  // A request does not travel with API calls, so it could overtake the new listener, and its answer the event.
  await chrome.runtime.getPlatformInfo();
  const results = await inTurn([{ method: "POST", body: "a" }, { redirect: "error" }, { redirect: "manual" }], (init) => read(`${A}?go`, init));
  await chrome.runtime.getPlatformInfo();
  return [results, methods];
});

tidyProbe("redirect-of-a-script-to-the-extension", async () => {
  const tab = await visit(`${A}plain.html`);
  await session(rule(1, redirect({ extensionPath: "/open.txt" }), { urlFilter: "one" }), rule(2, redirect({ extensionPath: "/closed.txt" }), { urlFilter: "two" }));
  return [await readIn(tab, `${B}one`), await readIn(tab, `${B}one`, { mode: "no-cors" }), await loadIn(tab, "script", `${B}two`)];
});

tidyProbe("redirect-of-a-tab-to-the-extension", async () => {
  await session(rule(1, redirect({ extensionPath: "/page.html" }), { urlFilter: "?go", resourceTypes: ["main_frame"] }));
  const { url, title } = await chrome.tabs.get(await visit(`${A}?go#part`));
  return [url, title];
});

tidyProbe("redirect-needs-host-access", async () => {
  await session(rule(1, redirect({ url: `${A}plain.html` }), { urlFilter: "?go", resourceTypes: ["main_frame"] }));
  return (await chrome.tabs.get(await visit(`${C}plain.html?go`))).url;
});

tidyProbe("upgrade-of-a-tab", async () => {
  await session(rule(1, "upgradeScheme", { resourceTypes: ["main_frame"] }));
  return (await chrome.tabs.get(await visit("http://unknown.test/a?b#c"))).url;
});

const change = (header, operation, value) => ({ header, operation, value });

tidyProbe("response-headers-change-by-priority", () => {
  const operations = [["set", "s"], ["append", "a"], ["remove"]];
  return inTurn(operations, (high) => inTurn(operations, async (low) => {
    const changing = (id, [operation, value]) =>
      rule(id, { type: "modifyHeaders", responseHeaders: [change("Content-Type", operation, value && value + id)] }, {}, id);
    await dnr.updateSessionRules({ removeRuleIds: [1, 2], addRules: [changing(1, low), changing(2, high)] });
    return (await fetch(`${A}name.txt`)).headers.get("content-type");
  }));
});

tidyProbe("request-headers-change", async () => {
  const requestHeaders = [change("X-Set", "set", "new"), change("X-Gone", "remove"), change("Accept", "append", "b/b"), change("X-Added", "set", "1"), change("Cookie", "append", "a=1"), change("Cookie", "append", "b=2")];
  await session(rule(1, { type: "modifyHeaders", requestHeaders }, {}));
  const seen = {};
  for (const name of ["onBeforeSendHeaders", "onSendHeaders"]) {
    listen(chrome.webRequest[name], (it) => {
      seen[name] = it.requestHeaders.map(({ name, value }) => `${name.toLowerCase()}: ${value}`).filter((line) => /^(x-|accept:|cookie)/.test(line)).sort();
    }, { urls: [`${A}*`] }, ["requestHeaders", "extraHeaders"]);
  }
  await read(`${A}name.txt`, { headers: { "X-Set": "old", "X-Gone": "old", Accept: "a/a" } });
  await sleep(200);
  return seen;
});

tidyProbe("added-header-opens-cors", async () => {
  const tab = await visit(`${A}plain.html`);
  const before = await readIn(tab, `${B}name.txt`);
  await session(rule(1, { type: "modifyHeaders", responseHeaders: [change("Access-Control-Allow-Origin", "set", "*")] }, {}));
  return [before, await readIn(tab, `${B}name.txt`)];
});

tidyProbe("rules-on-response-headers", async () => {
  const responseHeaders = [{ header: "content-type", values: ["text/css*"] }];
  await session(rule(1, "block", { urlFilter: "?stop", responseHeaders }), rule(2, redirect({ url: `${B}name.txt` }), { urlFilter: "?go", responseHeaders }));
  return inTurn(["red.css?stop", "name.txt?stop", "red.css?go", "name.txt?go"], (path) => read(A + path));
});

tidyProbe("allow-all-covers-a-frame-and-its-children", () => inTurn(
  [["nested", "main_frame", 2], ["nested", "main_frame", 1], ["ad.html", "sub_frame", 2], ["nested", "sub_frame", 2]],
  async ([urlFilter, type, priority]) => {
    const addRules = [rule(1, "block", { urlFilter: "?ad" }, 2), rule(2, "allowAllRequests", { urlFilter, resourceTypes: [type] }, priority)];
    await dnr.updateSessionRules({ removeRuleIds: [1, 2], addRules });
    return scriptsRun(await visit(`${A}nested.html`));
  },
));

tidyProbe("allow-all-is-settled-when-the-page-loads", async () => {
  const allowAll = rule(2, "allowAllRequests", { urlFilter: "plain", resourceTypes: ["main_frame"] });
  await session(rule(1, "block", { urlFilter: "?ad" }));
  const early = await visit(`${A}plain.html`);
  await session(allowAll);
  const late = await visit(`${A}plain.html`);
  const reads = () => inTurn([early, late], (tab) => readIn(tab, "name.txt?ad"));
  const whileThere = await reads();
  await dynamic(rule(1, "block", { urlFilter: "unrelated" }));
  const afterOtherRuleset = await reads();
  await session(rule(3, "block", { urlFilter: "unrelated" }));
  return [whileThere, afterOtherRuleset, await reads()];
});

tidyProbe("top-domain-of-a-frame", async () => {
  await session(rule(1, "block", { urlFilter: "?ad", topDomains: ["a.test"], initiatorDomains: ["b.test"] }));
  return [await scriptsRun(await visit(`${A}nested.html`)), await scriptsRun(await visit(`${B}ad.html`))];
});
