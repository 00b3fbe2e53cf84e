chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (message === "ask your own tab") {
    chrome.tabs.getCurrent().then((tab) => chrome.tabs.sendMessage(tab.id, "me")).catch((error) => respond(error.message));
    return true;
  }
  if (message !== "stay silent") respond(sender);
});
