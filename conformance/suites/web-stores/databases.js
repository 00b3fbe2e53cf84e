// IndexedDB, as idb and Dexie use it.

const result = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
const ending = (transaction) => new Promise((resolve) => Object.assign(transaction, { oncomplete: () => resolve("complete"), onabort: () => resolve(`abort ${transaction.error?.name}`) }));
const open = (version, upgrade) => {
  const request = indexedDB.open("people", version);
  request.onupgradeneeded = (event) => upgrade(request.result, request.transaction, event);
  return result(request).then((database) => Object.assign(database, { onversionchange: () => database.close() }));
};
const walk = async (request, step = (cursor) => cursor.continue()) => {
  const seen = [];
  for (let cursor; (cursor = await result(request)); step(cursor, seen.length)) seen.push(`${cursor.key}/${cursor.primaryKey}`);
  return seen;
};
const PEOPLE = [
  { name: "ann", age: 30, tags: ["a", "b", "a"], home: { city: "Oslo" } },
  { name: "bob", age: 20, tags: ["b"] },
  { name: "cy", age: 30, tags: "c" },
  { name: "di", age: 40, tags: [null, ["d"]] },
];

// `run` gets a function that starts a transaction and gives its store.
function databaseCase(name, run) {
  probe(`idb-${name}`, async () => {
    const database = await open(1, (database) => {
      const store = database.createObjectStore("people", { keyPath: "id", autoIncrement: true });
      store.createIndex("name", "name", { unique: true });
      store.createIndex("age", "age");
      store.createIndex("tags", "tags", { multiEntry: true });
      store.createIndex("pair", ["age", "name"]);
      store.createIndex("city", "home.city");
      for (const person of PEOPLE) store.add(person);
      database.createObjectStore("plain");
    });
    try {
      return await run((mode = "readwrite", name = "people") => database.transaction(name, mode).objectStore(name), database);
    } finally {
      await result(indexedDB.deleteDatabase("people"));
    }
  });
}

