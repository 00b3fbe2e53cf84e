import { type Browser, launch, type Page } from "extsim";

await using browser: Browser = await launch({ extension: new URL("file:///dist"), storage: { local: { a: 1 } } });
const tab: Page = await browser.openTab("http://a.test/");
await tab
  .getByRole("listitem")
  .filter({ hasText: /tea/ })
  .getByRole("button", { name: "Add" })
  .click({ timeout: "1s" });

export const length: number = await tab.evaluate(async (text) => text.length, "abc", { world: "isolated" });
export const messages: string[] = browser.takeErrors().map((error) => error.message);

// @ts-expect-error: the result is a number
export const text: string = await browser.worker.evaluate(() => 1);
// @ts-expect-error: there is no such area
await browser.storage("cloud");
