/// <reference lib="esnext.disposable" preserve="true" />

import { fileURLToPath } from "node:url";
import { Clock } from "./clock";
import { type Faults, type Gate, type HoldOptions, Intercepts, type StubHandler } from "./intercepts";
import { type Page, pageAt } from "./page";
import type { RouteHandler, UrlMatcher } from "./route";
import { type NativeShaker, type PageId, Session } from "./session";
import type * as State from "./state-types";
import type { Departure, LaunchOptions, MenuTarget, Path, TimeoutOptions, UserAction } from "./types";
import { ServiceWorker } from "./worker";

const pathOf = (path: Path): string =>
  typeof path === "object" && path?.href ? fileURLToPath(path.href) : (path as string);

/**
 * Starts a simulated browser, installs the extension, and runs until its start-up is done.
 *
 * @example
 * await using browser = await launch({ extension: "dist" });
 * const popup = await browser.openPopup();
 * await popup.getByRole("button", { name: "Add" }).click();
 */
export async function launch(options: LaunchOptions): Promise<Browser> {
  if (typeof options !== "object" || !options)
    throw new TypeError('launch() takes options, such as { extension: "dist" }');
  const session = openSession(options);
  const browser = new Browser(session);
  try {
    await prepare(browser, session, options);
  } catch (error) {
    // The reason that the launch failed says more than what else the browser has to report.
    await session.close().catch(() => {});
    throw error;
  }
  return browser;
}

/** @internal */
export function openSession(options: LaunchOptions, shaker?: NativeShaker): Session {
  const { extension, sites = {}, startTime, tabs: _tabs, beforeInstall: _beforeInstall, ...rest } = options;
  const start = startTime === undefined ? undefined : new Date(startTime).getTime();
  if (Number.isNaN(start)) throw new TypeError(`startTime is not a date: ${startTime}`);
  const forAddon = {
    ...rest,
    extension: pathOf(extension),
    sites: Object.fromEntries(Object.entries(sites).map(([origin, folder]) => [origin, pathOf(folder)])),
    startTime: start,
    coverage: options.coverage && pathOf(options.coverage),
  };
  return new Session(forAddon, shaker);
}

/** @internal */
export async function prepare(browser: Browser, session: Session, options: LaunchOptions): Promise<void> {
  await options.beforeInstall?.(browser);
  for (const url of options.tabs ?? []) await browser.openTab(url);
  await session.call({ call: "install" });
}

/**
 * One browser with one extension, from {@link launch}. Its calls run in the order they were made, and each runs the
 * simulation until nothing more is ready. Between calls, nothing runs and no time passes.
 */
