// Shadow roots, handlers and passive listeners.

const ping = (target, init) => target.dispatchEvent(new MouseEvent("ping", { bubbles: true, composed: true, ...init }));

probe("closed-root-is-left-out-of-the-path", () => {
  const root = shadow(show("<div id=host></div>")[0], "<b id=b></b>", { mode: "closed" });
  const path = (at) => during(at, "ping", () => ping(root.firstChild), (event) => event.composedPath().map(label));
  return [path(document), path(root)];
});
probe("slotted-node-passes-its-slot", () => {
  const [host] = show("<div id=host><i id=i></i></div>");
  const root = shadow(host, "<p id=p><slot></slot></p>");
  return during(root, "ping", () => ping(host.firstChild, { composed: false }), (it) => [label(it.target), it.composedPath().map(label)]);
});
probe("host-is-at-target-for-an-event-that-does-not-bubble", () => {
  const [host] = show("<div></div>");
  const [root, phases] = [shadow(host, "<b></b>"), []];
  for (const node of [root, host]) node.addEventListener("ping", (event) => phases.push(event.eventPhase));
  ping(root.firstChild, { bubbles: false });
  return phases;
});
probe("related-target-is-retargeted-and-ends-the-path", () => {
  const [host, other] = show("<div id=host></div><p id=other></p>");
  const [a, b] = shadow(host, "<b id=a></b><b id=b></b>").children;
  return during(document, "ping", () => [ping(a, { relatedTarget: b }), ping(other, { relatedTarget: b })],
    (event) => [label(event.target), label(event.relatedTarget)]);
});
probe("target-after-dispatch-from-a-shadow-tree", () => {
  const root = shadow(show("<div id=host></div>")[0], "<b id=b></b>");
  return [true, false].map((composed) => {
    const event = new Event("ping", { composed });
    root.firstChild.dispatchEvent(event);
    return [label(event.target), event.currentTarget, event.composedPath()];
  });
});
probe("window-event-hides-shadow-targets", () => {
  const root = shadow(show("<div></div>")[0], "<b></b>");
  return [root, document].map((at) => during(at, "ping", () => ping(root.firstChild), () => window.event?.type));
});
probe("wheel-listeners-on-the-page-are-passive", () =>
  [window, document, document.body, show("<p></p>")[0]].map((target) => {
    target.addEventListener("wheel", (event) => event.preventDefault(), { once: true });
    return target.dispatchEvent(new WheelEvent("wheel", { cancelable: true }));
  }));
probe("body-forwards-window-handlers", () => {
  const handler = (document.body.onhashchange = document.body.onblur = document.body.onclick = () => {});
  const shared = [window.onhashchange, window.onblur, window.onclick].map((it) => it === handler);
  document.body.onhashchange = document.body.onblur = document.body.onclick = null;
  return shared;
});
probe("handler-cancels-by-returning-false", () => {
  const [p] = show("<p></p>");
  return [false, 0].map((result) => ((p.onkeydown = () => result), p.dispatchEvent(new Event("keydown", { cancelable: true }))));
});
probe("path-in-a-frame-ends-at-its-window", () => {
  const { contentDocument, contentWindow } = show("<iframe></iframe>")[0];
  return during(contentWindow, "ping", () => ping(contentDocument.body), (it) => [it.currentTarget, it.composedPath().pop()].map((end) => end === contentWindow));
});
