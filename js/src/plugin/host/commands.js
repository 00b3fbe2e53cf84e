import { attempt } from "../core/model.js";
import { ownValue } from "../core/wire.js";

/** @import { HostCore, Part } from "./host.js" */

/**
 * @param {HostCore} host
 * @returns {Part}
 */
export function commands(host) {
  const { model } = host;
  return {
    host: {
      listCommands: () => model.call("commands.list"),
      executeCommand: (pluginId, commandId, input, options) =>
        attempt(() => {
          const run = model.call("commands.execute", pluginId, commandId, input, options);
          return model.perform(run.id, (signal) => callHandler(host, run, { signal }), {
            signal: ownValue(options, "signal"),
          });
        }),
    },
    context: (activation) => ({
      /** @param {unknown} command @param {unknown} handler */
      registerCommand: (command, handler) =>
        host.keep(model.call("commands.register", activation, command, handler), handler),
    }),
  };
}

/**
 * @param {HostCore} host
 * @param {{registration: number, input: unknown}} run
 * @param {{signal: AbortSignal}} context
 */
export function callHandler(host, { registration, input }, context) {
  return host.kept(registration)(input, Object.freeze(context));
}
