// What a route's handler is given. The names are Playwright's.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Duration, Path } from "./types";

/** A glob for the whole URL, a regular expression, or a test. */
export type UrlMatcher = string | RegExp | ((url: URL) => boolean);

/** It must decide on the request before it returns, or before its promise settles. */
export type RouteHandler = (route: Route, request: RoutedRequest) => unknown;

/** One of Playwright's names for a network error, or one of Chromium's such as `"ERR_CERT_DATE_INVALID"`. */
export type AbortCode =
  | "aborted"
  | "accessdenied"
  | "addressunreachable"
  | "blockedbyclient"
  | "blockedbyresponse"
  | "connectionaborted"
  | "connectionclosed"
  | "connectionfailed"
  | "connectionrefused"
  | "connectionreset"
  | "failed"
  | "internetdisconnected"
  | "namenotresolved"
  | "timedout"
  | `ERR_${string}`
  | `net::ERR_${string}`;

export interface DelayOptions {
  /** How much virtual time passes before the outcome arrives. */
  delay?: Duration;
}

export interface FulfillOptions extends DelayOptions {
  /** The default is 200. */
  status?: number;
  headers?: Record<string, string>;
  contentType?: string;
  body?: string | Uint8Array;
  /** The body as data. It also sets the content type. */
  json?: unknown;
  /** A file that holds the body. Its name also sets the content type. */
  path?: Path;
}

/** Changes to a request, which whoever made it cannot see. */
export interface ContinueOptions extends DelayOptions {
  url?: string;
  method?: string;
  /** All of them: these take the place of the request's own. */
  headers?: Record<string, string>;
  /** What is not text or bytes is sent as JSON. */
  postData?: unknown;
}

/** @internal */
export interface RequestData {
  url: string;
  method: string;
  headers: Record<string, string>;
  /** In base64. */
  body: string | null;
  type: string;
}

/** A request that a route has matched. */
export class RoutedRequest {
  readonly #data: RequestData;

  /** @internal */
  constructor(data: RequestData) {
    this.#data = data;
  }

  url(): string {
    return this.#data.url;
  }

  method(): string {
    return this.#data.method;
  }

  /** By their names in lower case. */
  headers(): Record<string, string> {
    return { ...this.#data.headers };
  }

  postData(): string | null {
    return this.#data.body === null ? null : Buffer.from(this.#data.body, "base64").toString();
  }

  postDataBuffer(): Uint8Array | null {
    return this.#data.body === null ? null : Buffer.from(this.#data.body, "base64");
  }

  /** The body as JSON, or a form's fields as an object. */
  postDataJSON(): any {
    const text = this.postData();
    const isForm = this.#data.headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
    return text === null ? null : isForm ? Object.fromEntries(new URLSearchParams(text)) : JSON.parse(text);
  }

  /** `"document"`, `"fetch"`, `"script"`, `"stylesheet"` or `"image"`. An `XMLHttpRequest` counts as a fetch. */
  resourceType(): string {
    return this.#data.type;
  }

  isNavigationRequest(): boolean {
    return this.#data.type === "document";
  }
}

const base64 = (body: string | Uint8Array): string => Buffer.from(body).toString("base64");

/** One request, for a handler to decide on once. */
export class Route {
  readonly #request: RoutedRequest;
  readonly #decide: (decision: object, delay?: Duration) => void;

  /** @internal */
  constructor(request: RoutedRequest, decide: (decision: object, delay?: Duration) => void) {
    this.#request = request;
    this.#decide = decide;
  }

  request(): RoutedRequest {
    return this.#request;
  }

  /** Answers as a server would, so redirects and CORS apply to the response. */
  fulfill({ status = 200, headers = {}, contentType, body, json, path, delay }: FulfillOptions = {}): Promise<void> {
    if ([body, json, path].filter((it) => it !== undefined).length > 1) {
      throw new TypeError("give only one of `body`, `json` and `path`");
    }
    const content = path === undefined ? (body ?? JSON.stringify(json) ?? "") : readFileSync(typeof path === "string" ? path : fileURLToPath(path.href));
    const name = json === undefined ? path?.toString() : "body.json";
    return this.#end({ fulfill: { status, headers: pairs(headers), body: base64(content), contentType, name } }, delay);
  }

  /** Fails the request with a network error. */
  abort(errorCode: AbortCode = "failed", options?: DelayOptions): Promise<void> {
    return this.#end({ abort: errorCode }, options?.delay);
  }

  /** Sends the request to the sites, past any older route. */
  continue(options: ContinueOptions = {}): Promise<void> {
    return this.#end({ continue: changes(options) }, options.delay);
  }

  /** Leaves the request to the next older route that matches, and after the last to the sites. */
  fallback(options: ContinueOptions = {}): Promise<void> {
    return this.#end({ fallback: changes(options) }, options.delay);
  }

  // A mistake throws at once, so that it is not lost if the handler does not await this.
  #end(decision: object, delay?: Duration): Promise<void> {
    this.#decide(decision, delay);
    return Promise.resolve();
  }
}

function pairs(headers: Record<string, string>): [string, string][] {
  return Object.entries(headers).map(([name, value]) => [name, String(value)]);
}

function changes({ url, method, headers, postData }: ContinueOptions): object {
  const isRaw = typeof postData === "string" || ArrayBuffer.isView(postData);
  const body = postData === undefined ? undefined : base64(isRaw ? (postData as Uint8Array) : JSON.stringify(postData));
  return { url, method, headers: headers && pairs(headers), body };
}
