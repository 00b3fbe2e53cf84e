import { Capabilities, SIDEBARS } from "./capabilities.js";
import { createClock } from "./clock.js";
import type { BrowserContextsHarness } from "./context-types.js";
import { deepCopy } from "./copy.js";
import { Driver, attempt } from "./driver.js";
import { DEFAULT_EXTENSION_ID, createManifestFixture, createMessageSenderFixture } from "./fixtures.js";
import { type BrowserContextReference, INSTALL, type Installation } from "./globals.js";
import type { BrowserHarness, BrowserHarnessOptions } from "./harness-types.js";
import { BrowserListenerErrors } from "./listener-errors.js";
import { Listeners } from "./listeners.js";
import { createMessaging } from "./messaging/index.js";
import { addOffscreenControls } from "./offscreen.js";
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
  const capabilities = new Capabilities(surface);
  const origin = `chrome-extension://${extensionId}`;
  const sender = options.messageSender ?? createMessageSenderFixture({ id: extensionId, origin, url: `${origin}/background.html` });
  const messaging = createMessaging(driver, surface, registry, deepCopy(sender));
  const offscreen = addOffscreenControls(surface, driver, registry);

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
    reset: () => resetAll("contexts", [() => scripting.reset(), offscreen.reset, () => registry.clear(), () => registry.restore()]),
  };

  // Pending work goes first and history last, since cancelling and cleaning up run the test's code.
  const pending = [scripting, offscreen, { reset: () => registry.clear() }, messaging];
  const parts = [...pending, clock, driver, listeners, capabilities, surface, listenerErrors];
  const harness: Record<string | symbol, any> = {
    clock,
    contexts,
    listenerErrors,
    capabilities: capabilities.control,
    delays: createDelays(surface),
    messaging: messaging.control,
    sidebar: createSidebar(surface, capabilities),
    get calls() {
      return surface.methods.calls;
    },
    reset: () => resetAll("harness", parts.map((part) => () => part.reset())),
    [INSTALL](profile: BrowserProfile, messageContext: BrowserContextReference | undefined): Installation {
      const { chrome, browser } = messageContext === undefined ? harness : messaging.control.forContext(messageContext);
      const earlier = capabilities.scheme;
      if (profile !== "custom") driver.setScheme(PROFILES[profile].scheme);
      const restoreProfile = capabilities.useProfile(profile);
      const restore = () => {
        restoreProfile();
        driver.setScheme(earlier);
      };
      return { extensionId, globals: { chrome, browser, opr: profile === "opera" ? surface.facade("opr") : undefined }, restore };
    },
  };
  defineLazy(harness, "chrome", () => surface.facade("chrome"));
  defineLazy(harness, "browser", () => surface.facade("browser"));
  defineLazy(harness, "configurable", () => {
    const controls = surface.addControls({});
    return { chrome: controls, browser: controls, active: controls };
  });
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

function createSidebar(surface: Surface, capabilities: Capabilities): object {
  const sidebar = {
    get flavor() {
      return capabilities.flavor;
    },
    set flavor(flavor) {
      capabilities.flavor = flavor;
    },
  };
  for (const [path, flavor] of SIDEBARS) defineLazy(sidebar, flavor, () => surface.addControls({}, path));
  return sidebar;
}

/** `@addon-core/browser` waits before it checks a download, and lets a test replace the wait. */
function createDelays(surface: Surface): object {
  const downloadValidation = surface.methods.create({
    name: "delays.downloadValidation",
    invocation: "promise",
    implementation: (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  });
  const key = Symbol.for("@addon-core/browser/download-validation-delay/v1");
  surface.extendFacades("downloads", { [key]: downloadValidation.api });
  return { downloadValidation };
}
