import type { BrowserApi } from "../chrome-types.js";
import type { BrowserContext } from "../context-types.js";
import type { BrowserContextReference } from "../globals.js";
import type { AnyFunction, BrowserMethod } from "../method-types.js";

/** The controls of a context's own ways to send. */
export interface BrowserSendControls {
  readonly sendMessage: BrowserMethod<AnyFunction, any>;
  readonly connect: BrowserMethod<AnyFunction, any>;
}

/** The API as one context has it. All but messages and ports is shared with `harness.chrome`. */
export interface BrowserContextMessaging {
  readonly context: BrowserContext;
  readonly chrome: BrowserApi;
  readonly browser: BrowserApi;
  readonly runtime: BrowserSendControls;
  readonly tabs: BrowserSendControls;
}

/** A message that waits for its answer. */
export interface BrowserMessageChannel {
  readonly id: number;
  readonly api: "runtime.sendMessage" | "tabs.sendMessage";
  readonly sourceContextId: string;
  /** Those who may still answer. */
  readonly recipientContextIds: readonly string[];
}

/** The rejection of a listener's promise that no sender heard. */
export interface BrowserIgnoredMessageRejection {
  readonly channelId: number;
  readonly recipientContextId: string;
  readonly error: unknown;
}

/** `harness.messaging`: messages and ports between the contexts of `harness.contexts`. */
export interface BrowserMessagingHarness {
  /** The facades that send and listen as this context. They are the same each time. */
  forContext(context: BrowserContextReference): BrowserContextMessaging;
  /** Whether a promise that a listener returns is its answer. Default `accept`. */
  promiseListeners: "accept" | "ignore";
  /** What listeners' promises rejected with while they were ignored. */
  readonly ignoredPromiseRejections: readonly BrowserIgnoredMessageRejection[];
  /** Oldest first. */
  readonly pendingChannels: readonly BrowserMessageChannel[];
  /** Fails the pending messages that a context has sent or may answer, or all of them. */
  closeChannels(context?: BrowserContextReference): void;
}
