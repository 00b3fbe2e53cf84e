import { Model } from "../core/model.js";
import { createPluginHost, describeOpenWork } from "../host/host.js";
import { createSecretResolver } from "../secrets/resolver.js";
import { createSettingsStore } from "../settings/store.js";
import { createTestClock, flushTestMicrotasks } from "./clock.js";
import { createFaultController } from "./faults.js";
import { leakRecorders, openItems } from "./leaks.js";
import { createTestResources } from "./resources.js";
import { createMemoryWorkspace } from "./workspace.js";

/** @import { CallContext, Runtime } from "../core/types.js" */
/** @import { SettingsPort, SettingsStore } from "../settings/types.js" */
/** @import { Scenario, ScenarioOptions } from "./scenario-types.js" */
/** @import { FaultController } from "./types.js" */

/**
 * One clock, one fault controller and one host, with the fixtures that the options name. Nothing is mounted unless
 * given, and mounting grants nothing.
 * @param {ScenarioOptions} [options]
 * @returns {Scenario}
 */
export function createScenarioHost(options) {
  const model = new Model();
  const { hostId, scope, backends, capabilities } = model.call("scenario.new", options);
  const { seed, start, grants, files, settings: definitions = [], secrets: values, jobStorage } = options ?? {};
  /** @param {string} grant @returns {boolean} */
  const isGranted = (grant) => model.call("scenario.isGranted", grant);

  const clock = createTestClock({ seed, start });
  const { runtime } = clock;
  const faults = createFaultController(runtime);
  const resources = createTestResources();
  const workspace = capabilities.workspace
    ? createMemoryWorkspace({ files, runtime, faults, authorize: (access) => isGranted(`workspace.${access}`) })
    : null;
  const settings = Object.freeze(
    Object.fromEntries(definitions.map((it) => [it.pluginId, createSettingsStore(it, { runtime })])),
  );
  const copies = new Map(Object.entries(values ?? {}).map(([key, bytes]) => [key, new Uint8Array(bytes)]));
  const secrets = values ? serveSecrets(copies, runtime, faults, () => isGranted("secrets.resolve")) : null;

  const host = createPluginHost({
    hostId,
    scope,
    grants,
    runtime,
    workspace: workspace?.port,
    backends: mapValues(backends, (answer, name) => serveBackend(name, answer, faults)),
    settings: mapValues(settings, (store) => serveSettings(store, faults)),
    secrets: secrets ?? undefined,
    jobs: capabilities.jobs,
    binaryArtifacts: capabilities.binaryArtifacts,
    jobStorage,
  });
  openItems.set(host, () => describeOpenWork(host));
  leakRecorders.set(runtime, (leak) => leakRecorders.get(resources)?.(leak));

  /** @type {Scenario} */
  const scenario = {
    host,
    clock,
    faults,
    workspace,
    settings,
    secrets,
    resources,
    capabilities,
    replaceGrants(next) {
      // First, so that a plugin that is being deactivated has lost its access already.
      if (!host.inspect().disposed) model.call("scenario.replaceGrants", next);
      host.replaceGrants(next);
    },
    inspect: () =>
      Object.freeze({
        host: host.inspect(),
        clock: clock.inspect(),
        faults: faults.inspect(),
        workspace: workspace?.inspect() ?? null,
        settings: Object.freeze(mapValues(settings, (store) => store.inspect())),
        secrets: secrets?.inspect() ?? null,
        resources: resources.inspect(),
      }),
    assertClean() {
      const stores = Object.entries(settings).map(([id, store]) => /** @type {const} */ ([`settings of ${id}`, store]));
      const parts = [...Object.entries({ host, clock, faults, workspace, secrets, resources }), ...stores];
      model.call(
        "scenario.assertClean",
        parts.flatMap(([name, part]) => (part ? { name, counts: part.inspect(), open: openItems.get(part)?.() } : [])),
      );
    },
    async dispose() {
      for (const part of [host, faults, workspace, ...Object.values(settings), secrets]) part?.dispose();
      for (const copy of copies.values()) copy.fill(0);
      try {
        await resources.dispose();
      } finally {
        await flushTestMicrotasks();
      }
    },
  };
  return Object.freeze(scenario);
}

/**
 * @template From, To
 * @param {Readonly<Record<string, From>>} object
 * @param {(value: From, key: string) => To} map
 */
function mapValues(object, map) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/**
 * @param {string} name
 * @param {any} answer
 * @param {FaultController} faults
 * @returns {(input: unknown, context: CallContext) => Promise<any>}
 */
function serveBackend(name, answer, faults) {
  return (_, { signal }) => faults.invoke(`backend.${name}`, () => answer, { signal });
}

/**
 * @param {SettingsStore} store
 * @param {FaultController} faults
 * @returns {SettingsPort}
 */
function serveSettings(store, faults) {
  return {
    read: (workspaceId, { signal }) => faults.invoke("settings.read", () => store.read(workspaceId), { signal }),
    subscribe: store.subscribe,
  };
}

/**
 * @param {Map<string, Uint8Array>} secrets
 * @param {Runtime} runtime
 * @param {FaultController} faults
 * @param {() => boolean} authorize
 */
function serveSecrets(secrets, runtime, faults, authorize) {
  /** @param {string} secretId */
  function find(secretId) {
    const secret = secrets.get(secretId);
    if (!secret) throw new Error("the scenario has no such secret");
    return secret;
  }
  return createSecretResolver({
    runtime,
    authorize,
    resolve: ({ secretId }, { signal }) => faults.invoke("secret.resolve", () => find(secretId), { signal }),
  });
}
