// Events, targets and abort signals.

probe("event-defaults", () => {
  const { type, bubbles, cancelable, composed, isTrusted, target, eventPhase, returnValue } = new Event("x");
  return [type, bubbles, cancelable, composed, isTrusted, target, eventPhase, returnValue, Event.AT_TARGET];
});
probe("event-argument-errors", () => outcomes(
  () => new Event(), () => Event("x"), () => new Event("x", 1), () => new PromiseRejectionEvent("x", {}),
  () => new EventTarget().dispatchEvent({}), () => new EventTarget().addEventListener("x"),
  () => new EventTarget().addEventListener("x", "text"), () => new EventTarget().addEventListener("x", null),
  () => EventTarget.prototype.addEventListener.call({}, "x", () => {}),
));
probe("event-subclass-fields", () => {
  const { message, filename, lineno, colno, error } = new ErrorEvent("error", { message: "m", lineno: 3 });
  return [new CustomEvent("x").detail, message, filename, lineno, colno, error];
});
probe("dispatch-is-not-reentrant", () => {
  const target = new EventTarget();
  let seen;
  target.addEventListener("x", (event) => (seen = outcome(() => target.dispatchEvent(event))));
  target.dispatchEvent(new Event("x"));
  return seen;
});
probe("capturing-listeners-at-the-target", () => {
  const [target, log] = [new EventTarget(), []];
  target.addEventListener("x", (event) => log.push(`plain ${event.eventPhase}`));
  target.addEventListener("x", (event) => log.push(`capture ${event.eventPhase} ${event.composedPath().length}`), true);
  const event = new Event("x");
  target.dispatchEvent(event);
  return [log, event.target === target, event.currentTarget, event.composedPath()];
});
probe("listeners-changed-during-dispatch", () => {
  const [target, log] = [new EventTarget(), []];
  const removed = () => log.push("removed");
  target.addEventListener("x", () => {
    target.removeEventListener("x", removed);
    target.addEventListener("x", () => log.push("added"));
  });
  target.addEventListener("x", removed);
  target.addEventListener("x", (event) => (log.push("stops"), event.stopImmediatePropagation()));
  target.addEventListener("x", () => log.push("stopped"));
  target.dispatchEvent(new Event("x"));
  return log;
});
probe("listener-options", () => {
  const [target, controller, log] = [new EventTarget(), new AbortController(), []];
  const twice = () => log.push("deduplicated");
  target.addEventListener("x", () => log.push("once"), { once: true });
  target.addEventListener("x", () => log.push("signal"), { signal: controller.signal });
  target.addEventListener("x", (event) => event.preventDefault(), { passive: true });
  target.addEventListener("x", twice);
  target.addEventListener("x", twice, {});
  const allowed = target.dispatchEvent(new Event("x", { cancelable: true }));
  controller.abort();
  target.dispatchEvent(new Event("x"));
  return [allowed, log];
});
probe("handler-keeps-its-place-and-can-cancel", () => {
  const [{ signal }, log] = [new AbortController(), []];
  signal.onabort = () => log.push("old");
  signal.addEventListener("abort", () => log.push("listener"));
  signal.onabort = () => (log.push("new"), false);
  const allowed = signal.dispatchEvent(new Event("abort", { cancelable: true }));
  signal.onabort = "text";
  return [log, allowed, signal.onabort];
});
probe("abort-reasons", async () => {
  const timeout = AbortSignal.timeout(1);
  await next(timeout, "abort");
  return [AbortSignal.abort(), timeout].map((signal) => outcome(() => signal.throwIfAborted()));
});
probe("abort-argument-errors", () => outcomes(() => AbortSignal.timeout(-1), () => AbortSignal.any([1]), () => AbortSignal.any()));
probe("dependent-signals-abort-before-any-event", () => {
  const [controller, log] = [new AbortController(), []];
  const dependent = AbortSignal.any([AbortSignal.any([controller.signal])]);
  dependent.onabort = () => log.push("dependent");
  controller.signal.onabort = (event) => log.push(`source ${dependent.aborted} ${event.isTrusted}`);
  controller.abort();
  return log;
});
