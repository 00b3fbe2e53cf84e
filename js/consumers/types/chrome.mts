import { createBrowserHarness, createManifestFixture, createTabFixture, installBrowserGlobals } from "extsim/harness";

// Chrome's own types go into the harness, and its values come out as them.
const tab: chrome.tabs.Tab = createTabFixture({ id: 4 });
const manifest: chrome.runtime.Manifest = createManifestFixture();
const harness = createBrowserHarness({ tabs: [tab], manifest });
harness.tabs.query.setResult([tab]);
installBrowserGlobals(harness);

export const tabs: Promise<chrome.tabs.Tab[]> = harness.chrome.tabs.query({});
export const storage: typeof chrome.storage.local = harness.chrome.storage.local;
