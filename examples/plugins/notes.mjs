// A command that saves with a revision check: it fails with `conflict` if the file changes after it was read.

import { definePlugin } from "extsim/plugin";
import { manifest } from "./manifest.mjs";

const append = {
  id: "append",
  title: "Append a line",
  parameters: [
    { name: "path", label: "File", type: "string", required: true },
    { name: "line", label: "Line", type: "string", required: true },
  ],
};

export default definePlugin(
  manifest({
    id: "notes",
    name: "Notes",
    capabilities: ["commands"],
    permissions: ["workspace.read", "workspace.write"],
  }),
  ({ registerCommand, workspace }) =>
    registerCommand(append, async ({ path, line }, { signal }) => {
      const { content, revision } = await workspace.readFile(path, { signal });
      const next = content + line + (content.includes("\r\n") ? "\r\n" : "\n");
      await workspace.writeFile(path, next, { expectedRevision: revision, signal });
      return { lines: next.split("\n").length - 1 };
    }),
);
