chrome.runtime.sendMessage(location.href);
