// Whatever guest code does, Node survives, the cause is named, and the next browser works.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "extsim";
import { extensionWith, logged } from "./support.mjs";

async function outcomeOf(source, options) {
  const extension = extensionWith({ "popup.html": "<body><script src=popup.js></script>", "popup.js": source }, { permissions: ["storage", "unlimitedStorage"] });
  const browser = await launch({ extension, maxSteps: 2e6, maxMemory: 2 ** 25, ...options });
  await browser.openTab("popup.html").catch(() => {});
  await browser.clock.advance("10s");
  const outcome = { errors: browser.takeErrors().map(({ message }) => message), logged: await logged(browser) };
  await browser.close();
  return outcome;
}

const [STEPS, MEMORY, STACK] = [/^Step limit exceeded/, /^Memory limit exceeded/, /Maximum call stack size exceeded/];
const MEGABYTE = 'const big = "x".repeat(2 ** 20);';

for (const [name, source, cause, options] of [
  ["a loop that catches", "for (;;) try { for (;;); } catch {}", STEPS],
  ["a loop in a promise executor", "for (;;) new Promise(() => { for (;;); })", STEPS],
  ["a loop in a thenable", "Promise.resolve({ then() { for (;;); } })", STEPS],
  ["a loop in an async generator", "(async function* () { for (;;); })().next()", STEPS],
  ["an endless chain of microtasks", "(async function again() { await 0; again(); })()", STEPS],
  ["an observer that feeds itself", "new MutationObserver(() => document.body.append('x')).observe(document.body, { childList: true }); document.body.append('x')", STEPS],
  ["a regular expression that backtracks", "/(a+)+$/.test('a'.repeat(99) + 'b')", STEPS],
  ...["concat", "copyWithin", "fill", "flat", "indexOf", "join", "reverse", "shift", "slice", "sort", "splice", "unshift"].map((method) => [
    `${method} on a huge sparse array`,
    `Array(2 ** 32 - 2).${method}(${method === "sort" ? "" : "0, 1"})`,
    STEPS,
  ]),
  ["endless recursion", "(function again() { again(); })()", STACK],
  ["an element that makes itself", "customElements.define('x-a', class extends HTMLElement { connectedCallback() { this.append(document.createElement('x-a')); } }); document.body.innerHTML = '<x-a>'", STACK],
  ["deeply nested JSON", "JSON.parse('['.repeat(1e6))", STACK],
  ["an allocation bomb", "for (const kept = []; ; ) kept.push([1, 2, 3].map(String))", MEMORY, { maxSteps: 1e9, maxMemory: 2 ** 23 }],
  ["text nodes in one task", `${MEGABYTE} for (;;) document.body.append(big)`, MEMORY, { maxSteps: 1e9 }],
  ["text nodes over many tasks", `${MEGABYTE} setInterval(() => document.body.append(big))`, MEMORY],
  ["blobs", "const bytes = new Uint8Array(2 ** 20), kept = []; setInterval(() => kept.push(new Blob([bytes])))", MEMORY],
  ["a tree that doubles", "for (;;) document.body.append(document.body.cloneNode(true))", STEPS],
  ["a storm of messages", `${MEGABYTE} const { port1, port2 } = new MessageChannel(); (port1.onmessage = () => [1, 2].forEach(() => port2.postMessage(big)))()`, MEMORY],
  ["tabs that open tabs", "for (let n = 0; n < 2; n++) chrome.tabs.create({ url: 'popup.html' })", /allows 500 open tabs/, { maxMemory: 2 ** 29 }],
]) {
  test(`${name} ends with its cause`, async () => assert.match((await outcomeOf(source, options)).errors[0], cause));
}

for (const [name, source, said] of [
  [
    "a tree that is 100,000 deep",
    `let leaf = document.body;
    for (let n = 0; n < 1e5; n++) leaf = leaf.appendChild(document.createElement("b"));
    document.body.onclick = () => console.log(document.body.cloneNode(true).innerHTML.length, leaf.closest("body").localName);
    leaf.click();
    document.body.remove();`,
    /^\d{6} body$/,
  ],
  ["markup that is 100,000 deep", "document.body.innerHTML = '<div>'.repeat(1e5); console.log(document.querySelectorAll('div').length)", /^100000$/],
  [
    "replaced built-ins",
    `const done = console.log;
    for (const { prototype } of [Map, Set, String, RegExp, Promise, Function, Array]) {
      const keys = Reflect.ownKeys(prototype);
      for (let n = 0; n < keys.length; n++) {
        if (keys[n] !== "length") Reflect.defineProperty(prototype, keys[n], { value: () => { throw 1; } });
      }
    }
    JSON.stringify = JSON.parse = Object.keys = null;
    chrome.storage.local.set({ a: [1] }, () => chrome.storage.local.get((items) => done(items.a[0])));`,
    /^1$/,
  ],
  ["a getter that calls back in and closes its page", "chrome.storage.local.set({ get a() { close(); chrome.storage.local.set({ b: 1 }); return console.log('read'); } })", /^read$/],
  [
    "a conversion that removes its own frame",
    `const frame = document.body.appendChild(document.createElement("iframe")), { body } = frame.contentDocument;
    body.append({ toString: () => (frame.remove(), "late") });
    console.log(body.textContent);`,
    /^late$/,
  ],
  [
    "a proxy that rewrites its document",
    "chrome.tabs.query(new Proxy({}, { ownKeys: () => (document.documentElement.remove(), []) }), (tabs) => console.log(tabs.length))",
    /^2$/,
  ],
]) {
  test(`${name} does no harm`, async () => {
    const { errors, logged } = await outcomeOf(source, { maxSteps: 5e7, maxMemory: 2 ** 29 });
    assert.deepEqual(errors, []);
    assert.match(logged[0], said);
  });
}
