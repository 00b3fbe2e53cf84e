// The same popup, written with each framework and bundled from npm, under `extsim run`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { compile } from "svelte/compiler";
import { folderWith, node, outputOf } from "../package/project.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const svelte = {
  name: "svelte",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.svelte$/ }, ({ path }) => ({
      contents: compile(fs.readFileSync(path, "utf8"), { css: "injected" }).js.code,
    })),
};

async function bundle(entry, mode) {
  const { outputFiles } = await build({
    entryPoints: [here(`popups/${entry}`)],
    bundle: true,
    write: false,
    minify: mode === "production",
    jsx: "automatic",
    conditions: [mode],
    define: { "process.env.NODE_ENV": JSON.stringify(mode) },
    plugins: [svelte],
  });
  return outputFiles[0].text;
}

const FILES = {
  "manifest.json": JSON.stringify({
    manifest_version: 3,
    name: "Notes",
    version: "1.0",
    permissions: ["storage"],
    action: { default_popup: "popup.html" },
    background: { service_worker: "worker.js" },
  }),
  "extsim.json": JSON.stringify({ storage: { local: { notes: ["tea"] } } }),
  "worker.js": "chrome.storage.onChanged.addListener(({ notes }) => console.log(JSON.stringify(notes.newValue)));",
  "popup.html": '<!doctype html><div id="app"></div><script src="popup.js"></script><script type="module" src="user.js"></script>',
  "user.js": fs.readFileSync(here("popups/user.js"), "utf8"),
};

for (const entry of ["react.jsx", "vue.js", "svelte.js", "lit.js", "jquery.js"]) {
  for (const mode of ["production", "development"]) {
    test(`${entry}, built for ${mode}, renders, handles a click and saves`, async () => {
      const folder = folderWith({ ...FILES, "popup.js": await bundle(entry, mode) });
      const output = outputOf(node([here("../../bin/extsim.js"), "run", folder, "--popup", "--json"]));
      const lines = output.trim().split("\n").map((line) => JSON.parse(line));
      assert.deepEqual(lines.filter(({ level }) => level === "log").map(({ text }) => JSON.parse(text)), [
        { items: ["tea"], disabled: true, margin: "4px" },
        ["tea", "milk"],
        { items: ["tea", "milk"], disabled: false, margin: "4px" },
      ]);
    });
  }
}
