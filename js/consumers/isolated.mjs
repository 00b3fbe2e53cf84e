// The plugin that plugins.cjs gives to `loadPlugin`. The SDK that it names is not installed.

import { definePlugin } from "@altifigence/dds-plugin-sdk";

const manifest = {
  manifestVersion: 2,
  protocolVersion: 1,
  id: "isolated",
  publisher: "example",
  name: "Isolated",
  version: "1.0.0",
  entry: "./isolated.mjs",
  runtime: "workspace",
  capabilities: ["commands"],
  permissions: ["backend.invoke"],
  supportedHosts: ["workspace-host"],
  license: "MIT",
  source: { visibility: "open", licenseFile: "LICENSE" },
};

export default definePlugin(manifest, ({ backends, registerCommand }) => {
  registerCommand({ id: "quote", title: "Quote" }, async (_, { signal }) => {
    await new Promise((resolve) => setTimeout(resolve, 40));
    return { at: Date.now(), rates: [await backends.invoke("rates", null, { signal })], process: typeof process };
  });
  registerCommand({ id: "spin", title: "Spin" }, () => {
    for (;;);
  });
});
