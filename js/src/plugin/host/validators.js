// Each validator returns a checked, deeply frozen copy, or throws a `PluginSdkError`.

import { callStatic } from "../core/model.js";
import { valueOrText } from "../core/wire.js";

/** @import { JsonValue } from "../core/types.js" */
/** @import { CommandDefinition, Plugin, PluginManifest } from "./types.js" */

/**
 * Checks a manifest and pairs it with the function that activates the plugin.
 * @param {PluginManifest} manifest
 * @param {Plugin["activate"]} activate
 * @returns {Plugin}
 */
export function definePlugin(manifest, activate) {
  return Object.freeze({ manifest: callStatic("parse.plugin", valueOrText(manifest), activate), activate });
}

/**
 * @param {unknown} manifest An object or JSON text.
 * @returns {PluginManifest}
 */
export function parseManifest(manifest) {
  return callStatic("parse.manifest", valueOrText(manifest));
}

/**
 * @param {unknown} value
 * @returns {JsonValue}
 */
export function parseJsonValue(value) {
  return callStatic("parse.json", value);
}

/**
 * Checks the syntax of an SPDX expression, but not that its names are on the SPDX list.
 * @param {unknown} expression
 * @returns {string}
 */
export function parseLicenseExpression(expression) {
  return callStatic("parse.license", expression);
}

/**
 * @param {unknown} path
 * @param {{allowRoot?: boolean}} [options] `allowRoot` accepts `""`.
 * @returns {string}
 */
export function parseWorkspacePath(path, options) {
  return callStatic("parse.path", path, options);
}

/**
 * @param {unknown} command
 * @returns {CommandDefinition}
 */
export function parseCommandDefinition(command) {
  return callStatic("parse.command", command);
}

/**
 * Fills in the defaults of the command's `inputSchema`.
 * @param {unknown} value
 * @param {CommandDefinition} command
 * @returns {JsonValue}
 */
export function parseCommandInput(value, command) {
  return callStatic("parse.commandInput", value, command);
}

/**
 * @param {unknown} value
 * @param {CommandDefinition} command
 * @returns {JsonValue}
 */
export function parseCommandOutput(value, command) {
  return callStatic("parse.commandOutput", value, command);
}
