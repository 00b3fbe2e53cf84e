// Each case runs in the content script of an insecure page.
importScripts("probe.js");

let tab;
for (const name of [
  "insecure-page-lacks-the-secure-apis",
  "broadcast-reaches-the-page",
  "port-reaches-the-page",
  "port-reaches-a-frame-of-the-extension",
  "object-url-has-the-origin-of-the-page",
  "xhr-obeys-the-origin-of-the-page",
  "commands-need-a-permission",
  "abort-spoils-the-body",
]) {
  probe(name, () => chrome.tabs.sendMessage(tab.id, name));
}

chrome.runtime.onInstalled.addListener(async () => {
  tab = await openTab("http://a.test/guest.html");
  await sleep(300);
  runProbes();
});
