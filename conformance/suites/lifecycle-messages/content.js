const lives = async () => (await chrome.storage.local.get("lives")).lives;

// A port does not keep the worker alive, so it closes when the worker stops.
function watchWorker(name) {
  const port = chrome.runtime.connect({ name });
  const stopped = new Promise((resolve) => port.onDisconnect.addListener(() => resolve("stopped")));
  return (seconds) => Promise.race([stopped, sleep(seconds * 1000).then(() => "running")]);
}

async function run() {
  await sleep(2000);
  let respond;
  chrome.runtime.onMessage.addListener((_message, _sender, sendResponse) => Boolean((respond = sendResponse)));
  const stateAfter = watchWorker("ask me");
  report("worker-waiting-50s-for-an-answer", await stateAfter(50));
  respond();
  report("worker-50s-after-the-answer", await stateAfter(50));

  await sleep(2000);
  const before = await lives();
  report("message-that-nobody-listens-to", await chrome.runtime.sendMessage("anyone?").catch((error) => error.message));
  await sleep(2000);
  report("starts-caused-by-that-message", (await lives()) - before);

  report("worker-posting-every-15s-after-50s", await watchWorker("post to me")(50));
}

run().finally(finish);
