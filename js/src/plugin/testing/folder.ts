// Only for Node, so `exports.js` does not list it.

import { fileURLToPath } from "node:url";
import { native } from "../../native.js";
import { Model } from "../core/model.js";
import type { NativeModel } from "../core/native.js";
import { createPort } from "./port.js";
import type { FixturePort } from "./types.js";

interface Addon {
  PluginModel: { withFolders(): NativeModel };
}

/**
 * A workspace port over the real files in a folder. Writes are atomic and need the right revision.
 *
 * No path or link leads out of the folder. Names that are not portable, such as `.git` and `.env`, are left out of
 * lists, and refused with `unsafe_path`.
 *
 * @param directory A path or a `file:` URL.
 */
export function createFolderWorkspace(directory: string | { readonly href: string }): FixturePort {
  const model = new Model(undefined, native<Addon>().PluginModel.withFolders());
  const href = typeof directory === "object" ? directory?.href : undefined;
  model.call("folder.open", href === undefined ? directory : fileURLToPath(href));
  return createPort(model);
}
