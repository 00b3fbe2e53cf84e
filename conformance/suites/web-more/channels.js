// Ports, broadcast channels, locks and scheduled tasks.
const message = (port) => new Promise((resolve) => (port.onmessage = resolve));

probe("port-waits-for-start", async () => {
  const [{ port1, port2 }, log] = [new MessageChannel(), []];
  port1.addEventListener("message", (event) => log.push([event.data, event.origin, event.source, event.ports.length]));
  port2.postMessage(1);
  await sleep(30);
  log.push("start");
  port1.start();
  await sleep(30);
  return log;
});

probe("transferred-port-keeps-its-messages", async () => {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage("early");
  const moved = structuredClone(port1, { transfer: [port1] });
  return [(await message(moved)).data, await outcome(() => structuredClone(0, { transfer: [port1] }))];
});

probe("port-crosses-window-post-message", async () => {
  const { port1, port2 } = new MessageChannel();
  postMessage({ port: port2 }, "*", [port2]);
  const { data, ports } = await next(window, "message");
  ports[0].postMessage("back");
  return [data.port === ports[0], Object.isFrozen(ports), (await message(port1)).data];
});

probe("port-misuse", () => {
  const { port1, port2 } = new MessageChannel();
  return outcomes(
    () => port1.postMessage(port2),
    () => port1.postMessage(0, [port1]),
    () => port1.postMessage(0, [port2, port2]),
  );
});

probe("message-sent-before-close-arrives", async () => {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage("last");
  port2.close();
  return (await message(port1)).data;
});

probe("broadcast-reaches-the-worker", async () => {
  const channel = new BroadcastChannel("echo");
  channel.postMessage(new Date(5));
  const { data, origin } = await message(channel);
  channel.close();
  return [data, origin, await outcome(() => channel.postMessage(1))];
});

probe("worker-sees-the-lock-of-a-page", () =>
  navigator.locks.request("ours", () => chrome.runtime.sendMessage("ours")),
);

probe("closing-a-page-releases-its-lock", async () => {
  const held = message(new BroadcastChannel("holder"));
  const tab = await chrome.tabs.create({ url: "holder.html", active: false });
  await held;
  const granted = navigator.locks.request("orphan", (lock) => lock.mode);
  const state = await navigator.locks.query();
  await chrome.tabs.remove(tab.id);
  return [state.held.map((it) => it.name), state.pending.map((it) => it.name), await granted];
});

probe("shared-locks-overlap-and-queue-behind-an-exclusive-one", async () => {
  const log = [];
  const hold = (mode, index) =>
    navigator.locks.request("mix", { mode }, () => (log.push(`+${index}`), sleep(60).then(() => log.push("-"))));
  await Promise.all(["shared", "shared", "exclusive", "shared"].map(hold));
  return log;
});

probe("lock-is-stolen-or-abandoned", async () => {
  const controller = new AbortController();
  const robbed = outcome(() => navigator.locks.request("loot", () => new Promise(() => {})));
  const waiting = outcome(() => navigator.locks.request("loot", { signal: controller.signal }, () => "ran"));
  await navigator.locks.query();
  controller.abort("bored");
  return [await waiting, await navigator.locks.request("loot", { steal: true }, () => "mine"), await robbed];
});

probe("lock-request-refusals", () =>
  outcomes(
    () => navigator.locks.request("-a", () => {}),
    () => navigator.locks.request("a", { steal: true, mode: "shared" }, () => {}),
    () => navigator.locks.request("a", () => null.x),
  ),
);

probe("posted-tasks-run-by-priority", async () => {
  const log = [];
  await Promise.all(
    ["background", "user-visible", "user-blocking"].map((priority) =>
      scheduler.postTask(() => log.push(priority), { priority }),
    ),
  );
  const later = scheduler.postTask(() => log.push("task"));
  await scheduler.yield();
  log.push("resumed");
  await later;
  return [log, await outcome(() => scheduler.postTask(() => {}, { signal: AbortSignal.abort() }))];
});
