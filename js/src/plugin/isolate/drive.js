// `extsim run plugin.mjs`: a plugin's whole life, told in the host's realm, whose timers are virtual.

import { PluginSdkError } from "../core/errors.js";
import { ignore } from "../core/model.js";
import { createPluginHost } from "../host/host.js";
import { createSecretResolver } from "../secrets/resolver.js";
import { flushTestMicrotasks } from "../testing/clock.js";
import { createFaultController } from "../testing/faults.js";
import { createMemoryWorkspace } from "../testing/workspace.js";
import { CommandRunner, sleep } from "./drive-commands.js";
import { Reporter } from "./drive-report.js";
import { Storyteller } from "./drive-story.js";
import { isolatePlugin } from "./plugin.js";

/** @import { Plugin, PluginHost } from "../host/types.js" */

/**
 * From crates/extsim-isolate/src/driver.rs.
 * @typedef {object} Stage
 * @property {any} plan
 * @property {any[]} [story] Steps to perform in place of the plan's commands and diagnostics.
 * @property {Record<string, Uint8Array>} [files]
 * @property {(json: string) => void} say
 * @property {import("./plugin.js").Start} start
 */

const SCOPE = { projectId: "project", sessionId: "session" };

/** @param {Stage} stage */
export default function drive(stage) {
  const reporter = new Reporter(stage.say, stage.plan);
  live(stage, reporter).then(
    () => reporter.say({ type: "ended" }),
    (error) => reporter.say({ type: "ended", refusal: error.message }),
  );
}

/**
 * Rejects if the user's input is at fault.
 * @param {Stage} stage
 * @param {Reporter} reporter
 */
async function live(stage, reporter) {
  const plugin = await load(stage, reporter);
  if (!plugin) return;
  const { plan } = stage;
  const { manifest } = plugin;
  const { host, faults, workspace, lendSecret } = createHost(stage, plugin, reporter);
  // Before any output, since the host may refuse it.
  if (plan.document) host.setDocument({ ...plan.document, modelVersion: 1, workspaceRevision: "1" });
  reporter.loaded(manifest);

  const commands = new CommandRunner(host, manifest.id, reporter, lendSecret);
  const activate = (/** @type {any} */ context) => plugin.activate(commands.intercept(reporter.watch(context)));
  const start = () => host.activate({ manifest, activate });
  try {
    if (!(await reporter.attempt("activation", start))) return;
    if (stage.story) {
      reporter.say({ type: "activated", commands: host.listCommands(), permissions: manifest.permissions });
      const cast = { plan, pluginId: manifest.id, host, faults, workspace, commands, reporter, activate: start };
      return await new Storyteller(cast).tell(stage.story);
    }
    const runs = plan.commands.map((/** @type {[string, unknown]} */ [id, input]) => commands.prepare(id, input));
    for (const run of runs) await run();
    if (plan.document) await reporter.attempt("diagnostics", () => diagnose(host, plan.document.uri, reporter));
    // The second wait is for the timers that are due at the very end.
    if (plan.lingerMs) await sleep(plan.lingerMs).then(() => sleep(0));
  } finally {
    host.dispose();
    faults.dispose();
    await flushTestMicrotasks();
    reporter.flush();
  }
}

/** @param {Stage} stage @param {Reporter} reporter */
async function load({ start }, reporter) {
  try {
    return await isolatePlugin(start, {
      log: (event) => reporter.log(event),
      thrown: (failure) => (reporter.thrown = failure),
      died: (failure) => reporter.died(failure),
      leaked: (timer) => reporter.leaked(timer),
    });
  } catch (error) {
    if (error instanceof PluginSdkError && error.code !== "budget_exceeded") {
      throw new Error(`cannot load the plugin: ${error.message}`, { cause: error });
    }
    reporter.failed("loading", error);
    return undefined;
  }
}

/** @param {Stage} stage @param {Plugin} plugin @param {Reporter} reporter */
function createHost({ plan, files }, { manifest }, reporter) {
  const owner = { pluginId: manifest.id, workspaceId: SCOPE.projectId };
  const faults = createFaultController();
  for (const fault of plan.faults) faults.enqueue(fault);
  /** @type {(operation: string, answer: () => any, options: {signal?: AbortSignal}) => Promise<any>} */
  const answer = (operation, answer, { signal }) => faults.invoke(operation, answer, { signal });

  /** @type {Map<string, Uint8Array>} */
  const secretBytes = new Map();
  const secrets = createSecretResolver({
    resolve: ({ secretId }, options) =>
      reporter.waitFor(answer("secret.resolve", () => secretBytes.get(secretId), options)),
    authorize: () => true,
  });
  /** @param {string} text @param {string} commandId */
  const lendSecret = (text, commandId) => {
    const secretId = `secret-${secretBytes.size}`;
    secretBytes.set(secretId, new TextEncoder().encode(text));
    return secrets.issue({ ...owner, secretId, commandIds: [commandId], ttlMs: 3_600_000 });
  };

  const noSettings = { schemaVersion: 1, ...owner, definitionVersion: 1, revision: 0, values: {}, sources: {} };
  const workspace = files && createMemoryWorkspace({ files, faults });
  const host = createPluginHost({
    hostId: manifest.supportedHosts.some((id) => id === "workspace-host") ? "workspace-host" : "test-host",
    scope: SCOPE,
    grants: plan.grants,
    workspace: workspace?.port,
    backends: Object.fromEntries(
      Object.entries(plan.backends).map(([name, value]) => [
        name,
        (/** @type {unknown} */ _, /** @type {any} */ options) => answer(`backend.${name}`, () => value, options),
      ]),
    ),
    settings: {
      [manifest.id]: {
        read: (_, options) => answer("settings.read", () => noSettings, options),
        subscribe: () => ({ dispose: ignore }),
      },
    },
    secrets,
    jobs: true,
    binaryArtifacts: true,
  });
  return { host, faults, workspace, lendSecret };
}

/** @param {PluginHost} host @param {string} url @param {Reporter} reporter */
async function diagnose(host, url, reporter) {
  for (const { range, severity, message, code } of (await host.requestDiagnostics()).diagnostics) {
    const location = { url, line: range.start.line + 1, column: range.start.character + 1 };
    reporter.say({ type: "diagnostic", severity, message, code: code?.toString(), ...location });
  }
}
