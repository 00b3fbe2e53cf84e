chrome.storage.local.set({
  content: Object.fromEntries(["runtime", "extension", "i18n", "storage"].map((name) => [name, Object.keys(chrome[name])])),
  namespaces: { chrome: Object.keys(chrome).sort(), browser: Object.keys(browser) },
});