databaseCase("cursor-directions", (begin) => Promise.all(["next", "nextunique", "prev", "prevunique"].map((direction) => walk(begin().index("age").openCursor(null, direction)))));
databaseCase("index-kinds", (begin) => Promise.all(["tags", "pair", "city"].map((name) => walk(begin().index(name).openKeyCursor()))));
databaseCase("cursor-jumps", async (begin) => [
  await walk(begin().openCursor(), (cursor) => cursor.advance(2)),
  await walk(begin().index("age").openCursor(), (cursor, count) => (count === 1 ? cursor.continue(35) : cursor.continue())),
  await walk(begin().index("age").openCursor(), (cursor, count) => (count === 1 ? cursor.continuePrimaryKey(30, 2) : cursor.continue())),
]);
databaseCase("cursor-misuse", async (begin) => {
  const cursor = await result(begin("readonly").openCursor());
  return attemptAll(() => cursor.advance(0), () => cursor.continue(1), () => cursor.continue({}), () => cursor.continuePrimaryKey(2, 2), () => cursor.update({}), () => cursor.delete(), () => cursor.continue(), () => cursor.continue());
});
databaseCase("cursor-edits", async (begin) => {
  const store = begin();
  await walk(store.openCursor(), (cursor) => (cursor.key % 2 ? cursor.delete() : cursor.update({ ...cursor.value, age: 1 }), cursor.continue()));
  const cursor = await result(store.openCursor());
  return [await attempt(() => cursor.update({ id: 9 })), cursor.value === cursor.value, await result(store.index("age").getAllKeys(1)), await result(store.count())];
});
databaseCase("cursor-sees-later-writes", (begin) => {
  const store = begin();
  return walk(store.openCursor(), (cursor, count) => (count === 1 && (store.delete(2), store.add({ name: "ed" })), cursor.continue()));
});
databaseCase("ranges", async (begin) => {
  const store = begin();
  return Promise.all([
    store.getAllKeys(IDBKeyRange.bound(1, 4, true, true)), store.getAllKeys(null, 2), store.getAllKeys(undefined, 0), store.getKey(IDBKeyRange.lowerBound(2, true)), store.index("age").count(30),
    store.index("pair").getAllKeys(IDBKeyRange.bound([30, -Infinity], [30, [[]]])), store.index("name").getAllKeys(IDBKeyRange.bound("b", "c\uffff")), store.getAllKeys({ direction: "prev", count: 3 }),
  ].map(result));
});
databaseCase("bad-keys", (begin) => {
  const [store, plain] = [begin(), begin("readwrite", "plain")];
  return attemptAll(() => store.get(null), () => store.get(NaN), () => store.put({}, 1), () => store.put({ id: true }), () => store.put(5), () => plain.put(1), () => plain.put(1, {}),
    () => plain.put(Symbol.iterator, 1), () => IDBKeyRange.bound(2, 1), () => IDBKeyRange.bound(1, 1, true), () => indexedDB.cmp(1, undefined), () => store.index("none"), () => indexedDB.open("x", 0));
});
databaseCase("generator-follows-explicit-keys-and-rolls-back", async (begin) => {
  const store = begin();
  const keys = [await result(store.put({ id: 10.5 })), await result(store.add({})), await result(store.clear()), await result(store.add({}))];
  store.transaction.abort();
  return [keys, await result(begin().add({}))];
});
databaseCase("unique-index-failure-bubbles-then-aborts", async (begin, database) => {
  const [store, seen] = [begin(), []];
  const [first, second] = [store.add({ name: "ann" }), store.add({ name: "new" })];
  for (const [label, target] of Object.entries({ first, second, transaction: store.transaction, database })) {
    for (const type of ["success", "error", "abort"]) target.addEventListener(type, (event) => seen.push(`${label} ${type} ${event.target.error?.name}`));
  }
  await ending(store.transaction);
  await sleep(0);
  return [seen, first.error.message, second.error.message];
});
databaseCase("prevented-error-lets-it-commit", async (begin) => {
  const store = begin();
  store.add({ id: 1 }).onerror = (event) => event.preventDefault();
  store.add({ name: "new" });
  return [await ending(store.transaction), await result(begin().count())];
});
databaseCase("throwing-listener-aborts", async (begin) => {
  const store = begin();
  addEventListener("error", (event) => event.preventDefault(), { once: true });
  store.clear().onsuccess = () => { throw new Error("thrown"); };
  return [await ending(store.transaction), store.transaction.error.message, await result(begin().count())];
});
databaseCase("transaction-survives-microtasks-only", async (begin) => {
  const store = begin();
  for (let turn = 0; turn < 100; turn++) await null;
  const count = await result(store.count());
  await ending(store.transaction);
  return [count, ...(await attemptAll(() => store.count(), () => store.transaction.abort(), () => store.transaction.objectStore("people"), () => store.index("age")))];
});
databaseCase("busy-transaction-is-inactive-in-other-tasks", async (begin) => {
  const store = begin();
  let spinning = true;
  const spin = () => spinning && (store.get(0).onsuccess = spin);
  spin();
  await sleep(5);
  spinning = false;
  return [await attempt(() => store.count()), await ending(store.transaction)];
});
databaseCase("explicit-commit", async (begin) => {
  const store = begin();
  const request = store.add({});
  store.transaction.commit();
  return [await attempt(() => store.count()), await attempt(() => request.result), await ending(store.transaction), request.result];
});
databaseCase("writers-and-readers-keep-their-order", async (begin) => {
  const [first, reader, second] = [begin(), begin("readonly"), begin()];
  const counts = [second.clear(), reader.count()].map(result);
  await result(first.add({}));
  first.add({});
  return Promise.all(counts);
});
databaseCase("upgrade-migrates-and-renames", async () => {
  let versions;
  const database = await open(3, async (database, transaction, event) => {
    versions = [event.oldVersion, event.newVersion, transaction.mode];
    const store = transaction.objectStore("people");
    database.deleteObjectStore("plain");
    store.deleteIndex("tags");
    await walk(store.openCursor(), (cursor) => (cursor.update({ ...cursor.value, size: cursor.value.name.length }), cursor.continue()));
    store.createIndex("size", "size");
    store.index("age").name = "years";
    store.name = "users";
  });
  const store = database.transaction("users").objectStore("users");
  return [versions, [...database.objectStoreNames], [...store.indexNames], await result(store.index("size").getAllKeys(2)), await indexedDB.databases()];
});
databaseCase("aborted-upgrade-restores-the-schema", async () => {
  const failure = await attempt(() => open(2, (database, transaction) => (database.deleteObjectStore("people"), database.createObjectStore("new"), transaction.abort())));
  const database = await open();
  return [failure, database.version, [...database.objectStoreNames], await result(database.transaction("people").objectStore("people").count())];
});
databaseCase("unique-index-over-duplicates-fails-the-upgrade", async () => {
  let ended;
  const failure = await attempt(() => open(2, (_, transaction) => ((ended = ending(transaction)), transaction.objectStore("people").createIndex("one", "age", { unique: true }))));
  return [failure, await ended];
});
databaseCase("schema-misuse", async (begin, database) => {
  let during;
  const outside = await attemptAll(() => database.createObjectStore("x"), () => begin().createIndex("x", "x"), () => database.transaction([]), () => database.transaction("people", "versionchange"));
  await open(2, (database, transaction) => {
    const store = transaction.objectStore("people");
    during = attemptAll(() => database.createObjectStore("people"), () => database.createObjectStore("x", { keyPath: "a b" }), () => database.createObjectStore("x", { keyPath: ["a"], autoIncrement: true }),
      () => database.deleteObjectStore("x"), () => store.createIndex("age", "x"), () => store.createIndex("x", ["a"], { multiEntry: true }), () => store.deleteIndex("x"), () => database.transaction("people"));
  });
  return [outside, await during, await attempt(begin), await attempt(() => open(1))];
});
databaseCase("close-waits-for-transactions", async (begin, database) => {
  const store = begin();
  store.add({});
  database.close();
  return [await ending(store.transaction), await result((await open()).transaction("people").objectStore("people").count())];
});
databaseCase("blobs-and-binary-keys", async (begin) => {
  const store = begin("readwrite", "plain");
  store.put({ file: new File(["text"], "a.txt", { type: "text/plain" }), map: new Map([[1, new Date(5)]]) }, new Uint8Array([1, 2]));
  const { key, value } = await result(store.openCursor());
  return [key instanceof ArrayBuffer, value.file.name, await value.file.text(), value.map.get(1).getTime(), (await navigator.storage.estimate()).usageDetails.indexedDB > 0];
});
databaseCase("shapes-that-wrappers-inspect", async (begin, database) => {
  const store = begin();
  const request = store.index("pair").openCursor();
  const cursor = await result(request);
  return [[database, store, store.transaction, request, request.source, cursor, store.indexNames].map(String), cursor.request === request, request.source.keyPath, store.transaction.objectStore("people") === store,
    store.index("pair") === request.source, store.transaction.durability, "getAll" in IDBIndex.prototype, request.readyState];
});
