import kit = require("extsim/harness");
import executors = require("extsim/harness/node");

const executor: kit.BrowserScriptExecutor = executors.createNodeScriptExecutor();
kit.createBrowserHarness().scripting.setExecutor(executor);

// @ts-expect-error: a timeout is a number
executors.createNodeScriptExecutor({ timeout: "1s" });
