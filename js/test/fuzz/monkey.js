// Runs in a guest. It makes random calls with random arguments on whatever it can reach, and on what those calls give.

/* oxlint-disable no-unused-vars */
async function monkey(calls) {
  const { apply, construct, getPrototypeOf, ownKeys } = Reflect;
  const { floor, random } = Math;
  const [Pledge, wait] = [Promise, setTimeout];
  const pick = (list) => list[floor(random() * list.length)];
  const plain = [
    undefined, null, true, false, 0, 1, -1, 2, 0.5, NaN, 2 ** 31, 2 ** 53, -Infinity, 1n,
    "", " ", "a", "0", "\ud800", "é😀\0", "div", "click", "*", "a b", "x-y", "//", "%", "<p>a<table><td><script>1</script>", "a{b:c}", "color", "1px",
    "page.html", "http://a.test/", "http://a.test/*", "*://*.a.test:80/*?", "<all_urls>", "beforeend", "text/html", "//a[1]",
  ];
  const keys = "id ids url urls tabId windowId index name value text title type matches js files target func active mode key path color details priority".split(" ");
  const found = [globalThis, chrome, ...Object.values(chrome), ...(globalThis.document?.querySelectorAll("*") ?? []), globalThis.document ?? indexedDB];
  const isObject = (value) => (typeof value === "object" || typeof value === "function") && value !== null;
  // Breaking the language's own classes would only break this script.
  const spared = new Set([Object, Array, Function, Promise, Math, Reflect, Set, Symbol, String, Error].flatMap((it) => [it, it.prototype]));
  const keep = (value) => isObject(value) && !spared.has(value) && (found[found.length < 400 ? found.length : floor(random() * 400)] = value);

  let depth = 0;
  const reenter = () => void (depth < 3 && (depth++, step(), depth--));
  const MAKERS = [
    () => pick(plain),
    () => pick(plain),
    () => pick(plain),
    () => pick(found),
    () => pick(found),
    () => (...args) => (args.forEach(keep), reenter()),
    () => [argument()],
    () => ({ [pick(keys)]: argument(), [pick(keys)]: pick(plain) }),
    () => ({ get [pick(keys)]() { return reenter(), pick(plain); }, toString: () => (reenter(), `${pick(plain)}`) }),
    () => new Uint8Array(3),
  ];
  const argument = () => pick(MAKERS)();

  function step() {
    try {
      const target = pick(found);
      const holders = [];
      for (let holder = target; holder && !spared.has(holder) && holders.length < 9; holder = getPrototypeOf(holder)) holders.push(holder);
      const key = pick(holders.flatMap((holder) => ownKeys(holder).filter((it) => !/^(on[a-z]+|[A-Z_]+)$/.test(String(it)))));
      if (target !== globalThis && random() < 0.2) return void (target[key] = argument());
      let value = target[key];
      if (typeof value === "function" && !spared.has(value) && !/^(close|reload|monkey|eval|clear(Timeout|Interval))$/.test(String(key))) {
        const args = Array.from({ length: floor(random() * 4) }, argument);
        value = value.prototype ? construct(value, args) : apply(value, target, args);
      }
      if (value instanceof Pledge) value.then(keep, () => {});
      else keep(value);
    } catch {
      // Most calls are wrong.
    }
  }

  for (let done = 0; done < calls; done++) {
    step();
    if (done % 50 === 0) await new Pledge((resolve) => wait(resolve, 20));
  }
  return calls;
}
