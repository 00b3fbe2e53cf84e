const reply = (port) => new Promise((resolve) => (port.onmessage = (event) => resolve(event.data)));

function askThroughPort(target) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage("ping");
  target.postMessage("port", "*", [port2]);
  return reply(port1);
}

const cases = {
  "insecure-page-lacks-the-secure-apis": () =>
    [crypto.subtle, self.CryptoKey, navigator.locks, self.LockManager, navigator.clipboard, self.Clipboard].map(
      (it) => typeof it,
    ),
  "broadcast-reaches-the-page"() {
    const channel = new BroadcastChannel("both");
    channel.postMessage("ping");
    return reply(channel);
  },
  "port-reaches-the-page": () => askThroughPort(window),
  async "port-reaches-a-frame-of-the-extension"() {
    const frame = Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("frame.html") });
    await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
    return askThroughPort(frame.contentWindow);
  },
  async "object-url-has-the-origin-of-the-page"() {
    const url = URL.createObjectURL(new Blob(["hi"]));
    return [url.slice(0, -36), await (await fetch(url)).text()];
  },
  "xhr-obeys-the-origin-of-the-page": () =>
    Array.fromAsync(["/guest.html", "/missing", "http://b.test/"], (url) => {
      const xhr = new XMLHttpRequest();
      xhr.open("GET", url);
      xhr.send();
      return new Promise((resolve) => (xhr.onload = xhr.onerror = ({ type }) => resolve([type, xhr.status])));
    }),
  "commands-need-a-permission": () => ["copy", "paste"].map((command) => document.execCommand(command)),
  async "abort-spoils-the-body"() {
    const controller = new AbortController();
    const { body } = await fetch("/guest.html", { signal: controller.signal });
    controller.abort();
    return body
      .getReader()
      .read()
      .then(
        () => "read",
        (error) => error.name,
      );
  },
};

chrome.runtime.onMessage.addListener((name, _sender, respond) => {
  Promise.try(cases[name]).then(respond, (error) => respond(`${error}`));
  return true;
});
