// What `extsim run plugin.mjs` reports: the plugin's calls, and its failures with their causes.

import { PluginSdkError } from "../core/errors.js";
import { ignore, limitErrors } from "../core/model.js";
import { describeTimer } from "./plugin.js";

/** @import { Failure, Timer } from "./types.js" */

/** What a missing port's error names, and the option that mounts it. */
const PORT_HINTS = /** @type {const} */ ([
  [/workspace port|no workspace/, "--workspace DIR"],
  [/backend/, "--backend NAME=FILE.json"],
]);

export class Reporter {
  /** @type {Failure | undefined} The plugin's latest exception. The host hides it, and its author needs it. */
  thrown;
  /** @type {Failure | undefined} A limit that no failed step has reported yet. */
  #death;
  /** @type {readonly string[]} */
  #ungranted = [];
  /** @type {Map<unknown, Failure | undefined>} What was thrown when each command failed, since commands may overlap. */
  causes = new Map();
  /** Whether the plugin is at work as it is deactivated. */
  cutsWorkShort = false;
  /** @type {Timer[]} */
  #leaks = [];
  /** The plugin's calls that the host has not answered, since when there have been any, and the time before that. */
  #waits = { open: 0, since: 0, earlierMs: 0 };
  #say;
  #plan;

  /** @param {(json: string) => void} say @param {{grants: string[], verbose: boolean}} plan */
  constructor(say, plan) {
    this.#say = say;
    this.#plan = plan;
  }

  /** @param {object} said A `Said` of crates/extsim-isolate/src/driver.rs. */
  say(said) {
    this.#say(JSON.stringify(said, wellFormed));
  }

  /** @param {{name: string, version: string, permissions: readonly string[]}} manifest */
  loaded({ name, version, permissions }) {
    this.#ungranted = permissions.filter((permission) => !this.#plan.grants.includes(permission));
    this.say({ type: "loaded", title: `${name} ${version}` });
  }

  /** @param {any} event */
  log(event) {
    this.say(event.type === "error" ? { ...event, message: event.message + this.#grantHint(event.message) } : event);
  }

  /** @param {Failure} failure */
  died(failure) {
    this.#death = failure;
  }

  /** @param {Timer} timer */
  leaked(timer) {
    this.#leaks.push(timer);
  }

  /** Reports the leaks of a deactivation, and a limit that struck between steps, as in a timer. */
  flush() {
    const leaks = this.#leaks.splice(0);
    // Work that was cut short in a sleep would have woken and tidied up, had its realm not been ended.
    const isAsleep = this.cutsWorkShort && leaks.some(({ name }) => name === "setTimeout");
    for (const timer of isAsleep ? [] : leaks) {
      const message = `A timer was still running after deactivation (${describeTimer(timer)})`;
      this.log({ type: "error", kind: "leak", message, ...timer.location });
    }
    this.flushDeath();
  }

  /** Says whether there was a limit to report. */
  flushDeath() {
    const death = this.#death;
    this.#death = undefined;
    if (death) this.log({ type: "error", ...death, message: `budget_exceeded: ${death.message}` });
    return Boolean(death);
  }

  /** For how long in all the plugin has waited for the host. Only faults make it wait. */
  get waitedMs() {
    const { open, since, earlierMs } = this.#waits;
    return earlierMs + (open ? Date.now() - since : 0);
  }

  /** @template T @param {Promise<T>} answer */
  waitFor(answer) {
    const end = () => this.#countWaits(-1);
    this.#countWaits(1);
    answer.then(end, end);
    return answer;
  }

  /** @param {number} change */
  #countWaits(change) {
    this.#waits = { open: this.#waits.open + change, since: Date.now(), earlierMs: this.waitedMs };
  }

  /**
   * Says whether the step succeeded.
   * @param {string} what
   * @param {() => Promise<unknown>} step
   */
  async attempt(what, step) {
    this.thrown = undefined;
    try {
      await step();
      return true;
    } catch (error) {
      this.failed(what, error);
      return false;
    }
  }

  /** @param {string} what @param {any} error */
  failed(what, error) {
    const code = error instanceof PluginSdkError ? error.code : what === "loading" ? undefined : "provider_failed";
    const death = code === "budget_exceeded" ? this.#death : undefined;
    if (death) this.#death = undefined;
    const thrown = this.causes.has(error) ? this.causes.get(error) : this.thrown;
    const cause = death ?? (limitErrors.has(error) ? undefined : thrown);
    const isHosts = error instanceof PluginSdkError && code !== "provider_failed";
    const reason = death?.message ?? (isHosts || !cause ? error?.message : cause.message);
    const port = code === "capability_unavailable" && PORT_HINTS.find(([sign]) => sign.test(reason));
    const message = `${what} failed${code ? ` with ${code}` : ""}: ${reason}${port ? `\nAdd ${port[1]}` : ""}`;
    this.log({ type: "error", ...cause, kind: death?.kind ?? "plugin-failed", message });
  }

  /** @param {string} message */
  #grantHint(message) {
    if (!this.#ungranted.some((grant) => message.includes(`grant ${grant}`))) return "";
    return `\nAdd ${this.#ungranted.map((grant) => `--grant ${grant}`).join(" ")}`;
  }

  /**
   * A copy of a context whose methods report what they do.
   * @param {any} api
   * @returns {any}
   */
  watch(api, prefix = "") {
    const members = Object.entries(api).map(([key, value]) => {
      if (typeof value === "function") return [key, this.#watchMethod(prefix + key, value)];
      const hasMethods = Object.values(value).some((member) => typeof member === "function");
      return [key, hasMethods ? this.watch(value, `${key}.`) : value];
    });
    return Object.freeze(Object.fromEntries(members));
  }

  /** @param {string} name @param {Function} method */
  #watchMethod(name, method) {
    /** @param {object} said */
    const detail = (said) => this.#plan.verbose && this.say({ name, ...said });
    /** @param {any} error */
    const refused = (error) => detail({ type: "reply", error: `${error?.code}: ${error?.message}` });
    return (/** @type {any[]} */ ...args) => {
      if (this.#plan.verbose) detail({ type: "call", args: args.map(shown) });
      let result;
      try {
        result = method(...args);
      } catch (error) {
        refused(error);
        throw error;
      }
      if (name === "job.log") this.say({ type: "console", level: args[0].replace("warning", "warn"), text: args[1] });
      if (name === "job.reportProgress") this.say({ type: "progress", ...args[0] });
      if (result instanceof Promise) {
        const answered = (/** @type {any} */ value) => {
          detail({ type: "reply", result: value });
          if (!name.endsWith("Artifact")) return;
          this.say({ type: "artifact", id: value.id, path: value.path, bytes: value.byteLength });
        };
        result.then(answered, refused).catch(ignore);
        // A lease lasts as long as the plugin's own callback, so its wait is counted where the secret is resolved.
        if (name !== "secrets.withSecret") this.waitFor(result);
      }
      return result;
    };
  }
}

/**
 * An argument as JSON, without running any of the plugin's code.
 * @param {any} value
 * @returns {unknown}
 */
function shown(value) {
  if (typeof value === "function") return "[function]";
  if (typeof value === "bigint" || typeof value === "symbol") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof AbortSignal) return "[signal]";
  try {
    const fields = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, { enumerable }]) => enumerable);
    const entries = fields.map(([key, field]) => [key, shown(field.value)]);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  } catch {
    return "[cycle]";
  }
}

/** Rust cannot hold a lone surrogate. @param {string} _ @param {unknown} value */
function wellFormed(_, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
