/**
 * Copies arrays and plain objects at any depth, into the caller's realm; other values are kept as they are.
 * `structuredClone` will not do: jsdom hides it, and under Jest its results belong to another realm.
 */
export function deepCopy<T>(value: T, seen = new Map<unknown, unknown>()): T {
  if (Object.prototype.toString.call(value) !== "[object Object]" && !Array.isArray(value)) return value;
  if (seen.has(value)) return seen.get(value) as T;
  const copy = Array.isArray(value) ? [] : {};
  seen.set(value, copy);
  for (const [key, item] of Object.entries(value as object)) {
    // Defined rather than assigned, so that a key named `__proto__` stays data.
    Object.defineProperty(copy, key, {
      value: deepCopy(item, seen),
      configurable: true,
      enumerable: true,
      writable: true,
    });
  }
  return copy as T;
}
