import { encode, unwrap } from "../../wire.js";
import type { BrowserDocument, BrowserScriptExecution } from "../scripting-types.js";
import { addon, encodeOptions, encodeScript, type Loss, type NativeRuntime, type Report, setting } from "./addon.js";
import { abortedError, callbacksOf, Calls } from "./calls.js";
import type { NodeScriptClock, NodeScriptRuntime, NodeScriptRuntimeOptions } from "./types.js";

/**
 * Makes a runtime that keeps guest state between injections, apart for each document and world. Pass its `executor`
 * to `scripting.setExecutor`, and call `dispose` when the test ends.
 */
export function createNodeScriptRuntime(
  options: NodeScriptRuntimeOptions & Required<Pick<NodeScriptRuntimeOptions, "clock">>,
): NodeScriptRuntime & { readonly clock: NodeScriptClock };
export function createNodeScriptRuntime(options?: NodeScriptRuntimeOptions): NodeScriptRuntime;
export function createNodeScriptRuntime(options: NodeScriptRuntimeOptions = {}): NodeScriptRuntime {
  const { documents } = options;
  const runtime = new (addon().ScriptRuntime)();
  unwrap(runtime.open(encodeOptions(options, options.clock)));
  const calls = new Calls(callbacksOf(options), (id) => runtime.settle(id));
  const subscriptions = new Map<string, () => void>();

  /** What the addon needs to check a document against the registry. */
  function binding(documentId: unknown, target?: BrowserDocument): string | undefined {
    unwrap(runtime.checkOpen());
    if (!documents || typeof documentId !== "string") return undefined;
    const identity = (it?: BrowserDocument) => it && { tabId: it.tabId, frameId: it.frameId, url: it.url };
    return encode({ registered: identity(documents.get(documentId)), target: identity(target) });
  }

  function forget(documentId: string): void {
    const unsubscribe = subscriptions.get(documentId);
    subscriptions.delete(documentId);
    calls.lose(unwrap<Loss>(runtime.removeDocument(documentId)));
    unsubscribe?.();
  }

  function subscribe(documentId: string): void {
    if (!documents || subscriptions.has(documentId)) return;
    try {
      subscriptions.set(documentId, documents.onRemoved(documentId, () => forget(documentId)));
    } catch (error) {
      // Nothing would ever drop the realm.
      forget(documentId);
      throw error;
    }
  }

  function execute(execution: BrowserScriptExecution): Promise<unknown> {
    const { target, script, world, signal } = execution;
    const { documentId } = target;
    const bound = binding(documentId, target);
    if (signal.aborted) throw abortedError();
    const place = encode(setting({ documentId, world, url: target.url }));
    const [id, report] = unwrap<[number, Report]>(runtime.execute(place, encodeScript(script), bound));
    subscribe(documentId);
    const promise = calls.add(id, execution);
    calls.deliver(report, report.place!, id);
    return promise;
  }

  return {
    executor(execution) {
      try {
        return execute(execution);
      } catch (error) {
        return Promise.reject(error);
      }
    },
    evaluate(realm, bootstrap) {
      const { documentId, world } = realm ?? {};
      const url = typeof documentId === "string" && options.html ? documents?.get(documentId)?.url : undefined;
      const place = encode(setting({ documentId, world, url }));
      const script = encode(setting({ source: bootstrap?.source, filename: bootstrap?.filename }));
      const report = unwrap<Report>(runtime.evaluate(place, script, binding(documentId)));
      subscribe(documentId);
      calls.deliver(report, report.place!);
    },
    get realmCount() {
      return runtime.realmCount();
    },
    get pendingExecutions() {
      return runtime.pendingCount();
    },
    clock: runtime.now() === null ? undefined : createClock(runtime, calls),
    dispose() {
      calls.lose(unwrap<Loss>(runtime.dispose()));
      for (const documentId of subscriptions.keys()) forget(documentId);
    },
  };
}

function createClock(runtime: NativeRuntime, calls: Calls): NodeScriptClock {
  function run(started: string): void {
    unwrap(started);
    try {
      for (let report; (report = unwrap<Report | null>(runtime.step())); ) calls.deliver(report, report.place!);
    } finally {
      runtime.stopClock();
    }
  }

  return {
    get now() {
      return runtime.now()!;
    },
    advance: (ms) => run(runtime.startAdvance(typeof ms === "number" ? ms : NaN)),
    runAll: (options = {}) => run(runtime.startRunAll(encode(setting(options)))),
  };
}
