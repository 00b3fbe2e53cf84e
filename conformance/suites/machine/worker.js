// The machine: its parts, its power and its voice. Figures that depend on the hardware are reduced to their types.
importScripts("probe.js");

const { system, tts } = chrome;
const outcome = (promise) => promise.then((value) => value ?? "done", (error) => error.message);
const shape = (value) => {
  if (Array.isArray(value)) return value.slice(0, 1).map(shape);
  return typeof value === "object" ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shape(item)])) : typeof value;
};

probe("cpu", async () => {
  const { temperatures, ...info } = await system.cpu.getInfo();
  const { user, kernel, idle, total } = info.processors[0].usage;
  return [shape(info), temperatures, info.processors.length === info.numOfProcessors, user + kernel + idle === total];
});
probe("memory", async () => shape(await system.memory.getInfo()));
probe("storage-is-a-list", async () => Array.isArray(await system.storage.getInfo()));
probe("storage-unknown-device", () => Promise.all([system.storage.ejectDevice("x"), system.storage.getAvailableCapacity("x")].map(outcome)));
probe("display", async () => shape(await system.display.getInfo()));
probe("display-flags", async () => (await system.display.getInfo()).map(({ id, name, bounds, workArea, ...rest }) => rest));
probe("display-layout", () => outcome(system.display.getDisplayLayout()));
probe("display-changes", () => Promise.all([
  system.display.setDisplayProperties("x", {}), system.display.setDisplayLayout([]), system.display.setMirrorMode({ mode: "off" }), system.display.showNativeTouchCalibration("x"),
].map(outcome)));
probe("power", () => [chrome.power.requestKeepAwake("display"), chrome.power.releaseKeepAwake()]);
probe("tts-is-silent", () => tts.isSpeaking());
const refusal = (text, options) => new Promise((resolve) => tts.speak(text, options, () => resolve(chrome.runtime.lastError?.message)));
probe("tts-refusals", () => Promise.all([refusal("x".repeat(32769), {}), refusal("x", { lang: "not a language" })]));
probe("tts-queue-while-paused", async () => {
  const heard = [];
  tts.pause();
  const cancelled = new Promise((resolve) => tts.speak("x", { enqueue: true, onEvent: (event) => resolve(heard.push(event)) }));
  heard.push(await tts.isSpeaking());
  tts.stop();
  await cancelled;
  return heard;
});
probe("token-when-signed-out", () => Promise.all([{}, { scopes: ["x"] }, { scopes: ["x"], account: { id: "1" } }].map((details) => outcome(chrome.identity.getAuthToken(details)))));
probe("self-with-a-small-manifest", () => chrome.management.getSelf());
probe("closed-tab-without-the-tabs-permission", async () => {
  await chrome.tabs.remove((await openTab("http://a.test/")).id);
  return Object.keys((await chrome.sessions.getRecentlyClosed())[0].tab).sort();
}, { timeoutMs: 25_000 });

chrome.runtime.onInstalled.addListener(() => runProbes());
