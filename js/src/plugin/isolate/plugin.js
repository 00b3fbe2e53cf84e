// A plugin whose every activation runs in a new realm.

import { PluginSdkError } from "../core/errors.js";
import { checkRuntime, ignore } from "../core/model.js";
import { hostings } from "../host/activation.js";
import { definePlugin, parseManifest } from "../host/validators.js";
import { leakRecorders } from "../testing/leaks.js";
import { Link, site } from "./link.js";

/** @import { Plugin, PluginContext } from "../host/types.js" */
/** @import { NativeIsolate, Observer, Timer } from "./types.js" */

/** @typedef {(now: number) => NativeIsolate} Start */

/** The date while the manifest is read, when there is no host yet. A test clock starts there too. */
const LOAD_TIME = 1_700_000_000_000;
const MAX_LOAD_TIMERS = 1000;

/**
 * Runs the module once, unheard, to read its manifest.
 * @param {Start} start
 * @param {Observer} observer
 * @returns {Promise<Plugin>} Rejects with what the module threw, if it did.
 */
export async function isolatePlugin(start, observer) {
  const manifest = await readManifest(start, observer);
  if (manifest === undefined) {
    const message = "it exports no plugin; add `export default definePlugin(manifest, activate)`";
    throw new PluginSdkError("invalid_contract", message);
  }
  return definePlugin(manifest, (context) => activate(start, observer, context));
}

/** @param {Start} start @param {Observer} observer */
async function readManifest(start, { thrown, died }) {
  let now = LOAD_TIME;
  /** @type {Set<{due: number, fire: () => void}>} For a top-level `await` of a timer. */
  const timers = new Set();
  const runtime = {
    now: () => now,
    setTimeout: (/** @type {() => void} */ fire, /** @type {number} */ ms) => {
      const timer = { due: now + ms, fire };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (/** @type {any} */ timer) => void timers.delete(timer),
  };
  const link = new Link(start, runtime, { log: ignore, thrown, died: (failure) => died?.(failure, false) });
  try {
    const loading = link.ask("load");
    let settled = false;
    const noteSettled = () => (settled = true);
    loading.then(noteSettled, noteSettled);
    for (let left = MAX_LOAD_TIMERS; left > 0; left--) {
      link.runMicrotasks();
      await Promise.resolve();
      // A manifest that is not plain data is read through the link, so it is copied while that lives.
      if (settled) return await loading.then((/** @type {unknown} */ found) => found && parseManifest(found));
      const [next] = [...timers].sort((a, b) => a.due - b.due);
      if (!timers.delete(next)) break;
      now = next.due;
      next.fire();
    }
    throw new PluginSdkError("invalid_contract", "its top-level await never ends");
  } finally {
    link.stop(ignore);
  }
}

/** @param {Start} start @param {Observer} observer @param {PluginContext} context */
function activate(start, observer, context) {
  // Another SDK's host keeps its clock to itself.
  const hosting = hostings.get(context.signal);
  const link = new Link(start, checkRuntime(hosting?.runtime), observer);

  /** @param {Timer} timer */
  const onLeak = (timer) => {
    observer.leaked?.(timer);
    const record = hosting?.runtime && leakRecorders.get(hosting.runtime);
    const owner = `plugin ${JSON.stringify(context.pluginId)}`;
    const place = timer.location && { site: site(timer.location) };
    record?.({ kind: "timer", detail: describeTimer(timer), owner, ...place });
  };
  const stop = () => link.stop(onLeak);
  if (hosting) hosting.afterDisposer = stop;
  context.signal.addEventListener("abort", () => {
    link.beginStop();
    if (!hosting) Promise.resolve().then(stop);
  });

  link.ask("load").catch(ignore);
  link.runMicrotasks();
  return link.ask("activate", context);
}

/** @param {Timer} timer */
export function describeTimer({ name, delay }) {
  return `${name}, ${delay} ms`;
}
