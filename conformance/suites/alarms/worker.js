// chrome.alarms: names, schedules, firing and limits.
importScripts("probe.js");

const { alarms } = chrome;
const HOUR = { delayInMinutes: 60 };

chrome.runtime.onInstalled.addListener(() => runProbes());

const alarmProbe = (name, run, options) => probe(name, () => run().finally(() => alarms.clearAll()), options);
const names = async () => (await alarms.getAll()).map(({ name }) => name);
const untimed = ({ scheduledTime, ...rest }) => rest;
const outcome = (promise) => promise.then(() => "ok", (error) => error.message);

// The next `count` alarms to fire after `act`.
async function fired(count, act) {
  const seen = [];
  let listener;
  const done = new Promise((resolve) => (listener = (alarm) => seen.push(alarm) === count && resolve()));
  alarms.onAlarm.addListener(listener);
  await act();
  await done;
  alarms.onAlarm.removeListener(listener);
  return seen;
}

// Names

alarmProbe("default-name-is-empty", async () => {
  await alarms.create(HOUR);
  return [untimed(await alarms.get()), await alarms.clear(), await names()];
});

alarmProbe("name-in-the-info", async () => {
  await alarms.create({ name: "inner", ...HOUR });
  return names();
});

alarmProbe("name-given-twice", () => Promise.all(["inner", "outer"].map((name) => outcome(alarms.create("outer", { name, ...HOUR })))));
alarmProbe("empty-name-and-a-name-in-the-info", async () => [await outcome(alarms.create("", { name: "inner", ...HOUR })), await names()]);
alarmProbe("name-given-twice-and-no-time", () => alarms.create("outer", { name: "inner" }));
alarmProbe("long-names", () => Promise.all([1024, 1025, 100_000].map((length) => outcome(alarms.create("n".repeat(length), HOUR)))));

alarmProbe("order-of-get-all", async () => {
  for (const name of ["b", "c", "a", "b"]) await alarms.create(name, HOUR);
  return names();
});

alarmProbe("keys-of-an-alarm", async () => {
  await alarms.create("a", { periodInMinutes: 1 });
  return Object.keys(await alarms.get("a"));
});

alarmProbe("not-persistent", async () => {
  await alarms.create("a", { ...HOUR, persistAcrossSessions: false });
  return untimed(await alarms.get("a"));
});

alarmProbe("clear-all-with-none", () => alarms.clearAll());

// Schedules

alarmProbe("when-is-kept-as-given", async () => {
  await alarms.create("a", { when: 4e12 + 0.5, periodInMinutes: 2 });
  return alarms.get("a");
});

alarmProbe("delay-comes-before-the-period", async () => {
  await alarms.create("a", { delayInMinutes: 3, periodInMinutes: 10 });
  return Math.round(((await alarms.get("a")).scheduledTime - Date.now()) / 60_000);
});

alarmProbe("far-future", async () => {
  await alarms.create("a", { when: 1e300 });
  return names();
});

alarmProbe("negative-delay-fires", async () => (await fired(1, () => alarms.create("a", { delayInMinutes: -5 }))).map(untimed));
alarmProbe("past-time-is-reported-as-given", () => fired(1, () => alarms.create("a", { when: 1000 })));

alarmProbe("missed-periods-are-skipped", async () => {
  const when = Date.now() - 10.5 * 60_000;
  const [first] = await fired(1, () => alarms.create("a", { when, periodInMinutes: 1 }));
  return [first, await alarms.get("a")].map(({ scheduledTime }) => Math.round((scheduledTime - when) / 60_000));
});

alarmProbe("periods-do-not-drift", async () => {
  const seen = await fired(3, () => alarms.create("a", { periodInMinutes: 2 / 60 }));
  return seen.map(({ scheduledTime }) => Math.round(scheduledTime - seen[0].scheduledTime));
}, { timeoutMs: 15_000 });

alarmProbe("short-period-fires-about-once-a-second", async () => {
  const start = Date.now();
  await fired(4, () => alarms.create("a", { periodInMinutes: 0.001 }));
  return Date.now() - start > 2500;
}, { timeoutMs: 15_000 });

alarmProbe("alarms-due-together", async () => {
  const when = Date.now() + 1500;
  const create = async () => {
    for (const name of ["b", "c", "a"]) await alarms.create(name, { when });
  };
  return (await fired(3, create)).map(({ name }) => name);
});

alarmProbe("replaced-alarm-does-not-fire", async () => {
  const create = () => Promise.all([
    alarms.create("replaced", { when: Date.now() + 500 }),
    alarms.create("replaced", HOUR),
    alarms.create("later", { when: Date.now() + 1500 }),
  ]);
  return (await fired(1, create)).map(({ name }) => name);
});

// Limits

alarmProbe("too-many-alarms", async () => {
  await Promise.all(Array.from({ length: 500 }, (_, index) => alarms.create(`a${index}`, HOUR)));
  return { another: await outcome(alarms.create("another", HOUR)), replacing: await outcome(alarms.create("a0", HOUR)) };
}, { timeoutMs: 60_000 });
