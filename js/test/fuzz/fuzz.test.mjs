// Whatever it is given, extsim answers or refuses, and never panics.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "extsim";
import { createTestReplay } from "extsim/plugin/testing";
import { extensionWith } from "../launch/support.mjs";
import { folderWith, node, repository } from "../package/project.mjs";
import { mutate, seeds } from "./mutate.mjs";

const read = (path) => fs.readFileSync(join(repository, path), "utf8");

/** Gives whether `work` was accepted. The addon reports a panic with this code. */
const survives = (what, work) =>
  work().then(() => true, (error) => (assert.notEqual(error.code, "GenericFailure", `${what}: ${error.message}`), false));

/** A test that only ever sees refusals has not got past the first check. */
async function fuzz(usual, attempt) {
  let accepted = 0;
  for (const seed of seeds(usual)) accepted += await survives(`seed ${seed}`, () => attempt(seed));
  assert.ok(accepted > 0, "every case was refused");
}

async function inBrowser(options, use) {
  const browser = await launch({ maxSteps: 3e6, maxMemory: 1e8, ...options });
  try {
    return await use(browser);
  } finally {
    await survives("close", () => browser.close());
  }
}

const PAGE = `<!doctype html><style>p { color: red }</style><form><input name=a><select><option>1</select><textarea></textarea><button>b</button></form>
  <p>a<b>c</b><a href="#x">d</a></p><table><tr><td>1</table><svg><a/></svg><template><i></i></template><dialog></dialog><details><summary></summary></details>
  <div contenteditable><template shadowrootmode=open><slot></slot></template>e</div><img><iframe></iframe>`;
const PERMISSIONS = `alarms bookmarks browsingData contentSettings contextMenus cookies declarativeContent declarativeNetRequest downloads fontSettings history
  identity idle notifications offscreen privacy proxy readingList scripting search sessions sidePanel storage tabGroups tabs topSites tts userScripts
  webNavigation webRequest`.split(/\s+/);

test("random sequences of DOM, web and chrome.* calls", () => {
  const extension = extensionWith({ "page.html": PAGE }, { permissions: PERMISSIONS });
  const [sites, source] = [{ "http://a.test": folderWith({ "index.html": PAGE }) }, `${read("js/test/fuzz/monkey.js")}; monkey(1500)`];
  return fuzz(12, (seed) =>
    inBrowser({ extension, sites, seed, allowUserScripts: true, shuffle: seed % 2 === 0 }, async (browser) => {
      if (seed % 3 === 0) return browser.worker.evaluate(source);
      const page = await browser.openTab(seed % 3 === 1 ? "page.html" : "http://a.test/");
      return page.evaluate(source, null, { world: seed % 3 === 1 ? "main" : "isolated" });
    }));
});

const MANIFEST = {
  manifest_version: 3,
  name: "__MSG_name__",
  version: "1.2.3",
  default_locale: "en",
  minimum_chrome_version: "100",
  action: { default_popup: "page.html", default_title: "T" },
  background: { service_worker: "worker.js", type: "module" },
  commands: { go: { description: "Go", suggested_key: { default: "Ctrl+Shift+Y" } } },
  content_scripts: [{ matches: ["*://*.a.test:80/a*"], exclude_globs: ["*x?"], js: ["worker.js"], run_at: "document_end", all_frames: true }],
  content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
  externally_connectable: { matches: ["http://a.test/*"] },
  host_permissions: ["http://[::1]/*", "<all_urls>"],
  omnibox: { keyword: "k" },
  optional_permissions: ["tabs"],
  options_ui: { page: "page.html" },
  permissions: ["storage", "sidePanel"],
  side_panel: { default_path: "page.html" },
  web_accessible_resources: [{ resources: ["*.html"], matches: ["https://*/*"] }],
};
const MESSAGES = { name: { message: "A $b$ $1", placeholders: { b: { content: "$2 $$" } } } };

test("damaged manifests, locale files and match patterns", () => {
  const files = { "page.html": "", "worker.js": "chrome.i18n.getMessage('name', ['x']); chrome.runtime.getManifest()" };
  return fuzz(150, async (seed) => {
    const [manifest, messages] = seed % 5 ? [mutate(MANIFEST, seed), MESSAGES] : [MANIFEST, mutate(MESSAGES, seed)];
    const extension = folderWith({ ...files, "manifest.json": JSON.stringify(manifest), "_locales/en/messages.json": JSON.stringify(messages) });
    const use = async (browser) => [await browser.openTab("http://a.test/a"), await browser.possibleActions(), await browser.clickAction()];
    await inBrowser({ extension }, use);
  });
});

const RULES = [
  { id: 1, priority: 2, action: { type: "redirect", redirect: { regexSubstitution: "http://b.test/\\1" } }, condition: { regexFilter: "^http://a\\.test/(r[a-z]{1,3})$" } },
  { id: 2, action: { type: "block" }, condition: { urlFilter: "||a.test^ad*.js|", initiatorDomains: ["a.test"], resourceTypes: ["xmlhttprequest"] } },
  { id: 3, action: { type: "modifyHeaders", requestHeaders: [{ header: "cookie", operation: "append", value: "a" }] }, condition: { requestDomains: ["a.test"] } },
  { id: 4, action: { type: "redirect", redirect: { transform: { host: "b.test", port: "81", path: "/p", queryTransform: { removeParams: ["q"] } } } }, condition: { urlFilter: "?q=" } },
];

test("damaged request rules", () => {
  const extension = extensionWith({}, { permissions: ["declarativeNetRequest"], host_permissions: ["<all_urls>"] });
  const apply = async (addRules) => {
    await chrome.declarativeNetRequest.updateSessionRules({ addRules });
    await Promise.allSettled(["red", "ad1.js", "?q=1"].map((path) => fetch(`http://a.test/${path}`)));
  };
  return fuzz(150, (seed) => inBrowser({ extension }, (browser) => browser.worker.evaluate(apply, mutate(RULES, seed))));
});

test("damaged replay files", () => {
  const file = join(folderWith(), "replay.json");
  const sample = JSON.parse(read("crates/extsim-cli/tests/replays/departures-v1.json"));
  const statuses = seeds(30).map((seed) => {
    fs.writeFileSync(file, JSON.stringify(seed % 4 ? { ...sample, story: mutate(sample.story, seed) } : mutate(sample, seed)));
    const { status, stderr } = node(["js/bin/extsim.js", "replay", file], { cwd: repository });
    assert.ok([0, 1, 2].includes(status), `seed ${seed}: ${stderr}`);
    return status;
  });
  assert.ok(statuses.includes(1) && statuses.includes(2));
});

test("damaged plugin traces", async () => {
  const sample = JSON.parse(read("js/test/plugin/samples/trace-v1.json"));
  for (const seed of seeds(200)) {
    const open = async () => createTestReplay(mutate(sample, seed), { seed: 3, fixtureVersion: 1, fixtures: [] });
    assert.equal(await survives(`seed ${seed}`, open), false);
  }
});
