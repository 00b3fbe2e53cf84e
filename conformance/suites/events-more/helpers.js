// Replaces the body's content, and gives its top elements.
function show(html) {
  document.body.innerHTML = html;
  return [...document.body.children];
}

const label = (target) => (target ? target.id || target.nodeName || "window" : target);
const pick = (object, names) => names.split(" ").map((name) => object[name]);

// What `describe` says of each event of these types that passes the target while `action` runs.
function during(target, types, action, describe = (event) => `${event.type} ${label(event.target)}`) {
  const [log, stop] = [[], new AbortController()];
  for (const type of types.split(" ")) {
    target.addEventListener(type, (event) => log.push(describe(event)), { capture: true, signal: stop.signal });
  }
  action();
  stop.abort();
  return log;
}

function failure(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

function shadow(host, html, options) {
  return Object.assign(host.attachShadow({ mode: "open", ...options }), { innerHTML: html });
}

// Runs each [world, function] in a new tab, and gives the result of the last.
async function onSite(...steps) {
  const { id: tabId } = await openTab("http://a.test/", { active: false });
  let result;
  for (const [world, func] of steps) [{ result }] = await chrome.scripting.executeScript({ target: { tabId }, world, func });
  await chrome.tabs.remove(tabId);
  return result;
}
