// The test's end of `evaluate`. Values cross as JSON, in which what JSON cannot hold is tagged. The realm's end is
// crates/extsim-web/src/evaluate.js.

import { types } from "node:util";
import { Script } from "node:vm";
import type { Session } from "./session";
import type { Duration } from "./types";

const TAG = "$extsim";

function pack(value: unknown, above: unknown[]): unknown {
  const tagged = (kind: string, value?: unknown) => ({ [TAG]: kind, value });
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "bigint") return tagged("bigint", `${value}`);
  if (Object.is(value, -0)) return tagged("number", "-0");
  if (typeof value === "number") return Number.isFinite(value) ? value : tagged("number", `${value}`);
  if (value === undefined) return tagged("undefined");
  if (typeof value !== "object") throw new TypeError(`the argument of evaluate() cannot hold a ${typeof value}`);
  if (above.includes(value)) throw new TypeError("the argument of evaluate() refers to itself");

  const inner = (item: unknown) => pack(item, [...above, value]);
  if (Array.isArray(value)) return Array.from(value, inner);
  if (types.isNativeError(value)) return tagged("error", inner([value.name, value.message, value.stack]));
  if (types.isDate(value)) return tagged("date", inner(value.getTime()));
  if (types.isRegExp(value)) return tagged("regexp", [value.source, value.flags]);
  if (types.isMap(value)) return tagged("map", inner([...value]));
  if (types.isSet(value)) return tagged("set", inner([...value]));
  if (types.isArrayBuffer(value)) return tagged("buffer", [...new Uint8Array(value)]);
  if (types.isTypedArray(value))
    return tagged("view", inner([Reflect.get(value, Symbol.toStringTag), [...Object(value)]]));
  if (value instanceof URL) return value.href;
  const entries = Object.entries(value).map(([key, item]) => [key, inner(item)]);
  return Object.hasOwn(value, TAG) ? tagged("entries", entries) : Object.fromEntries(entries);
}

const MAKERS: Record<string, (value: any) => unknown> = {
  bigint: BigInt,
  buffer: (bytes) => new Uint8Array(bytes).buffer,
  date: (time) => new Date(time),
  entries: Object.fromEntries,
  error: ([name, message, stack]) => Object.assign(new Error(message), { name, stack }),
  map: (entries) => new Map(entries),
  number: Number,
  regexp: ([source, flags]) => new RegExp(source, flags),
  set: (items) => new Set(items),
  undefined: () => undefined,
  view: ([kind, items]) => Reflect.get(globalThis, kind).from(items),
};

function unpack(value: any): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(unpack);
  if (Object.hasOwn(value, TAG)) return MAKERS[value[TAG]](unpack(value.value));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
}

function isScript(source: string): boolean {
  try {
    return Boolean(new Script(source));
  } catch {
    return false;
  }
}

/** A script whose value is the function. */
function sourceOf(code: unknown): string {
  if (typeof code === "string") return code;
  if (typeof code !== "function") throw new TypeError("evaluate() takes a function or the text of a script");
  // A method's text is no expression. esbuild, and so tsx, puts calls of `__name` into functions.
  const source = [`(${code})`, `Object.values({ ${code} })[0]`].find(isScript);
  if (!source) throw new TypeError("evaluate() cannot take a bound or built-in function, which has no source");
  return source.includes("__name(") ? `((__name) => ${source})((named) => named)` : source;
}

export async function evaluate<Result>(
  session: Session,
  call: "evaluate" | "waitForFunction",
  details: { target: unknown; code: unknown; arg: unknown; timeout: Duration | undefined },
): Promise<Result> {
  const { target, code, arg, timeout } = details;
  return unpack(await session.call({ call, target, source: sourceOf(code), arg: pack(arg, []) }, timeout)) as Result;
}
