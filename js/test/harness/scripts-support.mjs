// What the tests of extsim/harness/node share.

import { createBrowserHarness, createTabFixture, installBrowserGlobals } from "extsim/harness";
import { createNodeScriptExecutor, createNodeScriptRuntime } from "extsim/harness/node";

export const TARGET = { documentId: "shop", tabId: 4, frameId: 0, url: "https://shop.test/" };

/** The argument of a direct executor call. `func` may be a function or its source. */
export function execution(func, { args = [], documentId = TARGET.documentId, ...rest } = {}) {
  return {
    target: { ...TARGET, documentId },
    script: { kind: "function", source: String(func), args },
    world: "ISOLATED",
    injectImmediately: false,
    signal: new AbortController().signal,
    ...rest,
  };
}

/** `run(func)` always gives a promise. `errors` collects the script exceptions. */
function runner(create, options) {
  const errors = [];
  const executor = create({ onScriptError: (error) => errors.push(error), ...options });
  return { errors, executor, run: async (func, rest) => executor(execution(func, rest)) };
}

export const fresh = (options) => runner(createNodeScriptExecutor, options);

/** As `fresh`, with the `runtime`, its `clock`, and `boot(source)` to evaluate a script. */
export function lasting(options) {
  let runtime;
  const made = runner((all) => (runtime = createNodeScriptRuntime(all)).executor, options);
  const boot = (source, { documentId = TARGET.documentId, world, filename } = {}) =>
    runtime.evaluate({ documentId, world }, { source, filename });
  return { ...made, runtime, clock: runtime.clock, boot };
}

export const BOTH = Object.entries({ executor: fresh, runtime: lasting });

export const FRAME = { documentId: "ad", tabId: 4, frameId: 2, parentFrameId: 0, url: "https://ad.test/" };

/** A harness whose tab 4 has frames 0 and 2, installed until the test `t` ends. */
export function installedHarness(t) {
  const harness = createBrowserHarness({ tabs: [createTabFixture({ id: 4 })], documents: [TARGET, FRAME] });
  t.after(installBrowserGlobals(harness));
  return harness;
}

/** As `lasting`, bound to an installed `harness` and set as its executor. */
export function bound(t, options) {
  const harness = installedHarness(t);
  const made = lasting({ documents: harness.contexts.documents, ...options });
  harness.scripting.setExecutor(made.executor);
  t.after(() => made.runtime.dispose());
  return { ...made, harness };
}

/** Says whether `promise` is still pending once the host's microtasks have run. */
export const isPending = (promise) =>
  Promise.race([promise.then(() => false, () => false), new Promise((resolve) => setImmediate(resolve, true))]);

export const counts = (runtime) => [runtime.realmCount, runtime.pendingExecutions];

/** The error that `action` throws. */
export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown");
}
