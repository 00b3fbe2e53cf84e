import { attempt, checkRuntime, ignore, Model } from "../core/model.js";
import { ownValue } from "../core/wire.js";
import { callSite, openItems } from "../testing/leaks.js";

/** @import { SettingsDefinition, SettingsSnapshot, SettingsStore, SettingsStoreOptions } from "./types.js" */

/**
 * One plugin's settings, in memory. It fits a host's `settings` option.
 * @param {SettingsDefinition} definition
 * @param {SettingsStoreOptions} [options]
 * @returns {SettingsStore}
 */
export function createSettingsStore(definition, options) {
  const model = new Model(checkRuntime(ownValue(options, "runtime")));
  model.call("settings.new", definition, options);
  /** @type {Map<number, (snapshot: SettingsSnapshot) => unknown>} */
  const subscribers = new Map();

  /** @param {number} id */
  const deliver = (id) => {
    const [snapshot, callback] = [model.call("settings.deliver", id), subscribers.get(id)];
    return snapshot && callback?.(snapshot);
  };
  model.on("due", (id) => Promise.resolve(id).then(deliver).catch(ignore));

  /** @type {SettingsStore} */
  const store = {
    read: (workspaceId) => model.call("settings.read", workspaceId),
    update: (update) => model.call("settings.update", update),
    exportState: () => model.call("settings.exportState"),
    subscribe(workspaceId, callback) {
      const id = model.call("settings.subscribe", workspaceId, callback, callSite());
      subscribers.set(id, callback);
      return Object.freeze({
        dispose() {
          model.call("settings.unsubscribe", id);
          subscribers.delete(id);
        },
      });
    },
    migrate: (next, migration, options) =>
      attempt(() => {
        const { id, state, definition } = model.call("settings.migrate", next, migration, options);
        /** @param {AbortSignal} signal */
        const run = (signal) => migration(state, Object.freeze({ signal, definition }));
        return model.perform(id, run, { signal: options.signal });
      }),
    inspect: () => model.call("settings.inspect"),
    dispose() {
      model.call("settings.dispose");
      subscribers.clear();
    },
  };
  openItems.set(store, () => model.call("settings.leaks"));
  return Object.freeze(store);
}
