// Intl, the locale methods, and the corners of V8 that bundles rely on.
importScripts("probe.js");
chrome.runtime.onInstalled.addListener(() => runProbes());

const thrown = (run) => {
  try {
    return run();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};

importScripts("engine.js", "numbers.js", "dates.js", "text.js");
