// Idle callbacks and performance observers.

probe("idle-callbacks-run-in-order", async () => {
  const order = [];
  requestIdleCallback(() => order.push("first"));
  cancelIdleCallback(requestIdleCallback(() => order.push("cancelled")));
  requestIdleCallback(() => order.push("second"));
  await new Promise(requestIdleCallback);
  return order;
});

probe("an-idle-callback-has-a-deadline", async () => {
  const deadline = await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 4000 }));
  const left = deadline.timeRemaining();
  await sleep(60);
  return [deadline instanceof IdleDeadline, deadline.didTimeout, left <= 50, deadline.timeRemaining()];
});

probe("an-idle-callback-must-be-a-function", () => thrown(() => requestIdleCallback("")));

probe("an-observer-gets-new-entries-in-a-task", async () => {
  const seen = [];
  performance.mark("before");
  const observer = new PerformanceObserver(function (list, self) {
    const names = (entries) => entries.map((entry) => entry.name);
    seen.push(names(list.getEntries()), names(list.getEntriesByName("b")), names(list.getEntriesByType("measure")));
    seen.push(self === observer, this === observer);
  });
  observer.observe({ entryTypes: ["mark"] });
  performance.mark("a");
  performance.mark("b");
  performance.measure("c");
  await null;
  seen.push("marked");
  await sleep(50);
  observer.disconnect();
  performance.mark("after");
  await sleep(50);
  performance.clearMarks();
  return seen;
});

probe("a-buffered-observer-gets-old-entries", () => {
  performance.mark("old");
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "mark", buffered: true });
  const taken = [observer.takeRecords().map((entry) => entry.name), observer.takeRecords()];
  observer.disconnect();
  return taken;
});

probe("an-observer-needs-one-way-to-name-types", () =>
  [{}, { type: "mark", entryTypes: ["mark"] }].map((it) => thrown(() => new PerformanceObserver(() => {}).observe(it))));

probe("marks-can-be-observed", () => ["mark", "measure"].map((it) => PerformanceObserver.supportedEntryTypes.includes(it)));
