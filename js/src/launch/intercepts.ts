// Faults, holds, stubs and routes. The other end is crates/extsim-node/src/launch/intercept.rs.

import { encode, unwrap } from "../wire";
import { type RequestData, Route, RoutedRequest, type RouteHandler, type UrlMatcher } from "./route";
import type { Session } from "./session";
import type { Duration } from "./types";

/** What goes wrong with the next use of an operation. */
export type Fault = {
  /** A `chrome.*` function such as `"storage.local.set"`, or `"fetch"`, `"Port.postMessage"` or `"sendResponse"`. */
  operation: string;
} & (
  | { kind: "deny" | "disconnect" | "drop" | "exhaust" }
  | { kind: "delay"; delayMs: number }
  | { kind: "corrupt"; value: unknown }
);

export interface Faults {
  /** Makes the next use of an operation go wrong. Faults for one operation strike in the order they were queued. */
  enqueue(fault: Fault): void;
  /** Takes back the faults that have not struck. */
  clear(): void;
  /** How many faults have not struck. */
  readonly queued: number;
}

export interface HoldOptions {
  /** Let the browser carry each call out, and park only its reply. */
  repliesOnly?: boolean;
}

export interface Gate {
  /** How many hops wait here. */
  readonly parked: number;
  /** Opens the gate for good, and runs what it had parked, in order. */
  release(): Promise<void>;
}

/** It gets the call's arguments without the callback, and gives the result. What it throws fails the call. */
export type StubHandler = (...args: any[]) => unknown;

type Question = { stub: string; args: unknown[] } | { route: number; request: RequestData };

interface Registration {
  url: UrlMatcher;
  handler: RouteHandler;
  timesLeft: number;
}

/** @internal */
export class Intercepts {
  readonly faults: Faults;
  readonly #session: Session;
  readonly #stubs = new Map<string, StubHandler>();
  readonly #routes = new Map<number, Registration>();
  #lastId = 0;

  constructor(session: Session) {
    this.#session = session;
    session.serveHandler = () => this.#serve();
    const queued = () => this.#run<number>("queuedFaults");
    this.faults = {
      enqueue: (fault) => this.#inOrder("enqueueFault", { fault }),
      clear: () => this.#inOrder("clearFaults"),
      get queued() {
        return queued();
      },
    };
  }

  hold(operation: string, options?: HoldOptions): Gate {
    const id = ++this.#lastId;
    this.#inOrder("hold", { id, operation, repliesOnly: Boolean(options?.repliesOnly) });
    const parked = () => this.#run<number>("parked", { id });
    return {
      get parked() {
        return parked();
      },
      release: () => this.#session.change(() => void this.#run("release", { id })),
    };
  }

  stub(name: string, handler: StubHandler): void {
    if (typeof handler !== "function") throw new TypeError("a stub must be a function, such as () => ({ token: 'a' })");
    this.#session.promptly(() => {
      this.#run("stub", { name });
      this.#stubs.set(name, handler);
    });
  }

  unstub(name: string): void {
    this.#inOrder("unstub", { name });
  }

  async route(url: UrlMatcher, handler: RouteHandler, times = Infinity): Promise<void> {
    if (typeof handler !== "function") throw new TypeError("a route needs a handler, such as (route) => route.abort()");
    if (!(times >= 1)) throw new TypeError("`times` must be at least 1");
    if (typeof url !== "string" && typeof url !== "function" && !isRegExp(url)) {
      throw new TypeError("a route's URL must be a glob, a regular expression or a function");
    }
    const id = ++this.#lastId;
    await this.#session.inTurn(() => {
      this.#run("route", { id, pattern: typeof url === "string" ? url : "**" });
      this.#routes.set(id, { url, handler, timesLeft: times });
    });
  }

  unroute(url?: UrlMatcher, handler?: RouteHandler): Promise<void> {
    return this.#session.inTurn(() => {
      for (const [id, route] of this.#routes) {
        const isSameUrl = url === undefined || route.url === url || (isRegExp(url) && `${route.url}` === `${url}`);
        if (isSameUrl && (handler === undefined || route.handler === handler)) this.#remove(id);
      }
    });
  }

  #remove(id: number): void {
    this.#routes.delete(id);
    this.#run("unroute", { id });
  }

  #run<T = void>(command: string, details?: object): T {
    return unwrap<T>(this.#session.native.intercept(encode({ command, ...details })));
  }

  /** The details are read now. */
  #inOrder(command: string, details?: object): void {
    const copy = JSON.parse(encode(details));
    this.#session.promptly(() => this.#run(command, copy));
  }

  #serve(): Promise<void> {
    const question = this.#run<Question>("question");
    return "stub" in question ? this.#answer(question.stub, question.args) : this.#decide(question.route, question.request);
  }

  async #answer(name: string, args: unknown[]): Promise<void> {
    try {
      // An argument that was left out arrives as null, and should get its parameter's default.
      const value = await this.#stubs.get(name)!(...args.map((arg) => arg ?? undefined));
      this.#run("answer", { value: value === undefined ? [] : [value] });
    } catch (error) {
      this.#run("fail", { message: String((error as Error | undefined)?.message ?? error) });
    }
  }

  async #decide(id: number, data: RequestData): Promise<void> {
    const registration = this.#routes.get(id)!;
    let isDecided = false;
    const request = new RoutedRequest(data);
    const route = new Route(request, (decision, delay?: Duration) => {
      if (isDecided) throw new Error(`the request for ${data.url} has been decided on already`);
      this.#run("decide", { decision, delay });
      isDecided = true;
    });
    try {
      if (!matches(registration.url, data.url)) return await route.fallback();
      if (--registration.timesLeft < 1) this.#remove(id);
      await registration.handler(route, request);
      if (!isDecided) {
        throw new Error(
          `the handler for ${data.url} ended without fulfill(), abort(), continue() or fallback(). ` +
            'To keep a request waiting, use a delay or browser.hold("fetch").',
        );
      }
    } finally {
      if (!isDecided) await route.abort();
    }
  }
}

// Under Jest, a test's RegExp is not this module's.
function isRegExp(value: unknown): value is RegExp {
  return Object.prototype.toString.call(value) === "[object RegExp]";
}

/** The addon has matched a glob already. */
function matches(matcher: UrlMatcher, url: string): boolean {
  if (typeof matcher === "function") return matcher(new URL(url));
  return typeof matcher === "string" || url.search(matcher) >= 0;
}
