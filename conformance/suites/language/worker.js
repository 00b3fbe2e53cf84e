// Built-ins of the language itself, where engines differ or the machine shows through.
importScripts("probe.js");
chrome.runtime.onInstalled.addListener(() => runProbes());

const thrown = (run) => {
  try {
    return run();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const shape = (stack) => stack.replace(/\(?chrome-extension:[^\s)]+:\d+:\d+\)?/g, (at) => (at[0] === "(" ? "(AT)" : "AT"));
const top = (error, lines) => shape(error.stack).split("\n").slice(0, lines);

probe("date-strings", () => {
  const date = new Date(2024, 1, 9, 15, 4, 5, 6);
  return [String(date), date.toDateString(), date.toTimeString(), date.toISOString(), date.getTimezoneOffset()];
});
probe("date-default-locale-strings", () =>
  [new Date(2024, 1, 9, 15, 4, 5), new Date(0), new Date(NaN)].map((date) => [
    date.toLocaleString(),
    date.toLocaleDateString(),
    date.toLocaleTimeString(),
  ]),
);
probe("date-odd-years", () => [-1, 99, 12345].map((year) => String(new Date(new Date(0).setFullYear(year)))));
probe("date-invalid", () => [String(new Date(NaN)), new Date(NaN).getTimezoneOffset(), new Date(NaN).getYear()]);
probe("date-two-digit-years", () => [new Date(99, 0).getFullYear(), new Date(0).setYear(5), new Date(NaN).setYear(2001)]);
probe("date-parse", () =>
  [
    "2024-02-09",
    "2024-02",
    "2024-02-09T15:04",
    "2024-02-09T15:04:05.678",
    "2024-02-09T15:04:05+02:00",
    "2024-02-09 15:04:05",
    "2024-02-09 15:04:05Z",
    "2024/02/09",
    "2/9/2024, 3:04:05 PM",
    "Feb 9, 2024",
    "9 February 2024 15:04 EST",
    "Fri, 09 Feb 2024 15:04:05 GMT",
    "Fri Feb 09 2024 15:04:05 GMT+0530 (India Standard Time)",
    "soon",
    "",
  ].map(Date.parse),
);
probe("date-from-objects", () =>
  [new Date(7), { valueOf: () => 8 }, ["2024-02-09T15:04"], { [Symbol.toPrimitive]: (hint) => hint.length }, null].map(
    (value) => new Date(value).getTime(),
  ),
);
probe("date-subclass", () => {
  class Day extends Date {}
  const day = new Day(2024, 0);
  return [day instanceof Day, day instanceof Date, day.getMonth(), Date.prototype.constructor === Date, Date.length];
});
probe("stack-format", () => {
  function outer() {
    return [1].map(() => new TypeError("two\nlines"))[0];
  }
  return top(outer(), 3);
});
probe("stack-without-message", () => top(new Error(), 1));
probe("stack-captured", () => {
  const target = { name: "Mine", message: "text" };
  function inner() {
    Error.captureStackTrace(target, inner);
  }
  (function outer() {
    inner();
  })();
  return [top(target, 2), Object.keys(target)];
});
probe("stack-is-writable", () => {
  const error = Object.assign(new Error("x"), { stack: 5 });
  return [error.stack, Object.keys(error)];
});
probe("stack-overflow", () => thrown(function again() { return again() + 1; }));
probe("weak-ref", () => {
  const target = {};
  return [new WeakRef(target).deref() === target, String(new WeakRef(target)), thrown(() => new WeakRef(1))];
});
probe("finalization-registry", () => {
  const [registry, token] = [new FinalizationRegistry(() => {}), {}];
  registry.register({}, 1, token);
  return [registry.unregister(token), registry.unregister(token), String(registry)];
});
probe("eval-refused", () =>
  [() => eval("1"), () => Function("1"), () => (async () => {}).constructor("1"), () => eval(5)].map((run) =>
    String(thrown(run)).slice(0, 9),
  ),
);
probe("absent-globals", () => [typeof InternalError, typeof Error.prototype.fileName, "fileName" in thrown]);
