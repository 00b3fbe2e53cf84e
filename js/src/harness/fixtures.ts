import type {
  ExtensionContext,
  InjectionResult,
  InstalledDetails,
  Manifest,
  MessageSender,
  Permissions,
  Tab,
  Window,
} from "./chrome-types.js";
import { deepCopy } from "./copy.js";

/** The extension ID of a harness that is given none. */
export const DEFAULT_EXTENSION_ID = "test-extension-id";

const ORIGIN = `chrome-extension://${DEFAULT_EXTENSION_ID}`;

function fixture<T>(defaults: T, overrides: Partial<T> | undefined): T {
  return deepCopy({ ...defaults, ...overrides });
}

/** The active, loaded tab 1 of window 1. As in every fixture, `overrides` merge shallowly into a fresh deep copy. */
export function createTabFixture(overrides?: Partial<Tab>): Tab {
  return fixture<Tab>(
    {
      id: 1,
      windowId: 1,
      index: 0,
      lastAccessed: 0,
      groupId: -1,
      active: true,
      selected: true,
      highlighted: true,
      autoDiscardable: true,
      pinned: false,
      frozen: false,
      incognito: false,
      discarded: false,
      status: "complete",
      title: "Test Tab",
      url: `${ORIGIN}/index.html`,
    },
    overrides,
  );
}

/** The focused, normal window 1, with no tabs. */
export function createWindowFixture(overrides?: Partial<Window>): Window {
  return fixture<Window>(
    { id: 1, focused: true, alwaysOnTop: false, incognito: false, state: "normal", type: "normal", tabs: [] },
    overrides,
  );
}

/** The smallest valid Manifest V3. */
export function createManifestFixture(overrides?: Partial<Manifest>): Manifest {
  return fixture<Manifest>({ manifest_version: 3, name: "Test Extension", version: "1.0.0" }, overrides);
}

/** No permissions and no origins. */
export function createPermissionsFixture(overrides?: Partial<Permissions>): Permissions {
  return fixture<Permissions>({ permissions: [], origins: [] }, overrides);
}

/** What `runtime.onInstalled` gets on a first install. */
export function createInstalledDetailsFixture(overrides?: Partial<InstalledDetails>): InstalledDetails {
  return fixture<InstalledDetails>({ reason: "install" }, overrides);
}

/** The extension's background page as the sender of a message. */
export function createMessageSenderFixture(overrides?: Partial<MessageSender>): MessageSender {
  return fixture<MessageSender>(
    { id: DEFAULT_EXTENSION_ID, origin: ORIGIN, url: `${ORIGIN}/background.html` },
    overrides,
  );
}

/** A background context, as `runtime.getContexts` lists it. */
export function createExtensionContextFixture(overrides?: Partial<ExtensionContext>): ExtensionContext {
  return fixture<ExtensionContext>(
    { contextId: "test-context-id", contextType: "BACKGROUND", tabId: -1, frameId: -1, windowId: -1, incognito: false },
    overrides,
  );
}

/** The main frame's entry in the result of `scripting.executeScript`. */
export function createInjectionResultFixture<T = unknown>(overrides?: Partial<InjectionResult<T>>): InjectionResult<T> {
  return fixture<InjectionResult<T>>({ documentId: "test-document-id", frameId: 0 }, overrides);
}
