// `extsim/vitest`. Vitest cannot be loaded with `require`, so this is the one ES module among the sources.

import { test as base, type TestAPI } from "vitest";
import { type Browser, launch, type LaunchOptions } from "../launch/index.js";

export { expect } from "vitest";

export interface Fixtures {
  /** What `browser` is launched with. Set it with `test.extend`, or with `provide` in Vitest's config. */
  launchOptions: LaunchOptions;
  /** A new browser for each test. It is closed afterwards, which fails the test if the extension has failed. */
  browser: Browser;
}

/** Vitest's `test`, with a `browser` fixture. A test that fails prints the browser's timeline. */
export const test: TestAPI<Fixtures> = base.extend<Fixtures>({
  launchOptions: [{ extension: "dist" }, { injected: true }],
  browser: async ({ launchOptions, onTestFailed }, use) => {
    const browser = await launch(launchOptions);
    onTestFailed(() => console.error(`The browser's timeline:\n${browser.formatTimeline()}`));
    await use(browser);
    await browser.close();
  },
});
