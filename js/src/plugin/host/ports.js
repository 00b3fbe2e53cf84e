// `context.workspace` and `context.backends`.

import { ownValue } from "../core/wire.js";

/** @import { HostCore, Part } from "./host.js" */
/** @import { PluginContext } from "./types.js" */

/**
 * @param {HostCore} host
 * @returns {Part}
 */
export function ports({ model, backends, options: { workspace } }) {
  /**
   * @param {number} activation
   * @param {string} name
   * @param {Function | undefined} method
   * @param {unknown[]} args The last is the caller's options.
   * @param {(request: any, signal: AbortSignal) => unknown[]} portArgs
   */
  function call(activation, name, method, args, portArgs) {
    const { id, request, rejection } = model.call(`ports.${name}`, activation, method, ...args);
    if (rejection) return Promise.reject(model.error(rejection));
    const port = name === "invoke" ? undefined : workspace;
    /** @param {AbortSignal} signal */
    const callPort = (signal) => method?.apply(port, portArgs(request, signal).map(Object.freeze));
    return model.perform(id, callPort, { signal: ownValue(args.at(-1), "signal") });
  }

  return {
    /** @returns {Pick<PluginContext, "workspace" | "backends">} */
    context: (activation) => ({
      workspace: {
        readFile: (path, options) =>
          call(activation, "readFile", workspace?.readFile, [path, options], (_, signal) => [path, { signal }]),
        listFiles: (path = "", options = undefined) =>
          call(activation, "listFiles", workspace?.listFiles, [path, options], (_, signal) => [path, { signal }]),
        writeFile: (path, content, options) =>
          call(activation, "writeFile", workspace?.writeFile, [path, content, options], (request, signal) => [
            path,
            content,
            { ...request, signal },
          ]),
      },
      backends: {
        invoke: (name, input, options) =>
          call(activation, "invoke", backends.get(name), [name, input, options], (request, signal) => [
            request.input,
            { signal, pluginId: request.pluginId, scope: request.scope },
          ]),
      },
    }),
  };
}
