document.documentElement.dataset.log = `${document.documentElement.dataset.log ?? ""}content `;
globalThis.ofContentScript = true;
