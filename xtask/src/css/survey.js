// Prints one case for each row of the table. `KEYWORDS` comes from the binary. properties.rs describes the rows.
const KINDS = {
  l: ["7px"], p: ["7%"], n: ["0.5", "1.5"], i: ["7"], z: ["0"], "-": ["-7px", "-7", "-7s", "-7deg"], t: ["7s"],
  a: ["7deg"], r: ["7fr"], c: ["#010203"], u: ["url(a)"], s: ['"a"'], w: ["made-up"], d: ["--made-up"],
  f: ["scale(2)", "blur(1px)", "repeat(2, 1px)", "minmax(1px, 2px)", "steps(2)", "circle()", "counter(a)",
    "rect(1px, 1px, 1px, 1px)", 'path("M 0 0")', "view()"],
};
const LONG_VALUES = ["1px 1px", '"liga" 1', '"wght" 1', "span 2", "first baseline", "oblique 7deg", "1 / 2", "url(a), auto"];
const WIDE = ["initial", "inherit", "unset", "revert", "revert-layer", "revert-rule"];

const hidden = document.body.appendChild(document.createElement("div"));
hidden.hidden = true;
const parent = hidden.appendChild(document.createElement("span"));
const child = parent.appendChild(document.createElement("span"));
const computed = (element, name) => getComputedStyle(element).getPropertyValue(name);
const dashed = (key) => key.replace(/^webkit/, "-webkit").replace(/[A-Z]/g, (it) => `-${it.toLowerCase()}`);
const names = new Set();
for (const key in parent.style) if (CSS.supports(dashed(key), "initial")) names.add(dashed(key));
const listed = new Set(getComputedStyle(parent));
const colors = new Set(KEYWORDS.filter((word) => !WIDE.includes(word) && CSS.supports("color", word)));

function isInherited(name, values) {
  parent.style.cssText = "";
  const before = computed(child, name);
  return values.some((value) => {
    parent.style.cssText = `${name}: ${value}`;
    return computed(child, name) !== before && computed(child, name) === computed(parent, name);
  });
}

function initial(name) {
  parent.style.cssText = `all: initial; ${name === "color" ? "" : "color: #010203"}`;
  return computed(parent, name).replace("rgb(1, 2, 3)", "currentcolor");
}

function describe(name) {
  const accepts = (value) => CSS.supports(name, value);
  parent.style.cssText = `${name}: var(--a)`;
  const parts = [...parent.style];
  const canonical = parent.style.cssText.split(":")[0];
  if (canonical && canonical !== name && names.has(canonical)) return [name, `=${canonical}`];
  let flags = Object.keys(KINDS).filter((kind) => KINDS[kind].some(accepts)).join("");
  const isImplied = (word) => WIDE.includes(word) || (flags.includes("c") && colors.has(word));
  const words = flags.includes("w") ? [] : KEYWORDS.filter((word) => !isImplied(word) && accepts(word));
  const singles = [...Object.values(KINDS).flat(), ...words.slice(0, 14)].filter(accepts);
  const long = [...singles.flatMap((a) => singles.map((b) => `${a} ${b}`)), ...singles.map((a) => `${a}, ${a}`)];
  if ([...LONG_VALUES, ...long].some(accepts)) flags += "M";
  if (listed.has(name)) flags += "L";
  const longhands = parts.length === 1 && parts[0] === name ? [] : parts;
  if (!longhands.length && isInherited(name, [...singles, ...LONG_VALUES])) flags += "I";
  return [name, flags, initial(name), longhands.join(" "), words.join(" ")];
}

for (const name of [...names].sort()) report(name, describe(name));
for (const word of colors) {
  parent.style.cssText = `color: ${word}`;
  report(`#${word}`, [`#${word}`, computed(parent, "color")]);
}
finish();
