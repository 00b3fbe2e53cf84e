import { unwrap } from "../../wire.js";
import type { BrowserScriptExecution } from "../scripting-types.js";
import { addon, encodeOptions, encodeScript, type Report } from "./addon.js";
import { abortedError, callbacksOf, Calls } from "./calls.js";
import { outline } from "./outline.js";
import type { NodeScriptExecutorOptions } from "./types.js";

/** A fresh realm has only one call. */
const CALL = 1;

/**
 * Makes an executor for `scripting.setExecutor` that runs each target of each call in a new realm, and frees that
 * realm before it returns. Called directly, it throws for files that it cannot load, bad globals, source that does not
 * compile and a limit. Otherwise it returns a promise.
 */
export function createNodeScriptExecutor(
  options: NodeScriptExecutorOptions = {},
): (execution: BrowserScriptExecution) => Promise<unknown> {
  const { globals } = options;
  const callbacks = callbacksOf(options);
  const factory = typeof globals === "function" ? globals : undefined;
  const executor = new (addon().ScriptExecutor)();
  unwrap(executor.open(encodeOptions(options), factory || globals === undefined ? undefined : outline(globals)));

  return (execution) => {
    const { target, script, world, signal } = execution;
    const ownGlobals = factory && !signal.aborted ? outline(factory(target)) : undefined;
    if (signal.aborted) return Promise.reject(abortedError());
    const report = unwrap<Report>(executor.execute(encodeScript(script), ownGlobals, String(target.url)));
    const calls = new Calls(callbacks);
    const realm = { documentId: target.documentId, world };
    if (report.loss) calls.deliver(report, realm);
    const promise = calls.add(CALL, execution);
    calls.deliver(report, realm, CALL);
    return promise;
  };
}
