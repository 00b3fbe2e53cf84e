// The shapes of Chrome's data. They fit those of @types/chrome, which the package does not require.

type Declared = typeof globalThis extends { chrome: infer Api } ? Api : unknown;

/** The `chrome` object: typed by `@types/chrome` if the project has that, and `any` otherwise. */
export type BrowserApi = unknown extends Declared ? any : Declared;

/** The contents of `manifest.json`. */
export type Manifest = Declared extends { runtime: { getManifest(): infer Known } }
  ? Known
  : { manifest_version: number; name: string; version: string; [key: string]: any };

/** A `tabs.Tab`. */
export interface Tab {
  id?: number | undefined;
  windowId: number;
  index: number;
  groupId: number;
  lastAccessed: number;
  active: boolean;
  selected: boolean;
  highlighted: boolean;
  autoDiscardable: boolean;
  pinned: boolean;
  frozen: boolean;
  incognito: boolean;
  discarded: boolean;
  status?: "unloaded" | "loading" | "complete" | undefined;
  title?: string | undefined;
  url?: string | undefined;
  [field: string]: any;
}

/** A `windows.Window`. */
export interface Window {
  id?: number | undefined;
  focused: boolean;
  alwaysOnTop: boolean;
  incognito: boolean;
  state?: "normal" | "minimized" | "maximized" | "fullscreen" | "locked-fullscreen" | undefined;
  type?: "normal" | "popup" | "panel" | "app" | "devtools" | undefined;
  tabs?: Tab[] | undefined;
  [field: string]: any;
}

/** A `permissions.Permissions`. The names are `any` because each release of `@types/chrome` lists other ones. */
export interface Permissions {
  permissions?: any[];
  origins?: string[];
}

/** What `runtime.onInstalled` gets. */
export type InstalledDetails = Declared extends {
  runtime: { onInstalled: { addListener(listener: (details: infer Known) => void): void } };
}
  ? Known
  : { reason: "install" | "update" | "chrome_update" | "shared_module_update"; previousVersion?: string; id?: string };

/** A `runtime.MessageSender`. */
export interface MessageSender {
  id?: string;
  origin?: string;
  url?: string;
  tab?: Tab;
  frameId?: number;
  documentId?: string;
  [field: string]: any;
}

/** A `runtime.ExtensionContext`. */
export interface ExtensionContext {
  contextId: string;
  contextType: "TAB" | "POPUP" | "BACKGROUND" | "OFFSCREEN_DOCUMENT" | "SIDE_PANEL" | "DEVELOPER_TOOLS";
  tabId: number;
  frameId: number;
  windowId: number;
  incognito: boolean;
  documentId?: string;
  documentOrigin?: string;
  documentUrl?: string;
}

/** A `scripting.InjectionTarget`. */
export interface InjectionTarget {
  tabId: number;
  allFrames?: boolean | undefined;
  frameIds?: number[] | undefined;
  documentIds?: string[] | undefined;
}

/** What `scripting.executeScript` takes, for a function that returns `T`. */
export interface ScriptInjection<T = unknown> {
  target: InjectionTarget;
  func?: ((...args: any[]) => T) | undefined;
  args?: unknown[] | undefined;
  files?: string[] | undefined;
  world?: "ISOLATED" | "MAIN" | undefined;
  injectImmediately?: boolean | undefined;
}

/** One frame's answer to `scripting.executeScript`. */
export interface InjectionResult<T = unknown> {
  documentId: string;
  frameId: number;
  result?: T;
}
