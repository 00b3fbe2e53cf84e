// Which scripts of a site run.
async function logOf(name) {
  const tab = await openTab(`http://a.test/${name}.html`, { active: false });
  const func = () => globalThis.log;
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, world: "MAIN", func });
  await chrome.tabs.remove(tab.id);
  return result;
}

probe("written-markup-is-parsed-at-once", () => logOf("written"));
probe("declared-policy-picks-the-scripts", () => logOf("policy"));
probe("only-some-made-scripts-run", () => logOf("made"));
