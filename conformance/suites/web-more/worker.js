// The cases run in an extension page. The worker answers those that cross contexts.
chrome.runtime.onInstalled.addListener(() => chrome.tabs.create({ url: "page.html" }));

const echo = new BroadcastChannel("echo");
echo.onmessage = ({ data }) => echo.postMessage([data, "from the worker"]);

chrome.runtime.onMessage.addListener((name, _sender, respond) => {
  navigator.locks.request(name, { ifAvailable: true }, (lock) =>
    respond([!!lock, typeof URL.createObjectURL, typeof XMLHttpRequest]),
  );
  return true;
});
