// The promises of a workspace port, over a model that holds files in memory or in a folder.

/** @import { Model } from "../core/model.js" */
/** @import { FaultController, FixturePort, PortOptions, WorkspaceAccess } from "./types.js" */

/**
 * Frees a captured file once nothing can read it any more.
 * @type {FinalizationRegistry<{model: WeakRef<Model>, id: number}>}
 */
const captures = new FinalizationRegistry(({ model, id }) => model.deref()?.call("workspace.forgetCapture", id));

/**
 * @param {Model} model
 * @param {Pick<FaultController, "invoke">} [faults]
 * @param {(access: WorkspaceAccess) => void} [demand] Throws unless the access is allowed now.
 * @returns {FixturePort}
 */
export function createPort(model, faults, demand) {
  /**
   * @param {string} operation
   * @param {PortOptions | undefined} options
   * @param {unknown[]} args
   * @param {(answer: any) => unknown} [accept]
   * @returns {Promise<any>}
   */
  async function run(operation, options, args, accept = (answer) => answer) {
    const { id, access } = model.call("workspace.open", operation, options, ...args);
    let performed = false;
    const perform = () => {
      performed = true;
      demand?.(access);
      return accept(model.call("workspace.perform", id));
    };
    try {
      demand?.(access);
      const result = await (faults ? faults.invoke(operation, perform, { signal: options?.signal }) : perform());
      if (!performed) demand?.(access);
      return result;
    } finally {
      model.call("workspace.close", id);
    }
  }

  /** @type {typeof run} A bad path throws. Any other failure rejects. */
  const runOnPath = (operation, options, args, accept) => {
    model.call("workspace.checkPath", operation, args[0]);
    return run(operation, options, args, accept);
  };

  /** @param {{id: number, file: object}} capture */
  function withChunks({ id, file }) {
    /** @type {import("./types.js").CapturedFile["readChunk"]} */
    const readChunk = (offset, length, options) => run("file.chunk", options, [id, offset, length]);
    captures.register(readChunk, { model: new WeakRef(model), id });
    return Object.freeze({ ...file, readChunk });
  }

  /** @type {FixturePort} */
  const port = {
    readFile: (path, options) => runOnPath("file.read", options, [path]),
    listFiles: (path = "", options = undefined) => runOnPath("file.list", options, [path]),
    writeFile: (path, content, options) => runOnPath("file.write", options, [path, content]),
    captureBinaryFile: (path, options) => runOnPath("file.capture", options, [path], withChunks),
  };
  return Object.freeze(port);
}
