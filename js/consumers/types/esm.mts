import {
  type BrowserDocument,
  type BrowserScriptExecution,
  type BrowserScriptExecutor,
  type BrowserScriptTarget,
  createBrowserHarness,
  createTabFixture,
  executeScript,
  installBrowserGlobals,
} from "extsim/harness";
import {
  createNodeScriptExecutor,
  createNodeScriptRuntime,
  type NodeScriptBootstrap,
  type NodeScriptClock,
  type NodeScriptClockOptions,
  type NodeScriptClockRunOptions,
  type NodeScriptException,
  type NodeScriptExecutorOptions,
  type NodeScriptRealm,
  type NodeScriptRuntime,
  type NodeScriptRuntimeOptions,
} from "extsim/harness/node";

const harness = createBrowserHarness({ tabs: [createTabFixture({ id: 4 })] });
const page: BrowserDocument = harness.contexts.documents.create({ tabId: 4, url: "https://shop.test/" });
installBrowserGlobals(harness, { environment: "preserve" })();

const fresh: NodeScriptExecutorOptions = {
  globals: (target: BrowserScriptTarget) => ({ frame: target.frameId }),
  onScriptError: (exception: NodeScriptException) => console.log(exception.name, exception.target.url),
  timeout: 100,
};
const custom: BrowserScriptExecutor = ({ script }: BrowserScriptExecution) =>
  script.kind === "function" ? script.source : script.files;
harness.scripting.setExecutor(createNodeScriptExecutor(fresh));
harness.scripting.setExecutor(custom);

const clockOptions: NodeScriptClockOptions = { epoch: 50 };
const options: NodeScriptRuntimeOptions = { documents: harness.contexts.documents, clock: clockOptions };
const runtime: NodeScriptRuntime = createNodeScriptRuntime(options);
const realm: NodeScriptRealm = { documentId: page.documentId, world: "MAIN" };
const bootstrap: NodeScriptBootstrap = { source: "var ready = true;", filename: "page.js" };
runtime.evaluate(realm, bootstrap);
harness.scripting.setExecutor(runtime.executor);

const clock: NodeScriptClock | undefined = runtime.clock;
const budget: NodeScriptClockRunOptions = { maxTimers: 10 };
clock?.runAll(budget);

export async function injections(): Promise<number | null | undefined> {
  const [doubled] = await executeScript({ target: { tabId: 4 }, func: async (n: number) => n * 2, args: [21] });
  const [named] = await executeScript<string>({ target: { tabId: 4 }, func: () => "text" });
  // @ts-expect-error: the result has the function's return type
  named.result?.toFixed();
  return doubled.result;
}

harness.tabs.query.failNext(new Error("gone"));
void harness.chrome.tabs.query({ active: true });

// @ts-expect-error: there is no such world
runtime.evaluate({ documentId: "shop", world: "OTHER" }, bootstrap);
// @ts-expect-error: a runtime takes no globals
createNodeScriptRuntime({ globals: {} });
