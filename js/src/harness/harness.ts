import { createClock } from "./clock.js";
import type { BrowserContextsHarness } from "./context-types.js";
import { Driver, attempt } from "./driver.js";
import { DEFAULT_EXTENSION_ID, createManifestFixture } from "./fixtures.js";
import { INSTALL, type Installation } from "./globals.js";
import type { BrowserHarness, BrowserHarnessOptions } from "./harness-types.js";
import { BrowserListenerErrors } from "./listener-errors.js";
import { Listeners } from "./listeners.js";
import { type BrowserProfile, PROFILES } from "./profiles.js";
import { Registry } from "./registry.js";
import { Scripting } from "./scripting.js";
import { addStateControls } from "./state.js";
import { Surface, defineLazy } from "./surface.js";

/** Makes a browser for unit tests. Harnesses share nothing, and none touches a global until it is installed. */
export function createBrowserHarness(options: BrowserHarnessOptions = {}): BrowserHarness {
  const { extensionId = DEFAULT_EXTENSION_ID, manifest = createManifestFixture() } = options;
  const driver = new Driver({ ...options, extensionId, manifest, messageSender: undefined });
  const surface = new Surface(driver, extensionId);
  const registry = new Registry(driver);
  const scripting = new Scripting(driver, registry);
  const listeners = new Listeners(surface);
  const listenerErrors = new BrowserListenerErrors();
  const clock = createClock(driver);

  driver.onEvent = (name, args) => listeners.emit(name, args);
  addStateControls(surface, driver, listeners);
  addScriptingControls(surface, driver, scripting);
  surface.extend("runtime", {
    get lastError() {
      return surface.methods.lastError.current;
    },
  });

  const contexts: BrowserContextsHarness = {
    documents: registry.documents,
    create: (options) => registry.create(options),
    get: (id) => registry.get(id),
    list: (filter) => registry.list(filter),
    remove: (id) => registry.remove(id),
    reset: () => resetAll("contexts", [() => scripting.reset(), () => registry.clear(), () => registry.restore()]),
  };

  // Pending work goes first and history last, since cancelling and cleaning up run the test's code.
  const parts = [scripting, { reset: () => registry.clear() }, clock, driver, listeners, surface, listenerErrors];
  let scheme = PROFILES.chrome.scheme;
  const harness: Record<string | symbol, any> = {
    clock,
    contexts,
    listenerErrors,
    get calls() {
      return surface.methods.calls;
    },
    reset: () => resetAll("harness", parts.map((part) => () => part.reset())),
    [INSTALL](profile: BrowserProfile): Installation {
      const earlier = scheme;
      const use = (next: string) => {
        driver.setScheme(next);
        scheme = next;
      };
      if (profile !== "custom") use(PROFILES[profile].scheme);
      return { extensionId, globals: { chrome: harness.chrome, browser: harness.browser }, restore: () => use(earlier) };
    },
  };
  defineLazy(harness, "chrome", () => surface.facade("chrome"));
  defineLazy(harness, "browser", () => surface.facade("browser"));
  return surface.addControls(harness) as BrowserHarness;
}

function addScriptingControls(surface: Surface, driver: Driver, scripting: Scripting): void {
  surface.define("scripting.executeScript", ([injection], reply) => scripting.executeScript(injection, reply));
  surface.extend("scripting", {
    get pendingExecutions() {
      return scripting.pendingExecutions;
    },
    setExecutor: scripting.setExecutor.bind(scripting),
    selectTargets: scripting.selectTargets.bind(scripting),
    cancelExecutions: () => scripting.cancel("test"),
    reset() {
      scripting.reset();
      surface.methods.reset("scripting.");
      driver.run("resetContentScripts");
    },
  });
}

function resetAll(what: string, steps: (() => void)[]): void {
  const errors = attempt(steps);
  if (errors.length > 0) throw new AggregateError(errors, `The ${what} reset completed, but a cleanup failed.`);
}
