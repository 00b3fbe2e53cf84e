// The service worker's global scope: its shape, its lifecycle events, timers, events and errors.
importScripts("probe.js");

// What an action returns, or the name and message of what it throws.
function outcome(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}
const outcomes = (...actions) => actions.map(outcome);
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

importScripts("scope.js", "lifecycle.js", "timers.js", "events.js", "errors.js", "locale.js");

chrome.runtime.onInstalled.addListener(() => setTimeout(runProbes, 500));
