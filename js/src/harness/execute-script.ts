import type { InjectionResult, ScriptInjection } from "./chrome-types.js";

/**
 * Calls `scripting.executeScript` of the installed globals in callback form: on `browser` if that has a `runtime.id`,
 * otherwise on `chrome`. Rejects with a new `Error` that holds the message of `runtime.lastError`.
 *
 * @typeParam T What the injected function returns.
 */
export function executeScript<T = any>(injection: ScriptInjection<T>): Promise<InjectionResult<Awaited<T>>[]> {
  return new Promise((resolve, reject) => {
    const globals = globalThis as { browser?: any; chrome?: any };
    const api = globals.browser?.runtime?.id ? globals.browser : globals.chrome;
    if (!api) throw new Error("There is no `chrome` or `browser` global. Call installBrowserGlobals(harness) first.");
    api.scripting.executeScript(injection, (results: InjectionResult<Awaited<T>>[]) => {
      const error = api.runtime.lastError;
      if (error) reject(new Error(error.message));
      else resolve(results);
    });
  });
}
