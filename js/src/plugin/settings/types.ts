import type {
  CallContext,
  Display,
  Disposable,
  JsonValue,
  MaybePromise,
  RequestOptions,
  Runtime,
} from "../core/types.js";
import type { DataSchema, DataSchemaNode } from "../data-schema/types.js";

export type SettingsScope = "user" | "workspace";

export type SettingsValues = { readonly [key: string]: JsonValue };

export interface SettingDefinition {
  /** A data schema, or just its root node. */
  readonly schema: DataSchema | DataSchemaNode;
  /** Where it may be set: at least one scope, or none if it is read-only. */
  readonly scopes: readonly SettingsScope[];
  /** A read-only setting always has its schema's default. */
  readonly readOnly?: boolean;
  readonly display?: Display;
}

export interface SettingsDefinition {
  readonly schemaVersion: 1;
  readonly pluginId: string;
  /** An integer from 1. A migration raises it. */
  readonly version: number;
  /** At most 64. */
  readonly settings: { readonly [key: string]: SettingDefinition };
}

/** The values that override the defaults. */
export interface SettingsOverrides {
  readonly user: SettingsValues;
  /** By workspace ID. At most 32. */
  readonly workspaces: { readonly [workspaceId: string]: SettingsValues };
}

/** All that a store holds, as JSON. */
export interface SettingsState extends SettingsOverrides {
  readonly schemaVersion: 1;
  readonly pluginId: string;
  readonly definitionVersion: number;
  readonly revision: number;
}

/** The settings as one workspace sees them. A key with no value is absent. */
export interface SettingsSnapshot {
  readonly schemaVersion: 1;
  readonly pluginId: string;
  readonly workspaceId: string;
  readonly definitionVersion: number;
  readonly revision: number;
  readonly values: SettingsValues;
  /** Where each value came from. Workspace overrides user, which overrides default. */
  readonly sources: { readonly [key: string]: SettingsScope | "default" };
}

export interface SettingsUpdate {
  readonly workspaceId: string;
  readonly scope: SettingsScope;
  /** Another revision than the store's gives `conflict`. */
  readonly expectedRevision: number;
  readonly values?: SettingsValues;
  /** Keys to remove from the scope. */
  readonly reset?: readonly string[];
}

export type SettingsMigration = (
  state: SettingsState,
  context: CallContext & { readonly definition: SettingsDefinition },
) => MaybePromise<SettingsOverrides>;

export interface SettingsStoreOptions {
  /** From `exportState()` of a store with the same plugin and version. */
  readonly state?: SettingsState | undefined;
  readonly runtime?: Runtime | undefined;
}

export interface SettingsStoreInspection {
  readonly revision: number;
  readonly definitionVersion: number;
  /** How many override something. */
  readonly workspaces: number;
  readonly subscriptions: number;
  /** Includes an aborted migration whose function has not settled. */
  readonly pendingMigrations: number;
}

export interface SettingsStore extends Disposable {
  read(workspaceId: string): SettingsSnapshot;
  /** Applies all of it or none, and returns the new read. The revision rises only if something changed. */
  update(update: SettingsUpdate): SettingsSnapshot;
  /** The callback gets a fresh read in a microtask, once for all changes made before then. Its errors are ignored. */
  subscribe(workspaceId: string, callback: (snapshot: SettingsSnapshot) => unknown): Disposable;
  exportState(): SettingsState;
  /** Moves to a higher version of the definition, as one revision. An update in between gives `conflict`. */
  migrate(
    nextDefinition: SettingsDefinition,
    migration: SettingsMigration,
    options: RequestOptions & { readonly expectedRevision: number },
  ): Promise<SettingsState>;
  inspect(): SettingsStoreInspection;
}

/** What a host reads one plugin's settings from. A `SettingsStore` fits. */
export interface SettingsPort {
  read(workspaceId: string, context: CallContext): MaybePromise<SettingsSnapshot>;
  subscribe?(workspaceId: string, callback: (snapshot: SettingsSnapshot) => void): Disposable;
}

/** `context.settings`. It needs the capability `settings`, the grant `settings.read` and a port. */
export interface PluginSettings {
  read(options?: RequestOptions): Promise<SettingsSnapshot>;
  /** Lasts until it is disposed or the plugin is deactivated. */
  subscribe(callback: (snapshot: SettingsSnapshot) => unknown): Disposable;
}
