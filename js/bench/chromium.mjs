// A new Chromium with an extension, as Playwright's guide for extensions starts one.

import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

/**
 * @template T
 * @param {string} extension
 * @param {(context: import("playwright-core").BrowserContext, id: string) => Promise<T>} use
 */
export async function withChromium(extension, use) {
  const profile = fs.mkdtempSync(join(tmpdir(), "extsim-bench-"));
  const args = [`--disable-extensions-except=${extension}`, `--load-extension=${extension}`, "--host-resolver-rules=MAP * ~NOTFOUND"];
  const context = await chromium.launchPersistentContext(profile, { executablePath, args });
  try {
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
    return await use(context, new URL(worker.url()).host);
  } finally {
    await context.close();
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
