import type { BrowserCapabilitiesHarness } from "./capabilities.js";
import type { BrowserApi, ExtensionContext, Manifest, MessageSender, Permissions, Tab, Window } from "./chrome-types.js";
import type { BrowserClock } from "./clock.js";
import type { BrowserContext, BrowserContextOptions, BrowserContextsHarness } from "./context-types.js";
import type { BrowserEvent } from "./event.js";
import type { InstallableHarness } from "./globals.js";
import type { BrowserLastError } from "./last-error.js";
import type { BrowserMessagingHarness } from "./messaging/types.js";
import type { AnyFunction, BrowserHarnessCall, BrowserMethod } from "./method-types.js";
import type { BrowserSidebarFlavor } from "./profiles.js";
import type {
  BrowserDocumentOptions,
  BrowserInjectionTarget,
  BrowserScriptExecutor,
  BrowserScriptTarget,
} from "./scripting-types.js";

/** Limits for one storage area. One that is left out stays Chromium's. */
export interface BrowserStorageQuota {
  maxBytes?: number;
  maxBytesPerItem?: number;
  maxItems?: number;
}

export type BrowserStorageAreaName = "local" | "sync" | "session" | "managed";

/** What each area holds at first, and its limits. `false` lifts them all. */
export interface BrowserStorageOptions extends Partial<Record<BrowserStorageAreaName, Record<string, unknown>>> {
  quotas?: Partial<Record<BrowserStorageAreaName, BrowserStorageQuota | false>>;
}

/** A harness's first state, which `reset()` restores. It is copied. */
export interface BrowserHarnessOptions {
  /** Default `test-extension-id`. */
  extensionId?: string;
  /** What `runtime.getManifest` gives. It grants nothing. */
  manifest?: Manifest;
  /** What is granted at first. */
  permissions?: Permissions;
  /** Who root messages come from. */
  messageSender?: MessageSender;
  /** A tab whose window is not listed gets one. */
  tabs?: readonly Partial<Tab>[];
  windows?: readonly Partial<Window>[];
  documents?: readonly BrowserDocumentOptions[];
  contexts?: readonly (BrowserContextOptions | ExtensionContext)[];
  /** Each is a `scripting.RegisteredContentScript`. They are listed, and never run. */
  registeredContentScripts?: readonly object[];
  storage?: BrowserStorageOptions;
  /** `epoch` is the clock's first date, in milliseconds since 1970. Without it, alarms are dated by your `Date.now()`. */
  clock?: { epoch?: number };
}

type EventLike = { addListener: AnyFunction };

type ControlOf<Member> = Member extends { addListener(listener: (...args: infer Args) => any, ...rest: any[]): any }
  ? BrowserEvent<Args>
  : Member extends AnyFunction
    ? BrowserMethod<Member, any>
    : BrowserControls<Member>;

/** The controls of a namespace, or of an object in one: a method's or an event's control in the place of each. */
export type BrowserControls<Api> = {
  readonly [Name in keyof Api as Api[Name] extends object ? Name : never]: ControlOf<Api[Name]>;
} & {
  readonly events: { readonly [Name in keyof Api as Api[Name] extends EventLike ? Name : never]: ControlOf<Api[Name]> };
};

/** Without `@types/chrome`, any name may be a method, an event or an object that holds more. */
export type UntypedControls = BrowserMethod<AnyFunction, any> & BrowserEvent & { readonly [name: string]: UntypedControls };

type AllControls = unknown extends BrowserApi
  ? { readonly [namespace: string]: UntypedControls }
  : Omit<BrowserControls<BrowserApi>, "events">;

type Namespace<Name extends string> = AllControls extends Record<Name, infer Controls> ? Controls : UntypedControls;

export type BrowserScriptingHarness = Namespace<"scripting"> & {
  /** Installs what runs injected scripts, or removes it. Pending requests keep theirs. */
  setExecutor(executor: BrowserScriptExecutor | undefined): void;
  /** The documents that a call with this target would reach, frozen. No call is recorded. */
  selectTargets(target: BrowserInjectionTarget): readonly BrowserScriptTarget[];
  /** The number of `executeScript` calls that have not settled. */
  readonly pendingExecutions: number;
  /** Rejects the pending calls and aborts their signals. It does not stop their scripts. */
  cancelExecutions(): void;
  /** Cancels the pending calls, clears the executor, and resets this namespace's controls and registered scripts. */
  reset(): void;
};

