// `extsim shake plugin.mjs`: performs a story's steps, which may overlap, and tells a plugin's bugs from proper errors.

import { LIMITS } from "../constants.js";
import { PluginSdkError } from "../core/errors.js";
import { flushTestMicrotasks } from "../testing/clock.js";
import { sleep } from "./drive-commands.js";

/** @import { PluginHost } from "../host/types.js" */
/** @import { FaultController, MemoryWorkspace } from "../testing/types.js" */
/** @import { CommandRunner } from "./drive-commands.js" */
/** @import { Reporter } from "./drive-report.js" */

/** A timeout is the faults' doing if they have kept the plugin waiting for this long. */
const EXCUSING_WAIT_MS = 1000;

/**
 * @typedef {object} Cast
 * @property {any} plan
 * @property {string} pluginId
 * @property {PluginHost} host
 * @property {FaultController} faults
 * @property {MemoryWorkspace} [workspace]
 * @property {CommandRunner} commands
 * @property {Reporter} reporter
 * @property {() => Promise<unknown>} activate
 */

export class Storyteller {
  #cast;
  /** @type {Set<Promise<void>>} */
  #running = new Set();
  #requests = new AbortController();
  #documentVersion = 1;
  #reactivations = 0;

  /** @param {Cast} cast The plugin is active. */
  constructor(cast) {
    this.#cast = cast;
  }

  /** @param {any[]} steps Each is an `Action` of crates/extsim-cli/src/plugin/shake/action.rs. */
  async tell(steps) {
    const { host, reporter } = this.#cast;
    for (const [index, step] of steps.entries()) {
      let perform;
      try {
        perform = this.#prepare(step);
      } catch (error) {
        reporter.say({ type: "skipped", reason: /** @type {Error} */ (error).message });
        continue;
      }
      reporter.say({ type: "began" });
      const waiting = perform();
      if (steps[index + 1]?.atOnce) continue;
      await waiting;
      await settle();
      reporter.flush();
    }
    await Promise.all(this.#running);
    reporter.flush();
    if (host.listPlugins().length) reporter.say({ type: "closing" });
    this.#deactivate(() => host.dispose());
    await settle();
  }

  /**
   * Throws if the step does not apply.
   * @param {any} step
   * @returns {() => unknown}
   */
  #prepare(step) {
    const { plan, pluginId, host, faults, workspace, commands, activate } = this.#cast;
    switch (step.do) {
      case "command": {
        if (!host.listPlugins().length) throw new Error("the plugin is not active");
        const input = commands.check(step.command, step.input);
        return () => this.#start(`command "${step.command}"`, () => commands.execute(step.command, input));
      }
      case "diagnose":
        if (!plan.document) throw new Error("there is no document");
        return () => this.#start("diagnostics", () => host.requestDiagnostics({ signal: this.#requests.signal }));
      case "edit-document": {
        if (!plan.document) throw new Error("there is no document");
        const document = { ...plan.document, text: step.text, workspaceRevision: "1" };
        return () => host.setDocument({ ...document, modelVersion: ++this.#documentVersion });
      }
      case "edit-file":
      case "delete-file":
        if (!workspace) throw new Error("there is no workspace");
        return () => {
          try {
            if (step.do === "edit-file") workspace.setFile(step.path, step.text);
            else workspace.removeFile(step.path);
          } catch (error) {
            // The plugin may have left no room for the file.
            if (!(error instanceof PluginSdkError)) throw error;
          }
        };
      case "fault": {
        const { operation, kind, delayMs } = step;
        const more = kind === "delay" ? { delayMs } : kind === "corrupt" ? { value: null } : {};
        return () => faults.enqueue({ operation, kind, ...more });
      }
      case "abort":
        return () => {
          commands.cancel();
          this.#requests.abort();
          this.#requests = new AbortController();
        };
      case "revoke": {
        const grants = plan.grants.filter((/** @type {string} */ grant) => grant !== step.grant);
        return () => this.#deactivate(() => host.replaceGrants(grants));
      }
      case "reactivate":
        return async () => {
          const turn = ++this.#reactivations;
          this.#deactivate(() => host.deactivate(pluginId));
          await settle();
          this.#cast.reporter.flush();
          // If another has overtaken this one, it activates the plugin.
          if (turn === this.#reactivations) this.#start("activation", activate);
        };
      case "wait":
        return () => sleep(step.ms);
      default:
        throw new Error(`there is no step "${step.do}"`);
    }
  }

  /** @param {() => void} deactivate */
  #deactivate(deactivate) {
    const { commands, reporter } = this.#cast;
    reporter.cutsWorkShort = this.#running.size > 0 || commands.isBusy;
    deactivate();
  }

  /** @param {string} what @param {() => Promise<unknown>} work */
  #start(what, work) {
    const { reporter } = this.#cast;
    const [start, waitedBefore] = [Date.now(), reporter.waitedMs];
    reporter.thrown = undefined;
    /** @param {any} error */
    const judge = (error) => {
      if (reporter.flushDeath()) return;
      const isLate = Date.now() - start >= LIMITS.defaultTimeoutMs && error?.code === "budget_exceeded";
      if (isLate ? reporter.waitedMs - waitedBefore < EXCUSING_WAIT_MS : this.#isCrash(what, error)) {
        if (isLate) reporter.thrown = undefined;
        reporter.failed(what, error);
      } else {
        reporter.say({ type: "reply", name: what.split(" ")[0], error: `${error.code}: ${error.message}` });
      }
    };
    const done = work().then(() => {}, judge);
    this.#running.add(done);
    done.then(() => this.#running.delete(done));
  }

  /**
   * A command's error comes as the plugin threw it. Other calls give only the host's word for it.
   * @param {string} what
   * @param {any} error
   */
  #isCrash(what, error) {
    const { commands, reporter } = this.#cast;
    if (!(error instanceof PluginSdkError) || commands.badResults.has(error)) return true;
    if (what.startsWith("command")) return false;
    return error.code === "provider_failed" || (error.code === "invalid_contract" && !reporter.thrown);
  }
}

/** Lets all happen that takes no time. */
async function settle() {
  await sleep(0);
  await flushTestMicrotasks();
}
