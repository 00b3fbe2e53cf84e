// Compiles with and without @types/chrome.

import { type BrowserScriptExecutor, createBrowserHarness, createTabFixture, installBrowserGlobals } from "extsim/harness";

const harness = createBrowserHarness({
  tabs: [createTabFixture({ id: 4 })],
  contexts: [{ kind: "contentScript", tabId: 4, url: "https://a.test" }],
  storage: { local: { a: 1 }, quotas: { sync: false } },
});
installBrowserGlobals(harness)();

const executor: BrowserScriptExecutor = ({ script, target }) => (script.kind === "files" ? script.files : target.url);
harness.scripting.setExecutor(executor);
harness.scripting.executeScript.failNext(new Error("No"));
harness.alarms.getAll.setResult([]);
harness.storage.local.get.queueResult({ a: 2 });
harness.tabs.set(harness.tabs.values);
harness.permissions.grant({ permissions: ["tabs"] });
harness.clock.advance("30m");
await harness.tabs.events.onRemoved.emit(4, { windowId: 1, isWindowClosing: false });
await harness.storage.flushChanges();
await harness.chrome.tabs.query({ active: true });

export const numbers: number[] = [
  harness.tabs.query.calls.length,
  harness.scripting.pendingExecutions,
  harness.storage.local.data.a,
  harness.alarms.onAlarm.listenerCount(),
];
export const message: string | undefined = harness.runtime.lastError?.message;

// @ts-expect-error
harness.contexts.create({ kind: "worker" });
// @ts-expect-error
harness.scripting.setExecutor(1);
