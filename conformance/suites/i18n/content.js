chrome.runtime.onMessage.addListener((name, _sender, sendResponse) => {
  sendResponse([chrome.i18n.getMessage(name), chrome.i18n.getUILanguage()]);
});
