import type { MessageSender } from "../chrome-types.js";
import type { BrowserContext } from "../context-types.js";
import { deepCopy } from "../copy.js";
import type { Driver } from "../driver.js";
import type { BrowserContextReference } from "../globals.js";
import type { Registry } from "../registry.js";
import type { Surface } from "../surface.js";
import { Endpoint, type Exchange } from "./endpoint.js";
import { RootMessages } from "./root.js";
import type { BrowserIgnoredMessageRejection, BrowserMessagingHarness } from "./types.js";

/** Adds the root's messages to `surface`, and makes `harness.messaging`. */
export function createMessaging(
  driver: Driver,
  surface: Surface,
  registry: Registry,
  sender: MessageSender,
): { control: BrowserMessagingHarness; reset(): void } {
  const root = new RootMessages();
  const emitMessage = (message: unknown, from: MessageSender = deepCopy(sender)) =>
    root.send(surface.event("runtime.onMessage"), message, from);
  surface.extend("runtime", { emitMessage, closeMessageChannels: () => root.close() });
  surface.define("runtime.sendMessage", (args, reply) => {
    emitMessage(driver.checkChannel("runtime.sendMessage", args, reply).message).then(reply.resolve, reply.reject);
  });

  let channels = 0;
  let promiseListeners: BrowserMessagingHarness["promiseListeners"] = "accept";
  let ignored: BrowserIgnoredMessageRejection[] = [];
  const exchange: Exchange = {
    driver,
    surface,
    nextChannel: () => ++channels,
    ignorer(channelId, recipientContextId) {
      // A rejection that comes after a reset goes to the list from before it.
      const list = ignored;
      return promiseListeners === "ignore" ? (error) => list.push({ channelId, recipientContextId, error }) : undefined;
    },
  };

  const endpoints = new WeakMap<BrowserContext, Endpoint>();
  function endpointOf(context: BrowserContext): Endpoint {
    if (!endpoints.has(context)) endpoints.set(context, new Endpoint(exchange, context));
    return endpoints.get(context)!;
  }
  driver.onChannel = (contextId, channel, notice) => {
    const context = registry.get(contextId);
    if (context) endpointOf(context).hear(channel, notice);
  };

  function find(reference: BrowserContextReference): BrowserContext {
    const id = typeof reference === "string" ? reference : reference?.info?.contextId;
    const context = typeof id === "string" ? registry.get(id) : undefined;
    if (context && (typeof reference === "string" || reference === context)) return context;
    throw new Error(`Browser test context "${id}" does not exist in this harness, or was disposed.`);
  }

  const control: BrowserMessagingHarness = {
    forContext: (reference) => endpointOf(find(reference)).facades,
    closeChannels: (reference) =>
      driver.run("closeChannels", reference === undefined ? null : find(reference).info.contextId),
    get pendingChannels() {
      return Object.freeze(driver.run<[]>("pendingChannels"));
    },
    get ignoredPromiseRejections() {
      return Object.freeze([...ignored]);
    },
    get promiseListeners() {
      return promiseListeners;
    },
    set promiseListeners(value) {
      if (value !== "accept" && value !== "ignore")
        throw new TypeError('promiseListeners must be "accept" or "ignore".');
      promiseListeners = value;
    },
  };
  return {
    control,
    reset() {
      root.close();
      promiseListeners = "accept";
      ignored = [];
    },
  };
}
