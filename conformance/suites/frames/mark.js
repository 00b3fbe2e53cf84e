chrome.runtime.sendMessage({ marked: location.protocol });
