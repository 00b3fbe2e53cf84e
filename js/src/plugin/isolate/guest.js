// The plugin's end of the membrane. It runs in the plugin's realm, before the plugin does.

import { Membrane } from "./membrane.js";

/** @import { Plugin } from "../host/types.js" */

/**
 * From crates/extsim-isolate/src/isolate.rs.
 * @typedef {object} Natives
 * @property {(message: string) => string} exchange
 * @property {() => Promise<any>} load Gives the namespace of the plugin's module.
 * @property {(id: number) => void} fire Runs a timer.
 * @property {(error: unknown) => void} noteThrown
 */

/**
 * @param {Natives} natives
 * @returns {(message: string) => void} Runs at the start of each task, until the host lets its microtasks run.
 */
export default function start({ exchange, load, fire, noteThrown }) {
  /** @type {Plugin | undefined} */
  let plugin;
  /** @type {Promise<unknown>} */
  let loading;
  const operations = {
    load: () => (loading = load().then((namespace) => (plugin = findPlugin(namespace))?.manifest)),
    /** @param {any} context */
    activate: (context) => (plugin ? plugin.activate(context) : loading.then(() => plugin?.activate(context))),
    fire,
  };
  const membrane = new Membrane({ sign: -1, exchange, operations, onThrow: noteThrown });
  return (message) => void membrane.serve(message);
}

/**
 * The default export, the module itself, or its only export that is a plugin.
 * @param {any} namespace
 * @returns {Plugin | undefined}
 */
function findPlugin(namespace) {
  const isPlugin = (/** @type {any} */ value) => typeof value?.activate === "function" && Boolean(value.manifest);
  const named = Object.values(namespace).filter(isPlugin);
  return [namespace.default, namespace, named.length === 1 && named[0]].find(isPlugin);
}
