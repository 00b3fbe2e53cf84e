// Prints one case for each object of each scope. The scopes are w (worker), s (secure page) and i (insecure page).
importScripts("survey.js");
const worker = survey();
importScripts("probe.js");

chrome.runtime.onInstalled.addListener(async () => {
  const message = new Promise((resolve) => chrome.runtime.onMessage.addListener(resolve));
  await openTab("page.html");
  const tab = await openTab("http://a.test/");
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, world: "MAIN", func: survey });
  for (const [scope, holders] of Object.entries({ w: worker, s: await message, i: result })) {
    for (const [name, holder] of Object.entries(holders)) report(`${scope}/${name}`, holder);
  }
  finish();
});
