// Timers and microtasks.

probe("ids-count-up-across-both-kinds", () => {
  const ids = [setTimeout(() => {}), setInterval(() => {}, 100), setTimeout(() => {})];
  ids.forEach(clearTimeout);
  return ids.map((id) => id - ids[0]);
});
probe("timer-this-is-the-global", () => new Promise((resolve) => setTimeout(function () { "use strict"; resolve(this === self); })));
probe("string-handler-is-refused", async () => {
  const id = outcome(() => setTimeout("globalThis.ranString = true"));
  await sleep(20);
  return [id, globalThis.ranString];
});
probe("timer-needs-an-argument", () => outcome(() => setTimeout()));
probe("delay-wraps-at-32-bits", async () => {
  const log = [];
  for (const delay of [2 ** 32 + 60, "30", Infinity, 0.9]) setTimeout(() => log.push(delay), delay);
  await sleep(120);
  return log;
});
probe("deeply-nested-timers-take-4-ms", async () => {
  for (let level = 0; level < 20; level++) await sleep(0);
  const start = performance.now();
  for (let level = 0; level < 10; level++) await sleep(0);
  return performance.now() - start >= 39;
});
probe("timer-cancels-one-that-is-already-due", async () => {
  let ran = false;
  setTimeout(() => clearTimeout(String(second)));
  const second = setTimeout(() => (ran = true));
  await sleep(20);
  return ran;
});
probe("microtask-needs-a-function", () => outcomes(() => queueMicrotask(), () => queueMicrotask("code")));
