// The realm's end of `evaluate`. Values cross as JSON, in which what JSON cannot hold is tagged. The test's end is
// js/src/launch/values.ts.
(() => {
  const TAG = "$extsim";

  /** @type {(value: any, above: unknown[]) => unknown} */
  const pack = (value, above) => {
    /** @type {(kind: string, value?: unknown) => object} */
    const tagged = (kind, value) => ({ [TAG]: kind, value });
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value === "boolean" || value === null) return value;
    if (typeof value === "bigint") return tagged("bigint", `${value}`);
    if (Object.is(value, -0)) return tagged("number", "-0");
    if (typeof value === "number") return Number.isFinite(value) ? value : tagged("number", `${value}`);
    if (typeof value !== "object") return tagged("undefined");
    if (above.includes(value)) throw new TypeError("the result of evaluate() refers to itself");

    /** @type {(item: unknown) => unknown} */
    const inner = (item) => pack(item, [...above, value]);
    if (Array.isArray(value)) return Array.from(value, inner);
    if (value instanceof Error) return tagged("error", inner([value.name, value.message, value.stack]));
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind === "Date") return tagged("date", inner(value.getTime()));
    if (kind === "RegExp") return tagged("regexp", inner([value.source, value.flags]));
    if (kind === "Map" || kind === "Set") return tagged(kind.toLowerCase(), inner([...value]));
    if (kind === "ArrayBuffer") return tagged("buffer", [...new Uint8Array(value)]);
    if (ArrayBuffer.isView(value) && kind !== "DataView")
      return tagged("view", inner([kind, Array.from(Object(value))]));
    if (kind !== "Object" && typeof value.nodeType === "number") return `ref: <${value.nodeName.toLowerCase()}>`;
    if (kind !== "Object" && typeof value.toJSON === "function") return inner(value.toJSON());
    const entries = Object.entries(value).map(([key, item]) => [key.toWellFormed(), inner(item)]);
    return Object.hasOwn(value, TAG) ? tagged("entries", entries) : Object.fromEntries(entries);
  };

  /** @type {Record<string, (value: any) => unknown>} */
  const makers = {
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
    view: ([kind, items]) => Object(globalThis)[kind].from(items),
  };

  /** @type {(value: any) => unknown} */
  const unpack = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(unpack);
    if (Object.hasOwn(value, TAG)) return makers[value[TAG]](unpack(value.value));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
  };

  /** @type {(value: unknown, elements: unknown[], arg: unknown) => Promise<string>} */
  const evaluate = async (value, elements, arg) => {
    const result = await (typeof value === "function" ? value(...elements, unpack(arg)) : value);
    return JSON.stringify([Boolean(result), pack(result, [])]);
  };
  return evaluate;
})();
