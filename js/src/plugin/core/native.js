// The only module of the plugin layer that knows Node. An isolated realm has its own in place of this one.

import { native } from "../../native.js";

/** @typedef {{call(operation: string, request: string): string}} NativeModel */

/** @returns {NativeModel} An empty `extsim_plugin::Model`, which the collector frees. */
export function createNativeModel() {
  return new /** @type {{PluginModel: new () => NativeModel}} */ (native()).PluginModel();
}
