// The requests of `scripting.executeScript`: promises and signals around the checks and the selection of the addon.

import type { InjectionResult } from "./chrome-types.js";
import type { Driver, PreparedInjection } from "./driver.js";
import type { Reply } from "./method-types.js";
import type { Registry } from "./registry.js";
import type { BrowserScriptExecution, BrowserScriptExecutor, BrowserScriptTarget } from "./scripting-types.js";

function failure(message: string, options?: ErrorOptions): Error {
  return new Error(`scripting.executeScript: ${message}`, options);
}

function describe(thrown: unknown): string {
  try {
    const message = (thrown as Error | undefined)?.message;
    return typeof message === "string" ? message : String(thrown);
  } catch {
    return "a value that has no text";
  }
}

function prefixingErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw failure(describe(error));
  }
}

function freeze(target: BrowserScriptTarget): BrowserScriptTarget {
  Object.freeze(target.contextIds);
  return Object.freeze(target);
}

function serializeArgs(injection: unknown): string {
  const args = (injection as { args?: unknown } | undefined)?.args ?? [];
  const json: string | undefined = JSON.stringify(args);
  if (!json?.startsWith("[")) throw new Error("args must be a JSON-serializable array");
  return json;
}

function copyResult(result: unknown): unknown {
  if (result === undefined) return undefined;
  const json: string | undefined = JSON.stringify(result);
  if (json === undefined) throw new TypeError("the result is not JSON-serializable");
  return JSON.parse(json);
}

/** One harness's executor, and its requests that have not settled. */
export class Scripting {
  readonly #driver: Driver;
  readonly #registry: Registry;
  /** How to fail each request. */
  readonly #pending = new Set<(error: Error) => void>();
  #executor: BrowserScriptExecutor | undefined;

  constructor(driver: Driver, registry: Registry) {
    this.#driver = driver;
    this.#registry = registry;
  }

  get pendingExecutions(): number {
    return this.#pending.size;
  }

  setExecutor(executor: BrowserScriptExecutor | undefined): void {
    if (executor !== undefined && typeof executor !== "function") throw failure("an executor must be a function");
    this.#executor = executor;
  }

  selectTargets(target: unknown): readonly BrowserScriptTarget[] {
    return Object.freeze(prefixingErrors(() => this.#driver.selectTargets(target)).map(freeze));
  }

  cancel(by: "test" | "reset"): void {
    // A copy, because an abort listener may start another request.
    for (const fail of Array.from(this.#pending)) fail(failure(`cancelled by ${by}`));
  }

  /** Clears the executor first, so that an abort listener cannot start a request that outlives the reset. */
  reset(): void {
    this.#executor = undefined;
    this.cancel("reset");
  }

  executeScript(injection: unknown, reply: Reply): void {
    new Promise<InjectionResult[]>((resolve, reject) => {
      const executor = this.#executor;
      if (!executor) throw failure("no executor configured. Install one with harness.scripting.setExecutor().");
      const args = prefixingErrors(() => serializeArgs(injection));
      const [prepared, targets] = prefixingErrors(() => this.#driver.prepareInjection(injection));
      const run = (target: BrowserScriptTarget, signal: AbortSignal) => executor(execution(prepared, args, target, signal));
      this.#request(targets.map(freeze), run, resolve, reject);
    }).then(reply.resolve, reply.reject);
  }

  #request(
    targets: BrowserScriptTarget[],
    run: (target: BrowserScriptTarget, signal: AbortSignal) => unknown,
    resolve: (results: InjectionResult[]) => void,
    reject: (error: Error) => void,
  ): void {
    const controller = new AbortController();
    const finish = () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      return this.#pending.delete(fail);
    };
    const fail = (error: Error) => {
      if (!finish()) return;
      reject(error);
      controller.abort(error);
    };
    const subscriptions = targets.flatMap((target) => this.#watch(target, (why) => fail(failure(why))));
    this.#pending.add(fail);

    const results = targets.map(async (target) => {
      const { frameId, documentId } = target;
      // An earlier target's executor may have ended the request.
      controller.signal.throwIfAborted();
      try {
        return { frameId, documentId, result: copyResult(await run(target, controller.signal)) };
      } catch (cause) {
        throw failure(`executor failed for document "${documentId}": ${describe(cause)}`, { cause });
      }
    });
    Promise.all(results).then((all) => finish() && resolve(all), fail);
  }

  /** Tells `onLost` when the document, or a context that it has now, is removed. */
  #watch({ documentId, contextIds }: BrowserScriptTarget, onLost: (why: string) => void): (() => void)[] {
    const { documents } = this.#registry;
    const removed = `document "${documentId}" was removed`;
    const watchContext = (id: string) => {
      const disposed = `context "${id}" was disposed`;
      return this.#registry.get(id)!.onDispose(() => onLost(documents.get(documentId) ? disposed : `${disposed}: ${removed}`));
    };
    return [...contextIds.map(watchContext), documents.onRemoved(documentId, () => onLost(removed))];
  }
}

function execution(
  { script, ...rest }: PreparedInjection,
  args: string,
  target: BrowserScriptTarget,
  signal: AbortSignal,
): BrowserScriptExecution {
  const own = script.kind === "files" ? { ...script, files: [...script.files] } : { ...script, args: JSON.parse(args) };
  return { target, script: own, ...rest, signal };
}
