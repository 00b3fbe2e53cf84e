import { Searchable } from "./locator";
import type { PageId, Session } from "./session";
import type { Code, Duration, EvaluateOptions, TimeoutOptions } from "./types";
import { evaluate } from "./values";

/** Keys that go to wherever a page's focus is. */
export interface Keyboard {
  /** Presses and releases a key such as `"a"`, `"Enter"` or `"Control+Shift+K"`. */
  press(key: string): Promise<void>;
  /** Types key by key. */
  type(text: string): Promise<void>;
}

const known = new WeakMap<Session, Map<string, Page>>();

/** The one `Page` of a place. @internal */
export function pageAt(session: Session, page: PageId): Page {
  const [pages, key] = [known.get(session) ?? new Map<string, Page>(), JSON.stringify(page)];
  known.set(session, pages.set(key, pages.get(key) ?? new Page({ session, page, steps: [] })));
  return pages.get(key)!;
}

const topOf = (page: PageId): PageId => (typeof page === "object" && "frame" in page ? page.frame.page : page);

/** A tab, the popup, the side panel, the offscreen document or a frame. It stays the same from document to document. */
export class Page extends Searchable {
  readonly keyboard: Keyboard = {
    press: (key) => this.#do("press", { key }),
    type: (text) => this.#do("type", { text }),
  };

  /** The ID that `chrome.tabs` knows its tab by, if it is in one. */
  get tabId(): number | undefined {
    const top = topOf(this.place.page);
    return typeof top === "object" && "tab" in top ? top.tab : undefined;
  }

  url(): string {
    return this.place.session.query("url", { page: this.place.page });
  }

  isClosed(): boolean {
    return this.place.session.isClosed || !this.place.session.query("isOpen", { page: this.place.page });
  }

  /** The page itself and its frames at any depth. For a frame, those of the page that it is in. */
  frames(): Page[] {
    const { session, page } = this.place;
    const isOurs = (other: PageId) => pageAt(session, topOf(other)) === pageAt(session, topOf(page));
    return session.query<PageId[]>("pages").flatMap((other) => (isOurs(other) ? pageAt(session, other) : []));
  }

  /** Goes to a URL, which may be relative, and waits for the page to load. Fails on a network error. */
  goto(url: string, options?: TimeoutOptions): Promise<void> {
    return this.#do("goto", { url }, options);
  }

  reload(options?: TimeoutOptions): Promise<void> {
    return this.#do("reload", {}, options);
  }

  goBack(options?: TimeoutOptions): Promise<void> {
    return this.#do("traverse", { offset: -1 }, options);
  }

  goForward(options?: TimeoutOptions): Promise<void> {
    return this.#do("traverse", { offset: 1 }, options);
  }

  /** Makes its tab the active one, which closes the popup. */
  async bringToFront(): Promise<void> {
    if (this.tabId === undefined) throw new Error("only a tab can be brought to the front");
    await this.place.session.call({ call: "user", action: { do: "activate-tab", tab: this.tabId } });
  }

  /** Does nothing if it is closed already. */
  close(): Promise<void> {
    return this.#do("close");
  }

  /** The whole document as HTML. */
  content(): Promise<string> {
    return this.place.session.call({ call: "content", page: this.place.page });
  }

  title(): Promise<string> {
    return this.place.session.call({ call: "title", page: this.place.page });
  }

  /** Runs code in the page, and waits for its result in virtual time. What it throws is thrown here. */
  evaluate<Result = any, Arg = undefined>(
    code: Code<[Arg], Result>,
    arg?: Arg,
    options?: EvaluateOptions,
  ): Promise<Result> {
    return this.#evaluate("evaluate", code, arg, options);
  }

  /** Moves virtual time until the code gives something truthy, and gives that. */
  waitForFunction<Result = any, Arg = undefined>(
    code: Code<[Arg], Result>,
    arg?: Arg,
    options?: EvaluateOptions,
  ): Promise<Result> {
    return this.#evaluate("waitForFunction", code, arg, options);
  }

  /** Waits for a load that a click or the extension has started. */
  waitForLoadState(_state?: "load", options?: TimeoutOptions): Promise<void> {
    return this.#do("waitForLoad", {}, options);
  }

  /** The same as `browser.clock.advance`. */
  waitForTimeout(duration: Duration): Promise<void> {
    return this.#do("advance", { by: duration });
  }

  #evaluate<T>(
    call: "evaluate" | "waitForFunction",
    code: unknown,
    arg: unknown,
    options?: EvaluateOptions,
  ): Promise<T> {
    const target = { page: { page: this.place.page, world: options?.world } };
    return evaluate(this.place.session, call, { target, code, arg, timeout: options?.timeout });
  }

  async #do(call: string, details?: object, options?: TimeoutOptions): Promise<void> {
    await this.place.session.call({ call, page: this.place.page, ...details }, options?.timeout);
  }
}
