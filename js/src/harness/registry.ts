// The handles and subscriptions of documents and contexts. The model keeps the documents and contexts themselves.

import type { BrowserContext, BrowserContextFilter, BrowserContextInfo, BrowserContextOptions } from "./context-types.js";
import { type Driver, attempt } from "./driver.js";
import { createBrowserEvent } from "./event.js";
import type { BrowserDocument, BrowserDocumentsHarness } from "./scripting-types.js";

type Cleanups = Set<() => void>;

function subscribe(cleanups: Cleanups, cleanup: () => void): () => void {
  if (typeof cleanup !== "function") throw new TypeError("A cleanup must be a function.");
  // Wrapped, so that one function can be subscribed twice.
  const entry = () => cleanup();
  cleanups.add(entry);
  return () => void cleanups.delete(entry);
}

class Context implements BrowserContext {
  readonly onMessage = createBrowserEvent();
  readonly #controller = new AbortController();
  readonly #cleanups: Cleanups = new Set();
  readonly #tracked = new Set<(error: Error) => void>();
  readonly #look: () => BrowserContextInfo | undefined;
  #lastInfo: BrowserContextInfo;
  #error: Error | undefined;

  constructor(info: BrowserContextInfo, look: () => BrowserContextInfo | undefined) {
    this.#lastInfo = info;
    this.#look = look;
  }

  get info(): BrowserContextInfo {
    if (!this.disposed) this.#lastInfo = this.#look() ?? this.#lastInfo;
    return { ...this.#lastInfo };
  }

  get disposed(): boolean {
    return this.#error !== undefined;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  onDispose(cleanup: () => void): () => void {
    if (this.#error) throw this.#error;
    return subscribe(this.#cleanups, cleanup);
  }

  track<T>(promise: PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#error) reject(this.#error);
      else this.#tracked.add(reject);
      Promise.resolve(promise)
        .then(resolve, reject)
        .then(() => this.#tracked.delete(reject));
    });
  }

  /** Runs none of the test's code, so that contexts that go together are all gone before any of it runs. */
  markDisposed(): void {
    this.#error = new Error(`Browser test context "${this.#lastInfo.contextId}" was disposed.`);
    for (const reject of this.#tracked) reject(this.#error);
    this.#tracked.clear();
  }

  /** Returns what the cleanups threw. */
  cleanUp(): unknown[] {
    this.#controller.abort(this.#error);
    this.onMessage.reset();
    const errors = attempt(this.#cleanups);
    this.#cleanups.clear();
    return errors;
  }
}

function take<T>(map: Map<string, T>, keys: string[]): T[] {
  const values = keys.flatMap((key) => map.get(key) ?? []);
  for (const key of keys) map.delete(key);
  return values as T[];
}

/** One harness's documents and contexts. */
export class Registry {
  readonly documents: BrowserDocumentsHarness;
  readonly #driver: Driver;
  readonly #handles = new Map<string, Context>();
  readonly #cleanups = new Map<string, Cleanups>();

  constructor(driver: Driver) {
    this.#driver = driver;
    driver.onRemoved = (documentIds, contextIds) => this.#release(documentIds, contextIds);
    const get = (id: string) => driver.run<BrowserDocument | null>("document", String(id)) ?? undefined;
    this.documents = {
      get,
      create: (options) => driver.run("createDocument", options),
      list: () => driver.run("documents"),
      remove: (id) => void driver.run("removeDocument", String(id)),
      onRemoved: (id, cleanup) => {
        if (!get(id)) throw new Error(`document "${id}" does not exist`);
        if (!this.#cleanups.has(id)) this.#cleanups.set(id, new Set());
        return subscribe(this.#cleanups.get(id)!, cleanup);
      },
    };
  }

  create(options: BrowserContextOptions): BrowserContext {
    return this.#handleOn(this.#driver.run("createContext", options));
  }

  get(id: string): BrowserContext | undefined {
    const handle = this.#handles.get(id);
    if (handle) return handle;
    const [info] = this.list({ contextIds: [id] });
    return info && this.#handleOn(info);
  }

  list(filter: BrowserContextFilter = {}): BrowserContextInfo[] {
    return this.#driver.run("contexts", filter);
  }

  remove(id: string): void {
    this.#driver.run("removeContext", String(id));
  }

  /** Removes everything, even what a cleanup registers meanwhile. */
  clear(): void {
    const clear = () => this.#driver.run("clearRegistry");
    const errors = attempt([clear, clear]);
    if (errors.length > 0) throw errors[0];
  }

  /** Registers the constructor's documents and contexts again. */
  restore(): void {
    this.#driver.run("restoreRegistry");
  }

  #handleOn(info: BrowserContextInfo): Context {
    const handle = new Context(info, () => this.list({ contextIds: [info.contextId] })[0]);
    this.#handles.set(info.contextId, handle);
    return handle;
  }

  #release(documentIds: string[], contextIds: string[]): void {
    // Both are taken first, because a cleanup may use one of the IDs again.
    const [contexts, cleanups] = [take(this.#handles, contextIds), take(this.#cleanups, documentIds)];
    for (const context of contexts) context.markDisposed();
    const errors = [...contexts.flatMap((context) => context.cleanUp()), ...cleanups.flatMap(attempt)];
    if (errors.length === 0) return;
    throw new AggregateError(errors, `Browser test ${documentIds.length > 0 ? "document" : "context"} cleanup failed.`);
  }
}
