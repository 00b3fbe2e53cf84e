// Node's way to an isolated plugin.

import { fileURLToPath } from "node:url";
import { native } from "../../native.js";
import { unwrap } from "../../wire.js";
import { PluginSdkError } from "../core/errors.js";
import { callStatic, limitErrors } from "../core/model.js";
import type { Plugin } from "../host/types.js";
import { at } from "../isolate/link.js";
import { isolatePlugin } from "../isolate/plugin.js";
import type { Failure, NativeIsolate } from "../isolate/types.js";

export interface LoadPluginOptions {
  /** For `Math.random` and `crypto`: an unsigned 32-bit integer. The default is 0. */
  readonly seed?: number | undefined;
  /** For each call into the plugin, with its microtasks. A step is about a call or branch. The default is 5e7. */
  readonly maxSteps?: number | undefined;
  /** Bytes of JavaScript heap. The default is 512 MiB. */
  readonly maxMemory?: number | undefined;
}

interface Program {
  open(path: string): string;
  start(now: number, seed: number, steps?: number, memory?: number): NativeIsolate;
}

/**
 * Loads a plugin's ES module and its imports. Each activation runs in a new realm, with no files, network or process,
 * on the clock of the host that activates it.
 * @param path A path, from the current folder, or a `file:` URL.
 */
export async function loadPlugin(
  path: string | { readonly href: string },
  options?: LoadPluginOptions,
): Promise<Plugin> {
  const given = typeof path === "string" ? path : path?.href;
  const { seed = 0, maxSteps, maxMemory } = callStatic("parse.isolation", given, options) ?? {};
  const program = new (native<{ PluginProgram: new () => Program }>().PluginProgram)();
  let file = given;
  try {
    if (given.startsWith("file:")) file = fileURLToPath(given);
    unwrap(program.open(file));
  } catch (error) {
    throw new PluginSdkError("invalid_contract", (error as Error).message);
  }

  let thrown: Failure | undefined;
  try {
    return await isolatePlugin((now) => program.start(now, seed, maxSteps, maxMemory), {
      log,
      thrown: (failure) => (thrown = failure),
      died: (failure, isUnheard) => {
        if (isUnheard) console.error("%s", `An isolated plugin was stopped. ${failure.message}${at(failure)}`);
      },
      whenIdle: (callback) => process.nextTick(callback),
    });
  } catch (error) {
    const reason = thrown && !limitErrors.has(error as Error) ? thrown.message + at(thrown) : (error as Error).message;
    const code = error instanceof PluginSdkError ? error.code : "invalid_contract";
    throw new PluginSdkError(code, `cannot load the plugin ${file}: ${reason}`);
  }
}

function log(event: Failure & { type: string; level: "log"; text: string; name: string }): void {
  if (event.type === "console") console[event.level]("%s", event.text);
  else if (event.type === "error") console.error("%s", `Uncaught in a plugin: ${event.stack ?? event.message}`);
  else console.warn("%s", event.type === "unsupported" ? `extsim does not simulate ${event.name}` : event.message);
}
