import type { JsonValue } from "../core/types.js";
import type { HostInspection, Permission, PluginHost, PluginHostOptions } from "../host/types.js";
import type { SecretResolver } from "../secrets/types.js";
import type { SettingsDefinition, SettingsStore } from "../settings/types.js";
import type {
  FaultController,
  MemoryWorkspace,
  MemoryWorkspaceOptions,
  TestClock,
  TestClockOptions,
  TestResources,
} from "./types.js";

/** `hostId` defaults to `workspace-host`, and `scope` to `synthetic-project` and `synthetic-session`. */
export interface ScenarioOptions
  extends TestClockOptions,
    Pick<PluginHostOptions, "hostId" | "scope" | "grants" | "jobs" | "binaryArtifacts" | "jobStorage"> {
  /** Mounts a memory workspace with these files. */
  readonly files?: MemoryWorkspaceOptions["files"];
  /** Each backend's fixed answer. Its faults are named `backend.<name>`. */
  readonly backends?: Readonly<Record<string, JsonValue>> | undefined;
  /** Up to 32, each for another plugin. */
  readonly settings?: readonly SettingsDefinition[] | undefined;
  /** Mounts a resolver that serves copies of these, by secret ID. */
  readonly secrets?: Readonly<Record<string, Uint8Array>> | undefined;
}

/** What is mounted, which says nothing about what is granted. */
export interface ScenarioCapabilities {
  readonly workspace: boolean;
  readonly backends: readonly string[];
  /** Plugin IDs. */
  readonly settings: readonly string[];
  readonly secrets: boolean;
  readonly jobs: boolean;
  readonly binaryArtifacts: boolean;
}

export interface ScenarioInspection {
  readonly host: HostInspection;
  readonly clock: ReturnType<TestClock["inspect"]>;
  readonly faults: ReturnType<FaultController["inspect"]>;
  readonly workspace: ReturnType<MemoryWorkspace["inspect"]> | null;
  readonly settings: Readonly<Record<string, ReturnType<SettingsStore["inspect"]>>>;
  readonly secrets: ReturnType<SecretResolver["inspect"]> | null;
  readonly resources: ReturnType<TestResources["inspect"]>;
}

export interface Scenario {
  readonly host: PluginHost;
  readonly clock: TestClock;
  readonly faults: FaultController;
  /** Null unless `files` was given. */
  readonly workspace: MemoryWorkspace | null;
  /** By plugin ID. */
  readonly settings: Readonly<Record<string, SettingsStore>>;
  /** Null unless `secrets` was given. */
  readonly secrets: SecretResolver | null;
  readonly resources: TestResources;
  readonly capabilities: ScenarioCapabilities;
  /** Changes what the workspace and the resolver allow, and deactivates each plugin that loses a grant. */
  replaceGrants(grants: readonly Permission[]): void;
  inspect(): ScenarioInspection;
  /** Throws `conflict` while anything is open, and lists what it is and who opened it. */
  assertClean(): void;
  /** Disposes everything but the clock, so that leaked timers still show, and a job store, which is yours. */
  dispose(): Promise<void>;
}
