// Runs `--command`. Nothing says beforehand whether a command needs a job, and a second try would repeat its effects.
// So each runs as a job, and one that never looks at its `job` is held to a command's deadline.

import { LIMITS } from "../constants.js";
import { PluginSdkError } from "../core/errors.js";
import { attempt, ignore } from "../core/model.js";
import { parseCommandInput, parseCommandOutput } from "../host/validators.js";

/** @import { PluginContext, PluginHost } from "../host/types.js" */
/** @import { Reporter } from "./drive-report.js" */

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export class CommandRunner {
  #host;
  #pluginId;
  #reporter;
  #lendSecret;
  /** @type {{usesJob: boolean, error?: unknown, wake: () => void}} What is known of the command that is running. */
  #run = { usesJob: false, wake: ignore };

  /**
   * @param {PluginHost} host
   * @param {string} pluginId
   * @param {Reporter} reporter
   * @param {(text: string, commandId: string) => unknown} lendSecret Gives a reference.
   */
  constructor(host, pluginId, reporter, lendSecret) {
    this.#host = host;
    this.#pluginId = pluginId;
    this.#reporter = reporter;
    this.#lendSecret = lendSecret;
  }

  /** @param {PluginContext} context */
  intercept(context) {
    /** @param {any} command @param {any} handler */
    const registerCommand = (command, handler) =>
      context.registerCommand(command, typeof handler === "function" ? this.#wrap(command, handler) : handler);
    return Object.freeze({ ...context, registerCommand });
  }

  /** @param {any} command @param {Function} handler */
  #wrap(command, handler) {
    return async (/** @type {unknown} */ input, /** @type {any} */ context) => {
      const run = this.#run;
      const { job, ...rest } = this.#reporter.watch(context);
      const seen = Object.defineProperty(rest, "job", { enumerable: true, get: () => ((run.usesJob = true), job) });
      context.signal.addEventListener("abort", () => run.wake());
      try {
        // A job keeps only the code of its error.
        return parseCommandOutput(await handler(input, seen), command);
      } catch (error) {
        throw (run.error = error);
      } finally {
        run.wake();
      }
    };
  }

  /**
   * Throws if the plugin has no such command, or the input does not fit it.
   * @param {string} id
   * @param {unknown} given
   * @returns {() => Promise<unknown>}
   */
  prepare(id, given) {
    const commands = this.#host.listCommands();
    const found = commands.find((command) => command.id === id);
    if (!found) {
      const known = commands.map((command) => command.id).join(", ") || "none";
      throw new Error(`--command ${id}: the plugin has no such command (it has ${known})`);
    }
    const { pluginId: _, ...command } = found;
    const schema = command.inputSchema?.schema;
    const input = this.#withSecrets(given ?? (command.parameters || schema?.type === "object" ? {} : null), schema, id);
    try {
      parseCommandInput(input, command);
    } catch (error) {
      throw new Error(`--command ${id}: ${/** @type {Error} */ (error).message}`, { cause: error });
    }
    return () => this.#reporter.attempt(`command "${id}"`, () => this.#execute(id, input));
  }

  /**
   * Text in a field for a secret reference stands for a secret with that text.
   * @param {any} value
   * @param {any} schema
   * @param {string} id
   * @returns {any}
   */
  #withSecrets(value, schema, id) {
    if (schema?.format && typeof value === "string") return this.#lendSecret(value, id);
    if (!schema || typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#withSecrets(item, schema.items, id));
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, this.#withSecrets(field, schema.properties?.[key], id)]),
    );
  }

  /** @param {string} command @param {any} input */
  async #execute(command, input) {
    const [host, jobId] = [this.#host, crypto.randomUUID()];
    this.#run = { usesJob: false, wake: ignore };
    const run = this.#run;
    host.startCommandJob(this.#pluginId, command, input, { jobId });
    const deadline = setTimeout(() => {
      if (run.usesJob) return;
      const message = `it did not finish within ${LIMITS.defaultTimeoutMs} ms`;
      run.error = new PluginSdkError("budget_exceeded", message);
      attempt(() => host.cancelJob(jobId)).catch(ignore);
    }, LIMITS.defaultTimeoutMs);
    await new Promise((resolve) => (run.wake = () => resolve(undefined)));
    const { error } = run;
    // A job also waits for the operations that its handler did not.
    for (let ms = 0; host.getJob(jobId).state === "running"; ms = 1) await sleep(ms);
    clearTimeout(deadline);

    const job = /** @type {any} */ (host.getJob(jobId));
    if (job.state === "succeeded") return this.#reporter.say({ type: "result", command, value: job.result });
    throw error ?? new PluginSdkError(job.error.code, `its job ended as ${job.state}`);
  }
}
