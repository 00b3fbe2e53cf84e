// `context.settings`.

import { members } from "../core/members.js";
import { attempt, ignore } from "../core/model.js";
import { ownValue } from "../core/wire.js";

/** @import { HostCore, Part } from "../host/host.js" */
/** @import { PluginSettings } from "./types.js" */

/**
 * @param {HostCore} host
 * @returns {Part}
 */
export function settingsPorts(host) {
  const { model } = host;
  const { settings = {} } = host.options;
  model.call("settingsPort.checkMap", settings);
  const ports = new Map(Object.keys(settings).map((id) => [id, ownValue(settings, id)]));
  for (const [id, port] of ports) model.call("settingsPort.mount", id, members(port, ["read", "subscribe"]));

  /**
   * @param {number} activation
   * @param {(snapshot: any) => unknown} callback
   */
  function subscribe(activation, callback) {
    const { id, pluginId, workspaceId } = model.call("settingsPort.subscribe", activation, callback);
    /** @type {any} */
    let subscription;
    const unsubscribe = () => void attempt(() => subscription?.dispose()).catch(ignore);
    const registration = host.keep(id, callback, unsubscribe);
    /** @param {unknown} snapshot */
    const deliver = (snapshot) => {
      attempt(() => host.kept(id)?.(model.call("settingsPort.deliver", activation, id, snapshot))).catch(ignore);
    };
    try {
      subscription = ports.get(pluginId).subscribe(workspaceId, deliver);
    } catch (error) {
      model.call("settingsPort.subscribeThrew", id, model.describe(error));
    }
    // It may have ended while the port was still subscribing.
    if (!host.kept(id)) unsubscribe();
    else model.call("settingsPort.subscribed", id, members(subscription, ["dispose"]));
    return registration;
  }

  return {
    /** @returns {{settings: PluginSettings}} */
    context: (activation) => ({
      settings: {
        read: (options) =>
          attempt(() => {
            const { id, pluginId, workspaceId } = model.call("settingsPort.read", activation, options);
            /** @param {AbortSignal} signal */
            const read = (signal) => ports.get(pluginId).read(workspaceId, Object.freeze({ signal }));
            return model.perform(id, read, { signal: ownValue(options, "signal") });
          }),
        subscribe: (callback) => subscribe(activation, callback),
      },
    }),
  };
}
