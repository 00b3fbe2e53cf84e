import type { BrowserContext } from "../context-types.js";
import type { Driver } from "../driver.js";
import { createBrowserEvent } from "../event.js";
import { isError } from "../last-error.js";
import { reportListenerError } from "../listener-errors.js";
import type { Reply } from "../method-types.js";
import { type Surface, defineLazy } from "../surface.js";
import { type ChannelNotice, type ChannelRequest, serialize, soon } from "./channel.js";
import { runListeners } from "./listeners.js";
import { Port } from "./port.js";
import { CHANNEL_CLOSED } from "./root.js";
import type { BrowserContextMessaging, BrowserSendControls } from "./types.js";

/** What the endpoints of one harness share. */
export interface Exchange {
  readonly driver: Driver;
  readonly surface: Surface;
  nextChannel(): number;
  /** Where the rejection of a listener's promise goes, if such promises are being ignored. */
  ignorer(channelId: number, recipientContextId: string): ((error: unknown) => void) | undefined;
}

/** One context's callbacks, promises and ports. The model decides what reaches it. */
export class Endpoint {
  readonly #exchange: Exchange;
  readonly #context: BrowserContext;
  readonly #id: string;
  readonly #onConnect = createBrowserEvent();
  readonly #sends = new Map<number, Reply>();
  readonly #ports = new Map<number, Port>();
  #facades: BrowserContextMessaging | undefined;

  constructor(exchange: Exchange, context: BrowserContext) {
    this.#exchange = exchange;
    this.#context = context;
    this.#id = context.info.contextId;
    context.onDispose(() => {
      for (const channel of this.#sends.keys()) this.#settle(channel, (reply) => reply.reject(this.#disposedError()));
      for (const port of this.#ports.values()) port.close();
      this.#onConnect.reset();
    });
  }

  get facades(): BrowserContextMessaging {
    return (this.#facades ??= this.#makeFacades());
  }

  /** Listeners start at once. What comes back waits for a microtask, so that the opener can first add its own. */
  hear(channel: number, notice: ChannelNotice): void {
    const port = this.#ports.get(channel);
    switch (notice.type) {
      case "message":
        return this.#receiveMessage(channel, notice.json, notice.sender);
      case "connect":
        return this.#receivePort(channel, notice.name, notice.sender);
      case "answered":
        return this.#settle(channel, (reply) => reply.resolve(JSON.parse(notice.json)));
      case "unanswered":
      case "failed":
        return this.#settle(channel, (reply) => {
          if (notice.type === "unanswered" && reply.form === "promise") reply.resolve();
          else reply.reject(new Error(notice.message));
        });
      case "posted":
        return soon(() => port?.receive(notice.json));
      case "disconnected":
        return soon(() => port?.lose(notice.error, this.#exchange.surface.methods.lastError));
    }
  }

  #makeFacades(): BrowserContextMessaging {
    const { surface } = this.#exchange;
    const own = new Map<string, unknown>([
      ["runtime.onMessage", this.#context.onMessage.api],
      ["runtime.onConnect", this.#onConnect.api],
    ]);
    const control = (name: string, invocation: "dual" | "sync") => {
      const method = surface.methods.create({
        name,
        invocation,
        builtIn: (args, reply) => this.#open(name, args, reply),
      });
      own.set(name, method.api);
      return method;
    };
    const controls = (namespace: string): BrowserSendControls => ({
      sendMessage: control(`${namespace}.sendMessage`, "dual"),
      connect: control(`${namespace}.connect`, "sync"),
    });
    const facades = { context: this.#context, runtime: controls("runtime"), tabs: controls("tabs") };
    for (const global of ["chrome", "browser"] as const) {
      defineLazy(facades, global, () => surface.facade(global, (path) => own.get(path)));
    }
    return facades as BrowserContextMessaging;
  }

  #open(name: string, args: unknown[], reply: Reply): void {
    const { receiver, options, message } = this.#exchange.driver.checkChannel(name, args, reply);
    const isPort = name.endsWith(".connect");
    const json = isPort ? undefined : serialize(message);
    if (this.#context.disposed) return reply.reject(this.#disposedError());

    const channel = this.#exchange.nextChannel();
    if (isPort) reply.resolve(this.#addPort(channel, options?.name ?? "", undefined).api);
    else this.#sends.set(channel, reply);
    try {
      this.#say(channel, { type: "open", function: name, receiver, options, json });
    } catch (error) {
      this.#sends.delete(channel);
      this.#ports.delete(channel);
      throw new TypeError((error as Error).message, { cause: error });
    }
  }

  #receiveMessage(channel: number, json: string, sender: unknown): void {
    const { onMessage } = this.#context;
    if (onMessage.listenerCount() === 0) return this.#say(channel, { type: "leave" });
    this.#say(channel, { type: "accept" });
    const fail = (error: unknown, type: "threw" | "rejected") =>
      this.#say(channel, { type, message: isError(error) ? String(error.message) : undefined });
    const answer = (value: unknown) => {
      try {
        this.#say(channel, { type: "answer", json: serialize(value) });
      } catch (error) {
        fail(error, "threw");
        throw new TypeError((error as Error).message, { cause: error });
      }
    };
    const ignore = this.#exchange.ignorer(channel, this.#id);
    const willAnswer = runListeners(onMessage, JSON.parse(json), sender, { answer, fail, ignore });
    this.#say(channel, { type: willAnswer ? "willAnswer" : "leave" });
  }

  #receivePort(channel: number, name: string, sender: unknown): void {
    if (this.#onConnect.listenerCount() === 0) return this.#say(channel, { type: "leave" });
    this.#say(channel, { type: "accept" });
    this.#onConnect.emit(this.#addPort(channel, name, sender).api).catch(reportListenerError);
  }

  #addPort(channel: number, name: string, sender: unknown): Port {
    const port = new Port(
      name,
      sender,
      (request) => this.#say(channel, request),
      () => this.#ports.delete(channel),
    );
    this.#ports.set(channel, port);
    return port;
  }

  #settle(channel: number, settle: (reply: Reply) => void): void {
    const reply = this.#sends.get(channel);
    this.#sends.delete(channel);
    if (reply?.form === "promise") settle(reply);
    else if (reply) soon(() => settle(reply));
  }

  /** A successor may have this context's ID, so one that is gone must keep quiet. */
  #say(channel: number, request: ChannelRequest): void {
    if (!this.#context.disposed) this.#exchange.driver.run("channel", [this.#id, channel, request]);
  }

  #disposedError(): Error {
    return new Error(`Browser test context "${this.#id}" was disposed. ${CHANNEL_CLOSED}`);
  }
}
