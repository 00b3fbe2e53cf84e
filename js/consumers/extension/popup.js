document.querySelector("button").onclick = () => chrome.alarms.create("tea", { delayInMinutes: 3 });
