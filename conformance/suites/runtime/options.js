chrome.runtime.sendMessage("options page is open");
