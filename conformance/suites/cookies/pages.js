// document.cookie and Set-Cookie.

const write = (url, ...lines) =>
  inTab(url, (lines) => {
    for (const line of lines) document.cookie = line;
    return document.cookie;
  }, lines);
const lifetimes = async () => Object.fromEntries((await everything()).map(({ name, session, expirationDate }) => [name, session || Math.round((expirationDate - inSeconds(0)) / 3600)]));

cookieCase("lines-are-trimmed-and-split-at-the-first-equals", () => write(A, " a = 1 ", "b==2=", 'c="x y"', "d=", "alone", "", "=", "e=1\n2", "f=é"));
cookieCase("page-sees-its-paths", async () => [await write(`${A}x/y`, "default=1", "root=1; path=/", "other=1; path=/z", "relative=1; path=z", "last=1; path=/z; PATH=/"), await stored()]);
cookieCase("page-sets-domains-above-itself", async () => [await write("http://sub.a.test/", "own=1", "up=1; domain=a.test", "top=1; domain=test", "far=1; domain=b.test", "empty=1; domain="), await write(A)]);
cookieCase("page-cannot-touch-an-http-only-cookie", async () => (await set({ httpOnly: true }), [await write(A, "n=page"), (await everything())[0].value]));
cookieCase("localhost-counts-as-secure", () => write("http://localhost/", "a=1; Secure", "__Host-b=1; Secure; Path=/", "__Host-c=1; Secure", "d=1; SameSite=None", "e=1; Partitioned", "f=1; Secure; Partitioned"));
cookieCase("dates-and-ages", async () => {
  await write(A, "age=1; max-age=7200; expires=Thu, 01 Jan 1970 00:00:00 GMT", "word=1; max-age=soon", "negative=1; max-age=-1", "huge=1; max-age=99999999999999999999999",
    "dashes=1; expires=Fri, 31-Dec-69 23:59:59 GMT", "old=1; expires=Thu, 01-Jan-70 00:00:01 GMT", "script=1; expires=Fri Jan 01 2100 00:00:00 GMT+0000 (Coordinated Universal Time)",
    "iso=1; expires=2000-01-01T00:00:00Z", "timeless=1; expires=1 Jan 2000", "impossible=1; expires=31 Feb 2000 00:00:00");
  return lifetimes();
});
cookieCase("document-without-a-window-has-no-cookies", () =>
  inTab(A, () => {
    document.cookie = "a=1";
    const other = document.implementation.createHTMLDocument();
    other.cookie = "b=1";
    return [other.cookie, document.cookie];
  }),
);
cookieCase("blank-frame-shares-its-parents-cookies", () =>
  inTab(A, () => {
    document.cookie = "a=1";
    const inner = document.body.appendChild(document.createElement("iframe")).contentDocument;
    inner.cookie = "b=1";
    return [inner.cookie, document.cookie];
  }),
);

const fetchFrom = async (page, url, init) => (await inTab(page, (url, init) => fetch(url, init).then(() => {}, () => {}), url, init), stored());
const embed = (page, tag, src) => inTab(page, (tag, src) => new Promise((resolve) => document.body.append(Object.assign(document.createElement(tag), { src, onload: () => resolve(), onerror: () => resolve() }))), tag, src);

cookieCase("navigation-stores-cookies", async () => [await write(`${A}set`), await stored()]);
cookieCase("redirect-stores-cookies", async () => (await write(`${A}hop`), stored()));
cookieCase("same-origin-fetch-stores-cookies", () => fetchFrom(A, `${A}set`, {}));
cookieCase("fetch-that-omits-credentials-stores-none", () => fetchFrom(A, `${A}set`, { credentials: "omit" }));
cookieCase("same-site-fetch-needs-credentials", () => fetchFrom("http://sub.a.test/", `${A}set`, {}));
cookieCase("fetch-that-fails-cors-still-stores-cookies", () => fetchFrom("http://sub.a.test/", `${A}set`, { credentials: "include" }));
cookieCase("cross-site-fetch-stores-no-same-site-cookie", () => fetchFrom(B, `${A}set`, { credentials: "include", mode: "no-cors" }));
cookieCase("cross-site-frame-stores-no-same-site-cookie", async () => (await embed(B, "iframe", `${A}set`), stored()));
cookieCase("image-stores-cookies", async () => (await embed(A, "img", `${A}set`), stored()));
for (const value of [false, true]) {
  cookieCase(`third-party-cookies-${value ? "allowed" : "blocked"}`, async () => {
    await chrome.privacy.websites.thirdPartyCookiesAllowed.set({ value });
    await sleep(300);
    await embed(B, "iframe", "http://localhost/set");
    await chrome.privacy.websites.thirdPartyCookiesAllowed.clear({});
    return (await everything()).map(({ name, partitionKey }) => [name, partitionKey]).sort();
  });
}
cookieCase("worker-fetch-is-first-party-with-host-permission", async () => (await fetch(`${A}set`), stored()));
cookieCase("worker-fetch-that-omits-credentials-stores-none", async () => (await fetch(`${A}set`, { credentials: "omit" }), stored()));
cookieCase("worker-fetch-has-the-extensions-partition", async () => (await fetch("http://localhost/set"), (await everything()).map(({ name, partitionKey }) => [name, partitionKey]).sort()));
cookieCase("cross-site-frame-reads-no-same-site-cookie", async () => {
  await set({});
  const tab = await openTab(B, { active: false });
  const target = { tabId: tab.id };
  await chrome.scripting.executeScript({ target, args: [A], func: (src) => new Promise((resolve) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload: () => resolve() }))) });
  const frames = await chrome.scripting.executeScript({ target: { ...target, allFrames: true }, func: () => ((document.cookie = "mine=1"), document.cookie) });
  const inner = frames.find((frame) => frame.frameId);
  const key = await cookies.getPartitionKey({ ...target, frameId: inner.frameId });
  await chrome.tabs.remove(tab.id);
  return [inner.result, key];
});
