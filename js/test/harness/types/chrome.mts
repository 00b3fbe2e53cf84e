// Compiles only with @types/chrome, which makes the facades and the controls exact.

import { createBrowserHarness, createExtensionContextFixture } from "extsim/harness";

declare const tab: chrome.tabs.Tab;
declare const openWindow: chrome.windows.Window;
declare const context: chrome.runtime.ExtensionContext;
declare const script: chrome.scripting.RegisteredContentScript;
declare const target: chrome.scripting.InjectionTarget;
declare const filter: chrome.runtime.ContextFilter;

const harness = createBrowserHarness({
  tabs: [tab],
  windows: [openWindow],
  contexts: [context, createExtensionContextFixture()],
  registeredContentScripts: [script],
});
harness.scripting.selectTargets(target);
harness.contexts.list(filter);
export const api: typeof chrome = harness.chrome;
harness.alarms.onAlarm.on((alarm) => alarm.scheduledTime.toFixed());

// @ts-expect-error
harness.alarms.crate.reset();
// @ts-expect-error
harness.tabs.events.onRemoved.emit("4");
// @ts-expect-error
harness.storage.local.gett.reset();
