// Tells the worker which tab and window this page is in.
Promise.all([chrome.tabs.getCurrent(), chrome.windows.getCurrent()]).then(([tab, window]) => {
  chrome.runtime.sendMessage({ tabId: tab.id, windowId: window.id }).catch(() => {});
});
