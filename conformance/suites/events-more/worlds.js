// Handler attributes, and listeners in two worlds.

probe("extension-page-ignores-handler-attributes", () => {
  const [p] = show("<p onclick='this.id = 1'></p>");
  p.click();
  return p.id;
});
probe("body-onload-belongs-to-the-window", () => onSite(["MAIN", () => [log, typeof onload]]));
probe("handler-attribute-sees-its-element-form-and-document", () => onSite(["MAIN", () => {
  p.innerHTML = `<form><b id=b onclick="log = [id, URL, event.type]"></b><input onclick="log.push(localName, typeof elements)"></form>`;
  const [b, input] = p.firstChild.children;
  b.click();
  input.click();
  return [log, String(b.onclick)];
}]));
probe("handler-attribute-keeps-its-place-and-goes-with-it", () => onSite(["MAIN", () => {
  log = [];
  p.setAttribute("onclick", "log.push('old')");
  p.addEventListener("click", () => log.push("listener"));
  p.setAttribute("onclick", "log.push('new')");
  p.click();
  p.removeAttribute("onclick");
  p.click();
  return [log, p.onclick];
}]));
probe("broken-handler-attribute-is-reported", () => onSite(["MAIN", () => {
  log = [];
  addEventListener("error", (event) => (log.push(event.error.name), event.preventDefault()));
  p.setAttribute("onclick", "}");
  p.click();
  return [log, p.onclick];
}]));
probe("handler-attribute-of-a-content-script-runs-in-the-page", () => onSite(
  ["ISOLATED", () => (document.body.setAttribute("onclick", "log = typeof chrome.runtime"), document.body.click())], ["MAIN", () => log]));
probe("listeners-of-two-worlds-run-in-the-order-added", () => onSite(
  ["ISOLATED", () => addEventListener("ping", () => (document.title += "1"))],
  ["MAIN", () => addEventListener("ping", (event) => ((document.title += 2), (event.mark = 1), event.preventDefault()))],
  ["ISOLATED", () => addEventListener("ping", (event) => (document.body.setAttribute("lang", [event.mark, event.key, event instanceof KeyboardEvent, event.defaultPrevented]), (document.title += 3)))],
  ["MAIN", () => [p.dispatchEvent(new KeyboardEvent("ping", { bubbles: true, cancelable: true, key: "k" })), document.title, document.body.getAttribute("lang")]]));
probe("error-event-stays-in-its-world", () => onSite(
  ["ISOLATED", () => addEventListener("oops", () => (document.title = "heard"))],
  ["MAIN", () => (dispatchEvent(new ErrorEvent("oops")), document.title)]));
probe("message-data-is-copied-once-for-each-world", () => onSite(
  ["ISOLATED", () => addEventListener("note", (it) => (document.title = [it.data === it.data, it.data instanceof Map, it.source === window]))],
  ["MAIN", () => (dispatchEvent(new MessageEvent("note", { data: new Map(), source: window })), document.title)]));
