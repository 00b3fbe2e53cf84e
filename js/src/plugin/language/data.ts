// What documents and results hold.

import type { CODE_ACTION_KINDS, SEMANTIC_STYLE_KEYS } from "../constants.js";
import type { JsonValue } from "../core/types.js";

/** Zero-based. Lines end at CRLF, LF or CR, and `character` counts UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** `end` is not before `start`. */
export interface Range {
  readonly start: Position;
  readonly end: Position;
}

/** Which state of which document a result is about. */
export interface SnapshotIdentity {
  /** Has a scheme and no whitespace. */
  readonly uri: string;
  readonly languageId: string;
  /** An integer from 1. It must rise when the text or the language changes. */
  readonly modelVersion: number;
  readonly workspaceRevision: string;
}

export interface DocumentSnapshot extends SnapshotIdentity {
  /** At most `LIMITS.documentBytes` of UTF-8. */
  readonly text: string;
}

export type DiagnosticSeverity = "error" | "warning" | "info" | "hint";

export interface Diagnostic {
  readonly range: Range;
  readonly severity: DiagnosticSeverity;
  readonly message: string;
  readonly code?: string;
  readonly source?: string;
}

/** The edits of one list may not overlap, share a start or split a surrogate pair. */
export interface TextEdit {
  readonly range: Range;
  readonly text: string;
}

/** In formatting and actions, `baseRevision` for the request's path is the SHA-256 of the document's text. */
export type WorkspaceChange = { readonly path: string; readonly reason?: string } & (
  | { readonly kind: "edit"; readonly baseRevision: string; readonly edits: readonly TextEdit[] }
  | { readonly kind: "create"; readonly content: string }
  | { readonly kind: "move"; readonly baseRevision: string; readonly newPath: string }
  | { readonly kind: "delete"; readonly baseRevision: string }
);

/** A proposal. The host checks it and never applies it. */
export interface WorkspaceEdit {
  readonly formatVersion: 1;
  /** A lower-case UUID. */
  readonly id: string;
  readonly title: string;
  /** 1 to 32, on distinct portable paths. */
  readonly changes: readonly WorkspaceChange[];
}

/** An item that its provider can finish later. */
export interface Resolvable {
  /** Set by the provider, and seen only by its `resolve`. At most 4096 bytes. */
  readonly resolveData?: JsonValue;
  /** Set by the host in place of `resolveData`. It works once, for 60 seconds. */
  readonly resolveToken?: string;
}

export interface CompletionItem extends Resolvable {
  readonly label: string;
  readonly insertText: string;
  readonly detail?: string;
  readonly documentation?: string;
  /** What `insertText` replaces. Without it, the text is inserted at the request's position. */
  readonly range?: Range;
  /** `snippet` needs the capability `completion-snippets`. */
  readonly insertTextFormat?: "literal" | "snippet";
  readonly additionalTextEdits?: readonly TextEdit[];
}

export interface Tabstop<Place = Position> {
  readonly index: number;
  readonly ranges: readonly { readonly start: Place; readonly end: Place }[];
}

export interface Snippet {
  readonly text: string;
  /** Ascending, with stop 0 last. */
  readonly tabstops: readonly Tabstop<number>[];
}

/** What accepting a completion would give. */
export interface PreparedCompletion {
  readonly snapshot: SnapshotIdentity;
  /** The edited text. */
  readonly content: string;
  /** The insertion and the additional edits, in document order. */
  readonly edits: readonly TextEdit[];
  /** Positions in `content`. Empty unless the item is a snippet. */
  readonly tabstops: readonly Tabstop[];
}

export interface Hover {
  readonly text: string;
  readonly range?: Range;
}

export interface Location {
  readonly path: string;
  readonly range: Range;
}

export type SymbolKind =
  | "module"
  | "namespace"
  | "class"
  | "interface"
  | "function"
  | "method"
  | "variable"
  | "constant"
  | "property"
  | "type";

export interface DocumentSymbol {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly range: Range;
  /** Inside `range`. */
  readonly selectionRange: Range;
  readonly detail?: string;
}

export interface DocumentSymbolNode extends DocumentSymbol {
  /** Inside this symbol's range, in order, and not overlapping. */
  readonly children?: readonly DocumentSymbolNode[];
}

export interface Signature {
  readonly label: string;
  readonly documentation?: string;
  /** Each `label` is a pair of offsets in the signature's label. */
  readonly parameters: readonly {
    readonly label: readonly [start: number, end: number];
    readonly documentation?: string;
  }[];
}

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  readonly activeSignature: number;
  /** Null exactly when the active signature has no parameters. */
  readonly activeParameter: number | null;
}

export interface RenameTarget {
  /** Not empty, and containing the request's position. */
  readonly range: Range;
  readonly placeholder: string;
}

export interface FormattingOptions {
  /** 1 to 16. */
  readonly tabSize: number;
  readonly insertSpaces: boolean;
  readonly trimTrailingWhitespace?: boolean;
  readonly insertFinalNewline?: boolean;
  readonly trimFinalNewlines?: boolean;
  /** The default, `preserve`, allows only the line endings that the document has. */
  readonly endOfLine?: "preserve" | "lf" | "crlf";
}

export type CodeActionKind = (typeof CODE_ACTION_KINDS)[number];

/** Either disabled, or with an edit or resolve data. */
export interface CodeAction extends Resolvable {
  readonly title: string;
  readonly kind: CodeActionKind;
  readonly isPreferred?: boolean;
  /** Indexes into the request's `diagnosticContext.diagnostics`. */
  readonly diagnosticIndices?: readonly number[];
  readonly edit?: WorkspaceEdit;
  readonly disabled?: { readonly reason: string };
}

export type SemanticStyleKey = (typeof SEMANTIC_STYLE_KEYS)[number];

export interface SemanticLegend {
  readonly tokenTypes: readonly { readonly name: string; readonly style: SemanticStyleKey }[];
  readonly tokenModifiers: readonly string[];
}

export interface SemanticTokens {
  /** The host replaces the provider's ID with a UUID, which the next request may give as `previousResultId`. */
  readonly resultId: string;
  readonly legend: SemanticLegend;
  /** Five numbers for each token: line delta, start delta, length, type index and modifier bits. */
  readonly data: readonly number[];
  /** Set by the host. `fallback` means that `previousResultId` led to no delta. */
  readonly updateKind?: "full" | "delta" | "fallback";
}

/** What a provider answered earlier, under its own `resultId`, and the document that it was for. */
export interface PreviousSemanticTokens extends Omit<SemanticTokens, "updateKind"> {
  readonly snapshot: DocumentSnapshot;
}

export interface SemanticTokensDelta {
  readonly baseResultId: string;
  readonly resultId: string;
  /** Each `start` is an offset in the base's `data`, whatever the other edits do. */
  readonly edits: readonly {
    readonly start: number;
    readonly deleteCount: number;
    readonly data?: readonly number[];
  }[];
}

export interface DecodedSemanticToken {
  readonly range: Range;
  readonly type: string;
  readonly style: SemanticStyleKey;
  readonly modifiers: readonly string[];
}

export interface FoldingRange {
  readonly range: Range;
  readonly kind?: "region" | "comment" | "imports";
  readonly collapsedText?: string;
}

export interface InlayHint {
  readonly position: Position;
  readonly label: string;
  readonly kind?: "type" | "parameter";
  readonly paddingLeft?: boolean;
  readonly paddingRight?: boolean;
  readonly tooltip?: string;
}
