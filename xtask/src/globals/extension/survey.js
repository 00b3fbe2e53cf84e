// Lists the members of the global object, of each interface and of each namespace.
// crates/extsim-web/src/surface/table.rs describes the notation.
function survey() {
  const ignored = ["survey", "chrome", "browser", "constructor", "prototype"];
  const holders = {};
  const isObject = (value) => typeof value === "object" && value !== null;
  const interfaceOf = (value) => Object.getPrototypeOf(value)?.constructor?.name;
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };

  // Which interface each attribute holds, where that is one object for the life of the scope.
  const attributeTypes = new Map();
  const visited = new Set();
  const visit = (instance) => {
    if (visited.has(instance)) return;
    visited.add(instance);
    for (let owner = instance; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
      for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
        const value = get && attempt(() => instance[name]);
        if (value instanceof Promise) value.catch(() => {});
        const isElement = globalThis.Node && value instanceof Node && value !== document;
        if (!isObject(value) || isElement || value instanceof Promise || Array.isArray(value)) continue;
        if (name === "controller") continue; // It depends on whether the worker was active when the page loaded.
        if (interfaceOf(value) === "Object" || !Object.hasOwn(globalThis, interfaceOf(value))) continue;
        attributeTypes.set(get, interfaceOf(value));
        visit(value);
      }
    }
  };
  visit(globalThis);

  const record = (path, object, parent = "") => {
    const members = [];
    holders[path] = { parent, members };
    for (const [name, { get, set, value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
      const isFunctionOwn = typeof object === "function" && ["name", "length", "arguments", "caller"].includes(name);
      if (ignored.includes(name) || isFunctionOwn || !/^[A-Za-z_$][\w$]*$/.test(name)) continue;
      const inner = object === globalThis ? name : `${path}.${name}`;
      if (attributeTypes.has(get)) members.push(`${name}:${attributeTypes.get(get)}.prototype`);
      else if (set && /^on[a-z]+$/.test(name)) members.push(`${name}!`);
      else if (typeof value === "number" && !writable) members.push(`${name}=${value}`);
      else if (typeof value === "function" && value.prototype && /^[A-Z]/.test(name)) {
        members.push(`${name}{}`);
        record(inner, value);
        const inherited = interfaceOf(value.prototype);
        record(`${inner}.prototype`, value.prototype, inherited && inherited !== "Object" ? `${inherited}.prototype` : "");
      } else if (typeof value === "function") members.push(`${name}()`);
      else if (isObject(value) && value !== globalThis && !Array.isArray(value) && !path.includes(".")) {
        members.push(`${name}:${inner}`);
        record(inner, value);
      } else members.push(name);
    }
  };
  record("globalThis", globalThis);
  return holders;
}
