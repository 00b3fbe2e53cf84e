// A job with settings, a secret and a binary artifact: it signs a file and publishes it to a channel.

import { definePlugin } from "extsim/plugin";
import { manifest } from "./manifest.mjs";

/** For the host's settings store. */
export const settings = {
  schemaVersion: 1,
  pluginId: "release",
  version: 1,
  settings: {
    channel: { schema: { schemaVersion: 1, schema: { type: "string", default: "beta" } }, scopes: ["workspace"] },
  },
};

const publish = {
  id: "publish",
  title: "Publish a file",
  inputSchema: {
    schemaVersion: 1,
    schema: {
      type: "object",
      properties: { path: { type: "string" }, key: { type: "object", format: "dds-secret-reference" } },
      required: ["path", "key"],
      additionalProperties: false,
    },
  },
};

/** A checksum, where a real plugin would have a signature. */
function sign(key, text) {
  return [...key, ...new TextEncoder().encode(text)].reduce((sum, byte) => (sum * 31 + byte) % 65521, 0);
}

export default definePlugin(
  manifest({
    id: "release",
    name: "Release",
    capabilities: ["commands", "settings"],
    permissions: ["settings.read", "secrets.resolve", "workspace.read"],
  }),
  (context) =>
    context.registerCommand(publish, async ({ path, key }, { job, secrets, signal }) => {
      const { channel = "beta" } = (await context.settings.read({ signal })).values;
      job.reportProgress({ completed: 1, total: 2, message: `Publishing to ${channel}` });
      const { revision } = await job.addBinaryArtifact({ id: "package", path });
      let signature;
      await secrets.withSecret(key, (bytes) => void (signature = sign(bytes, revision)));
      job.reportProgress({ completed: 2, total: 2 });
      return { channel, signature };
    }),
);
