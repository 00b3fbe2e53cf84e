import { attempt } from "../core/model.js";
import { ownValue } from "../core/wire.js";
import { commandSecrets } from "../secrets/command.js";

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
 * @param {{registration: number, input: unknown, secrets?: number}} run
 * @param {{signal: AbortSignal, job?: object}} context
 */
export function callHandler(host, { registration, input, secrets }, context) {
  const lender = secrets && { secrets: commandSecrets(host, secrets, context.signal) };
  return host.kept(registration)(input, Object.freeze({ ...context, ...lender }));
}
