import { encode } from "../../wire.js";

type Node = "dynamic" | "instance" | { json: string } | { other: string } | { array: number[] } | { object: unknown[] };

/**
 * Describes a value for the addon to judge, and runs none of its getters. It lists the value and all that it holds,
 * each once. See `Node` in crates/extsim-scripts.
 */
export function outline(root: unknown): string {
  const indices = new Map([[root, 0]]);
  const indexOf = (member: unknown) => {
    const value = Object.is(member, -0) ? MINUS_ZERO : member;
    return indices.get(value) ?? indices.set(value, indices.size).size - 1;
  };
  // The iterator also visits what `indexOf` adds on the way.
  return encode(Array.from(indices.keys(), (value) => describe(value, indexOf)));
}

/** A `Map` would take -0 for 0. */
const MINUS_ZERO = Symbol();

function describe(value: unknown, indexOf: (member: unknown) => number): Node {
  if (value === MINUS_ZERO) return { json: "-0" };
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
    return { json: JSON.stringify(value) };
  }
  if (typeof value !== "object") {
    return { other: value === undefined || typeof value === "number" ? String(value) : `a ${typeof value}` };
  }
  if (!Array.isArray(value) && !isPlain(value)) return "instance";
  const properties = Object.entries(Object.getOwnPropertyDescriptors(value));
  if (Object.getOwnPropertySymbols(value).length > 0 || properties.some(([, property]) => !("value" in property))) {
    return "dynamic";
  }
  if (Array.isArray(value)) {
    // More items than properties means a hole, which reads as undefined. There is no need to go far past it.
    return { array: Array.from({ length: Math.min(value.length, properties.length) }, (_, at) => indexOf(value[at])) };
  }
  const fields = properties.filter(([, property]) => property.enumerable);
  return { object: fields.map(([key, property]) => [JSON.stringify(key), indexOf(property.value)]) };
}

/** Under Jest there is more than one `Object.prototype`. */
function isPlain(object: object): boolean {
  const prototype = Object.getPrototypeOf(object);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
