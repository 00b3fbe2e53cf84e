const answers = {
  state: () => document.readyState,
  url: () => location.href,
  storage: () => typeof chrome.storage,
  manifest: () => typeof chrome.runtime.getManifest,
};
chrome.runtime.onMessage.addListener((question, _sender, respond) => {
  if (question === "never") return true;
  respond(answers[question]());
});
