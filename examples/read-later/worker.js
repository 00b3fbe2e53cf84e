// The worker stops after 30 idle seconds, so the list lives in storage and the waiting is done by alarms.
console.log("awake");

const HOUR = 60;
const WEEK = 7 * 24 * HOUR;

async function updateBadge() {
  const count = (await chrome.storage.local.getKeys()).length;
  await chrome.action.setBadgeText({ text: count ? String(count) : "" });
  return count;
}

async function save({ url, title }) {
  await chrome.storage.local.set({ [url]: title });
  await chrome.alarms.create(`remind ${url}`, { delayInMinutes: HOUR });
  await chrome.alarms.create(`forget ${url}`, { delayInMinutes: WEEK });
  return { count: await updateBadge() };
}

chrome.runtime.onMessage.addListener((article, _sender, respond) => {
  save(article).then(respond);
  return true;
});

chrome.alarms.onAlarm.addListener(async ({ name }) => {
  const [step, url] = name.split(" ");
  const { [url]: title } = await chrome.storage.local.get(url);
  if (step === "remind") {
    console.log(`time to read "${title}"`);
  } else {
    await chrome.storage.local.remove(url);
    console.log(`forgot "${title}"; ${await updateBadge()} to read`);
  }
});
