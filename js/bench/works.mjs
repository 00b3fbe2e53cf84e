// The same work for extsim and for each peer. A contender prepares once, and gives a function that does the work once.

import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { folderWith } from "../test/package/project.mjs";

/** @typedef {{ times: number, startsBrowser?: boolean, prepare: () => Promise<() => unknown> }} Contender */

/** @type {(path: string) => string} */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @type {(path: string) => string} */
const read = (path) => fs.readFileSync(here(path), "utf8");

/** @type {(source: string, options?: object) => () => Promise<() => unknown>} */
const injecting = (source, options) => async () => {
  const executor = (await import("extsim/harness/node")).createNodeScriptExecutor(options);
  const { signal } = new AbortController();
  return () => executor({ target: { documentId: "a" }, script: { kind: "function", source, args: [1, 2] }, world: "MAIN", signal });
};

/** @type {(page: any) => Promise<string>} */
const visit = async (page) => {
  await page.locator("#visit").click();
  return page.locator("output").textContent();
};

const SUM = "async (a, b) => ({ sum: a + b })";
const TIMERS = "globalThis.fired = 0; for (let n = 0; n < 10000; n++) setTimeout(() => fired++, n);";
const PAGE = `() => {
  const list = document.body.appendChild(document.createElement("ul"));
  for (let n = 0; n < 1000; n++) {
    const item = list.appendChild(document.createElement("li"));
    item.className = n % 2 ? "odd" : "even";
    item.textContent = "Item " + n;
  }
  for (const item of document.querySelectorAll("ul > .odd")) item.setAttribute("data-seen", "");
  return document.querySelectorAll("[data-seen]").length;
}`;
const SIEVE = `() => {
  const isCrossed = new Uint8Array(2_000_000), primes = [];
  for (let n = 2; n < isCrossed.length; n++) {
    if (isCrossed[n]) continue;
    primes.push({ n });
    for (let multiple = 2 * n; multiple < isCrossed.length; multiple += n) isCrossed[multiple] = 1;
  }
  return JSON.parse(JSON.stringify(primes)).filter(({ n }) => /^1.*7$/.test(n)).length;
}`;

async function reactPopup() {
  const source = `import { createElement as h, useState } from "react"; import { createRoot } from "react-dom/client";
    function Counter() { const [n, set] = useState(0); return [h("button", { id: "visit", onClick: () => set(n + 1) }, "Add"), n > 0 && h("output", null, n)]; }
    createRoot(document.querySelector("main")).render(h(Counter));`;
  const { build } = await import("esbuild");
  const { outputFiles } = await build({ stdin: { contents: source, resolveDir: here(".") }, bundle: true, minify: true, write: false });
  const manifest = { manifest_version: 3, name: "React", version: "1", action: { default_popup: "popup.html" }, background: { service_worker: "worker.js" } };
  return folderWith({
    "manifest.json": JSON.stringify(manifest),
    "worker.js": "",
    "popup.html": '<!doctype html><main></main><script src="popup.js"></script>',
    "popup.js": outputFiles[0].text,
  });
}

/** @type {Contender} */
const isolatedTest = {
  times: 1000,
  async prepare() {
    const { launch } = await import("extsim");
    const options = { extension: here("counter"), sites: { "http://a.test": here("site") } };
    return async () => {
      const browser = await launch(options);
      const answer = await visit(await browser.openTab("http://a.test/"));
      await browser.close();
      return answer;
    };
  },
};

