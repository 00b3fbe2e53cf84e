import type { BrowserListenerErrors } from "./listener-errors.js";
import { type BrowserProfile, PROFILES, VENDOR_GLOBALS, type VendorGlobal } from "./profiles.js";

const ENVIRONMENT_GLOBALS = ["window", "document", "location", "navigator"] as const;
const NAMES: readonly string[] = [...VENDOR_GLOBALS, ...ENVIRONMENT_GLOBALS, "consoleError"];

/** Globals to set. A key that is absent is left alone, and `undefined` removes the global. */
export type TestGlobalValues = { [Name in VendorGlobal | (typeof ENVIRONMENT_GLOBALS)[number]]?: unknown } & {
  /** Replaces `console.error`. */
  consoleError?: ((...args: any[]) => void) | undefined;
};

/** Where the code under test believes that it runs, judging by `window` and `location`. */
export type ExtensionContextKind = "extensionPage" | "backgroundPage" | "contentScript" | "serviceWorker" | "none";

/** A context of `harness.contexts`: its handle or its ID. */
export type BrowserContextReference = string | { readonly info: { readonly contextId: string } };

/** Options of `installBrowserGlobals`. */
export interface InstallBrowserGlobalsOptions {
  /** Default `chrome`. */
  profile?: BrowserProfile | undefined;
  /** Default `extensionPage`. */
  context?: ExtensionContextKind | undefined;
  /** `preserve` leaves `window`, `document`, `location` and `navigator` alone, as jsdom needs. Default `simulate`. */
  environment?: "simulate" | "preserve" | undefined;
  /** Overrides, applied last. */
  globals?: TestGlobalValues | undefined;
  /** Diverts listener errors from `console.error` to `harness.listenerErrors`. */
  captureListenerErrors?: boolean | undefined;
  /** Installs the facades of `harness.messaging.forContext` for this context. */
  messageContext?: BrowserContextReference | undefined;
}

/** A registered symbol, because after `jest.resetModules()` a harness may meet another copy of the installer. */
export const INSTALL: unique symbol = Symbol.for("extsim.harness.install");

/** A harness's side of an installation. */
export interface Installation {
  readonly extensionId: string;
  readonly globals: Readonly<Partial<Record<VendorGlobal, object | undefined>>>;
  /** Goes back to the earlier profile. */
  restore(): void;
}

/** What `installBrowserGlobals` needs of a harness. */
export interface InstallableHarness {
  readonly listenerErrors: BrowserListenerErrors;
  /** Switches to `profile`. If it throws, nothing has changed. */
  [INSTALL](profile: BrowserProfile, messageContext: BrowserContextReference | undefined): Installation;
}

type Undo = () => void;

const installed: Undo[][] = [];

/** Sets the given globals, and returns a function that restores them. Restore in reverse order of installation. */
export function installGlobals(values: TestGlobalValues): () => void {
  return install((undo) => setGlobals(values, undo));
}

/** Makes `harness` the browser that the code under test sees. Returns a function that restores the globals. */
export function installBrowserGlobals(
  harness: InstallableHarness,
  options: InstallBrowserGlobalsOptions = {},
): () => void {
  const { profile = "chrome", context = "extensionPage", environment = "simulate", globals = {} } = options;
  checkChoice("profile", profile, [...Object.keys(PROFILES), "custom"]);
  checkChoice("context", context, Object.keys(PAGES));
  checkChoice("environment", environment, ["simulate", "preserve"]);
  if (environment === "preserve") {
    if (options.context !== undefined) {
      throw new Error('environment "preserve" cannot be combined with a simulated context.');
    }
    const name = ENVIRONMENT_GLOBALS.find((name) => Object.hasOwn(globals, name));
    if (name) throw new Error(`environment "preserve" cannot override ${name}.`);
  }

  return install((undo) => {
    const installation = harness[INSTALL](profile, options.messageContext);
    undo.push(installation.restore);

    const values: TestGlobalValues = {};
    const vendor = profile === "custom" ? undefined : PROFILES[profile];
    if (vendor) {
      for (const name of VENDOR_GLOBALS) {
        values[name] = vendor.globals.includes(name) ? (installation.globals[name] ?? {}) : undefined;
      }
    }
    if (environment === "simulate") {
      if (vendor) values.navigator = { userAgent: vendor.userAgent };
      const page = PAGES[context];
      const location = page && locationOf(page, `${(vendor ?? PROFILES.chrome).scheme}://${installation.extensionId}`);
      Object.assign(values, { location, window: location && { location } });
    }
    Object.assign(values, globals);
    if (options.captureListenerErrors) {
      values.consoleError = harness.listenerErrors.divert(values.consoleError ?? console.error);
    }
    setGlobals(values, undo);
  });
}

const PAGES: Record<ExtensionContextKind, string | undefined> = {
  extensionPage: "/index.html",
  backgroundPage: "/_generated_background_page.html",
  contentScript: "https://example.test/content/page.html",
  serviceWorker: undefined,
  none: undefined,
};

function locationOf(page: string, extensionOrigin: string): object {
  const { href, protocol, host, hostname, port, pathname, search, hash } = new URL(page, extensionOrigin);
  // `URL` gives the origin "null" for an extension's scheme.
  const origin = `${protocol}//${host}`;
  return { href, origin, protocol, host, hostname, port, pathname, search, hash };
}

function checkChoice(option: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw new TypeError(`Unknown ${option} "${value}". Use one of ${choices.join(", ")}.`);
}

function setGlobals(values: TestGlobalValues, undo: Undo[]): void {
  for (const [name, value] of Object.entries(values)) {
    checkChoice("global", name, NAMES);
    const [owner, key] = name === "consoleError" ? [console, "error"] : [globalThis, name];
    const before = Object.getOwnPropertyDescriptor(owner, key);
    define(
      owner,
      key,
      value === undefined ? undefined : { value, configurable: true, enumerable: true, writable: true },
    );
    undo.push(() => define(owner, key, before));
  }
}

function define(owner: object, key: string, descriptor: PropertyDescriptor | undefined): void {
  if (descriptor ? Reflect.defineProperty(owner, key, descriptor) : Reflect.deleteProperty(owner, key)) return;
  const advice = key === "window" || key === "location" ? ' Under jsdom, install with environment: "preserve".' : "";
  throw new TypeError(
    `Unable to ${descriptor ? "set" : "remove"} the global "${key}": it is not configurable.${advice}`,
  );
}

/** Runs `apply`, which lists how to undo each of its steps. If it throws, the steps so far are undone. */
function install(apply: (undo: Undo[]) => void): () => void {
  const undo: Undo[] = [];
  try {
    apply(undo);
  } catch (error) {
    const failures = unwind(undo);
    if (failures.length === 0) throw error;
    throw new AggregateError([error, ...failures], "Unable to restore the globals after a failed installation.");
  }
  installed.push(undo);

  return () => {
    if (!installed.includes(undo)) return;
    if (installed.at(-1) !== undo) throw new Error("Restore globals in reverse installation order.");
    installed.pop();
    const failures = unwind(undo);
    if (failures.length > 0) throw new AggregateError(failures, `Unable to restore the globals: ${failures.join(" ")}`);
  };
}

function unwind(undo: Undo[]): unknown[] {
  const failures: unknown[] = [];
  for (const step of undo.reverse()) {
    try {
      step();
    } catch (error) {
      failures.push(error);
    }
  }
  return failures;
}
