// The options of `launch()` and of a browser's verbs.

import type { Browser } from "./browser";
import type { Locator } from "./locator";
import type { StorageAreaName } from "./state-types";

/** Virtual time: a number of milliseconds, or a text such as `"90s"`, `"1h30m"` or `"7d"`. */
export type Duration = number | string;

/** A path, relative to the current folder, or a `file:` URL. */
export type Path = string | { href: string };

/** A cookie, written as for `chrome.cookies.set`. */
export interface InitialCookie {
  url: string;
  name?: string;
  value?: string;
  domain?: string;
  path?: string;
  secure?: boolean;
  httpOnly?: boolean;
  sameSite?: "no_restriction" | "lax" | "strict" | "unspecified";
  /** In seconds since 1970. Without it, the cookie lasts for the session. */
  expirationDate?: number;
  partitionKey?: { topLevelSite?: string; hasCrossSiteAncestor?: boolean };
}

export interface LaunchOptions {
  /** The built extension: its folder, its manifest.json, a .zip or a .crx. */
  extension: Path;
  /** The folder to serve at each origin, such as `{ "http://a.test": "fixtures/a" }`. */
  sites?: Record<string, Path>;
  /** Seeds `Math.random`, `crypto` and the IDs that the browser draws. The default is 0. */
  seed?: number;
  /** Draws the order and the latency of each hop from the seed. Otherwise hops take no time, and go in order. */
  shuffle?: boolean;
  /** Repeats the schedule that {@link Browser.departures} gave. */
  departures?: readonly Departure[];
  /** What `chrome.storage` holds before the extension first runs. */
  storage?: Partial<Record<StorageAreaName, Record<string, unknown>>>;
  /** The cookies that the browser starts with. */
  cookies?: readonly InitialCookie[];
  /** The URLs of tabs that are open before the extension is installed. As in Chromium, they get no content scripts. */
  tabs?: readonly string[];
  /** The date at the start. The default is `"2026-01-01T00:00:00Z"`. */
  startTime?: Date | number | string;
  /** The browser's language, for `chrome.i18n`, `navigator` and `Intl`. The default is `"en-US"`. */
  locale?: string;
  /** The time zone of `Date` and `Intl`, such as `"Europe/Berlin"`. The default is UTC. */
  timezoneId?: string;
  /** Treats the extension as one from the store, and not as an unpacked one. */
  packed?: boolean;
  /** The user has turned on "Allow User Scripts", without which there is no `chrome.userScripts`. */
  allowUserScripts?: boolean;
  /** How much virtual time a call may wait. The default is 30 seconds. */
  timeout?: Duration;
  /** What the extension may use though it is not simulated, by the names that `close()` gives. */
  allowUnsupported?: readonly string[];
  /** How many steps one task may take before it counts as an endless loop. The default is 50 million. */
  maxSteps?: number;
  /** Bytes of heap for the worker, and for each group of pages. The default is 512 MiB. */
  maxMemory?: number;
  /** A folder. When the browser closes, it adds its counts to the `coverage-final.json` and `lcov.info` there. */
  coverage?: Path;
  /** Runs before the extension is installed, to set up what its first run must meet. */
  beforeInstall?: (browser: Browser) => unknown;
}

/** One way in which a schedule differed from the calm one. */
export interface Departure {
  decision: string;
  lane: string;
  operation: string;
  occurrence: number;
  answer: number;
}

export interface TimeoutOptions {
  /** How much virtual time to wait, in place of the browser's `timeout`. With 0, none passes. */
  timeout?: Duration;
}

export interface EvaluateOptions extends TimeoutOptions {
  /** `"isolated"` is the world of the extension's content scripts. The default is the page's own, `"main"`. */
  world?: "main" | "isolated";
}

/**
 * A function, or the text of a script. It runs in the simulated browser, so it cannot see the test's variables: pass
 * them as its argument.
 */
export type Code<Args extends unknown[], Result> = string | ((...args: Args) => Result | PromiseLike<Result>);

export interface TextOptions {
  /** Matches the whole text, in its case. Otherwise a string matches any part, in any case. */
  exact?: boolean;
}

export interface RoleOptions extends TextOptions {
  /** The accessible name. */
  name?: string | RegExp;
  checked?: boolean;
  disabled?: boolean;
  expanded?: boolean;
  pressed?: boolean;
  selected?: boolean;
  /** Of a heading. */
  level?: number;
  /** Also finds what is hidden from a screen reader. */
  includeHidden?: boolean;
}

export interface FilterOptions {
  /** Keeps the elements that have this text, at any depth. */
  hasText?: string | RegExp;
  hasNotText?: string | RegExp;
  /** Keeps the elements inside which this finds something. */
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
}

/** What the user has right-clicked: an empty spot of the active tab, the toolbar button, a text field, and so on. */
export type MenuTarget =
  | "page"
  | "action"
  | "editable"
  | { selection: string }
  | { link: string }
  | { image: string }
  | { video: string }
  | { audio: string };

/** Something that the user or the machine does, as a replay file stores it: `{ do: "close-tab", tab: 2 }`. */
export interface UserAction {
  do: string;
  [detail: string]: unknown;
}
