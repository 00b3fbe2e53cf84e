// The contract between the harness and whatever runs injected scripts.

/** A page or a frame that a test has registered. */
export interface BrowserDocument {
  documentId: string;
  /** Absolute and normalised. */
  url: string;
  origin: string;
  /** -1 outside a tab. */
  tabId: number;
  /** 0 for a tab's top frame, and by default -1 outside a tab. */
  frameId: number;
  parentFrameId?: number;
  windowId: number;
  incognito: boolean;
}

/** What `contexts.documents.create` takes. Only `url` is required. */
export interface BrowserDocumentOptions extends Partial<Omit<BrowserDocument, "url" | "origin">> {
  url: string;
}

/** The registry of documents. Everything that it returns is a copy. */
export interface BrowserDocumentsHarness {
  create(options: BrowserDocumentOptions): BrowserDocument;
  get(documentId: string): BrowserDocument | undefined;
  /** Oldest first. */
  list(): readonly BrowserDocument[];
  /** Also removes the frames below the document, and disposes of their contexts. An unknown ID is ignored. */
  remove(documentId: string): void;
  /** Runs `cleanup` once, when this live document is removed. Returns a function that unsubscribes. */
  onRemoved(documentId: string, cleanup: () => void): () => void;
}

/** A `scripting.InjectionTarget`. */
export interface BrowserInjectionTarget {
  tabId: number;
  allFrames?: boolean;
  frameIds?: readonly number[];
  documentIds?: readonly string[];
}

/** A document that an injection is for, with the contexts that it had when it was selected. */
export interface BrowserScriptTarget extends Readonly<BrowserDocument> {
  readonly contextIds: readonly string[];
}

export type BrowserScriptWorld = "ISOLATED" | "MAIN";

/** A function travels as its source text, and its arguments as JSON. */
export type BrowserScriptSource =
  | { readonly kind: "function"; readonly source: string; readonly args: readonly unknown[] }
  | { readonly kind: "files"; readonly files: readonly string[] };

/** One target's share of a `scripting.executeScript` call. */
export interface BrowserScriptExecution {
  readonly target: BrowserScriptTarget;
  readonly script: BrowserScriptSource;
  readonly world: BrowserScriptWorld;
  /** Passed on as given. It schedules nothing. */
  readonly injectImmediately: boolean;
  /** Shared by all targets of the call. It aborts when the call fails or is cancelled. */
  readonly signal: AbortSignal;
}

/** Runs a script for one target, and returns its result or a thenable of it. A failure fails the whole call. */
export type BrowserScriptExecutor = (execution: BrowserScriptExecution) => unknown;
