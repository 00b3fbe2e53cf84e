import assert from "node:assert/strict";
import { createPluginHost, definePlugin } from "extsim/plugin";

export const PORT_GRANTS = ["workspace.read", "workspace.write", "backend.invoke"];

export const manifest = (fields) => ({
  manifestVersion: 2,
  id: "clerk",
  publisher: "example",
  name: "Clerk",
  version: "1.0.0",
  protocolVersion: 1,
  entry: "./plugin.mjs",
  runtime: "workspace",
  capabilities: ["commands"],
  permissions: PORT_GRANTS,
  supportedHosts: ["test-host", "workspace-host"],
  license: "MIT",
  source: { visibility: "open", licenseFile: "LICENSE" },
  ...fields,
});

export const plugin = (activate = () => {}, fields) => definePlugin(manifest(fields), activate);

export const command = (id, fields) => ({ id, title: id, ...fields });

export const INVALID = { name: "PluginSdkError", code: "invalid_contract" };
export const OVER_BUDGET = { code: "budget_exceeded" };
export const DISPOSED = { code: "disposed" };

/** Lets every pending microtask run. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function deferred() {
  const result = {};
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

/** A runtime whose timers the test can see, and fires by hand. */
export function manualRuntime() {
  const timers = new Set();
  const runtime = {
    now: () => 0,
    setTimeout(callback, delayMs) {
      const timer = { callback, delayMs };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => timers.delete(timer),
    randomUUID: () => crypto.randomUUID(),
  };
  const fire = () => timers.forEach((timer) => timers.delete(timer) && timer.callback());
  return { runtime, fire, delays: () => [...timers].map(({ delayMs }) => delayMs) };
}

/** A host with the plugin `clerk` active. `run(handler)` registers a command and executes it. */
export async function start(options, fields) {
  const { runtime, fire, delays } = manualRuntime();
  const host = createPluginHost({ grants: PORT_GRANTS, runtime, ...options });
  let context;
  await host.activate(plugin((given) => void (context = given), fields));
  let count = 0;
  const run = (handler, callOptions) => {
    const id = `run${count++}`;
    context.registerCommand(command(id), handler);
    return host.executeCommand("clerk", id, null, callOptions);
  };
  return { host, context, run, fire, delays };
}

export function assertDeeplyFrozen(value) {
  if (typeof value !== "object" || value === null) return;
  assert.ok(Object.isFrozen(value));
  Object.values(value).forEach(assertDeeplyFrozen);
}

export const manifestV1 = (fields) => {
  const { runtime: _, source: __, ...common } = manifest({
    manifestVersion: 1,
    capabilities: ["diagnostics"],
    permissions: ["document.read"],
    supportedHosts: ["test-host"],
  });
  return { ...common, ...fields };
};

const source = (fields) => manifest({ source: { visibility: "closed", licenseFile: "LICENSE", ...fields } });

export const GOOD_MANIFESTS = [
  manifest(),
  manifestV1(),
  manifest({ id: "a.b-c_9", name: "😀".repeat(128), version: "0.1.0-rc.1+build.5", entry: "./dist/a_b/x.min.mjs" }),
  manifest({ runtime: "ui", permissions: ["document.read", "settings.read"] }),
  manifest({ permissions: [], capabilities: ["completion", "completion-resolve", "settings", "diagnostics"] }),
  manifest({ license: "(MIT OR Apache-2.0) AND GPL-2.0+ WITH Classpath-exception-2.0" }),
  manifest({ display: { label: "Clerk", order: -3, labelKey: "clerk.label", accessibility: { shortcut: "Ctrl+K" } } }),
  source({ licenseFile: "./legal/LICENSE.md", repository: "https://example.com/clerk.git" }),
];

/** Each with the field that its error must name. */
export const BAD_MANIFESTS = [
  ...Object.entries({
    manifestVersion: [0, 3, "2"],
    id: ["", "Clerk", "9lives", "a..b", "a-", "a".repeat(129), 7, undefined],
    publisher: ["Example Inc"],
    name: ["", "n".repeat(129)],
    version: ["1.0", "01.0.0", "1.0.0-01", "v1.0.0", "1.0.0\n", `1.0.0-${"a".repeat(59)}`],
    entry: ["plugin.mjs", "./plugin.js", "./../plugin.mjs", "./a.b/plugin.mjs", `./${"a".repeat(251)}.mjs`],
    capabilities: [[], ["commands", "commands"], ["themes"], ["completion-snippets"], "commands"],
    permissions: [["network"], ["backend.invoke", "backend.invoke"], undefined],
    supportedHosts: [[], ["browser"]],
    license: ["", "MIT OR", "MIT/X11", "x".repeat(513)],
    runtime: ["node", undefined],
    source: [undefined, null],
    display: [{ color: "red" }, { order: 0.5 }, { order: 1e7 }, { label: "" }, { labelKey: "constructor" }, { accessibility: { x: 1 } }],
    homepage: ["https://example.com"],
  }).flatMap(([field, values]) => values.map((value) => [field, manifest({ [field]: value })])),
  ...PORT_GRANTS.concat("secrets.resolve").map((name) => ["permissions", manifest({ runtime: "ui", permissions: [name] })]),
  ...Object.entries({
    visibility: ["public"],
    licenseFile: ["", "../LICENSE", "/LICENSE", "a//b", "a\\b", "././LICENSE"],
    repository: ["http://a.example", "https://me@a.example", "https://a.example/?q", "https://a.example/#top", "a.example"],
  }).flatMap(([field, values]) => values.map((value) => [field, source({ [field]: value })])),
  ...Object.entries({
    capabilities: ["commands"],
    permissions: ["workspace.read"],
    supportedHosts: ["workspace-host"],
    license: "MIT OR ISC",
    runtime: "workspace",
    display: {},
  }).map(([field, value]) => [field, manifestV1({ [field]: value })]),
];
