// Mutation observers, custom elements and slots.
const build = (html) => Object.assign(document.createElement("div"), { innerHTML: html });
const nextTask = () => new Promise((resolve) => setTimeout(resolve));
const names = (nodes) => Array.from(nodes, (node) => node.nodeName).join();

function recordsOf(html, act) {
  const [root, observer] = [build(html), new MutationObserver(() => {})];
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  act(root);
  return observer.takeRecords().map((it) => [it.type, it.target.nodeName, names(it.addedNodes), names(it.removedNodes), it.oldValue]);
}

probe("records-of-a-move", () => recordsOf("<a><b></b></a><i></i>", (root) => root.append(root.querySelector("b"))));
probe("records-of-inner-html", () => recordsOf("<a></a><b></b>", (root) => (root.innerHTML = "<i></i>x")));
probe("records-of-a-replacement", () => recordsOf("<a></a>", (root) => root.firstChild.replaceWith("x", build(""))));
probe("records-of-a-class-change", () => recordsOf("<a class=x></a>", (root) => root.firstChild.classList.add("y")));
probe("removed-subtree-is-still-watched", () =>
  recordsOf("<a>x</a>", (root) => (root.removeChild(root.firstChild).firstChild.data = "y")));
probe("observe-needs-an-interest", () => new MutationObserver(() => {}).observe(document, { subtree: true }));

probe("observers-are-told-in-the-order-they-were-made", async () => {
  const [root, log] = [build(""), []];
  const observers = ["first", "second"].map((name) => new MutationObserver(() => log.push(name)));
  for (const observer of observers.toReversed()) observer.observe(root, { childList: true });
  root.append("x");
  await Promise.resolve().then(() => log.push("promise"));
  return log;
});

let count = 0;
function define(log, Base = HTMLElement, options = undefined) {
  const name = `x-${count++}`;
  class Logged extends Base {
    static observedAttributes = ["a"];
    constructor() {
      super();
      log.push(`constructed ${this.getAttribute("a")}`);
    }
    connectedCallback() { log.push("connected"); }
    disconnectedCallback() { log.push("disconnected"); }
    adoptedCallback() { log.push("adopted"); }
    attributeChangedCallback(_name, old, value) { log.push(`${old} to ${value}`); }
  }
  customElements.define(name, Logged, options);
  return [name, Logged];
}

const steps = {
  "inner-html-upgrades-while-detached": (name) => build(`<${name} a=1></${name}>`),
  "template-contents-wait-for-import": (name, _class, log) => {
    const { content } = build(`<template><${name} a=1></${name}></template>`).firstChild;
    log.push("importing");
    document.importNode(content, true);
  },
  "clone-is-upgraded": (name) => build(`<${name} a=1></${name}>`).cloneNode(true),
  "move-disconnects-first": (_name, Class) => document.head.appendChild(document.body.appendChild(new Class())).remove(),
  "adoption-is-reported": (_name, Class) => document.implementation.createHTMLDocument().body.append(new Class()),
};
for (const [title, act] of Object.entries(steps)) {
  probe(`custom-${title}`, () => {
    const log = [];
    act(...define(log), log);
    return log;
  });
}

probe("custom-built-in-is-extended", () => {
  const log = [];
  const [name, Class] = define(log, HTMLElement, { extends: "section" });
  return [document.createElement("section", { is: name }) instanceof Class, new Class().localName, log];
});

probe("custom-constructor-may-not-add-attributes", () => {
  let message;
  addEventListener("error", (event) => ((message = event.error.message), event.preventDefault()), { once: true });
  customElements.define("x-eager", class extends HTMLElement {
    constructor() {
      super();
      this.setAttribute("a", "");
    }
  });
  return [document.createElement("x-eager").matches(":defined"), message];
});

probe("when-defined-gives-the-class", async () => {
  const awaited = customElements.whenDefined(`x-${count}`);
  const [name, Class] = define([]);
  return [(await awaited) === Class, customElements.getName(Class) === name];
});

probe("slot-change-fires-once-for-a-task", async () => {
  const host = build("");
  host.attachShadow({ mode: "open" }).innerHTML = "<slot name=a></slot><slot><i></i></slot>";
  const log = [];
  host.shadowRoot.addEventListener("slotchange", ({ target }) => log.push(target.name));
  await nextTask();
  log.length = 0;
  host.innerHTML = "<b slot=a></b><u slot=a></u>";
  await nextTask();
  return [log, names(host.shadowRoot.lastChild.assignedNodes({ flatten: true }))];
});
