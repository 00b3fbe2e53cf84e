// Lets the addon's argument checks read the test's values. The other end is crates/extsim-node/src/harness_values.rs.

import { encode } from "../wire.js";

/** Answers in JSON, or with `null` if reading threw. */
export type Reader = (operation: keyof typeof OPERATIONS | "property", place: number, key: string) => string | null;

const functionSource = Function.prototype.toString;

const OPERATIONS = {
  text: (value: unknown) => `${value}`,
  source: (value: unknown) => functionSource.call(value),
  keys: (value: object) => Object.keys(value),
  bytes: (value: ArrayBuffer | ArrayBufferView) => [
    ...(ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value)),
  ],
  date: () => Date.now(),
  isBigInt: (value: unknown) => typeof value === "bigint",
  firstAccessor: (value: object) => Object.keys(value).find((key) => !("value" in Object.getOwnPropertyDescriptor(value, key)!)),
  isInstanceOf(value: object | null, name: string) {
    while (value && value.constructor?.name !== name) value = Object.getPrototypeOf(value);
    return value !== null;
  },
};

function describe(value: unknown): unknown {
  switch (typeof value) {
    case "boolean":
      return { boolean: value };
    case "number":
      return { number: Object.is(value, -0) ? "-0" : String(value) };
    case "symbol":
    case "bigint":
      return "other";
    case "object":
      if (value === null) return "null";
      if (Array.isArray(value)) return { array: value.length };
      return ArrayBuffer.isView(value) || Object.prototype.toString.call(value) === "[object ArrayBuffer]" ? "binary" : "object";
    default:
      return typeof value;
  }
}

/** The addon knows a key with a lone surrogate only by its mended spelling. */
function originalKey(object: object, key: string): string {
  return (key.includes("\ufffd") && !(key in object) && Object.keys(object).find((it) => encode(it) === encode(key))) || key;
}

/** Runs `use` with a reader of `args`. If it fails because a getter threw, that exception is thrown in its place. */
export function withReader<T>(args: readonly unknown[], use: (reader: Reader) => T): T {
  const table: any[] = [args];
  const places = new Map<unknown, number>();
  let thrown: unknown;

  function property(object: any, key: string): unknown {
    const value = object[originalKey(object, key)];
    if (!places.has(value)) places.set(value, table.push(value) - 1);
    return [places.get(value), describe(value)];
  }

  try {
    return use((operation, place, key) => {
      try {
        return encode((operation === "property" ? property : OPERATIONS[operation])(table[place], key));
      } catch (error) {
        thrown = error;
        return null;
      }
    });
  } catch (error) {
    throw (error as Error).name === "Threw" ? thrown : error;
  }
}

/** Turns the model's stand-ins for binary data back into `ArrayBuffer`s, in place. */
export function reviveBinary<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  const fields = value as Record<string, unknown>;
  const base64 = fields["\0binary"];
  if (typeof base64 === "string") return Uint8Array.from(Buffer.from(base64, "base64")).buffer as T;
  for (const key of Object.keys(fields)) fields[key] = reviveBinary(fields[key]);
  return value;
}
