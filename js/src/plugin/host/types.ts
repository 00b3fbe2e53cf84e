import type { LANGUAGE_CAPABILITIES } from "../constants.js";
import type { CallContext, Display, Disposable, JsonValue, MaybePromise, RequestOptions, Runtime, Scope } from "../core/types.js";
import type { DataSchema } from "../data-schema/types.js";
import type { LanguageContext, LanguageHost } from "../language/types.js";
import type { JobStorageMethods, JobStorageOptions } from "../jobs/storage-types.js";
import type { BinaryCapture, JobMethods, JobReporter } from "../jobs/types.js";
import type { CommandSecrets, SecretPort } from "../secrets/types.js";
import type { PluginSettings, SettingsPort } from "../settings/types.js";

export type HostId = "test-host" | "workspace-host";

export type Capability = "diagnostics" | "commands" | "settings" | (typeof LANGUAGE_CAPABILITIES)[number];

export type Permission =
  | "document.read"
  | "diagnostics.publish"
  | "language.provide"
  | "settings.read"
  | "workspace.read"
  | "workspace.write"
  | "backend.invoke"
  | "secrets.resolve";

interface ManifestBase {
  readonly id: string;
  readonly publisher: string;
  readonly name: string;
  readonly version: string;
  readonly protocolVersion: 1;
  readonly entry: string;
  readonly license: string;
}

export interface PluginManifestV1 extends ManifestBase {
  readonly manifestVersion: 1;
  readonly capabilities: readonly "diagnostics"[];
  readonly permissions: readonly ("document.read" | "diagnostics.publish")[];
  readonly supportedHosts: readonly "test-host"[];
}

export interface PluginManifestV2 extends ManifestBase {
  readonly manifestVersion: 2;
  readonly runtime: "workspace" | "ui";
  readonly capabilities: readonly Capability[];
  readonly permissions: readonly Permission[];
  readonly supportedHosts: readonly HostId[];
  readonly source: { readonly visibility: "open" | "closed"; readonly licenseFile: string; readonly repository?: string };
  readonly display?: Display;
}

export type PluginManifest = PluginManifestV1 | PluginManifestV2;

export interface Plugin {
  readonly manifest: PluginManifest;
  readonly activate: (context: PluginContext) => MaybePromise<Disposable | void>;
}

export interface CommandParameter {
  readonly name: string;
  readonly label: string;
  readonly type: "string" | "number" | "boolean";
  readonly required: boolean;
  readonly choices?: readonly string[];
}

export interface CommandDefinition {
  readonly id: string;
  readonly title: string;
  readonly description?: string;
  readonly display?: Display;
  /** Excludes `inputSchema`. */
  readonly parameters?: readonly CommandParameter[];
  readonly inputSchema?: DataSchema;
  readonly outputSchema?: DataSchema;
}

export interface CommandContext extends CallContext {
  /** Present when the command runs as a job. */
  readonly job?: JobReporter;
  /** Present when the input holds secret references. */
  readonly secrets?: CommandSecrets;
}

/** `Input` is the author's own word for what the definition admits. */
export type CommandHandler<Input = any> = (input: Input, context: CommandContext) => MaybePromise<JsonValue | object>;

export interface WorkspaceFile {
  readonly path: string;
  readonly content: string;
  readonly revision: string;
}

export interface WorkspaceEntry {
  readonly path: string;
  readonly kind: "file" | "directory";
  readonly revision?: string;
  readonly name?: string;
  readonly size?: number;
}

export interface WorkspaceWrite {
  readonly path: string;
  readonly revision: string;
}

export interface WriteCondition {
  /** The revision that was read, or null to create the file only if it does not exist. */
  readonly expectedRevision: string | null;
}

/** What the embedder gives the host. The port, not the host, compares revisions and throws `conflict`. */
export interface WorkspacePort {
  readFile?(path: string, context: CallContext): MaybePromise<WorkspaceFile>;
  listFiles?(path: string, context: CallContext): MaybePromise<readonly WorkspaceEntry[]>;
  writeFile?(path: string, content: string, context: CallContext & WriteCondition): MaybePromise<WorkspaceWrite>;
  captureBinaryFile?(path: string, context: CallContext): MaybePromise<BinaryCapture>;
}

export interface BackendContext extends CallContext {
  readonly pluginId: string;
  readonly scope: Scope;
  /** Present when a job called it. */
  readonly job?: JobReporter;
}

export type Backend = (input: any, context: BackendContext) => MaybePromise<JsonValue | object>;

/** A missing grant, a bad argument or an absent port throws. Any later failure rejects. */
export interface PluginContext extends LanguageContext {
  readonly host: { readonly id: HostId; readonly version: string; readonly protocolVersion: 1 };
  readonly pluginId: string;
  readonly scope: Scope;
  /** The host's grants that the manifest requests, as they were at activation. */
  readonly grants: readonly Permission[];
  /** Aborts when this activation ends. */
  readonly signal: AbortSignal;
  readonly workspace: {
    readFile(path: string, options?: RequestOptions): Promise<WorkspaceFile>;
    listFiles(path?: string, options?: RequestOptions): Promise<readonly WorkspaceEntry[]>;
    writeFile(path: string, content: string, options: RequestOptions & WriteCondition): Promise<WorkspaceWrite>;
  };
  readonly backends: {
    invoke(name: string, input: JsonValue, options?: RequestOptions): Promise<JsonValue>;
  };
  readonly settings: PluginSettings;
  registerCommand<Input = any>(command: CommandDefinition, handler: CommandHandler<Input>): Disposable;
}

export interface PluginHostOptions {
  /** The default is `test-host`. */
  readonly hostId?: HostId | undefined;
  readonly scope?: Scope | undefined;
  readonly grants?: readonly Permission[] | undefined;
  readonly workspace?: WorkspacePort | undefined;
  readonly backends?: Readonly<Record<string, Backend>> | undefined;
  /** By plugin ID. */
  readonly settings?: Readonly<Record<string, SettingsPort>> | undefined;
  readonly secrets?: SecretPort | undefined;
  readonly jobs?: boolean | undefined;
  /** Also needs `jobs`, and a workspace port with `captureBinaryFile`. */
  readonly binaryArtifacts?: boolean | undefined;
  /** Needs `jobs`. */
  readonly jobStorage?: JobStorageOptions | undefined;
  /** The default uses the real clock. */
  readonly runtime?: Runtime | undefined;
}

/** The pending counts include aborted work whose code has not settled. */
export interface HostInspection {
  readonly disposed: boolean;
  readonly plugins: number;
  readonly commands: number;
  readonly registrations: number;
  readonly pendingActivations: number;
  readonly pendingOperations: number;
  readonly providerOperations: number;
  readonly pendingJobs: number;
  readonly binaryOperations: number;
  readonly pendingCheckpoints: number;
  readonly retainedJobs: number;
  readonly resolveTokens: number;
  readonly semanticEntries: number;
  readonly timers: number;
}

export interface PluginHost extends LanguageHost, JobMethods, JobStorageMethods {
  /** The result ends this activation only, and not a later one of the same plugin. */
  activate(plugin: Plugin): Promise<Disposable>;
  deactivate(pluginId: string): void;
  /** Deactivates each plugin that loses a grant. An added grant applies from the next activation. */
  replaceGrants(grants: readonly Permission[]): void;
  listPlugins(): readonly PluginManifest[];
  listCommands(): readonly (CommandDefinition & { readonly pluginId: string })[];
  executeCommand(pluginId: string, commandId: string, input: unknown, options?: RequestOptions): Promise<JsonValue>;
  inspect(): HostInspection;
  dispose(): void;
}
