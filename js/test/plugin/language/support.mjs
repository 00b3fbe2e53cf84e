import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createLanguageResult, createPluginHost, definePlugin } from "extsim/plugin";
import { createTestClock } from "extsim/plugin/testing";

export const GRANTS = ["document.read", "diagnostics.publish", "language.provide"];
export const SELECTOR = { languages: ["plain"] };
export const UUID = "00000000-0000-4000-8000-000000000000";

/** The emoji takes characters 1 and 2 of line 1. */
export const TEXT = "let one = 1\na😀b\nend";
export const DOCUMENT = {
  uri: "memory:///a.txt",
  languageId: "plain",
  modelVersion: 1,
  workspaceRevision: "r1",
  text: TEXT,
};

export const invalid = (message = /./) => ({ name: "PluginSdkError", code: "invalid_contract", message });
export const [stale, budget, disposed] = ["stale_snapshot", "budget_exceeded", "disposed"].map((code) => ({ code }));
export const denied = (message) => ({ code: "permission_denied", message });

export const at = (line, character) => ({ line, character });
export const span = (a, b, c, d) => ({ start: at(a, b), end: at(c, d) });
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
export const hash = (text) => createHash("sha256").update(text).digest("hex");
export const diagnostic = (fields) => ({ range: span(0, 0, 0, 3), severity: "error", message: "no", ...fields });
export const edit = (...changes) => ({ formatVersion: 1, id: UUID, title: "Change", changes });
export const change = (edits, text = TEXT) => ({ kind: "edit", path: "a.txt", baseRevision: hash(text), edits });

export const LEGEND = {
  tokenTypes: [
    { name: "word", style: "keyword" },
    { name: "name", style: "variable" },
  ],
  tokenModifiers: ["static", "readonly"],
};
export const tokens = (data, resultId = "mine") => ({ resultId, legend: LEGEND, data });

const position = at(0, 5);
const range = span(0, 0, 0, 11);
const formatting = { path: "a.txt", formatOptions: { tabSize: 2, insertSpaces: true } };

/** The least input that each kind takes. */
export const INPUTS = {
  completion: { position },
  hover: { position },
  definition: { position },
  references: { position },
  "document-symbols": {},
  "signature-help": { position },
  "prepare-rename": { position },
  rename: { position, newName: "two" },
  "format-document": formatting,
  "format-range": { ...formatting, range },
  "code-actions": { path: "a.txt", range },
  "semantic-tokens": {},
  "folding-ranges": {},
  "inlay-hints": { range },
  "document-symbol-tree": {},
};

/** A request as a host would make it. Without a kind, it is for diagnostics. */
export function request(kind, fields) {
  const scope = { projectId: "p", sessionId: "s" };
  return {
    protocolVersion: 1,
    requestId: "r",
    scope,
    snapshot: DOCUMENT,
    ...(kind && { kind, ...INPUTS[kind] }),
    ...fields,
  };
}

export function manifest(capabilities, id = "tool") {
  return {
    manifestVersion: 2,
    id,
    publisher: "example",
    name: "Tool",
    version: "1.0.0",
    protocolVersion: 1,
    entry: "./plugin.mjs",
    runtime: "workspace",
    capabilities,
    permissions: GRANTS,
    supportedHosts: ["test-host"],
    license: "MIT",
    source: { visibility: "open", licenseFile: "LICENSE" },
  };
}

/** Activates a plugin that does nothing, and returns its context. */
export async function activate(host, capabilities, id) {
  let context;
  await host.activate(definePlugin(manifest(capabilities, id), (given) => void (context = given)));
  return context;
}

/** A host on virtual time, with a document and one plugin. */
export async function open(capabilities, grants = GRANTS) {
  const clock = createTestClock();
  const host = createPluginHost({ grants, runtime: clock.runtime });
  host.setDocument(DOCUMENT);
  return { host, clock, context: await activate(host, capabilities) };
}

/** A result that no builder has checked, so that the host's own checks show. */
export function unchecked({ protocolVersion, requestId, scope, snapshot, kind }, payload) {
  const { text: _, ...identity } = snapshot;
  return {
    protocolVersion,
    requestId,
    scope,
    snapshot: identity,
    ...(kind ? { kind, data: payload } : { diagnostics: payload }),
  };
}

/** As `open`, with a provider of one kind that answers `data`, or what that function returns. */
export async function serve(kind, data, { extras = [], ...methods } = {}) {
  const opened = await open([kind, "diagnostics", ...extras]);
  const requests = [];
  const registration = opened.context.registerLanguageProvider(kind, SELECTOR, {
    async provide(asked, context) {
      requests.push(asked);
      return unchecked(asked, typeof data === "function" ? await data(asked, context) : data);
    },
    ...methods,
  });
  const ask = (input, options) => opened.host.requestLanguage(kind, { ...INPUTS[kind], ...input }, options);
  return { ...opened, registration, requests, ask };
}

/** The host and the builder both pass the data on as it is. */
export async function accepts(kind, data, input) {
  const { ask, requests } = await serve(kind, data);
  assert.deepEqual((await ask(input)).data, data);
  assert.deepEqual(createLanguageResult(requests[0], data).data, data);
}

/** The host and the builder both refuse the data. */
export async function refuses(kind, data, error, input) {
  const { ask, requests } = await serve(kind, data);
  await assert.rejects(ask(input), error);
  assert.throws(() => createLanguageResult(requests[0], data), error);
}

/** A callback that waits to be told its answer. */
export function gate() {
  const calls = [];
  const wait = (...args) => new Promise((answer) => calls.push({ args, signal: args.at(-1).signal, answer }));
  return { calls, wait };
}
