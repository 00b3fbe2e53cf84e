chrome.alarms.onAlarm.addListener(({ name }) => chrome.storage.local.set({ ready: name }));
