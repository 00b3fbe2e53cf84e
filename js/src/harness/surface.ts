// Builds the facades and the controls from Chromium's API table, each part when it is first read.

import { native } from "../native.js";
import { unwrap } from "../wire.js";
import { deepCopy } from "./copy.js";
import type { Driver } from "./driver.js";
import { type BrowserEvent, createBrowserEvent } from "./event.js";
import { type BrowserMethod, type BrowserMethodInvocationStyle, type BuiltIn, Methods } from "./method.js";

/** A member of `chrome`, or of something under it. */
export type Member = { name: string; path: string; isChromeOnly: boolean } & (
  | { kind: "object" | "event" | "class" | "extensionId" }
  | { kind: "function"; invocation: BrowserMethodInvocationStyle; isSimulated: boolean }
  | { kind: "constant"; value: unknown }
);

const table = new Map<string, readonly Member[]>();

/** The members of the object with this dotted name. The empty name is `chrome` itself. */
export function membersOf(parent: string): readonly Member[] {
  let members = table.get(parent);
  if (!members) {
    members = unwrap<Member[]>(native<{ harnessMembers(path: string): string }>().harnessMembers(parent));
    for (const member of members) member.path = parent ? `${parent}.${member.name}` : member.name;
    table.set(parent, members);
  }
  return members;
}

/** The member with this dotted name, such as `tabs.query`. */
export function memberAt(path: string): Member | undefined {
  return membersOf(path.slice(0, Math.max(path.lastIndexOf("."), 0))).find((member) => member.path === path);
}

/** Defines a property that is made on first read, and is an ordinary one from then on. */
export function defineLazy(object: object, name: string, make: () => unknown): void {
  let made: { value: unknown } | undefined;
  const set = (value: unknown) => {
    made = { value };
    Reflect.defineProperty(object, name, { value, configurable: true, enumerable: true, writable: true });
    return value;
  };
  Object.defineProperty(object, name, { get: () => (made ? made.value : set(make())), set, configurable: true, enumerable: true });
}

/** One harness's methods and events, by dotted name, and the trees that hold them. */
export class Surface {
  readonly methods = new Methods();
  readonly #driver: Driver;
  readonly #extensionId: string;
  readonly #controls = new Map<string, BrowserMethod>();
  readonly #events = new Map<string, BrowserEvent>();
  readonly #builtIns = new Map<string, BuiltIn>();
  readonly #extras = new Map<string, object[]>();

  constructor(driver: Driver, extensionId: string) {
    this.#driver = driver;
    this.#extensionId = extensionId;
  }

  /** Gives a function other behaviour than the model's. Call it before the function's control is made. */
  define(path: string, builtIn: BuiltIn): void {
    this.#builtIns.set(path, builtIn);
  }

  /** Adds properties, getters included, to the controls at `path`. Call it before they are read. */
  extend(path: string, extras: object): void {
    this.#extras.set(path, [...(this.#extras.get(path) ?? []), extras]);
  }

  /** The control of a function in Chromium's table. */
  method(path: string): BrowserMethod {
    let control = this.#controls.get(path);
    if (!control) {
      const member = memberAt(path);
      if (member?.kind !== "function") throw new TypeError(`chrome.${path} is not a function.`);
      const modelled: BuiltIn = (args, reply) => this.#driver.call(path, args, reply);
      const builtIn = this.#builtIns.get(path) ?? (member.isSimulated ? modelled : undefined);
      control = this.methods.create({ name: path, invocation: member.invocation, builtIn });
      this.#controls.set(path, control);
    }
    return control;
  }

  event(path: string): BrowserEvent {
    let event = this.#events.get(path);
    if (!event) this.#events.set(path, (event = createBrowserEvent()));
    return event;
  }

  /** Clears overrides, history and listeners. */
  reset(): void {
    this.methods.reset();
    for (const event of this.#events.values()) event.reset();
  }

  /** A new `chrome` or `browser` object. `substitute` may give another value for a function or an event. */
  facade(global: "chrome" | "browser", substitute?: (path: string) => unknown): any {
    const build = (parent: string) => {
      const object: Record<string, unknown> = {};
      for (const member of membersOf(parent)) {
        if (member.isChromeOnly && global !== "chrome") continue;
        if (member.kind === "object") defineLazy(object, member.name, () => build(member.path));
        // Spies and wrappers copy functions by their descriptors, so those are never accessors.
        else object[member.name] = substitute?.(member.path) ?? this.#valueOf(member);
      }
      if (parent === "runtime") {
        Object.defineProperty(object, "lastError", { get: () => this.methods.lastError.current, configurable: true });
      }
      return object;
    };
    return build("");
  }

  /** Puts the controls of what is under `parent` on `object`. Each event is also under `events`. */
  addControls(object: Record<string, unknown>, parent = ""): object {
    const events: Record<string, BrowserEvent> = {};
    for (const { kind, name, path } of membersOf(parent)) {
      if (kind === "object") defineLazy(object, name, () => this.addControls({}, path));
      else if (kind === "function") object[name] = this.method(path);
      else if (kind === "event") object[name] = events[name] = this.event(path);
    }
    if (Object.keys(events).length > 0) object.events = events;
    for (const extras of this.#extras.get(parent) ?? []) {
      Object.defineProperties(object, Object.getOwnPropertyDescriptors(extras));
    }
    return object;
  }

  #valueOf(member: Member): unknown {
    switch (member.kind) {
      case "function":
        return this.method(member.path).api;
      case "event":
        return this.event(member.path).api;
      case "constant":
        return deepCopy(member.value);
      case "extensionId":
        return this.#extensionId;
      default:
        return function (this: object, properties?: object) {
          Object.assign(this, properties, { instanceType: member.path });
        };
    }
  }
}
