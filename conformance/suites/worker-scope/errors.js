// DOMException, and how uncaught errors reach listeners.

const nextHandled = (type) => new Promise((resolve) =>
  addEventListener(type, (event) => (event.preventDefault(), resolve(event)), { once: true }));

probe("dom-exception", () => {
  const [named, plain] = [new DOMException("gone", "NotFoundError"), new DOMException()];
  return [String(named), named.code, named instanceof Error, Object.keys(named), plain.name, plain.message, plain.code];
});
probe("dom-exception-constants", () => [DOMException.ABORT_ERR, DOMException.prototype.DATA_CLONE_ERR]);
probe("timer-error-event", async () => {
  setTimeout(() => { throw new RangeError("late"); });
  const { message, filename, lineno, error, cancelable, isTrusted } = await nextHandled("error");
  return [message, filename, lineno, error.name, cancelable, isTrusted];
});
probe("microtask-error-event", async () => {
  queueMicrotask(() => { throw "text"; });
  return (await nextHandled("error")).message;
});
probe("report-error-calls-onerror-at-once", () => {
  let seen;
  onerror = (message, _file, _line, _column, error) => ((seen = [message, error.name]), true);
  reportError(new TypeError("reported"));
  onerror = null;
  return seen;
});
probe("unhandled-rejection-event", async () => {
  const promise = Promise.reject("nobody");
  const event = await nextHandled("unhandledrejection");
  return [event.constructor.name, event.promise === promise, event.reason];
});
probe("rejection-handled-in-a-microtask-is-silent", async () => {
  let heard = false;
  onunhandledrejection = () => (heard = true);
  const promise = Promise.reject("soon");
  await null;
  promise.catch(() => {});
  await sleep(20);
  onunhandledrejection = null;
  return heard;
});
