const heard = [];
chrome.storage.onChanged.addListener((changes, area) => heard.push(`${area}:${Object.keys(changes)}`));

// Makes a storage call on the worker's behalf, and tells it which changes were heard.
chrome.runtime.onMessage.addListener(({ area, method, args }, _sender, sendResponse) => {
  (async () => chrome.storage[area][method](...args))().then(
    (result) => sendResponse({ result, heard }),
    (error) => sendResponse({ error: error.message }),
  );
  return true;
});
