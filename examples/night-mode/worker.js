// The toolbar button switches night mode. This has a bug, which `extsim shake` finds.
let settings;
chrome.storage.sync.get({ night: false }).then((stored) => (settings = stored));

chrome.action.onClicked.addListener(async () => {
  settings.night = !settings.night;
  await chrome.storage.sync.set(settings);
  await chrome.action.setBadgeText({ text: settings.night ? "on" : "" });
});
