chrome.runtime.sendMessage(survey());
