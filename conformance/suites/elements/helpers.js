// Replaces the body's content, and gives its top elements.
const render = (html) => ((document.body.innerHTML = html), [...document.body.children]);
const make = (name) => document.createElement(name);
const read = (object, names) => names.split(" ").map((name) => object[name]);
const matching = (selector) => Array.from(document.body.querySelectorAll(selector), (it) => it.id).join("");
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

// The value of a property after each of these is assigned to it.
const assigning = (object, name, values) => values.map((value) => attempt(() => ((object[name] = value), object[name])));

function attempt(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}
