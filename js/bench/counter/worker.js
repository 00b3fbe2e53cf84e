chrome.runtime.onMessage.addListener((_message, _sender, respond) => {
  chrome.storage.local.get({ visits: 0 }).then(async ({ visits }) => {
    await chrome.storage.local.set({ visits: visits + 1 });
    respond(visits + 1);
  });
  return true;
});
