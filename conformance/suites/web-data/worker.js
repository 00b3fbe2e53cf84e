// Text encodings, base64, structured clones and randomness.
importScripts("probe.js");

// Registers a case for each named action.
const cases = (actions) => Object.entries(actions).forEach(([name, run]) => probe(name, run));

// What each action gives, or the error that it throws or rejects with.
async function outcomes(...actions) {
  const results = [];
  for (const action of actions) {
    try {
      results.push(await action());
    } catch (error) {
      results.push(`${error.name}: ${error.message}`);
    }
  }
  return results;
}

const bytes = (...values) => Uint8Array.from(values);
const codes = (text) => Array.from(text, (character) => character.codePointAt(0).toString(16)).join(" ");
const cloning = (...values) => outcomes(...values.map((value) => () => (structuredClone(value), "cloned")));
const detached = () => {
  const buffer = new ArrayBuffer(1);
  buffer.transfer();
  return buffer;
};

cases({
  "encoder-takes-any-value": () => [undefined, null, 12, "\ud800"].map((value) => [...new TextEncoder().encode(value)]),
  "encode-into-stops-at-a-whole-character": () =>
    [0, 3, 5, 9].map((size) => {
      const target = new Uint8Array(size);
      return [new TextEncoder().encodeInto("a\u{1f600}é", target), [...target]];
    }),
  "encode-into-errors": () => outcomes(() => new TextEncoder().encodeInto("a"), () => new TextEncoder().encodeInto("a", new Int8Array(1))),
  "encoding-labels": () => [new TextEncoder().encoding, ...[undefined, " UTF8 ", "latin1", "utf-16", "sjis"].map((label) => new TextDecoder(label).encoding)],
  "decoder-constructor-errors": () => outcomes(() => new TextDecoder("nope"), () => new TextDecoder("iso-2022-kr"), () => new TextDecoder("utf-8", 1)),
  "decoder-options": () => [new TextDecoder(), new TextDecoder("utf-8", { fatal: 1, ignoreBOM: "x" })].map((decoder) => [decoder.fatal, decoder.ignoreBOM]),
  "decoder-takes-buffers-and-views": () => {
    const { buffer } = bytes(97, 98, 99, 100);
    return [buffer, new DataView(buffer, 1, 2), new Uint16Array(buffer, 2), undefined, detached()].map((input) => new TextDecoder().decode(input));
  },
  "decode-errors": () => outcomes(...["a", [1], null].map((input) => () => new TextDecoder().decode(input)), () => new TextDecoder().decode(bytes(), 1)),
  "bad-bytes-become-replacements": () => codes(new TextDecoder().decode(bytes(0xff, 97, 0xe2, 0x82))),
  "fatal-decoder-throws-and-recovers": () => {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    return outcomes(() => decoder.decode(bytes(0xff)), () => decoder.decode(bytes(0xe2), { stream: true }), () => decoder.decode(), () => decoder.decode(bytes(97)));
  },
  "only-the-encodings-own-mark-is-dropped": () => {
    const marked = bytes(0xef, 0xbb, 0xbf, 97);
    const decoder = new TextDecoder();
    const others = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextDecoder("latin1")];
    return [decoder, decoder, ...others].map((each) => codes(each.decode(marked))).concat(codes(decoder.decode(bytes(0xff, 0xfe, 97))));
  },
  "legacy-encodings": () =>
    [["utf-16le", 0xff, 0xfe, 97, 0], ["utf-16be", 0, 97, 1], ["latin1", 0x80], ["shift_jis", 0x82, 0xa0], ["gbk", 0xc4, 0xe3]].map(([label, ...input]) =>
      codes(new TextDecoder(label).decode(bytes(...input))),
    ),

  "btoa-pads": () => ["", "a", "ab", "\0\xff\x80", null].map((text) => btoa(text)),
  "atob-is-forgiving": () => ["YQ", " Y Q\n==", "YR==", "/w==", null].map((text) => codes(atob(text))),
  "atob-errors": () => outcomes(() => atob(), ...["Y", "YQ=", "a-_b", "é", "€"].map((text) => () => atob(text))),
  "btoa-errors": () => outcomes(() => btoa(), () => btoa("€"), () => btoa("\ud800")),

  "clone-keeps-primitives": () => {
    const copy = structuredClone([undefined, null, true, NaN, -(2n ** 70n), -0, "\ud800a"]);
    return [copy.slice(0, 5), Object.is(copy[5], -0), codes(copy[6])];
  },
  "clone-keeps-boxes": () => structuredClone([Object(1), Object("ab"), Object(false), Object(2n)]).map((box) => [typeof box, box.valueOf()]),
  "clone-keeps-holes-and-array-properties": () => {
    const copy = structuredClone(Object.assign([1, , 3, ,], { extra: 4 }));
    return [copy.length, Object.entries(copy)];
  },
  "clone-takes-own-enumerable-values": () => {
    class Point { x = 1; get inherited() { return 2; } }
    const point = Object.defineProperties(new Point(), { hidden: { value: 3 }, computed: { get: () => 4, enumerable: true }, [Symbol()]: { value: 5, enumerable: true } });
    const copy = structuredClone(point);
    return [Object.getPrototypeOf(copy) === Object.prototype, Reflect.ownKeys(copy), Object.getOwnPropertyDescriptor(copy, "computed")];
  },
  "clone-keeps-odd-keys": () => Object.keys(structuredClone(JSON.parse('{"b":1,"__proto__":2,"1":3,"\\ud800":4}'))).map(codes),
  "clone-skips-what-a-getter-deletes": () => Object.keys(structuredClone({ get a() { delete this.b; }, b: 1, c: 2 })),
  "clone-passes-on-a-getters-error": () => cloning({ get a() { throw new RangeError("mine"); } }),
  "clone-keeps-shared-references": () => {
    const shared = {};
    const map = new Map([[shared, new Set([shared])]]);
    const [object, copy] = structuredClone([shared, map.set("self", map)]);
    return [copy.get(object).has(object), copy.get("self") === copy];
  },
  "clone-keeps-dates-and-patterns": () => {
    const [date, invalid, pattern] = structuredClone([Object.assign(new Date(5), { a: 1 }), new Date(NaN), Object.assign(/a\/b/giu, { lastIndex: 2 })]);
    return [date.getTime(), date.a, invalid.getTime(), String(pattern), pattern.lastIndex];
  },
  "clone-keeps-views-on-one-buffer": () => {
    const { buffer } = bytes(1, 2, 3, 4, 5, 6, 7, 8);
    const [words, view] = structuredClone([new Uint16Array(buffer, 2, 2), new DataView(buffer, 1, 3)]);
    return [words.buffer === view.buffer, words.buffer === buffer, [...words], words.byteOffset, view.byteLength, view.getUint8(0)];
  },
  "clone-keeps-every-typed-array": () =>
    [Int8Array, Uint8ClampedArray, Int16Array, Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array].map((Type) => {
      const copy = structuredClone(new Type(2));
      return `${copy.constructor.name} ${copy.length}`;
    }),
  "clone-keeps-a-buffer-resizable": () => {
    const { resizable, byteLength, maxByteLength } = structuredClone(new ArrayBuffer(2, { maxByteLength: 8 }));
    return [resizable, byteLength, maxByteLength];
  },
  "clone-keeps-errors": () => {
    class Mine extends TypeError { name = "Mine"; }
    const original = Object.assign(new SyntaxError("m", { cause: { a: 1 } }), { extra: 1 });
    return [original, new Mine("m"), new AggregateError([], "m"), new Error()].map((error) => {
      const copy = structuredClone(error);
      return [copy.constructor.name, Object.hasOwn(copy, "message") && copy.message, copy.cause, Object.keys(copy), copy.stack === error.stack];
    });
  },
  "clone-keeps-dom-exceptions": () => {
    const copy = structuredClone(new DOMException("m", "AbortError"));
    return [copy instanceof DOMException, copy.name, copy.message, copy.code];
  },
  "clone-keeps-blobs-and-files": async () => {
    const [blob, file] = structuredClone([new Blob(["a"], { type: "a/b" }), new File(["b"], "n", { lastModified: 5 })]);
    return [blob instanceof File, blob.type, await blob.text(), file.name, file.lastModified, await file.text()];
  },
  "clone-ignores-replaced-built-ins": () => {
    const map = Object.assign(new Map([[1, 2]]), { forEach: null, entries: null, [Symbol.iterator]: null });
    const date = Object.assign(new Date(5), { getTime: null, valueOf: null });
    const [mapCopy, dateCopy] = structuredClone([map, date]);
    return [[...mapCopy], +dateCopy];
  },
  "clone-refuses-code": () => cloning(() => 1, Symbol("s"), Object(Symbol("s")), { a: class A {} }),
  "clone-refuses-engine-objects": () =>
    cloning(new WeakMap(), new WeakSet(), Promise.resolve(), new Proxy({}, {}), [].values(), new Map().keys(), (function* () {})()),
  "clone-refuses-platform-objects": () => cloning(new URL("a:b"), new Headers(), new Response(), new AbortController(), new EventTarget()),
  "clone-refuses-the-global": () => cloning(globalThis),
  "clone-takes-look-alikes-as-plain-objects": () => structuredClone([Object.create(Map.prototype), Object.create(URL.prototype), Object.create(null), Math, { [Symbol.toStringTag]: "X" }]),
  "clone-refuses-a-detached-buffer": () => cloning(detached()),
  "clone-refuses-endless-depth": () => cloning(Array.from({ length: 100_000 }).reduce((inner) => [inner], [])),
  "clone-takes-a-thousand-levels": () => cloning(Array.from({ length: 1000 }).reduce((inner) => [inner], [])),
  "transfer-detaches": () => {
    const [view, unused] = [bytes(1, 2), new ArrayBuffer(1)];
    const copy = structuredClone(view, { transfer: [view.buffer, unused] });
    return [[...copy], view.length, unused.detached];
  },
  "failed-clone-transfers-nothing": async () => {
    const buffer = new ArrayBuffer(1);
    await outcomes(() => structuredClone(Symbol(), { transfer: [buffer] }));
    return buffer.detached;
  },
  "transfer-errors": () => {
    const buffer = new ArrayBuffer(1);
    return outcomes(...[[buffer, buffer], [{}], [bytes(1)], [1], [null], [detached()], 1, {}].map((transfer) => () => structuredClone(0, { transfer })));
  },
  "clone-argument-errors": () => outcomes(() => structuredClone(), () => structuredClone(0, 1), () => structuredClone(0, null)),

  "random-values-fill-only-the-view": () => {
    const whole = new Uint8Array(40);
    const view = whole.subarray(4, 36);
    return [crypto.getRandomValues(view) === view, view.some(Boolean), [...whole.subarray(0, 4), ...whole.subarray(36)].some(Boolean)];
  },
  "random-values-errors": () =>
    outcomes(
      () => crypto.getRandomValues(),
      ...[[], new ArrayBuffer(1), new Float32Array(1), new DataView(new ArrayBuffer(1)), new Uint8Array(65537), new BigInt64Array(8192)].map(
        (target) => () => crypto.getRandomValues(target).length,
      ),
    ),
  "random-uuid-is-version-4": () => [
    /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
    crypto.randomUUID() === crypto.randomUUID(),
  ],
  "crypto-is-an-instance": () => outcomes(() => [String(crypto), crypto instanceof Crypto], () => new Crypto(), () => (0, crypto.randomUUID)()),
});

chrome.runtime.onInstalled.addListener(() => runProbes());
