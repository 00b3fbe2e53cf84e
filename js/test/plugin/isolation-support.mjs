import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { createScenarioHost, loadPlugin } from "extsim/plugin/testing";
import { manifest } from "../../../examples/plugins/manifest.mjs";

const root = mkdtempSync(join(tmpdir(), "extsim-"));
after(() => rmSync(root, { recursive: true }));

const grants = ["document.read", "diagnostics.publish", "workspace.read", "backend.invoke", "secrets.resolve"];
export const MANIFEST = manifest({ id: "p", name: "P", capabilities: ["commands", "diagnostics"], permissions: grants });

/** Writes files to a new folder, and gives the path of the first. */
export function write(files) {
  const folder = mkdtempSync(join(root, "plugin é "));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, Object.keys(files)[0]);
}

/** A plugin whose `activate` is `body`, on line 2. There `c` is the context, and `on(id, handler)` adds a command. */
export function source(body, head = "") {
  return `${head} export default { manifest: ${JSON.stringify(MANIFEST)}, activate(c) { const on = (id, run, more) => c.registerCommand({ id, title: id, ...more }, run);\n${body}\n} };`;
}

export async function activate(plugin, options) {
  const s = createScenarioHost({ grants, files: { "a.txt": "a" }, backends: { echo: 1 }, ...options });
  await s.host.activate(plugin);
  return { ...s, plugin, run: (id, input = null, more = undefined) => s.host.executeCommand("p", id, input, more) };
}

export async function start(body, limits, options) {
  return activate(await loadPlugin(write({ "p.mjs": source(body) }), limits), options);
}
