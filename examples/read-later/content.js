chrome.runtime.sendMessage({ title: document.title, url: location.href }).then(({ count }) => {
  console.log(`saved; ${count} to read`);
});
