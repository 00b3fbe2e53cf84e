// Each returns a deeply frozen copy, or throws a `PluginSdkError` that names the field.

import { callStatic } from "../core/model.js";
import { valueOrText } from "../core/wire.js";

/** @import * as T from "./types.js" */
/** @import * as D from "./data.js" */

/**
 * The result that answers a request. Only the host checks its ranges against the text.
 * @param {T.DiagnosticsRequest} request
 * @param {readonly D.Diagnostic[]} diagnostics
 * @returns {T.DiagnosticsResult}
 */
export function createDiagnosticsResult(request, diagnostics) {
  return callStatic("language.createDiagnosticsResult", valueOrText(request), diagnostics);
}

/**
 * The result that answers a request, checked against the request and its text.
 * @template {T.LanguageFeature} K
 * @param {T.LanguageRequest<K> & {readonly kind: K}} request
 * @param {NoInfer<T.LanguageData[K]>} data
 * @returns {T.LanguageResult<K>}
 */
export function createLanguageResult(request, data) {
  return callStatic("language.createLanguageResult", valueOrText(request), data);
}

/**
 * Checks a document as `setDocument` does, but for the order of versions.
 * @param {unknown} value
 * @returns {D.DocumentSnapshot}
 */
export function parseDocumentSnapshot(value) {
  return callStatic("language.parseDocumentSnapshot", value);
}

/**
 * Checks a diagnostics request, given as a value or as JSON text.
 * @param {unknown} value
 * @returns {T.DiagnosticsRequest}
 */
export function parseDiagnosticsRequest(value) {
  return callStatic("language.parseDiagnosticsRequest", valueOrText(value));
}

/**
 * Checks the shape of a diagnostics result, given as a value or as JSON text.
 * @param {unknown} value
 * @returns {T.DiagnosticsResult}
 */
export function parseDiagnosticsResult(value) {
  return callStatic("language.parseDiagnosticsResult", valueOrText(value));
}

/**
 * Checks a language request, given as a value or as JSON text, and that its positions lie in its text.
 * @param {unknown} value
 * @returns {T.LanguageRequest}
 */
export function parseLanguageRequest(value) {
  return callStatic("language.parseLanguageRequest", valueOrText(value));
}

/**
 * Checks the shape of a language result, given as a value or as JSON text.
 * @param {unknown} value
 * @returns {T.LanguageResult}
 */
export function parseLanguageResult(value) {
  return callStatic("language.parseLanguageResult", valueOrText(value));
}

/**
 * Checks a completion item, its snippet, and that its edits do not overlap.
 * @param {unknown} value
 * @returns {D.CompletionItem}
 */
export function parseCompletionItem(value) {
  return callStatic("language.parseCompletionItem", value);
}

/**
 * Checks signature help, and that its offsets and indexes point at something.
 * @param {unknown} value
 * @returns {D.SignatureHelp | null}
 */
export function parseSignatureHelp(value) {
  return callStatic("language.parseSignatureHelp", value);
}

/**
 * Checks a code action and its edit.
 * @param {unknown} value
 * @returns {D.CodeAction}
 */
export function parseCodeAction(value) {
  return callStatic("language.parseCodeAction", value);
}

/**
 * Checks the `formatOptions` of a formatting request.
 * @param {unknown} value
 * @returns {D.FormattingOptions}
 */
export function parseFormattingOptions(value) {
  return callStatic("language.parseFormattingOptions", value);
}

/**
 * Checks a legend. Its names must differ.
 * @param {unknown} value
 * @returns {D.SemanticLegend}
 */
export function parseSemanticLegend(value) {
  return callStatic("language.parseSemanticLegend", value);
}

/**
 * Checks tokens against their legend. `validateSemanticTokens` also checks them against a text.
 * @param {unknown} value
 * @returns {D.SemanticTokens}
 */
export function parseSemanticTokens(value) {
  return callStatic("language.parseSemanticTokens", value);
}

/**
 * Checks a delta, and that its edits do not overlap.
 * @param {unknown} value
 * @returns {D.SemanticTokensDelta}
 */
export function parseSemanticTokensDelta(value) {
  return callStatic("language.parseSemanticTokensDelta", value);
}

/**
 * Checks that folding ranges are sorted, outer first, and do not cross.
 * @param {unknown} value
 * @returns {readonly D.FoldingRange[]}
 */
export function parseFoldingRanges(value) {
  return callStatic("language.parseFoldingRanges", value);
}

/**
 * Checks that inlay hints are sorted.
 * @param {unknown} value
 * @returns {readonly D.InlayHint[]}
 */
export function parseInlayHints(value) {
  return callStatic("language.parseInlayHints", value);
}

/**
 * Checks that symbols are inside their parents, in order, and do not overlap.
 * @param {unknown} value
 * @returns {readonly D.DocumentSymbolNode[]}
 */
export function parseDocumentSymbolTree(value) {
  return callStatic("language.parseDocumentSymbolTree", value);
}

/**
 * Expands `$1`, `${1}` and `${1:text}`. The stops are given as UTF-16 offsets in the text.
 * @param {string} source
 * @returns {D.Snippet}
 */
export function parseSnippet(source) {
  return callStatic("language.parseSnippet", source);
}

/**
 * Checks tokens, and that each lies within one line of the text.
 * @param {D.SemanticTokens} tokens
 * @param {string} text
 * @returns {D.SemanticTokens}
 */
export function validateSemanticTokens(tokens, text) {
  return callStatic("language.validateSemanticTokens", tokens, text);
}

/**
 * Checks tokens against the text, and gives each its range and names.
 * @param {D.SemanticTokens} tokens
 * @param {string} text
 * @returns {readonly D.DecodedSemanticToken[]}
 */
export function decodeSemanticTokens(tokens, text) {
  return callStatic("language.decodeSemanticTokens", tokens, text);
}

/**
 * The tokens that a delta makes of its base, checked against the new text.
 * @param {D.SemanticTokens} tokens
 * @param {D.SemanticTokensDelta} delta
 * @param {string} text
 * @returns {D.SemanticTokens}
 */
export function applySemanticTokensDelta(tokens, delta, text) {
  return callStatic("language.applySemanticTokensDelta", tokens, delta, text);
}
