import type {
  BrowserDocumentsHarness,
  BrowserScriptExecution,
  BrowserScriptTarget,
  BrowserScriptWorld,
} from "../scripting-types.js";

/** What an injected script threw, or why its promise was rejected. The result for that target is `null`. */
export interface NodeScriptException {
  readonly target: BrowserScriptTarget;
  /** The thrown value's `name` if that is a string, and otherwise `Error`. */
  readonly name: string;
  /** Its `message` if that is a string, and otherwise the value as a string. */
  readonly message: string;
}

/** One call of a `console` method in the guest. */
export interface NodeScriptConsoleMessage {
  readonly documentId: string;
  readonly world: BrowserScriptWorld;
  readonly level: "debug" | "log" | "info" | "warn" | "error";
  /** The arguments, formatted and joined. */
  readonly text: string;
}

/** The options that the executor and the runtime share. All are off by default. */
export interface NodeScriptOptions {
  /**
   * Wall-clock milliseconds, from 1 to 2147483647, for each entry into the guest with its microtasks. Waiting for a
   * promise does not count.
   */
  readonly timeout?: number;
  /**
   * A budget for each entry that ends at the same point on every machine. A step is about one call or one branch.
   * Steps are counted 10,000 at a time.
   */
  readonly maxSteps?: number;
  /** The most bytes that one realm's heap may hold. An empty realm takes about 200,000. */
  readonly maxMemory?: number;
  /** The folder from which `executeScript({ files })` loads, as a path or a `file:` URL. */
  readonly root?: string | { readonly href: string };
  /** Gives the guest a `window` and a `document` parsed from this markup, whose own scripts do not run. */
  readonly html?: string;
  /** Runs functions that Istanbul has instrumented, and adds their counts to the host's `__coverage__`. */
  readonly coverage?: boolean;
  /** Called synchronously for each script exception. If it throws, the request fails. */
  readonly onScriptError?: (exception: NodeScriptException) => void;
  /** Receives the guest's console output when the entry that wrote it ends. If it throws, that entry's call fails. */
  readonly onConsole?: (message: NodeScriptConsoleMessage) => void;
}

export interface NodeScriptExecutorOptions extends NodeScriptOptions {
  /**
   * JSON data that each realm gets its own copy of. A dictionary is checked and copied at once. A function is called
   * for each execution.
   */
  readonly globals?:
    | Readonly<Record<string, unknown>>
    | ((target: BrowserScriptTarget) => Readonly<Record<string, unknown>>);
}

export interface NodeScriptRuntimeOptions extends NodeScriptOptions {
  /** Binds the runtime to a harness's `contexts.documents`, so that a realm goes when its document does. */
  readonly documents?: Pick<BrowserDocumentsHarness, "get" | "onRemoved">;
  /** Gives the guest timers, `performance` and a virtual `Date`. `true` means `{ epoch: 0 }`. */
  readonly clock?: true | NodeScriptClockOptions;
}

export interface NodeScriptClockOptions {
  /** Where virtual time starts, in whole milliseconds since 1970. The default is 0. */
  readonly epoch?: number;
}

export interface NodeScriptClockRunOptions {
  /** How many callbacks may fire before the call throws. The default is 10,000. */
  readonly maxTimers?: number;
}

/** Virtual time, shared by the realms of one runtime. It moves only when it is told to. */
export interface NodeScriptClock {
  /** Milliseconds since 1970. */
  readonly now: number;
  /** Fires each timer that is due up to and including `now + ms`, new ones too, and ends at that time. */
  advance(ms: number): void;
  /** Fires timers until none is left. */
  runAll(options?: NodeScriptClockRunOptions): void;
}

/** Names one realm of a runtime. */
export interface NodeScriptRealm {
  readonly documentId: string;
  /** The default is `ISOLATED`. */
  readonly world?: BrowserScriptWorld;
}

export interface NodeScriptBootstrap {
  /** A classic script, such as a finished bundle. */
  readonly source: string;
  /** Its name in errors and stacks. The default is `bootstrap.js`. */
  readonly filename?: string;
}

/** Keeps a realm for each document and world, made on first use. */
export interface NodeScriptRuntime {
  /** For `scripting.setExecutor`, or for direct calls. It never throws. */
  readonly executor: (execution: BrowserScriptExecution) => Promise<unknown>;
  /** Live realms. Invalidated ones do not count. */
  readonly realmCount: number;
  /** Unsettled executor calls, one for each target. */
  readonly pendingExecutions: number;
  /** Present with the `clock` option. */
  readonly clock: NodeScriptClock | undefined;
  /**
   * Runs a classic script and its microtasks. Later scripts and injections see what it declares. If it fails, it
   * throws and invalidates the realm. If it succeeds, it recovers an invalidated one.
   */
  evaluate(realm: NodeScriptRealm, bootstrap: NodeScriptBootstrap): void;
  /** Rejects pending calls and frees every realm. It is final, and may be repeated. */
  dispose(): void;
}
