// XMLHttpRequest, FileReader, object URLs and beacons.
const ITEMS = "http://a.test/items.json";

function watch(target, log, describe) {
  for (const type of ["readystatechange", "loadstart", "progress", "load", "error", "abort", "timeout", "loadend"]) {
    target.addEventListener(type, () => log.push(`${type} ${describe()}`));
  }
}

async function request(url, { responseType = "", afterSend, method = "GET", body } = {}) {
  const [xhr, log] = [new XMLHttpRequest(), []];
  watch(xhr, log, () => xhr.readyState);
  watch(xhr.upload, log, () => "upload");
  xhr.open(method, url);
  xhr.responseType = responseType;
  const ended = next(xhr, "loadend");
  xhr.send(body);
  afterSend?.(xhr);
  await ended;
  return { xhr, log };
}

probe("xhr-goes-through-its-states", async () => {
  const { xhr, log } = await request(`${ITEMS}#part`);
  return [log, xhr.status, xhr.responseText, xhr.responseURL, xhr.getResponseHeader("X-None")];
});

probe("xhr-fails-or-is-aborted", async () => {
  const [failed, aborted] = [
    await request("http://nowhere.test/"),
    await request(ITEMS, { method: "POST", body: "a", afterSend: (xhr) => xhr.abort() }),
  ];
  return [failed.log, failed.xhr.status, aborted.log, aborted.xhr.readyState];
});

probe("xhr-response-types", async () => {
  const as = async (responseType, url = ITEMS) => (await request(url, { responseType })).xhr;
  const json = await as("json");
  return [
    json.response,
    await outcome(() => json.responseText),
    (await as("json", "data:,{")).response,
    (await as("arraybuffer")).response.byteLength,
    (await as("blob")).response.type,
    (await as("document", "data:text/html,<title>T</title>")).response.title,
    (await as("", "data:text/xml,<root/>")).responseXML.documentElement.tagName,
  ];
});

probe("xhr-can-be-synchronous", async () => {
  const [xhr, log] = [new XMLHttpRequest(), []];
  watch(xhr, log, () => xhr.readyState);
  xhr.open("get", ITEMS, false);
  xhr.send();
  const text = xhr.responseText;
  xhr.open("GET", "http://nowhere.test/", false);
  return [text, await outcome(() => xhr.send()), log];
});

probe("xhr-misuse", () => {
  const xhr = new XMLHttpRequest();
  return outcomes(
    () => xhr.send(),
    () => xhr.setRequestHeader("a", "b"),
    () => xhr.open("TRACE", "/"),
    () => xhr.open("GET", "http://["),
  );
});

probe("file-reader-events-and-formats", async () => {
  const [reader, log] = [new FileReader(), []];
  watch(reader, log, () => reader.readyState);
  const read = (method, ...rest) => (
    reader[method](new Blob([Uint8Array.of(0xe9)]), ...rest),
    next(reader, "loadend").then(() => reader.result)
  );
  const first = await read("readAsText", "latin1");
  return [[...log], first, await read("readAsBinaryString"), await read("readAsDataURL")];
});

probe("file-reader-is-busy-until-aborted", async () => {
  const [reader, log] = [new FileReader(), []];
  watch(reader, log, () => reader.readyState);
  reader.readAsText(new Blob(["a"]));
  const busy = outcome(() => reader.readAsText(new Blob()));
  reader.abort();
  await sleep(30);
  return [await busy, log, reader.result, reader.error?.name];
});

probe("object-url-is-fetchable-until-revoked", async () => {
  const url = URL.createObjectURL(new Blob(["hi"], { type: "text/x-a" }));
  const response = await fetch(url);
  URL.revokeObjectURL(url);
  return [url.slice(0, -36), [...response.headers], await response.text(), await outcome(() => fetch(url))];
});

probe("beacon-has-a-quota", () =>
  outcomes(
    () => navigator.sendBeacon(ITEMS, "a"),
    () => navigator.sendBeacon(ITEMS, "a".repeat(70000)),
    () => navigator.sendBeacon("data:,"),
  ),
);