export type BrowserTabsHarness = Namespace<"tabs"> & {
  /** Copies of the tabs, by window and index. */
  readonly values: readonly Tab[];
  /** Makes these the only tabs, with no events. A tab whose ID stays keeps its documents. */
  set(tabs: readonly Partial<Tab>[]): void;
};

export type BrowserWindowsHarness = Namespace<"windows"> & {
  /** Copies of the windows, with their tabs. */
  readonly values: readonly Window[];
  /** Makes these the only windows, with no events. One that lists no tabs keeps those that it has. */
  set(windows: readonly Partial<Window>[]): void;
};

export type BrowserPermissionsHarness = Namespace<"permissions"> & {
  /** Adds grants, and emits `onAdded` with the new ones. */
  grant(permissions: Permissions): void;
  /** Removes exactly these entries, and emits `onRemoved` with those that were granted. */
  revoke(permissions: Permissions): void;
  /** Replaces the grants, with no event. */
  set(permissions: Permissions): void;
};

export type BrowserStorageHarness = Namespace<"storage"> & {
  readonly [Area in BrowserStorageAreaName]: (unknown extends BrowserApi ? UntypedControls : unknown) & {
    /** A copy of what the area holds. */
    readonly data: Record<string, any>;
  };
} & {
  /** Waits for the listeners of storage changes, and throws their errors. */
  flushChanges(): Promise<void>;
};

export type BrowserRuntimeHarness = Namespace<"runtime"> & {
  /** What `chrome.runtime.lastError` holds at this moment. */
  readonly lastError: BrowserLastError | undefined;
  /** Sends a message to the root's `onMessage` listeners, uncopied, and resolves with the first answer. */
  emitMessage(message: unknown, sender?: MessageSender): Promise<any>;
  /** Rejects the root's messages that wait for an answer. */
  closeMessageChannels(): void;
};

export type BrowserOffscreenHarness = Namespace<"offscreen"> & {
  /** The context of the offscreen document, if there is one. */
  readonly context: BrowserContext | undefined;
  /** Awaited before the document is created. It gets the parameters of `createDocument`. */
  readonly beforeCreate: BrowserMethod<(parameters: any) => Promise<void>, void>;
  /** Awaited before the document is closed. */
  readonly beforeClose: BrowserMethod<() => Promise<void>, void>;
};

/** Which sidebar API the facades have, and the controls of each. */
export interface BrowserSidebarHarness {
  /** Follows the profile, until it is set. */
  flavor: BrowserSidebarFlavor;
  readonly sidePanel: Namespace<"sidePanel">;
  readonly firefoxSidebarAction: UntypedControls;
  readonly operaSidebarAction: UntypedControls;
}

/** What a harness has besides the controls that Chromium's table gives it. */
export interface BrowserHarnessParts extends InstallableHarness {
  /** The API, for the code under test. */
  readonly chrome: BrowserApi;
  /** Another object over the same state. */
  readonly browser: BrowserApi;
  /** Every method's calls, in the order in which they were made. */
  readonly calls: readonly BrowserHarnessCall[];
  readonly capabilities: BrowserCapabilitiesHarness;
  readonly clock: BrowserClock;
  /** The controls of every namespace. The facades share them, so all three names lead to the same ones. */
  readonly configurable: Readonly<Record<"chrome" | "browser" | "active", AllControls & Record<string, UntypedControls>>>;
  /** `downloadValidation` is the wait before `@addon-core/browser` checks a download. By default it is real. */
  readonly delays: { readonly downloadValidation: BrowserMethod<(milliseconds: number) => Promise<void>, void> };
  readonly messaging: BrowserMessagingHarness;
  readonly offscreen: BrowserOffscreenHarness;
  readonly sidebar: BrowserSidebarHarness;
  readonly contexts: BrowserContextsHarness;
  readonly permissions: BrowserPermissionsHarness;
  readonly runtime: BrowserRuntimeHarness;
  readonly scripting: BrowserScriptingHarness;
  readonly storage: BrowserStorageHarness;
  readonly tabs: BrowserTabsHarness;
  readonly windows: BrowserWindowsHarness;
  /**
   * Cancels pending work, clears the executor, listeners, overrides and history, and restores the constructor's state.
   * Installed globals stay. If a cleanup throws, the reset completes and then throws an `AggregateError`.
   */
  reset(): void;
}

/** A browser for unit tests. `harness.alarms.create` is the control of `harness.chrome.alarms.create`, and so on. */
export type BrowserHarness = BrowserHarnessParts &
  (unknown extends BrowserApi ? AllControls : Omit<AllControls, keyof BrowserHarnessParts>);