/** @type {{ work: string, peer: string, answer: unknown, must?: number, ours: Contender, theirs: Contender }[]} */
export const WORKS = [
  {
    work: "One isolated test: launch, open a tab, click, message round trip, close",
    peer: "Playwright with a new Chromium",
    answer: "1",
    must: 300,
    ours: isolatedTest,
    theirs: {
      times: 2,
      startsBrowser: true,
      async prepare() {
        const { withChromium } = await import("./chromium.mjs");
        return () =>
          withChromium(here("counter"), async (context) => {
            await context.route("http://a.test/", (route) => route.fulfill({ path: join(here("site"), "index.html") }));
            const page = await context.newPage();
            await page.goto("http://a.test/");
            return visit(page);
          });
      },
    },
  },
  {
    work: "The same test",
    peer: "fake-browser with a new happy-dom window",
    answer: "1",
    must: 1,
    ours: isolatedTest,
    theirs: {
      times: 300,
      async prepare() {
        const [{ fakeBrowser }, { Window }] = await Promise.all([import("@webext-core/fake-browser"), import("happy-dom")]);
        const [worker, content] = ["worker", "content"].map((name) => new Function("chrome", "document", read(`counter/${name}.js`)));
        const html = read("site/index.html");
        return async () => {
          fakeBrowser.reset();
          const { document, happyDOM } = new Window({ url: "http://a.test/" });
          document.write(html);
          worker(fakeBrowser);
          content(fakeBrowser, document);
          document.querySelector("#visit").click();
          await new Promise(setImmediate);
          const answer = document.querySelector("output").textContent;
          await happyDOM.close();
          return answer;
        };
      },
    },
  },
  {
    work: "One injection into a fresh realm",
    peer: "node:vm",
    answer: { sum: 3 },
    must: 2,
    ours: { times: 3000, prepare: injecting(SUM) },
    theirs: {
      times: 1500,
      prepare: async () => async () => {
        const context = vm.createContext({}, { codeGeneration: { strings: false, wasm: false } });
        return JSON.parse(await vm.runInContext(`(${SUM})(1, 2).then(JSON.stringify)`, context));
      },
    },
  },
  {
    work: "10,000 guest timers with a timeout set",
    peer: "node:vm with `timeout`",
    answer: 10_000,
    must: 30,
    ours: {
      times: 30,
      async prepare() {
        const { createNodeScriptRuntime } = await import("extsim/harness/node");
        return async () => {
          const [runtime, place] = [createNodeScriptRuntime({ clock: true, timeout: 1000 }), { documentId: "a" }];
          runtime.evaluate(place, { source: TIMERS });
          await runtime.clock.advance(10_000);
          const fired = await runtime.executor({ target: place, world: "ISOLATED", script: { kind: "function", source: "() => fired", args: [] }, signal: new AbortController().signal });
          runtime.dispose();
          return fired;
        };
      },
    },
    theirs: {
      times: 2,
      // Each timer is a run of its own, so that its microtasks follow it and the timeout covers both.
      prepare: async () => () => {
        const context = vm.createContext({}, { microtaskMode: "afterEvaluate" });
        vm.runInContext(`const due = []; globalThis.setTimeout = (work, delay) => due.push([delay, work]); ${TIMERS} due.sort((a, b) => b[0] - a[0])`, context, { timeout: 1000 });
        const next = new vm.Script("due.pop()[1](), due.length");
        while (next.runInContext(context, { timeout: 1000 }));
        return context.fired;
      },
    },
  },
  {
    work: "Create a 1,000-element page, query it, change it",
    peer: "jsdom",
    answer: 500,
    must: 5,
    ours: { times: 200, prepare: injecting(PAGE, { html: "<!doctype html>" }) },
    theirs: {
      times: 40,
      async prepare() {
        const { JSDOM } = await import("jsdom");
        return () => {
          const { window } = new JSDOM("<!doctype html>", { runScripts: "outside-only" });
          const answer = window.eval(`(${PAGE})()`);
          window.close();
          return answer;
        };
      },
    },
  },
  {
    work: "Open a React popup and click, code cached",
    peer: "Playwright with a new Chromium",
    answer: "1",
    must: 50,
    ours: {
      times: 100,
      async prepare() {
        const [{ launch }, extension] = await Promise.all([import("extsim"), reactPopup()]);
        return async () => {
          const browser = await launch({ extension });
          const answer = await visit(await browser.openPopup());
          await browser.close();
          return answer;
        };
      },
    },
    theirs: {
      times: 2,
      startsBrowser: true,
      async prepare() {
        const [{ withChromium }, extension] = await Promise.all([import("./chromium.mjs"), reactPopup()]);
        return () =>
          withChromium(extension, async (context, id) => {
            const page = await context.newPage();
            await page.goto(`chrome-extension://${id}/popup.html`);
            return visit(page);
          });
      },
    },
  },
  {
    work: "CPU-heavy guest code: a sieve, JSON and regular expressions",
    peer: "node:vm",
    answer: 20_037,
    ours: { times: 2, prepare: injecting(SIEVE) },
    theirs: { times: 8, prepare: async () => () => vm.runInNewContext(`(${SIEVE})()`) },
  },
];
