// Runs `--command`. Nothing says beforehand whether a command needs a job, and a second try would repeat its effects.
// So each runs as a job, and one that never looks at its `job` is held to a command's deadline.

import { LIMITS } from "../constants.js";
import { PluginSdkError } from "../core/errors.js";
import { attempt, ignore } from "../core/model.js";
import { parseCommandInput, parseCommandOutput } from "../host/validators.js";

/** @import { PluginContext, PluginHost } from "../host/types.js" */
/** @import { Reporter } from "./drive-report.js" */

/**
 * What is known of a command that is running.
 * @typedef {{jobId: string, began?: boolean, usesJob?: boolean, error?: unknown, wake: () => void}} Run
 */

/** How long a finished handler's job is polled each millisecond. After that the pauses grow. */
const EAGER_POLLS = 100;

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export class CommandRunner {
  #host;
  #pluginId;
  #reporter;
  #lendSecret;
  /** @type {Set<Run>} Oldest first. */
  #runs = new Set();
  /** @type {Set<Run>} Those whose handler has not settled, even if their job has ended. */
  #unsettled = new Set();
  /** @type {WeakSet<object>} The errors that say a handler's result was not valid. */
  badResults = new WeakSet();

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
    this.#unsettled.clear();
    context.signal.addEventListener("abort", () => this.#runs.forEach((run) => this.#release(run)));
    /** @param {any} command @param {any} handler */
    const registerCommand = (command, handler) =>
      context.registerCommand(command, typeof handler === "function" ? this.#wrap(command, handler) : handler);
    return Object.freeze({ ...context, registerCommand });
  }

  /** @param {any} command @param {Function} handler */
  #wrap(command, handler) {
    return async (/** @type {unknown} */ input, /** @type {any} */ context) => {
      const run = [...this.#runs].find(({ began }) => !began) ?? { jobId: "", wake: ignore };
      run.began = true;
      this.#unsettled.add(run);
      const { job, ...rest } = this.#reporter.watch(context);
      const seen = Object.defineProperty(rest, "job", { enumerable: true, get: () => ((run.usesJob = true), job) });
      context.signal.addEventListener("abort", () => run.wake());
      try {
        // A job keeps only the code of its error.
        return this.#checkResult(await handler(input, seen), command);
      } catch (error) {
        const isThrown = !this.badResults.has(/** @type {Error} */ (error));
        this.#reporter.causes.set(error, isThrown ? this.#reporter.thrown : undefined);
        throw (run.error = error);
      } finally {
        this.#unsettled.delete(run);
        run.wake();
      }
    };
  }

  /** @param {unknown} result @param {any} command */
  #checkResult(result, command) {
    try {
      return parseCommandOutput(result, command);
    } catch (error) {
      this.badResults.add(/** @type {Error} */ (error));
      throw error;
    }
  }

  get isBusy() {
    return this.#unsettled.size > 0;
  }

  /** Aborts every command that is running. */
  cancel() {
    for (const run of this.#runs) {
      attempt(() => this.#host.cancelJob(run.jobId)).catch(ignore);
      this.#release(run);
    }
  }

  /** Its job has ended, perhaps before its handler began. @param {Run} run */
  #release(run) {
    run.began = true;
    run.wake();
  }

  /**
   * Throws as `check` does, in the words of the option.
   * @param {string} id
   * @param {unknown} given
   * @returns {() => Promise<unknown>}
   */
  prepare(id, given) {
    try {
      const input = this.check(id, given);
      return () => this.#reporter.attempt(`command "${id}"`, () => this.execute(id, input));
    } catch (error) {
      throw new Error(`--command ${id}: ${/** @type {Error} */ (error).message}`, { cause: error });
    }
  }

  /**
   * Gives the input to execute with. Throws if the plugin has no such command, or the input does not fit it.
   * @param {string} id
   * @param {unknown} given
   */
  check(id, given) {
    const commands = this.#host.listCommands();
    const found = commands.find((command) => command.id === id);
    if (!found) {
      const known = commands.map((command) => command.id).join(", ") || "none";
      throw new Error(`the plugin has no such command (it has ${known})`);
    }
    const { pluginId: _, ...command } = found;
    const schema = command.inputSchema?.schema;
    const input = this.#withSecrets(given ?? (command.parameters || schema?.type === "object" ? {} : null), schema, id);
    parseCommandInput(input, command);
    return input;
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
  async execute(command, input) {
    /** @type {Run} */
    const run = { jobId: crypto.randomUUID(), wake: ignore };
    this.#runs.add(run);
    try {
      return await this.#runJob(run, command, input);
    } finally {
      this.#runs.delete(run);
    }
  }

  /** @param {Run} run @param {string} command @param {any} input */
  async #runJob(run, command, input) {
    const [host, { jobId }] = [this.#host, run];
    const woken = new Promise((resolve) => (run.wake = () => resolve(undefined)));
    host.startCommandJob(this.#pluginId, command, input, { jobId });
    const deadline = setTimeout(() => {
      if (run.usesJob) return;
      const message = `it did not finish within ${LIMITS.defaultTimeoutMs} ms`;
      run.error = new PluginSdkError("budget_exceeded", message);
      attempt(() => host.cancelJob(jobId)).catch(ignore);
    }, LIMITS.defaultTimeoutMs);
    await woken;
    const { error } = run;
    // A job also waits for the operations that its handler did not.
    try {
      for (let polls = 0; host.getJob(jobId).state === "running"; polls++) {
        await sleep(polls > EAGER_POLLS ? polls : Math.min(polls, 1));
      }
    } finally {
      clearTimeout(deadline);
    }

    const job = /** @type {any} */ (host.getJob(jobId));
    if (job.state === "succeeded") return this.#reporter.say({ type: "result", command, value: job.result });
    throw error ?? new PluginSdkError(job.error.code, `its job ended as ${job.state}`);
  }
}
