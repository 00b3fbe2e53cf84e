// What an extension with no permissions learns about a sender.
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(() => runProbes());

const nextSender = () => new Promise((resolve) => chrome.runtime.onMessage.addListener((_message, sender) => resolve(sender)));

probe("sender-tab-shows-its-url", async () => {
  const [sender] = await Promise.all([nextSender(), openTab("http://a.test/")]);
  return { sender: sender.tab.url, title: typeof sender.tab.title, fromTabsGet: (await chrome.tabs.get(sender.tab.id)).url };
});

probe("options-page-opens-beside-a-web-page", async () => {
  const [{ tab }] = await Promise.all([nextSender(), chrome.runtime.openOptionsPage()]);
  return { url: tab.url, index: tab.index, active: tab.active, tabs: (await chrome.tabs.query({})).length };
});
