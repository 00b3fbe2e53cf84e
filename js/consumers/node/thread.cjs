const { parentPort, workerData } = require("node:worker_threads");
const kit = { ...require("extsim/harness"), ...require("extsim/harness/node") };

const bodies = [];
require("../scenarios.cjs")((_name, body) => bodies.push(body), kit, require("@addon-core/browser"));

async function main() {
  for (const body of bodies) await body();
  // Never disposed, so the thread's end must free it.
  globalThis.runtime = kit.createNodeScriptRuntime({ clock: true });
  globalThis.runtime.evaluate({ documentId: "page" }, { source: "setInterval(() => {}, 1);" });
  if (workerData?.linger) setInterval(() => globalThis.runtime.clock.advance(1000));
  parentPort.postMessage(bodies.length);
}

main();
