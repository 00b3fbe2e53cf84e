// Which members the facades have: all but those that the profile lacks or that a test has taken away.

import { type BrowserProfile, type BrowserSidebarFlavor, PROFILES } from "./profiles.js";
import { type FacadeName, type Surface, memberAt } from "./surface.js";

/** `harness.capabilities`: for tests of feature detection. A path is a dotted name, such as `tabs.group`. */
export interface BrowserCapabilitiesHarness {
  /** Deletes a member from every facade, or puts it there. Its control stays. */
  set(path: string, isPresent: boolean): void;
  has(path: string): boolean;
}

/** Each sidebar API, and the flavor that has it. */
export const SIDEBARS = new Map<string, BrowserSidebarFlavor>([
  ["sidePanel", "sidePanel"],
  ["sidebarAction", "firefoxSidebarAction"],
  ["opr.sidebarAction", "operaSidebarAction"],
]);
const BROWSER_INFO = "runtime.getBrowserInfo";

export class Capabilities {
  readonly control: BrowserCapabilitiesHarness = {
    set: (path, isPresent) => {
      this.#overrides.set(checked(path), isPresent);
      this.#surface.refresh([path]);
    },
    has: (path) => {
      const names = checked(path).split(".");
      return names.every((_, index) => this.#isPresent(names.slice(0, index + 1).join("."), this.activeFacade));
    },
  };

  readonly #surface: Surface;
  readonly #overrides = new Map<string, boolean>();
  /** None until the harness is installed. */
  #profile: BrowserProfile | undefined;
  #flavor: BrowserSidebarFlavor | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
    surface.isPresent = (path, facade) => this.#isPresent(path, facade);
  }

  /** The facade that code which prefers `browser` would pick. */
  get activeFacade(): "chrome" | "browser" {
    return this.#vendor.globals.includes("browser") ? "browser" : "chrome";
  }

  get scheme(): string {
    return this.#vendor.scheme;
  }

  get flavor(): BrowserSidebarFlavor {
    return this.#flavor ?? this.#vendor.sidebar;
  }

  set flavor(flavor: BrowserSidebarFlavor) {
    const flavors = [...SIDEBARS.values(), "none"];
    if (!flavors.includes(flavor))
      throw new TypeError(`Unknown sidebar flavor "${flavor}". Use one of ${flavors.join(", ")}.`);
    this.#become(this.#profile, flavor);
  }

  /** Returns what goes back to the earlier profile. */
  useProfile(profile: BrowserProfile): () => void {
    const [earlier, flavor] = [this.#profile, this.#flavor];
    if (profile !== "custom") this.#become(profile, undefined);
    return () => this.#become(earlier, flavor);
  }

  reset(): void {
    const paths = [...this.#overrides.keys()];
    this.#overrides.clear();
    this.#surface.refresh(paths);
    this.#become(this.#profile, undefined);
  }

  get #vendor() {
    return PROFILES[this.#profile === undefined || this.#profile === "custom" ? "chrome" : this.#profile];
  }

  #become(profile: BrowserProfile | undefined, flavor: BrowserSidebarFlavor | undefined): void {
    [this.#profile, this.#flavor] = [profile, flavor];
    this.#surface.refresh([...SIDEBARS.keys(), BROWSER_INFO]);
  }

  #isPresent(path: string, facade: FacadeName): boolean {
    const override = this.#overrides.get(path);
    if (override !== undefined) return override;
    if (path === BROWSER_INFO) return this.#profile ? this.#profile === "firefox" : facade === "browser";
    return !SIDEBARS.has(path) || SIDEBARS.get(path) === this.flavor;
  }
}

function checked(path: string): string {
  if (typeof path !== "string" || !memberAt(path)) throw new Error(`Unknown browser capability "${path}".`);
  return path;
}
