// Builds the facades and the controls from Chromium's API table, each part when it is first read.

import { native } from "../native.js";
import { unwrap } from "../wire.js";
import { deepCopy } from "./copy.js";
import type { Driver } from "./driver.js";
import { type BrowserEvent, createBrowserEvent } from "./event.js";
import { foreignMembers } from "./foreign.js";
import { type BrowserMethod, type BrowserMethodInvocationStyle, type BuiltIn, Methods } from "./method.js";

/** A member of `chrome`, or of something under it. */
export type Member = { name: string; path: string; isChromeOnly: boolean } & (
  | { kind: "object" | "event" | "class" | "extensionId" }
  | { kind: "function"; invocation: BrowserMethodInvocationStyle; isSimulated: boolean }
  | { kind: "constant"; value: unknown }
);

/** The globals that hold APIs. */
export type FacadeName = "chrome" | "browser" | "opr";

const table = new Map<string, readonly Member[]>();

/** The members of the object with this dotted name. The empty name is `chrome` itself. */
export function membersOf(parent: string): readonly Member[] {
  let members = table.get(parent);
  if (!members) {
    const own = unwrap<Member[]>(native<{ harnessMembers(path: string): string }>().harnessMembers(parent));
    const foreign = foreignMembers(parent).filter(({ name }) => !own.some((member) => member.name === name));
    members = [...own, ...foreign].map((member) => ({ ...member, path: parent ? `${parent}.${member.name}` : member.name }));
    table.set(parent, members);
  }
  return members;
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("."), 0));
}

/** The member with this dotted name, such as `tabs.query`. */
export function memberAt(path: string): Member | undefined {
  return membersOf(parentOf(path)).find((member) => member.path === path);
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
  /** Whether a facade has a member. After its answer changes, call `refresh`. */
  isPresent: (path: string, facade: FacadeName) => boolean = () => true;
  readonly #driver: Driver;
  readonly #extensionId: string;
  readonly #controls = new Map<string, BrowserMethod>();
  readonly #events = new Map<string, BrowserEvent>();
  readonly #builtIns = new Map<string, BuiltIn>();
  /** By dotted name, what puts a member on each facade object that has been built. */
  readonly #placers = new Map<string, ((member: Member) => void)[]>();
  readonly #facadeExtras = new Map<string, object>();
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

  /** Adds properties to the object at `path` of every facade. Call it before they are read. */
  extendFacades(path: string, extras: object): void {
    this.#facadeExtras.set(path, extras);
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

  /** Adds these members to every facade, or deletes them, as `isPresent` now says. */
  refresh(paths: readonly string[]): void {
    for (const path of paths) {
      for (const place of this.#placers.get(parentOf(path)) ?? []) place(memberAt(path)!);
    }
  }

  /** A new `chrome`, `browser` or `opr` object. `substitute` may give another value for a function or an event. */
  facade(global: FacadeName, substitute?: (path: string) => unknown): any {
    const build = (parent: string) => {
      const object: Record<string, unknown> = { ...this.#facadeExtras.get(parent) };
      const place = (member: Member) => {
        const { kind, name, path } = member;
        if ((member.isChromeOnly && global !== "chrome") || !this.isPresent(path, global)) delete object[name];
        else if (Object.hasOwn(object, name)) return;
        else if (kind === "object") defineLazy(object, name, () => build(path));
        // Spies and wrappers copy functions by their descriptors, so those are never accessors.
        else object[name] = substitute?.(path) ?? this.#valueOf(member);
      };
      membersOf(parent).forEach(place);
      this.#placers.set(parent, [...(this.#placers.get(parent) ?? []), place]);
      if (parent === "runtime") {
        Object.defineProperty(object, "lastError", { get: () => this.methods.lastError.current, configurable: true });
      }
      return object;
    };
    return build(global === "opr" ? global : "");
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
