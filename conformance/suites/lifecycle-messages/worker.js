// The worker has no onMessage listener. It counts its lives, and sends what the content script asks for.
chrome.storage.local.get({ lives: 0 }).then(({ lives }) => chrome.storage.local.set({ lives: lives + 1 }));

chrome.runtime.onInstalled.addListener(() => chrome.tabs.create({ url: "http://a.test/" }));

chrome.runtime.onConnect.addListener((port) => {
  if (port.name === "ask me") chrome.tabs.sendMessage(port.sender.tab.id, "question");
  if (port.name === "post to me") setInterval(() => port.postMessage("ping"), 15_000);
});
