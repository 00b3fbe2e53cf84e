importScripts("probe.js");

const attempt = async (action) => {
  try {
    return await action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const attemptAll = async (...actions) => {
  const results = [];
  for (const action of actions) results.push(await attempt(action));
  return results;
};

importScripts("caches.js", "databases.js");
chrome.runtime.onInstalled.addListener(runProbes);
