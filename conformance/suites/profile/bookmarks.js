const { bookmarks, readingList } = chrome;

async function bookmark(details) {
  const node = await bookmarks.create(details);
  afterwards(() => bookmarks.removeTree(node.id));
  return node;
}

async function folderOf(...titles) {
  const { id } = await bookmark({ title: "Folder" });
  const ids = [];
  for (const title of titles) ids.push((await bookmarks.create({ parentId: id, title, url: A + title })).id);
  return [id, ...ids];
}

const titles = (nodes) => nodes.map(({ title }) => title).join();

test("bookmarks-whole-tree", () => bookmarks.getTree());
test("bookmarks-first-id", async () => `#${(await bookmark({})).id}`);
test("bookmarks-built-in-nodes", () => each(["0", "1", "3"], bookmarks.get));
test("bookmarks-children-of-the-root", () => bookmarks.getChildren("0"));
test("bookmarks-new-nodes", () => each([{}, { url: A }, { title: " a\n b\t", url: "" }, { parentId: "1", url: "javascript:f( 1 )" }], bookmark));
test("bookmarks-subtree", async () => bookmarks.getSubTree((await folderOf("a"))[0]));
test("bookmarks-bad-ids", () => each(["x", "", "-1", "1.0", " 1", ["1", "999"], ["999", "x"]], bookmarks.get));
test("bookmarks-bad-ids-elsewhere", () => each(["getChildren", "getSubTree", "remove", "removeTree"], (name) => each(["x", "999"], bookmarks[name])));

test("bookmarks-refused-creations", async () => {
  const { id } = await bookmark({ url: A });
  return each([{ parentId: "0" }, { parentId: "x" }, { parentId: "999" }, { parentId: id }, { index: 2 }, { url: "a.test" }, { parentId: "3" }], bookmark);
});

test("bookmarks-built-in-nodes-are-fixed", () => each(["0", "1"], (id) => each([
  () => bookmarks.remove(id), () => bookmarks.removeTree(id), () => bookmarks.update(id, { title: "x" }), () => bookmarks.move(id, { parentId: "2" }),
], (call) => call())));

test("bookmarks-updates", async () => {
  const [folder, a] = await folderOf("a");
  return each([[a, {}], [a, { url: B }], [a, { url: "" }], [a, { url: "x" }], [a, { title: "" }], [folder, { url: A }], [folder, { title: "F" }], ["999", {}]], (args) => bookmarks.update(...args));
});

test("bookmarks-moves-within-a-folder", () => each([0, 1, 2, 3, 4, undefined], async (index) => {
  const [folder, , b] = await folderOf("a", "b", "c");
  return [(await bookmarks.move(b, { index })).index, titles(await bookmarks.getChildren(folder))];
}));

test("bookmarks-refused-moves", async () => {
  const [folder, a] = await folderOf("a");
  const inner = await bookmarks.create({ parentId: folder });
  return each([folder, inner.id, a, "0", "999", "x"], (parentId) => bookmarks.move(folder, { parentId }));
});

test("bookmarks-events", async () => {
  const heard = hear(bookmarks, "onCreated", "onChanged", "onMoved", "onRemoved");
  const [folder, a] = await folderOf("a");
  await bookmarks.update(a, { title: "a" });
  await bookmarks.update(a, { title: "b", url: B });
  await bookmarks.update(folder, { title: "F" });
  await bookmarks.move(a, { index: 0 });
  await bookmarks.move(folder, { parentId: "1" });
  await bookmarks.removeTree(folder);
  await bookmarks.getTree();
  return heard.map(([name, , details]) => [name, details]);
});

test("bookmarks-recent", async () => {
  for (const title of ["a", "b", "c"]) await bookmark({ title, url: A }), await sleep(5);
  await bookmark({ title: "Folder" });
  return titles(await bookmarks.getRecent(2));
});

test("bookmarks-search", async () => {
  const { id } = await bookmark({ title: "Apple folder" });
  await bookmarks.create({ parentId: id, title: "Green apple pie", url: `${A}cook%20book` });
  await bookmark({ title: "Éclair", url: B });
  await bookmark({ parentId: "1", title: "Pineapple", url: B });
  const queries = [
    "APPLE", "pie green", "ppl", "b.test", "cook book", "éCLAIR", "eclair", '"apple pie"', '"pie apple"', "pie, green!", "", " ", "bookmarks",
    {}, { query: "" }, { title: "Pineapple" }, { title: "pineapple" }, { title: "Other bookmarks" }, { url: "http://b.test" }, { url: "x" }, { query: "apple", url: B },
  ];
  return Object.fromEntries(await each(queries, async (query) => [JSON.stringify(query), titles(await bookmarks.search(query))]));
});

async function entry(url, title = "Title", hasBeenRead = false) {
  await readingList.addEntry({ url, title, hasBeenRead });
  afterwards(() => readingList.removeEntry({ url }));
}

test("reading-list-starts-empty", () => readingList.query({}));
test("reading-list-entry", async () => (await entry("http://a.test#part", "  Two \n words "), readingList.query({})));
test("reading-list-refused-urls", () => each([A, A, "x", "chrome://version", "ftp://a.test/"], entry));
test("reading-list-refused-removals", () => each([A, "x", "chrome://version"], (url) => readingList.removeEntry({ url })));
test("reading-list-refused-updates", () => each([{ url: A }, { url: A, title: "x" }, { url: "x" }, { url: "x", title: "x" }, { url: "chrome://version", title: "x" }], readingList.updateEntry));

test("reading-list-queries", async () => {
  await entry(B, "One"), await entry(A, "Two", true);
  return each([{}, { url: "http://a.test" }, { title: "One" }, { title: "one" }, { hasBeenRead: true }, { url: "x" }, { url: "chrome://version" }], async (query) => titles(await readingList.query(query)));
});

test("reading-list-events", async () => {
  const heard = hear(readingList, "onEntryAdded", "onEntryUpdated", "onEntryRemoved");
  await entry(A, "Old", true);
  for (const change of [{ title: "Old" }, { hasBeenRead: true }, { title: "New", hasBeenRead: false }]) await readingList.updateEntry({ url: A, ...change });
  await readingList.removeEntry({ url: A });
  await readingList.query({});
  return heard.map(([name, { title, hasBeenRead }]) => [name, title, hasBeenRead]);
});

test("reading-list-time-unit", async () => {
  await entry(A);
  const [{ creationTime, lastUpdateTime }] = await readingList.query({});
  return [creationTime, lastUpdateTime].map((time) => [Math.round(time / Date.now()), Number.isInteger(time)]);
});
