importScripts("probe.js");

const { userScripts } = chrome;
const matches = ["http://a.test/*"];
const code = (...texts) => texts.map((text) => ({ code: text }));
const note = (text) => `document.documentElement.dataset.log = (document.documentElement.dataset.log ?? "") + ${text} + " "`;
const outcome = (work) => (async () => work())().then((value) => value ?? "ok", (error) => error.message.replace(/\d{5,}/, "N"));

/** A case that starts with no script, no world and a tab on a.test, which `load` reloads. */
function withTab(name, run) {
  probe(name, async () => {
    let tab = await openTab("http://a.test/");
    const execute = async (js, more) => {
      const [{ documentId, ...result }] = await userScripts.execute({ target: { tabId: tab.id }, js: typeof js === "string" ? code(js) : js, ...more });
      return documentId ? result : "no document";
    };
    const load = async (url = "http://a.test/") => {
      await chrome.tabs.remove(tab.id);
      tab = await openTab(url);
      await sleep(300);
      return (await execute("document.documentElement.dataset.log")).result;
    };
    try {
      return await run({ execute, load, tabId: () => tab.id });
    } finally {
      await chrome.tabs.remove(tab.id);
      await userScripts.unregister();
      for (const { worldId } of await userScripts.getWorldConfigurations()) await userScripts.resetWorldConfiguration(worldId);
    }
  });
}

probe("members", () => Object.keys(userScripts).sort());

withTab("a-script-is-listed-with-its-defaults", async () => {
  await userScripts.register([
    { id: "b", matches, js: [{ code: "1" }, { file: "/file.js" }] },
    { id: "a", matches, excludeMatches: ["*://*/no"], includeGlobs: ["*x*"], excludeGlobs: ["*y*"], js: code("2"), allFrames: true, runAt: "document_start", worldId: "w" },
    { id: "c", includeGlobs: ["*x*"], js: code("3"), world: "MAIN", matches },
  ]);
  return [await userScripts.getScripts(), (await userScripts.getScripts({ ids: ["c", "none"] })).length, (await userScripts.getScripts({ ids: [] })).length];
});

for (const [name, script] of Object.entries({
  "empty-id": { id: "" },
  "reserved-id": { id: "_a" },
  "no-matches": { matches: undefined },
  "empty-matches": { matches: [] },
  "only-globs": { matches: undefined, includeGlobs: ["*"] },
  "bad-pattern": { matches: ["a.test"] },
  "bad-exclusion": { excludeMatches: ["http://a.test"] },
  "no-js": { js: undefined },
  "empty-js": { js: [] },
  "empty-source": { js: [{}] },
  "code-and-file": { js: [{ code: "1", file: "file.js" }] },
  "missing-file": { js: [{ file: "none.js" }] },
  "not-a-script": { js: [{ file: "manifest.json" }] },
  "world-id-in-main": { world: "MAIN", worldId: "w" },
  "reserved-world-id": { worldId: "_w" },
  "empty-world-id": { worldId: "" },
  "long-world-id": { worldId: "w".repeat(257) },
})) {
  probe(`register-${name}`, async () => {
    const result = await outcome(() => userScripts.register([{ id: "a", matches, js: code("1"), ...script }]));
    const listed = await userScripts.getScripts();
    await userScripts.unregister();
    return [result, listed];
  });
}

withTab("ids-are-unique-and-apart-from-content-scripts", async () => {
  const script = { id: "a", matches, js: code("1") };
  const results = [await outcome(() => userScripts.register([script, script])), await outcome(() => userScripts.register([script]))];
  results.push(await outcome(() => userScripts.register([script])));
  results.push(await outcome(() => chrome.scripting.registerContentScripts([{ id: "a", matches, js: ["file.js"] }])));
  await chrome.scripting.unregisterContentScripts();
  return [...results, (await userScripts.getScripts()).length];
});

withTab("update-and-unregister", async () => {
  await userScripts.register(["a", "b"].map((id) => ({ id, matches, js: code("1"), worldId: "w" })));
  return [
    await outcome(() => userScripts.update([{ id: "none", allFrames: true }])),
    await outcome(() => userScripts.update([{ id: "a" }, { id: "a" }])),
    await outcome(() => userScripts.update([{ id: "a", js: [] }])),
    await outcome(() => userScripts.update([{ id: "a", world: "MAIN" }])),
    await outcome(() => userScripts.update([{ id: "a", js: code("2"), runAt: "document_end" }])),
    await userScripts.getScripts(),
    await outcome(() => userScripts.unregister({ ids: ["a", "none"] })),
    await outcome(() => userScripts.unregister({ ids: ["_a"] })),
    await outcome(() => userScripts.unregister({ ids: ["a"] })),
    (await userScripts.getScripts()).map(({ id }) => id),
  ];
});

withTab("scripts-run-by-moment-then-by-id-after-content-scripts", async ({ load }) => {
  await userScripts.register([
    { id: "z", matches, js: code(note("'z'")), runAt: "document_end" },
    { id: "a", matches, js: [{ code: note("'a'") }, { file: "file.js" }], runAt: "document_end" },
    { id: "idle", matches, js: code(note("'idle'")) },
    { id: "start", matches, js: code(note("document.readyState")), runAt: "document_start" },
  ]);
  return load();
});

