// One plugin that uses every plugin subpath. `load` is the runner's own `require` or `import`.

const assert = require("node:assert/strict");
const { join } = require("node:path");

const grants = ["backend.invoke", "settings.read"];
const manifest = {
  manifestVersion: 2,
  protocolVersion: 1,
  id: "clerk",
  publisher: "example",
  name: "Clerk",
  version: "1.0.0",
  entry: "./plugin.mjs",
  runtime: "workspace",
  capabilities: ["commands", "settings"],
  permissions: grants,
  supportedHosts: ["workspace-host"],
  license: "MIT",
  source: { visibility: "open", licenseFile: "LICENSE" },
};
const settings = {
  schemaVersion: 1,
  pluginId: "clerk",
  version: 1,
  settings: { currency: { schema: { type: "string", default: "eur" }, scopes: ["user"] } },
};

module.exports = (test, load) => {
  test("a plugin's data, errors and signals are of the test's own realm", async () => {
    const { definePlugin, PluginSdkError } = await load("extsim/plugin");
    const { DataValidationError } = await load("extsim/plugin/data-schema");
    const { createDiagnosticSession, profileHost } = await load("extsim/plugin/diagnostics");
    const { createScenarioHost } = await load("extsim/plugin/testing");

    const scenario = createScenarioHost({ grants, backends: { rates: { eur: 2 } }, settings: [settings] });
    const session = createDiagnosticSession({ enabled: true, now: scenario.clock.now });
    const host = profileHost(scenario.host, session);
    const command = { id: "quote", title: "Quote", inputSchema: { schemaVersion: 1, schema: { type: "integer" } } };
    await host.activate(
      definePlugin(manifest, (context) =>
        context.registerCommand(command, async (amount, { signal }) => {
          const { values } = await context.settings.read({ signal });
          const rates = await context.backends.invoke("rates", null, { signal });
          return { prices: [amount * rates[values.currency]] };
        }),
      ),
    );
    const quote = (...args) => host.executeCommand("clerk", "quote", ...args);

    assert.deepEqual(await quote(4), { prices: [8] });
    await assert.rejects(quote("4"), (error) => [Error, PluginSdkError, DataValidationError].every((it) => error instanceof it));
    scenario.faults.enqueue({ operation: "backend.rates", kind: "drop" });
    const controller = new AbortController();
    const lost = assert.rejects(quote(4, { signal: controller.signal }), { code: "cancelled" });
    await scenario.clock.advance(40);
    controller.abort();
    await lost;
    assert.equal(session.snapshot().events.at(-1).durationMs, 40);
    await scenario.dispose();
    scenario.assertClean();
  });

  test("loadPlugin isolates a plugin, whose results and errors are of the test's own realm", async () => {
    const { PluginSdkError } = await load("extsim/plugin");
    const { createScenarioHost, loadPlugin } = await load("extsim/plugin/testing");

    const scenario = createScenarioHost({ grants, backends: { rates: { eur: 2 } }, start: 0 });
    const plugin = await loadPlugin(join(__dirname, "isolated.mjs"), { maxSteps: 100_000 });
    await scenario.host.activate(plugin);
    const run = (command) => scenario.host.executeCommand("isolated", command, null);

    const quote = run("quote");
    await scenario.clock.advance(40);
    assert.deepEqual(await quote, { at: 40, rates: [{ eur: 2 }], process: "undefined" });
    await assert.rejects(run("spin"), (error) => error instanceof PluginSdkError && error.code === "budget_exceeded");
    await scenario.dispose();
    scenario.assertClean();
    await assert.rejects(loadPlugin(join(__dirname, "missing.mjs")), (error) => error instanceof Error);
  });

  test("settings, secrets, job limits and the schemas have subpaths of their own", async () => {
    const { createSettingsStore } = await load("extsim/plugin/settings");
    const { createSecretResolver } = await load("extsim/plugin/secrets");
    const { JOB_LIMITS } = await load("extsim/plugin/jobs");

    assert.deepEqual(createSettingsStore(settings).read("w").values, { currency: "eur" });
    const secrets = createSecretResolver({ resolve: () => Uint8Array.of(7), authorize: () => true });
    const owner = { pluginId: "clerk", workspaceId: "w" };
    const reference = secrets.issue({ ...owner, secretId: "token", commandIds: ["quote"] });
    const scope = { ...owner, commandId: "quote", executionId: crypto.randomUUID() };
    await secrets.withSecret(reference, scope, (bytes) => assert.deepEqual(bytes, Uint8Array.of(7)));
    assert.equal(JOB_LIMITS.concurrent, 4);
    assert.equal(require("extsim/schemas/plugin-manifest.schema.json").title, "PluginManifest");
    assert.equal(require("extsim/schemas/plugin-trace.schema.json").title, "Trace");
  });
};
