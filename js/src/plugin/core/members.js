/**
 * The named members of a port, which may be an object of any class, as a plain object for Rust to check. What is not
 * an object is passed on as it is.
 * @param {any} port
 * @param {string[]} names
 */
export function members(port, names) {
  if (typeof port !== "object" || port === null) return port;
  return Object.fromEntries(names.map((name) => [name, port[name]]));
}
