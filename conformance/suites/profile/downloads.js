const { downloads } = chrome;
const NOTE = "http://files.test/note.txt";

// Hides the IDs, and the folder, which depends on the machine.
const downloadTest = (name, run) => test(name, async () => JSON.parse(JSON.stringify(await run(), (key, value) => {
  if (key === "id") return typeof value;
  return typeof value === "string" ? value.replace(/^\/.*\/Downloads\//, "~/") : value;
})));

async function download(options) {
  const ended = new Set();
  let wake;
  listen(downloads.onChanged, ({ id, state }) => state && state.current !== "in_progress" && (ended.add(id), wake?.()));
  const id = await downloads.download(options);
  afterwards(async () => (await outcome(() => downloads.removeFile(id)), downloads.erase({ id })));
  while (!ended.has(id) && (await downloads.search({ id }))[0].state === "in_progress") await new Promise((resolve) => ended.has(id) ? resolve() : (wake = resolve));
  return (await downloads.search({ id }))[0];
}

const nameOf = async (options) => (await download(options)).filename;
const hearDownloads = () => hear(downloads, "onCreated", "onChanged", "onErased");

downloadTest("downloads-first-id", async () => `#${(await download({ url: NOTE })).id}`);
downloadTest("downloads-item", () => download({ url: NOTE }));
downloadTest("downloads-data-url", () => download({ url: "data:text/plain,hello", filename: "in/folder.txt" }));
downloadTest("downloads-time-format", async () => (await download({ url: NOTE })).endTime.replace(/\d/g, "0"));

// The size and the name are told in either order, or together.
for (const [name, url] of [["a-server", NOTE], ["a-data-url", "data:,x"]]) downloadTest(`downloads-events-for-${name}`, async () => {
  const heard = hearDownloads();
  await download({ url });
  return [heard.shift(), heard.pop(), Object.assign({}, ...heard.map(([, delta]) => delta))];
});

downloadTest("downloads-404", async () => { const heard = hearDownloads(); return [await download({ url: `${A}missing.txt` }), heard]; });
downloadTest("downloads-unknown-host", async () => { const heard = hearDownloads(); return [await download({ url: "http://nowhere.invalid/x.txt" }), heard]; });
downloadTest("downloads-bad-urls", () => each(["x", "", "javascript:1", "about:blank", "chrome://version", "blob:http://a.test/1"], async (url) => (await download({ url })).error));
downloadTest("downloads-own-files", () => each(["page.html", "missing.txt"], async (path) => { const item = await download({ url: chrome.runtime.getURL(path) }); return [item.filename, item.error]; }));

downloadTest("downloads-names-from-urls", () => each([
  "http://files.test/", "http://files.test/data.json?x=1", "data:text/plain,x", "data:application/json,1", "data:application/octet-stream,x", "data:text/csv,x", "data:image/png,x", "data:text/html,x",
], (url) => nameOf({ url })));

downloadTest("downloads-given-names", () => each(
  ["", "plain", "other.json", "a b.txt", "/abs.txt", "../up.txt", "a/../b.txt", "./a.txt", "a//b.txt", "a:b.txt", "a?.txt", "a\\b.txt", ".hidden", "dot.", "x.md", "x.csv", "x.tar.gz", "x.unknown", " lead.txt", "dir/", "con.txt", "a%20b.txt", "~a.txt", "a.lnk"],
  async (filename) => [filename, await outcome(() => nameOf({ url: NOTE, filename }))],
));

downloadTest("downloads-names-by-type", () => each(
  [["application/json", "a.txt"], ["application/json", "b"], ["application/octet-stream", "c.txt"], ["text/html", "d.htm"], ["image/jpeg", "e.png"], ["application/x-unknown", "f.txt"], ["text/markdown", "g.md"], ["image/jpeg"], ["text/plain", "h.log"]],
  ([type, filename]) => nameOf({ url: `data:${type},x`, filename }),
));

downloadTest("downloads-conflicts", () => each([undefined, "uniquify", "uniquify", "overwrite"], (conflictAction) => nameOf({ url: NOTE, filename: "same.txt", conflictAction })));
downloadTest("downloads-headers", () => each([["X-A", "1"], ["Cookie", "1"], ["a b", "1"], ["X-A", "a\nb"], ["User-Agent", "x"], ["Sec-X", "1"]], async ([name, value]) => (await download({ url: NOTE, headers: [{ name, value }] })).state));

downloadTest("downloads-search", async () => {
  await download({ url: NOTE }), await sleep(5), await download({ url: "http://files.test/data.json" }), await sleep(5), await download({ url: `${A}missing` });
  const queries = [
    { orderBy: ["-startTime"] }, { orderBy: ["state", "-url"] }, { orderBy: ["startTime"], limit: 1 }, { orderBy: ["nope"] }, { limit: -1 }, { urlRegex: "(" },
    { query: ["NOTE"] }, { query: ["files", "-note"] }, { filenameRegex: "\\.json$" }, { urlRegex: "note" }, { url: NOTE }, { mime: "text/plain", state: "complete" }, { error: "SERVER_BAD_CONTENT", orderBy: ["url"] },
    { totalBytesGreater: 3 }, { totalBytesLess: 12, state: "complete" }, { startedBefore: "2001-01-01T00:00:00.000Z" }, { state: "interrupted" }, { startedAfter: "2001-01-01", orderBy: ["url"] }, { endedAfter: "2001", orderBy: ["url"] }, { endedBefore: "3001", orderBy: ["url"] }, { id: 9999 },
  ];
  return Object.fromEntries(await each(queries, async (query) => [JSON.stringify(query), await outcome(async () => urls(await downloads.search(query)))]));
});

const ACTIONS = ["pause", "resume", "cancel", "removeFile", "removeFile"];
downloadTest("downloads-unknown-id", () => each([...ACTIONS, "getFileIcon"], (name) => downloads[name](9999)));
downloadTest("downloads-actions-when-complete", async () => { const { id } = await download({ url: NOTE }); return each(ACTIONS, (name) => downloads[name](id)); });
downloadTest("downloads-actions-when-failed", async () => { const { id } = await download({ url: `${A}missing` }); return each(["pause", "cancel", "removeFile", "getFileIcon", "resume"], (name) => downloads[name](id)); });
downloadTest("downloads-icon", async () => (await downloads.getFileIcon((await download({ url: NOTE })).id)).slice(0, 22));
downloadTest("downloads-ui-needs-a-permission", () => downloads.setUiOptions({ enabled: false }));

downloadTest("downloads-remove-and-erase", async () => {
  const { id } = await download({ url: NOTE });
  const heard = hearDownloads();
  await downloads.removeFile(id);
  const erased = await downloads.erase({ id });
  return [erased.length, await downloads.search({}), heard.map(([name, it]) => [name, it === id || it])];
});

downloadTest("downloads-suggested-names", () => each([[], [{ filename: "chosen.txt" }], [{ filename: "chosen.txt", conflictAction: "overwrite" }], [{ filename: "chosen.txt" }]], async (suggestion) => {
  const listener = (_, suggest) => suggest(...suggestion);
  downloads.onDeterminingFilename.addListener(listener);
  return nameOf({ url: NOTE, filename: "asked.txt" }).finally(() => downloads.onDeterminingFilename.removeListener(listener));
}));

downloadTest("downloads-held-for-a-name", async () => {
  const asked = new Promise((resolve) => listen(downloads.onDeterminingFilename, (...args) => (resolve(args), true)));
  const ended = download({ url: NOTE });
  const [item, suggest] = await asked;
  suggest({ filename: "late.txt" });
  return [item.filename, item.state, item.byExtensionName, (await ended).filename];
});

downloadTest("downloads-pause-resume-and-cancel", async () => {
  const asked = new Promise((resolve) => listen(downloads.onDeterminingFilename, (item) => (resolve(item), true)));
  downloads.download({ url: NOTE }).catch(() => {});
  const { id } = await asked;
  afterwards(() => downloads.erase({ id }));
  return each(["pause", "resume", "cancel"], async (name) => {
    await downloads[name](id);
    const [{ state, paused, error, canResume }] = await downloads.search({ id });
    return { state, paused, error, canResume };
  });
});

// Each has a host of its own, since Chromium asks the user before a site's second download.
for (const [name, host, ...args] of [
  ["a-blob", "a.test", "blob", "a/b:c.json"], ["an-unnamed-blob", "b.test", "blob", ""],
  ["a-data-url", "login.test", "data:text/plain,x", "notes.csv"], ["a-file", "files.test", "/note.txt", "other"],
]) downloadTest(`downloads-link-to-${name}`, async () => {
  const tabId = await visit(`http://${host}/`);
  const ended = next(downloads.onChanged, ({ state }) => state);
  await chrome.scripting.executeScript({ target: { tabId }, args, func: (target, download) => {
    const href = target === "blob" ? URL.createObjectURL(new Blob(["{}"], { type: "application/json" })) : target;
    Object.assign(document.createElement("a"), { href, download }).click();
    URL.revokeObjectURL(href);
  } });
  const [{ id, filename, state, referrer, fileSize, byExtensionId }] = await downloads.search({ id: (await ended).id });
  await downloads.removeFile(id), await downloads.erase({ id });
  return { filename: filename.replace(/[\da-f-]{36}/, "<uuid>"), state, referrer, fileSize, byExtensionId };
});

downloadTest("downloads-link-to-another-origin-navigates", async () => {
  const tabId = await visit(A);
  await loadedBy(tabId, () => inTab(tabId, () => Object.assign(document.createElement("a"), { href: "http://b.test/", download: "b" }).click()));
  return [(await chrome.tabs.get(tabId)).url, await downloads.search({})];
});
