const [A, B] = ["http://a.test/", "http://b.test/"];
const undo = [];
const afterwards = (step) => undo.push(step);

// Hides what differs from run to run: times, and the IDs that the browser counts up.
const masked = (value) => JSON.parse(JSON.stringify(value ?? null, (key, item) => {
  if (/^date|Time$|^lastModified$/.test(key)) return typeof item;
  if (/^(id|parentId|oldParentId|visitId|sessionId|windowId)$/.test(key) && Number(item) > 2) return typeof item;
  return item;
}));

const test = (name, run) => probe(name, async () => {
  try {
    return masked(await run());
  } finally {
    for (const step of undo.splice(0).reverse()) await outcome(step);
  }
}, { timeoutMs: 120_000 });

// The result of a call, or its error's message.
const outcome = (call) => (async () => call())().then((value) => value ?? "done", (error) => error.message);

async function each(inputs, call) {
  const outcomes = [];
  for (const input of inputs) outcomes.push(await outcome(() => call(input)));
  return outcomes;
}

function listen(event, listener) {
  event.addListener(listener);
  afterwards(() => event.removeListener(listener));
}

const next = (event, wanted = () => true) => new Promise((resolve) => listen(event, (it) => void (wanted(it) && resolve(it))));

// Each of a namespace's named events as `[name, ...arguments]`, in a list that goes on growing.
function hear(namespace, ...names) {
  const heard = [];
  for (const name of names) listen(namespace[name], (...args) => void heard.push([name, ...args]));
  return heard;
}

async function visit(url, options) {
  const { id } = await openTab(url, options);
  afterwards(() => chrome.tabs.remove(id));
  return id;
}

async function loadedBy(tabId, action) {
  const loaded = new Promise((resolve) => listen(chrome.tabs.onUpdated, (id, { status }) => id === tabId && status === "complete" && resolve()));
  await action();
  await loaded;
}
