import { Model, attempt, checkRuntime, ignore } from "../core/model.js";
import { ownValue } from "../core/wire.js";
import { createFaultController } from "./faults.js";
import { callSite, openItems } from "./leaks.js";
import { createPort } from "./port.js";

/** @import { MemoryWorkspace, MemoryWorkspaceOptions, WorkspaceAccess } from "./types.js" */

/**
 * Files in memory. Give its `port` to a host as `workspace`, and change the files under the plugin with `setFile`.
 * @param {MemoryWorkspaceOptions} [options]
 * @returns {MemoryWorkspace}
 */
export function createMemoryWorkspace(options) {
  const runtime = checkRuntime(ownValue(options, "runtime"));
  const model = new Model(runtime);
  model.call("workspace.new", options, ownValue(options, "faults")?.invoke);
  const { authorize = () => true, faults = createFaultController(runtime) } = options ?? {};

  /** @param {WorkspaceAccess} access */
  function demand(access) {
    let verdict;
    try {
      verdict = authorize(access);
    } catch {
      // That is not `true` either.
    }
    model.call("workspace.authorize", access, verdict);
  }

  /** @type {Map<number, () => unknown>} */
  const subscribers = new Map();
  model.on("changed", (id) => attempt(() => subscribers.get(id)?.()).catch(ignore));

  /** @type {MemoryWorkspace} */
  const workspace = {
    port: createPort(model, faults, demand),
    setFile: (path, content) => model.call("workspace.setFile", path, content),
    removeFile: (path) => model.call("workspace.removeFile", path),
    snapshot(root = "") {
      demand("read");
      return model.call("workspace.snapshot", root);
    },
    subscribe(root, callback) {
      demand("read");
      const id = model.call("workspace.subscribe", root, callback, callSite());
      subscribers.set(id, () => callback(workspace.snapshot(root)));
      return Object.freeze({
        dispose() {
          subscribers.delete(id);
          model.call("workspace.close", id);
        },
      });
    },
    inspect: () => model.call("workspace.inspect"),
    dispose() {
      model.call("workspace.dispose");
      subscribers.clear();
    },
  };
  openItems.set(workspace, () => model.call("workspace.describeOpen"));
  return Object.freeze(workspace);
}
