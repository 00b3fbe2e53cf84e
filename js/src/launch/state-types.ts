// What a test reads from a browser.

export type StorageAreaName = "local" | "session" | "sync" | "managed";

/** One line of the timeline, as `extsim run --json --verbose` prints it. */
export interface TimelineEntry {
  type: string;
  /** Virtual milliseconds since the launch. */
  time: number;
  /** Where it happened, such as `worker`, `popup`, `tab 2` or `tab 2 (isolated)`. */
  context: string;
  [detail: string]: unknown;
}

/** A failure of the extension's code. */
export interface ExtensionError extends TimelineEntry {
  type: "error";
  /** Such as `uncaught-exception`, `unhandled-rejection`, `unchecked-last-error` or `script-not-loaded`. */
  kind: string;
  /** For a thrown error, its name and message: `TypeError: x is not a function`. */
  message: string;
  url?: string;
  line?: number;
  column?: number;
  stack?: string;
}

export interface ConsoleMessage extends TimelineEntry {
  type: "console";
  level: "debug" | "log" | "info" | "warn" | "error";
  text: string;
}

/** A request that has ended, with a status or a network error. */
export interface RequestEntry extends TimelineEntry {
  type: "request";
  method: string;
  url: string;
  status?: number;
  error?: string;
}

export interface ApiCall extends TimelineEntry {
  type: "call";
  /** Such as `storage.local.set`. */
  name: string;
  /** In the order of Chromium's signature, without the callback. An omitted one is null. */
  args: any[];
}

/** The toolbar button, as it looks on one tab. */
export interface ActionState {
  badgeText: string;
  /** Red, green, blue and alpha, each from 0 to 255. */
  badgeBackgroundColor: [number, number, number, number];
  badgeTextColor: [number, number, number, number];
  title: string;
  /** The URL of the popup, or empty. */
  popup: string;
  enabled: boolean;
}

/** The properties that were given to `chrome.contextMenus`. */
export interface MenuItem {
  id: string | number;
  title?: string;
  parentId?: string | number;
  contexts?: string[];
  checked?: boolean;
  [property: string]: unknown;
}

/** The options that were given to `chrome.notifications`. */
export interface ShownNotification {
  id: string;
  title: string;
  message: string;
  [option: string]: unknown;
}

export interface Alarm {
  name: string;
  /** Milliseconds since 1970. */
  scheduledTime: number;
  periodInMinutes?: number;
  persistAcrossSessions: boolean;
}
