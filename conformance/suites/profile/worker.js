// What a profile holds: bookmarks, history, downloads, closed tabs, settings, accounts and extensions.
importScripts("probe.js", "tools.js", "bookmarks.js", "history.js", "downloads.js", "sessions.js", "settings.js", "accounts.js");

chrome.runtime.onInstalled.addListener(() => runProbes());
