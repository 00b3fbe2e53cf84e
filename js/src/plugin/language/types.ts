// Requests, results, providers, and the objects that join them. `K` is a kind, such as "hover".

import type {
  LANGUAGE_CAPABILITIES,
  LANGUAGE_DISPLAY_LIMITS,
  LANGUAGE_FEATURES,
  LANGUAGE_LIMITS,
} from "../constants.js";
import type { CallContext, Disposable, MaybePromise, RequestOptions, Runtime, Scope } from "../core/types.js";
import type * as D from "./data.js";

export type LanguageFeature = (typeof LANGUAGE_FEATURES)[number];
export type LanguageCapability = (typeof LANGUAGE_CAPABILITIES)[number];

type Trigger<Other> =
  | { readonly triggerKind: "invoked" | Other; readonly triggerCharacter?: undefined }
  | { readonly triggerKind: "character"; readonly triggerCharacter: string };

export type CompletionContext = Trigger<"incomplete">;

export type SignatureHelpContext = Trigger<"content-change"> & {
  readonly isRetrigger: boolean;
  readonly activeSignature?: number;
  readonly activeParameter?: number | null;
};

export interface CodeActionContext {
  readonly triggerKind: "invoked" | "automatic";
  /** The provider may return no other kinds. `refactor` includes `refactor.extract` and the like. */
  readonly only?: readonly D.CodeActionKind[];
}

/** The latest diagnostics of the current document. `revision` rises whenever they are replaced or cleared. */
export interface DiagnosticContext {
  readonly revision: number;
  readonly diagnostics: readonly D.Diagnostic[];
}

interface AtPosition {
  readonly position: D.Position;
}

interface InRange {
  readonly range: D.Range;
}

interface AtPath {
  /** The document's portable path in the workspace. */
  readonly path: string;
}

/** What a caller gives `requestLanguage`, by kind. */
export interface LanguageInput {
  completion: AtPosition & { readonly context?: CompletionContext };
  hover: AtPosition;
  definition: AtPosition;
  references: AtPosition & { readonly includeDeclaration?: boolean };
  "document-symbols": {};
  "signature-help": AtPosition & { readonly context?: SignatureHelpContext };
  "prepare-rename": AtPosition;
  rename: AtPosition & { readonly newName: string };
  "format-document": AtPath & { readonly formatOptions: D.FormattingOptions };
  "format-range": AtPath & InRange & { readonly formatOptions: D.FormattingOptions };
  "code-actions": AtPath & InRange & { readonly context?: CodeActionContext };
  "semantic-tokens": { readonly previousResultId?: string };
  "folding-ranges": {};
  "inlay-hints": InRange;
  "document-symbol-tree": {};
}

/** A result's `data`, by kind. */
export interface LanguageData {
  completion: readonly D.CompletionItem[];
  hover: D.Hover | null;
  definition: readonly D.Location[];
  references: readonly D.Location[];
  "document-symbols": readonly D.DocumentSymbol[];
  "signature-help": D.SignatureHelp | null;
  "prepare-rename": D.RenameTarget | null;
  rename: D.WorkspaceEdit | null;
  "format-document": D.WorkspaceEdit | null;
  "format-range": D.WorkspaceEdit | null;
  "code-actions": readonly D.CodeAction[];
  "semantic-tokens": D.SemanticTokens;
  "folding-ranges": readonly D.FoldingRange[];
  "inlay-hints": readonly D.InlayHint[];
  "document-symbol-tree": readonly D.DocumentSymbolNode[];
}

interface Envelope<Snapshot> {
  readonly protocolVersion: 1;
  readonly requestId: string;
  readonly scope: Scope;
  readonly snapshot: Snapshot;
}

export interface DiagnosticsRequest extends Envelope<D.DocumentSnapshot> {}

export interface DiagnosticsResult extends Envelope<D.SnapshotIdentity> {
  readonly diagnostics: readonly D.Diagnostic[];
}

interface ActionFields {
  readonly context: CodeActionContext;
  readonly diagnosticContext: DiagnosticContext;
}

/** Without `K`, a union that `kind` narrows. */
export type LanguageRequest<K extends LanguageFeature = LanguageFeature> = {
  [P in K]: Envelope<D.DocumentSnapshot> & { readonly kind: P } & LanguageInput[P] &
    (P extends "code-actions" ? ActionFields : unknown);
}[K];

/** Without `K`, a union that `kind` narrows. */
export type LanguageResult<K extends LanguageFeature = LanguageFeature> = {
  [P in K]: Envelope<D.SnapshotIdentity> & { readonly kind: P; readonly data: LanguageData[P] };
}[K];

/** Of the providers that match, the highest priority answers, and of those the earliest. */
export interface ProviderSelector {
  /** 1 to 16 language IDs. */
  readonly languages: readonly string[];
  /** An integer from -100 to 100. The default is 0. */
  readonly priority?: number;
}

export interface DiagnosticsProvider {
  provideDiagnostics(request: DiagnosticsRequest, context: CallContext): MaybePromise<DiagnosticsResult>;
}

type Item<K> = K extends "completion" ? D.CompletionItem : K extends "code-actions" ? D.CodeAction : never;

