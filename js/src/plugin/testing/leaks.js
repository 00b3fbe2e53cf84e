// What `assertClean` needs to say who opened something.

/**
 * @typedef {object} Leak Something that an isolated plugin left open.
 * @property {import("./types.js").TestResourceKind} kind
 * @property {string} [detail] Which one, such as `setInterval, 500 ms`.
 * @property {string} [owner] Such as `plugin "clerk"`.
 * @property {string} [site] The source line that opened it.
 */

/** @type {WeakMap<object, () => readonly string[]>} For a fixture, a line about each thing that it holds open. */
export const openItems = new WeakMap();

/** @type {WeakMap<object, (leak: Leak) => void>} For a scenario's runtime or a resource tracker, takes a leak. */
export const leakRecorders = new WeakMap();

const FRAME = /^\s*at (?:.*? \()?(.+:\d+:\d+)\)?$/;
const FRAMES_TO_SEARCH = 24;

/**
 * The nearest line on the stack that is outside this layer and outside Node.
 * @returns {string | undefined}
 */
export function callSite() {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", FRAMES_TO_SEARCH);
  const stack = String(new Error().stack);
  Reflect.set(Error, "stackTraceLimit", limit);

  const [own = "", ...callers] = stack.split("\n").flatMap((line) => FRAME.exec(line)?.[1] ?? []);
  const layer = own.replace(/testing[\\/][^\\/]*$/, "");
  return callers.find((place) => !place.startsWith(layer) && !place.startsWith("node:"));
}
