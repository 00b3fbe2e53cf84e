import type { ExtensionContext } from "./chrome-types.js";
import type { BrowserEvent } from "./event.js";
import type { BrowserDocumentOptions, BrowserDocumentsHarness } from "./scripting-types.js";

/** What sort of code a context runs. */
export type BrowserContextKind = "background" | "extensionPage" | "offscreen" | "contentScript";

/** What `contexts.create` takes: a kind, and either a registered `documentId` or the fields of a new document. */
export interface BrowserContextOptions extends Partial<BrowserDocumentOptions> {
  kind: BrowserContextKind;
  /** Default `test-context-<n>`. */
  contextId?: string;
  /** For an `extensionPage`. Default `TAB`. */
  contextType?: `${"TAB" | "POPUP" | "SIDE_PANEL" | "DEVELOPER_TOOLS"}`;
}

/** A context as `runtime.getContexts` gives it, with its kind and URL. A content script has no `contextType`. */
export interface BrowserContextInfo extends Omit<ExtensionContext, "contextType"> {
  contextType?: ExtensionContext["contextType"];
  kind: BrowserContextKind;
  url: string;
}

/** A `runtime.ContextFilter`, plus `kinds`. A context must match every field, each by any value in its list. */
export interface BrowserContextFilter {
  kinds?: readonly BrowserContextKind[];
  contextIds?: readonly string[];
  contextTypes?: readonly ExtensionContext["contextType"][];
  documentIds?: readonly string[];
  documentOrigins?: readonly string[];
  documentUrls?: readonly string[];
  frameIds?: readonly number[];
  tabIds?: readonly number[];
  windowIds?: readonly number[];
  incognito?: boolean;
}

/** A handle on a registered context. */
export interface BrowserContext {
  /** A copy. */
  readonly info: BrowserContextInfo;
  readonly disposed: boolean;
  /** Aborts when the context is removed. */
  readonly signal: AbortSignal;
  /** The messages that reach this context. Removal drops its listeners. */
  readonly onMessage: BrowserEvent;
  /** Runs `cleanup` when the context is removed. Returns a function that unsubscribes. */
  onDispose(cleanup: () => void): () => void;
  /** Follows `promise`, but rejects if the context is removed first. */
  track<T>(promise: PromiseLike<T>): Promise<T>;
}

/** `harness.contexts`: where the extension's code is said to run. */
export interface BrowserContextsHarness {
  readonly documents: BrowserDocumentsHarness;
  create(options: BrowserContextOptions): BrowserContext;
  get(contextId: string): BrowserContext | undefined;
  /** Oldest first. */
  list(filter?: BrowserContextFilter): readonly BrowserContextInfo[];
  /** Disposes of a context, and leaves its document. An unknown ID is ignored. */
  remove(contextId: string): void;
  /** Cancels injections, clears the executor, and replaces all documents and contexts with the constructor's. */
  reset(): void;
}
