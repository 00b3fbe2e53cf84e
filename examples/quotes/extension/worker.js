// Keeps the quotations, and backs them up.

const BACKUP_URL = "https://api.test/backup";

/** @typedef {{ text: string, source: string }} Quote */

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Changes run one at a time. Two at once would read the same list, and one of them would be lost.
 * @param {(quotes: Quote[]) => Quote[]} change
 * @returns {Promise<number>} How many there are now.
 */
function changeQuotes(change) {
  const apply = async () => {
    const quotes = change((await chrome.storage.local.get({ quotes: [] })).quotes);
    await chrome.storage.local.set({ quotes });
    await chrome.action.setBadgeText({ text: String(quotes.length || "") });
    return quotes.length;
  };
  return (lastChange = lastChange.then(apply, apply));
}

async function backUp() {
  const { quotes } = await chrome.storage.local.get({ quotes: [] });
  const response = await fetch(BACKUP_URL, { method: "POST", body: JSON.stringify(quotes) }).catch(() => null);
  await chrome.storage.local.set({ backup: response?.ok ? `Backed up ${quotes.length}` : "Backup failed" });
}

chrome.runtime.onInstalled.addListener(async () => {
  // Version 1 kept only the texts.
  await changeQuotes((quotes) => quotes.map((it) => (typeof it === "string" ? { text: it, source: "unknown" } : it)));
  await chrome.alarms.create("backup", { periodInMinutes: 30 });
});

chrome.runtime.onStartup.addListener(() => changeQuotes((quotes) => quotes));

chrome.alarms.onAlarm.addListener(backUp);

chrome.runtime.onMessage.addListener(({ text }, sender, respond) => {
  changeQuotes((quotes) => [...quotes, { text, source: sender.tab?.url ?? "popup" }]).then(
    (count) => respond(`Saved (${count})`),
    (error) => respond(`Not saved: ${error.message}`),
  );
  return true;
});
