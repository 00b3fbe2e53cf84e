// What the global object is and holds.

// The names of the classes that an object inherits from.
function chainOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (!prototype) return [];
  return [...(Object.hasOwn(prototype, "constructor") ? [prototype.constructor.name] : []), ...chainOf(prototype)];
}

probe("prototype-chain", () => chainOf(self));
probe("string-tags", () => [self, location, navigator, performance, registration, clients, console].map(String));
probe("location-parts", () => {
  const { origin, protocol, host, hostname, port, pathname, search, hash } = location;
  return [origin, protocol, host, hostname, port, pathname, search, hash];
});
probe("origin-and-security", () => [origin, isSecureContext, crossOriginIsolated]);
probe("navigator-facts", () => {
  const { appCodeName, appName, product, language, languages, userAgent, appVersion } = navigator;
  return [appCodeName, appName, product, language, languages[0], userAgent === `Mozilla/${appVersion}`];
});
probe("page-globals-are-absent", () => [typeof window, typeof document, typeof localStorage, typeof Worker, typeof alert]);
probe("unknown-name", () => outcomes(() => nothingByThisName, () => self.nothingByThisName, () => "nothingByThisName" in self));
probe("feature-tests", () => [
  typeof indexedDB, typeof indexedDB.open, typeof indexedDB.nothing, "caches" in self, typeof WebSocket,
  typeof WebAssembly.instantiate, typeof Intl.Segmenter, "locks" in navigator, "geolocation" in navigator,
  typeof navigator.locks.request, {} instanceof OffscreenCanvas, WebSocket.OPEN, self.onpush,
]);
probe("polyfill-replaces-a-global", () => {
  const original = WebSocket;
  self.WebSocket = "polyfill";
  const seen = WebSocket;
  self.WebSocket = original;
  return [seen, WebSocket === original];
});
probe("illegal-constructors", () =>
  outcomes(() => new ServiceWorkerGlobalScope(), () => new AbortSignal(), () => new Performance()));
probe("performance-marks-and-measures", () => {
  const first = performance.mark("first", { startTime: 5, detail: "note" });
  performance.mark("second", { startTime: 12 });
  const measure = performance.measure("span", "first", "second");
  const options = performance.measure("options", { start: 1, duration: 2 });
  const names = performance.getEntriesByType("mark").map(({ name }) => name);
  performance.clearMarks("first");
  const left = performance.getEntriesByName("first").length;
  return [first.entryType, first.detail, measure.toJSON().startTime, measure.duration, measure.detail, options.duration, names, left];
});
probe("measure-needs-a-known-mark", () => outcome(() => performance.measure("span", "unknown")));
probe("time-origin-and-now-give-the-date", () => Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 500);
probe("eval-refusal", () => outcome(() => eval("1")));
probe("console-methods", () => Object.keys(console).filter((name) => typeof console[name] === "function").sort());
