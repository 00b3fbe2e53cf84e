// Random activations, calls, faults, aborts, grant changes and clock advances. Each seed repeats exactly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PluginSdkError, createDiagnosticsResult } from "extsim/plugin";
import { TEST_FAULTS, createScenarioHost, flushTestMicrotasks } from "extsim/plugin/testing";
import { PORT_GRANTS, command, plugin } from "./host-support.mjs";

const SEEDS = 40;
const STEPS = 80;
const GRANTS = [...PORT_GRANTS, "document.read", "diagnostics.publish"];
const PLUGINS = ["one", "two", "three"];
const COMMANDS = ["quote", "save", "stubborn", "broken"];
const FAULTY = ["backend.rates", "file.read", "file.write"];
/** The longest that a plugin ignores its signal, or a fault delays a call. */
const LONGEST_WAIT = 7000;

class Run {
  /** How each call ended, in order. */
  outcomes = [];
  #started = 0;
  #controllers = [];
  #disposables = [];
  #disposals = [];
  #version = 0;
  #state;
  #scenario;

  constructor(seed) {
    this.#state = seed * 2654435761;
    const mounts = { files: { "a.txt": "" }, backends: { rates: { eur: 2 } }, jobs: true };
    this.#scenario = createScenarioHost({ seed, grants: GRANTS, ...mounts });
  }

  #pick(choices) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((this.#state / 2 ** 32) * choices.length)];
  }

  #wait() {
    return this.#pick([1, 50, 900, LONGEST_WAIT]);
  }

  #sleep() {
    return new Promise((resolve) => this.#scenario.clock.runtime.setTimeout(resolve, this.#wait()));
  }

  #options() {
    this.#controllers.push(new AbortController());
    return { signal: this.#controllers.at(-1).signal, timeoutMs: this.#wait() };
  }

  #track(call) {
    const index = this.#started++;
    const record = (outcome) => this.outcomes.push([index, outcome, this.#scenario.clock.now()]);
    call.then(
      () => record("ok"),
      (error) => record(error instanceof PluginSdkError ? error.code : `foreign: ${error}`),
    );
    return call;
  }

  async #activate(context) {
    const { backends, workspace } = context;
    const handlers = {
      quote: (_, { signal, job }) => (job ? job.invokeBackend("rates", null) : this.#track(backends.invoke("rates", null, { signal }))),
      save: async (_, { signal }) => {
        const { content, revision } = await this.#track(workspace.readFile("a.txt", { signal }));
        return this.#track(workspace.writeFile("a.txt", `${content}.`, { expectedRevision: revision, signal }));
      },
      stubborn: () => this.#sleep().then(() => null),
      broken: () => assert.fail(),
    };
    for (const id of COMMANDS) this.#disposables.push(context.registerCommand(command(id), handlers[id]));
    if (context.grants.includes("document.read") && context.grants.includes("diagnostics.publish")) {
      const provideDiagnostics = (request) => this.#sleep().then(() => createDiagnosticsResult(request, []));
      this.#disposables.push(context.registerDiagnosticsProvider({ languages: ["text"] }, { provideDiagnostics }));
    }
    // Listeners re-enter the host while it is ending this plugin.
    context.signal.onabort = () => this.#execute();
    const mood = this.#pick(["prompt", "prompt", "prompt", "slow", "broken"]);
    if (mood === "slow") await this.#sleep();
    assert.notEqual(mood, "broken");
    const index = this.#disposals.push(0) - 1;
    return { dispose: () => this.#disposals[index]++ };
  }

  #execute(pluginId = this.#pick(PLUGINS), commandId = this.#pick(COMMANDS)) {
    this.#track(this.#scenario.host.executeCommand(pluginId, commandId, null, this.#options()));
  }

  #startJob() {
    const { host, clock } = this.#scenario;
    const options = { jobId: clock.runtime.randomUUID(), timeoutMs: this.#wait() };
    this.#track((async () => host.startCommandJob(this.#pick(PLUGINS), this.#pick(COMMANDS), null, options))());
  }

  #enqueueFault() {
    const kind = this.#pick(TEST_FAULTS);
    const extra = { delay: { delayMs: this.#wait() }, corrupt: { value: [] } }[kind];
    this.#scenario.faults.enqueue({ operation: this.#pick(FAULTY), kind, ...extra });
  }

  #edit() {
    const document = { uri: "file:///a.txt", languageId: "text", workspaceRevision: "1", text: "" };
    this.#scenario.host.setDocument({ ...document, modelVersion: ++this.#version });
  }

  #actions() {
    const { host, clock, replaceGrants } = this.#scenario;
    const fields = { capabilities: ["commands", "diagnostics"], permissions: GRANTS };
    const activate = () => host.activate(plugin((context) => this.#activate(context), { ...fields, id: this.#pick(PLUGINS) }));
    const weighted = [
      [5, () => void this.#track(activate())],
      [8, () => this.#execute()],
      [2, () => PLUGINS.forEach((id) => this.#execute(id, "save"))],
      [2, () => this.#startJob()],
      [2, () => void this.#track(host.requestDiagnostics(this.#options()))],
      [1, () => this.#edit()],
      [3, () => this.#enqueueFault()],
      [2, () => this.#pick(this.#controllers.slice(-4))?.abort()],
      [1, () => this.#pick(this.#disposables)?.dispose()],
      [1, () => host.deactivate(this.#pick(PLUGINS))],
      [1, () => replaceGrants(GRANTS.filter(() => this.#pick([true, true, true, true, false])))],
      [3, () => clock.advance(this.#wait())],
      [3, () => flushTestMicrotasks(this.#pick([1, 2, 5, 32]))],
    ];
    return weighted.flatMap(([weight, action]) => Array(weight).fill(action));
  }

  async play() {
    const actions = this.#actions();
    for (let step = 0; step < STEPS; step++) await this.#pick(actions)();

    await this.#scenario.dispose();
    const settled = this.outcomes.map(([index]) => index).sort((a, b) => a - b);
    assert.deepEqual(settled, [...Array(this.#started).keys()], "disposal settles every call, with no time passing");
    await this.#scenario.clock.advance(LONGEST_WAIT);
    this.#scenario.assertClean();
    assert.deepEqual(this.#disposals, this.#disposals.map(() => 1), "each disposer ran once");
    return this.outcomes;
  }
}

test("any run ends with every call settled once and nothing open", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const outcomes = await new Run(seed).play().catch((cause) => assert.fail(new Error(`seed ${seed} failed`, { cause })));
    for (const [, outcome] of outcomes) seen.add(outcome);
  }
  const expected = `budget_exceeded cancelled capability_unavailable conflict disposed invalid_contract ok permission_denied
    provider_failed provider_unavailable stale_snapshot`;
  assert.deepEqual([...seen].sort(), expected.split(/\s+/));
});

test("a seed repeats its run exactly", async () => {
  assert.deepEqual(await new Run(7).play(), await new Run(7).play());
});