export class Browser implements AsyncDisposable {
  readonly clock: Clock;
  readonly worker: ServiceWorker;
  /** What `chrome.runtime.id` gives. */
  readonly extensionId: string;
  /** Makes calls, messages and requests fail. */
  readonly faults: Faults;
  readonly #session: Session;
  readonly #intercepts: Intercepts;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
    this.clock = new Clock(session);
    this.worker = new ServiceWorker(session);
    this.#intercepts = new Intercepts(session);
    this.faults = this.#intercepts.faults;
    this.extensionId = session.query("extensionId");
  }

  /**
   * Opens a tab in front, and waits for its page to load. A relative URL names one of the extension's files. A host
   * that nothing serves shows an empty page.
   */
  async openTab(url = "about:blank", options?: TimeoutOptions): Promise<Page> {
    return pageAt(this.#session, await this.#session.call({ call: "openTab", url }, options?.timeout));
  }

  /** Opens the action's popup over the active tab. It closes when the user turns to a tab. */
  async openPopup(options?: TimeoutOptions): Promise<Page> {
    return (await this.act({ do: "open-popup" }, options))!;
  }

  async openSidePanel(options?: TimeoutOptions): Promise<Page> {
    return (await this.act({ do: "open-side-panel" }, options))!;
  }

  /** Opens the options page in a tab. */
  async openOptions(options?: TimeoutOptions): Promise<Page> {
    return (await this.act({ do: "open-options" }, options))!;
  }

  /** The open tabs, oldest first. A browser starts with one, which shows `about:blank`. */
  tabs(): Page[] {
    return this.#session.query<{ id: number }[]>("tabs").map(({ id }) => pageAt(this.#session, { tab: id }));
  }

  /** The active tab of the window in front. */
  activeTab(): Page | undefined {
    const active = this.#session.query<{ id: number; isActive: boolean }[]>("tabs").find((tab) => tab.isActive);
    return active && pageAt(this.#session, { tab: active.id });
  }

  /** The tabs, and then the popup, the side panel and the offscreen document if they are open. */
  pages(): Page[] {
    const views = ["popup", "sidePanel", "offscreen"].map((view) => pageAt(this.#session, view));
    return [...this.tabs(), ...views.filter((view) => !view.isClosed())];
  }

  /** Clicks the toolbar button. Gives the popup or the side panel if that opens one, and else fires `action.onClicked`. */
  clickAction(): Promise<Page | undefined> {
    return this.act({ do: "click-action" });
  }

  /** Right-clicks something in the active tab, by default an empty spot, and picks an item of the extension's menu. */
  async clickMenuItem(id: string | number, on: MenuTarget = "page"): Promise<void> {
    await this.act({ do: "click-menu-item", id: String(id), on });
  }

  /** Presses the shortcut of one of the manifest's `commands`. */
  async pressCommand(name: string): Promise<void> {
    await this.act({ do: "press-command", name });
  }

  /** Quits the browser and starts it again. Every page closes. Restored tabs come back with new IDs. */
  async restart(options?: { restoreTabs?: boolean }): Promise<void> {
    await this.act({ do: options?.restoreTabs ? "restart-and-restore" : "restart" });
  }

  /** Updates the extension to another build, or else to the same one. Running content scripts are cut off. */
  async update(extension?: Path): Promise<void> {
    if (extension === undefined) await this.act({ do: "update" });
    else await this.#session.call({ call: "update", path: pathOf(extension) });
  }

  async disable(): Promise<void> {
    await this.act({ do: "disable" });
  }

  async enable(): Promise<void> {
    await this.act({ do: "enable" });
  }

  /** Does anything that the user or the machine can do. Gives the page that this opened or navigated, if any. */
  async act(action: UserAction, options?: TimeoutOptions): Promise<Page | undefined> {
    const page = await this.#session.call<PageId | null>({ call: "user", action }, options?.timeout);
    return page === null ? undefined : pageAt(this.#session, page);
  }

  /** All that {@link act} would accept now, without the actions that need a URL or text. */
  possibleActions(): Promise<UserAction[]> {
    return this.#read("possibleActions");
  }

  /**
   * Parks each hop of an operation, and what follows it on its lane, until the gate is released. The operation is a
   * `chrome.*` function or event, or `"fetch"`, `"navigation"`, `"Port.postMessage"` or `"sendResponse"`.
   */
  hold(operation: string, options?: HoldOptions): Gate {
    return this.#intercepts.hold(operation, options);
  }

  /** Has `handler` answer each call of a `chrome.*` function, such as `"identity.getAuthToken"`, simulated or not. */
  stub(name: string, handler: StubHandler): void {
    this.#intercepts.stub(name, handler);
  }

  unstub(name: string): void {
    this.#intercepts.unstub(name);
  }

  /** Has `handler` decide on the HTTP requests that match, from any context. The newest route is asked first. */
  route(url: UrlMatcher, handler: RouteHandler, options?: { times?: number }): Promise<void> {
    return this.#intercepts.route(url, handler, options?.times);
  }

  /** Removes the routes that were made with this `url`, or only the one with this handler. */
  unroute(url: UrlMatcher, handler?: RouteHandler): Promise<void> {
    return this.#intercepts.unroute(url, handler);
  }

  unrouteAll(): Promise<void> {
    return this.#intercepts.unroute();
  }

  /** The toolbar button as it looks on a tab, by default the active one. */
  action(tab?: Page): Promise<State.ActionState> {
    return this.#read("action", { tab: tab?.tabId });
  }

  /** The text of the badge on a tab, by default the active one. */
  async badge(tab?: Page): Promise<string> {
    return (await this.action(tab)).badgeText;
  }

  /** The extension's context menu items, in the order they were made. */
  menuItems(): Promise<State.MenuItem[]> {
    return this.#read("menuItems");
  }

  /** The notifications on show. */
  notifications(): Promise<State.ShownNotification[]> {
    return this.#read("notifications");
  }

  alarms(): Promise<State.Alarm[]> {
    return this.#read("alarms");
  }

  /** All that an area of `chrome.storage` holds. This does not wake the worker. */
  storage(area: State.StorageAreaName = "local"): Promise<Record<string, any>> {
    return this.#read("storage", { area });
  }

  /** What every context has logged. */
  consoleMessages(): Promise<State.ConsoleMessage[]> {
    return this.#entries("console");
  }

  /** The requests that have ended, from every context. */
  requests(): Promise<State.RequestEntry[]> {
    return this.#entries("request");
  }

  /** The calls of `chrome.*` functions so far, or those of one, such as `"storage.local.set"`. */
  async apiCalls(name?: string): Promise<State.ApiCall[]> {
    const calls = await this.#entries<State.ApiCall>("call");
    return name === undefined ? calls : calls.filter((call) => [call.name, `chrome.${call.name}`].includes(name));
  }

  /** How the schedule has differed from the calm one. Give these to {@link launch} to repeat it. */
  departures(): Promise<Departure[]> {
    return this.#session.atRest(() => this.#session.departures());
  }

  /** All that has happened. It can still be read after {@link close}. */
  get timeline(): State.TimelineEntry[] {
    return this.#session.timeline();
  }

  /** The last 200 entries of the timeline, as `extsim run --verbose` prints them. */
  formatTimeline(): string {
    return this.#session.timelineText();
  }

  /** The extension's failures that have not been taken. A web page's own are not among them. */
  get errors(): State.ExtensionError[] {
    return this.#session.errors(false);
  }

  /** Gives {@link errors} and empties it, so that they do not fail {@link close}. */
  takeErrors(): State.ExtensionError[] {
    return this.#session.errors(true);
  }

  /**
   * Ends the browser and frees its memory. Rejects if an error was not taken, or if the extension used something that is
   * not simulated. A second call does nothing.
   */
  close(): Promise<void> {
    return this.#session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #read<T>(query: string, details?: object): Promise<T> {
    return this.#session.atRest(() => this.#session.query<T>(query, details));
  }

  #entries<T extends State.TimelineEntry>(type: T["type"]): Promise<T[]> {
    return this.#session.atRest(() => this.timeline.filter((entry): entry is T => entry.type === type));
  }
}
