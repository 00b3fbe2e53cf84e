// Diagnostics: reports each TODO in a document.

import { createDiagnosticsResult, definePlugin } from "extsim/plugin";

const manifest = {
  manifestVersion: 1,
  id: "todo",
  publisher: "example",
  name: "Todo",
  version: "1.0.0",
  protocolVersion: 1,
  entry: "./todo.mjs",
  capabilities: ["diagnostics"],
  permissions: ["document.read", "diagnostics.publish"],
  supportedHosts: ["test-host"],
  license: "MIT",
};

function findTodos(text) {
  return text.split(/\r\n|\r|\n/).flatMap((content, line) =>
    Array.from(content.matchAll(/\bTODO\b/g), ({ index }) => ({
      range: { start: { line, character: index }, end: { line, character: index + 4 } },
      severity: "warning",
      message: "Finish this before you publish",
      code: "todo",
    })),
  );
}

export default definePlugin(manifest, (context) =>
  context.registerDiagnosticsProvider(
    { languages: ["markdown", "plaintext"] },
    { provideDiagnostics: (request) => createDiagnosticsResult(request, findTodos(request.snapshot.text)) },
  ),
);