withTab("a-glob-is-an-alternative-to-the-patterns", async ({ load }) => {
  await userScripts.register([
    { id: "glob", matches: ["http://a.test/none"], includeGlobs: ["*a.test*"], js: code(note("'glob'")) },
    { id: "pattern", matches, includeGlobs: ["*none*"], js: code(note("'pattern'")) },
    { id: "excluded", matches, excludeGlobs: ["*a.test*"], js: code(note("'excluded'")) },
  ]);
  return load();
});

withTab("each-world-has-its-own-globals", async ({ execute }) => {
  await execute("globalThis.mark = 'default'");
  await execute("globalThis.mark = 'one'", { worldId: "one" });
  const read = (more) => execute("[globalThis.mark ?? null, globalThis.ofContentScript ?? null]", more);
  return [await read(), await read({ worldId: "one" }), await read({ worldId: "two" }), await read({ worldId: "" }), await read({ world: "MAIN" })];
});

const SURVEY = "[typeof chrome, typeof browser, Object.keys(globalThis.chrome ?? {}).sort(), Object.keys(globalThis.chrome?.runtime ?? {}).filter((it) => /^[a-z]/.test(it)).sort()]";
withTab("chrome-without-messaging", ({ execute }) => execute(SURVEY));
withTab("chrome-with-messaging", async ({ execute, load }) => {
  await userScripts.configureWorld({ messaging: true });
  await load();
  return [await execute(SURVEY), await execute("typeof chrome.runtime?.sendMessage", { worldId: "other" })];
});

withTab("a-message-has-its-own-event", async ({ execute, load }) => {
  await userScripts.configureWorld({ messaging: true });
  await userScripts.configureWorld({ messaging: true, worldId: "w" });
  await load();
  const send = "chrome.runtime.sendMessage('hi').catch((error) => error.message)";
  const plain = (_message, _sender, respond) => respond("onMessage");
  const special = (message, { tab, documentId: _, ...sender }, respond) => respond([message, sender, typeof tab.id]);
  chrome.runtime.onMessage.addListener(plain);
  const unheard = await execute(send);
  chrome.runtime.onUserScriptMessage.addListener(special);
  const heard = [await execute(send), await execute(send, { worldId: "w" })];
  chrome.runtime.onMessage.removeListener(plain);
  chrome.runtime.onUserScriptMessage.removeListener(special);
  return [unheard, ...heard];
});

withTab("a-port-has-its-own-event", async ({ execute, load }) => {
  await userScripts.configureWorld({ messaging: true });
  await load();
  const greet = (port) => port.postMessage(`hello ${port.name}`);
  chrome.runtime.onUserScriptConnect.addListener(greet);
  const result = await execute("new Promise((resolve) => chrome.runtime.connect({ name: 'p' }).onMessage.addListener(resolve))");
  chrome.runtime.onUserScriptConnect.removeListener(greet);
  return result;
});

withTab("eval-follows-the-worlds-policy", async ({ execute, load }) => {
  const attempt = "try { eval('1 + 1') } catch (error) { error.name }";
  const before = await execute(attempt);
  await userScripts.configureWorld({ csp: "script-src 'self' 'unsafe-eval'" });
  await userScripts.configureWorld({ worldId: "own", messaging: true });
  await load();
  return [before, await execute(attempt), await execute(attempt, { worldId: "other" }), await execute(attempt, { worldId: "own" })];
});

withTab("world-configurations", async () => {
  const results = [await userScripts.getWorldConfigurations()];
  await userScripts.configureWorld({ worldId: "b", csp: "script-src 'self'" });
  await userScripts.configureWorld({ worldId: "a", messaging: true });
  await userScripts.configureWorld({ messaging: true, csp: "script-src 'self'" });
  await userScripts.configureWorld({ messaging: true });
  await userScripts.configureWorld({ worldId: "plain" });
  results.push(await userScripts.getWorldConfigurations());
  await userScripts.resetWorldConfiguration();
  await userScripts.resetWorldConfiguration("a");
  results.push(await userScripts.getWorldConfigurations());
  for (const worldId of ["_a", "", "w".repeat(257)]) {
    results.push(await outcome(() => userScripts.configureWorld({ worldId })), await outcome(() => userScripts.resetWorldConfiguration(worldId)));
  }
  return [...results, await outcome(() => userScripts.resetWorldConfiguration("none"))];
});

withTab("execute-gives-the-last-value", async ({ execute }) => [
  await execute(code("1", "({ a: 2 })")),
  await execute([{ file: "file.js" }]),
  await execute("Promise.resolve(3)"),
  await execute("undefined"),
  await execute("throw new Error('no')"),
  await execute("Promise.reject(new Error('no'))"),
  await execute(code("throw 1", "2")),
]);

withTab("execute-refuses", async ({ execute, tabId }) => {
  const other = await openTab("http://b.test/");
  const results = [];
  for (const [js, more] of [
    [[]],
    [[{}]],
    [[{ code: "1", file: "file.js" }]],
    [[{ file: "none.js" }]],
    ["1", { worldId: "_w" }],
    ["1", { world: "MAIN", worldId: "w" }],
    ["1", { target: { tabId: 123456789 } }],
    ["1", { target: { tabId: other.id } }],
    ["1", { target: { tabId: tabId(), allFrames: true, frameIds: [0] } }],
  ]) {
    results.push(await outcome(() => execute(js, more)));
  }
  await chrome.tabs.remove(other.id);
  return results;
});

chrome.runtime.onInstalled.addListener(runProbes);
