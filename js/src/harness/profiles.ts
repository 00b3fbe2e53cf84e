/** The browser that `installBrowserGlobals` imitates. `custom` leaves the browser's globals to the test. */
export type BrowserProfile = "chrome" | "opera" | "firefox" | "safari" | "custom";

/** Which sidebar API a profile has. */
export type BrowserSidebarFlavor = "sidePanel" | "operaSidebarAction" | "firefoxSidebarAction" | "none";

/** The globals that tell browsers apart. */
export const VENDOR_GLOBALS = ["chrome", "browser", "opr", "safari"] as const;
export type VendorGlobal = (typeof VENDOR_GLOBALS)[number];

export interface Profile {
  readonly globals: readonly VendorGlobal[];
  readonly scheme: string;
  readonly userAgent: string;
  readonly sidebar: BrowserSidebarFlavor;
}

const CHROME = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36";

export const PROFILES: Readonly<Record<Exclude<BrowserProfile, "custom">, Profile>> = {
  chrome: { globals: ["chrome"], scheme: "chrome-extension", userAgent: CHROME, sidebar: "sidePanel" },
  opera: {
    globals: ["chrome", "opr"],
    scheme: "chrome-extension",
    userAgent: `${CHROME} OPR/112.0.0.0`,
    sidebar: "operaSidebarAction",
  },
  firefox: {
    globals: ["chrome", "browser"],
    scheme: "moz-extension",
    userAgent: "Mozilla/5.0 (X11; Linux x86_64; rv:126.0) Gecko/20100101 Firefox/126.0",
    sidebar: "firefoxSidebarAction",
  },
  safari: {
    globals: ["chrome", "browser", "safari"],
    scheme: "safari-web-extension",
    userAgent:
      "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Safari/605.1.15",
    sidebar: "none",
  },
};
