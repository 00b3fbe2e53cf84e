import { createPluginHost, definePlugin, ErrorCode, type PluginManifest, PluginSdkError, type WorkspacePort } from "extsim/plugin";
import { type DataSchema, DataValidationError } from "extsim/plugin/data-schema";
import { createDiagnosticSession, profileHost } from "extsim/plugin/diagnostics";
import { JOB_LIMITS } from "extsim/plugin/jobs";
import { createSecretResolver } from "extsim/plugin/secrets";
import { createSettingsStore } from "extsim/plugin/settings";
import { createScenarioHost, createTestClock, loadPlugin } from "extsim/plugin/testing";

declare const manifest: PluginManifest;

const inputSchema: DataSchema = { schemaVersion: 1, schema: { type: "string" } };
const plugin = definePlugin(manifest, ({ registerCommand, workspace }) =>
  registerCommand<string>({ id: "clear", title: "Clear", inputSchema }, async (path, { signal }) => {
    const { revision } = await workspace.readFile(path, { signal });
    // @ts-expect-error: a write needs an expected revision
    await workspace.writeFile(path, "", { signal });
    return workspace.writeFile(path, "", { expectedRevision: revision, signal });
  }),
);

const workspace: WorkspacePort = { readFile: (path) => ({ path, content: "", revision: "1" }) };
const host = createPluginHost({
  grants: ["workspace.read"],
  workspace,
  runtime: createTestClock().runtime,
  settings: { clerk: createSettingsStore({ schemaVersion: 1, pluginId: "clerk", version: 1, settings: {} }) },
  secrets: createSecretResolver({ resolve: () => new Uint8Array(1), authorize: () => true }),
});
await profileHost(host, createDiagnosticSession({ enabled: true })).activate(plugin);

const scenario = createScenarioHost({ files: { "a.txt": "text" }, jobs: true });
scenario.faults.enqueue({ operation: "file.read", kind: "delay", delayMs: JOB_LIMITS.defaultTimeoutMs });

await scenario.host.activate(await loadPlugin("plugin.mjs", { seed: 7, maxSteps: 1e6 }));
// @ts-expect-error: a seed is a number
await loadPlugin("plugin.mjs", { seed: "7" });

export function explain(error: unknown): string | boolean {
  if (error instanceof DataValidationError) return error.path;
  return error instanceof PluginSdkError && error.code === ErrorCode.CONFLICT;
}

// @ts-expect-error: there is no such grant
host.replaceGrants(["network"]);
// @ts-expect-error: there is no such fault
scenario.faults.enqueue({ operation: "file.read", kind: "explode" });
