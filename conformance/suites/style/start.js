// Replaces the body's content, and gives the elements that have an ID.
globalThis.render = (html) => ((document.body.innerHTML = html), [...document.body.querySelectorAll("[id]")]);
globalThis.computed = (element, names, pseudo) => names.split(" ").map((name) => getComputedStyle(element, pseudo).getPropertyValue(name));
globalThis.next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

addEventListener("load", () => setTimeout(runProbes));