export interface LanguageProvider<K extends LanguageFeature = LanguageFeature> {
  provide(request: LanguageRequest<K>, context: CallContext): MaybePromise<LanguageResult<K>>;
  /** Finishes an item that had `resolveData`. Present exactly with `completion-resolve` or `code-action-resolve`. */
  resolve?(request: LanguageRequest<K>, item: Item<K>, context: CallContext): MaybePromise<Item<K>>;
  /** Returning null makes the host call `provide`. Present exactly with `semantic-tokens-delta`. */
  provideDelta?(
    request: LanguageRequest<K>,
    previous: D.PreviousSemanticTokens,
    context: CallContext,
  ): MaybePromise<D.SemanticTokensDelta | null>;
}

/** The part of a plugin's context that registers providers. */
export interface LanguageContext {
  /** Needs the capability `diagnostics`, and the grants `document.read` and `diagnostics.publish`. */
  registerDiagnosticsProvider(selector: ProviderSelector, provider: DiagnosticsProvider): Disposable;
  /** Needs the kind as a capability, and the grants `document.read` and `language.provide`. */
  registerLanguageProvider<K extends LanguageFeature>(
    kind: K,
    selector: ProviderSelector,
    provider: LanguageProvider<NoInfer<K>>,
  ): Disposable;
}

export interface LanguageCapabilities {
  readonly protocolVersion: 1;
  readonly features: typeof LANGUAGE_FEATURES;
  readonly completionResolve: true;
  readonly codeActionResolve: true;
  readonly semanticTokensDelta: true;
  readonly snippets: true;
  readonly positions: "utf16-zero-based";
  readonly limits: typeof LANGUAGE_LIMITS;
  readonly displayLimits: typeof LANGUAGE_DISPLAY_LIMITS;
}

/** The part of a host that holds the document and asks providers. */
export interface LanguageHost {
  /** Replaces the one current document. Pending requests, earlier results and resolve tokens become stale. */
  setDocument(document: D.DocumentSnapshot): D.DocumentSnapshot;
  requestDiagnostics(options?: RequestOptions): Promise<DiagnosticsResult>;
  /** `input` may be left out for a kind that requires no field. */
  requestLanguage<K extends LanguageFeature>(
    kind: K,
    ...rest: {} extends LanguageInput[K]
      ? [input?: LanguageInput[K], options?: RequestOptions]
      : [input: LanguageInput[K], options?: RequestOptions]
  ): Promise<LanguageResult<K>>;
  /** Uses up an item's `resolveToken`. The result has that one item, finished. */
  resolveCompletion(token: string, options?: RequestOptions): Promise<LanguageResult<"completion">>;
  /** Uses up an action's `resolveToken`. The result has that one action, finished. */
  resolveCodeAction(token: string, options?: RequestOptions): Promise<LanguageResult<"code-actions">>;
  /** Returns the result, if it is the very object that this host returned, still current, and its provider lives. */
  validateLanguageResult<R extends LanguageResult>(result: R): R;
  /** Validates the result, and gives the text that accepting an item would make. The document does not change. */
  prepareCompletion(result: LanguageResult<"completion">, index?: number): D.PreparedCompletion;
  /** Validates the result, and gives an action's edit. An action without one is `capability_unavailable`. */
  prepareCodeAction(result: LanguageResult<"code-actions">, index?: number): D.WorkspaceEdit;
  /** Validates the result, and gives its data. */
  prepareFormatting(result: LanguageResult<"format-document" | "format-range">): D.WorkspaceEdit | null;
  /** Forgets a result, with its resolve tokens or its cached semantic tokens. */
  releaseLanguageResult(result: LanguageResult): void;
  /** As `releaseLanguageResult`. */
  releaseCompletion(result: LanguageResult<"completion">): void;
  /** As `releaseLanguageResult`. */
  releaseCodeActions(result: LanguageResult<"code-actions">): void;
  languageCapabilities(): LanguageCapabilities;
}

export interface RegistryOptions<Request> {
  /** Asked before and after the provider runs. False, or a throw, gives `stale_snapshot`. */
  readonly isCurrent?: (request: Request) => boolean;
  readonly runtime?: Runtime;
}

/** What a manifest's capabilities would declare. Each is false by default. */
export interface ProviderExtras {
  readonly resolve?: boolean;
  readonly snippets?: boolean;
  readonly semanticDelta?: boolean;
}

export interface RegistryCounts {
  readonly disposed: boolean;
  readonly registrations: number;
  /** Includes aborted work that has not settled. */
  readonly providerOperations: number;
  readonly resolveTokens: number;
  readonly semanticEntries: number;
  readonly timers: number;
}

interface Registry<Provider, Request, Result> extends Disposable {
  register(pluginId: string, selector: ProviderSelector, provider: Provider, extras?: ProviderExtras): Disposable;
  request(request: Request, options?: RequestOptions): Promise<Result>;
  /** Fails pending requests with `stale_snapshot`, and empties the caches. */
  invalidate(): void;
  inspect(): RegistryCounts;
}

export interface DiagnosticsRegistry extends Registry<DiagnosticsProvider, DiagnosticsRequest, DiagnosticsResult> {}

export interface LanguageRegistry<K extends LanguageFeature = LanguageFeature> extends Registry<
  LanguageProvider<K>,
  LanguageRequest<K>,
  LanguageResult<K>
> {
  /** Uses up an item's `resolveToken`. The result has that one item, finished. */
  resolve(token: string, options?: RequestOptions): Promise<LanguageResult<K>>;
}
