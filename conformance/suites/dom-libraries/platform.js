// What libraries ask of the platform as they start.

function thrown(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

probe("user-agent-data-names-chromium", () => {
  const { brands, mobile, platform } = navigator.userAgentData;
  return [brands, mobile, platform, Object.keys(navigator.userAgentData.toJSON())];
});

probe("high-entropy-values-are-those-asked-for", async () => {
  const values = await navigator.userAgentData.getHighEntropyValues(["bitness", "model", "wow64", "formFactors", "x"]);
  return { ...values, brands: values.brands.length };
});

probe("old-names-are-aliases", () => [
  clientInformation === navigator,
  webkitURL === URL,
  document.webkitHidden === document.hidden,
  document.webkitVisibilityState === document.visibilityState,
  navigator.javaEnabled(),
]);

probe("a-policy-wraps-what-its-rules-return", () => {
  const policy = trustedTypes.createPolicy("a", { createHTML: (text, more) => text + more, createScriptURL: () => null });
  const html = policy.createHTML("<b>", "x");
  return [policy.name, `${html}`, JSON.stringify(html), html instanceof TrustedHTML, `${policy.createScriptURL("")}`];
});

probe("a-policy-lacks-the-rules-it-was-not-given", () => thrown(() => trustedTypes.createPolicy("b", {}).createScript("")));

probe("a-rule-must-be-a-function", () => thrown(() => trustedTypes.createPolicy("c", { createHTML: 1 })));

probe("trusted-values-are-told-apart", () => {
  const { emptyHTML, emptyScript } = trustedTypes;
  return [emptyHTML, emptyScript, ""].map((it) => [trustedTypes.isHTML(it), trustedTypes.isScript(it), `${it}`]);
});

probe("trusted-html-is-markup", () => {
  const element = document.createElement("p");
  element.innerHTML = trustedTypes.createPolicy("d", { createHTML: (text) => text }).createHTML("<i>x</i>");
  return element.firstChild.localName;
});

probe("there-is-one-default-policy", () => {
  const before = trustedTypes.defaultPolicy;
  const policy = trustedTypes.createPolicy("default", {});
  return [before, trustedTypes.defaultPolicy === policy, thrown(() => trustedTypes.createPolicy("default", {}))];
});

probe("sinks-name-their-trusted-type", () => [
  ["script", "src"], ["SCRIPT", "SRC"], ["iframe", "srcdoc"], ["div", "onclick"], ["div", "once"], ["a", "href"],
  ["embed", "src"], ["object", "data"], ["img", "src"],
].map(([tag, name]) => trustedTypes.getAttributeType(tag, name)));

probe("an-extension-sees-closed-shadow-roots", () => {
  const host = document.createElement("div");
  const before = chrome.dom.openOrClosedShadowRoot(host);
  const root = host.attachShadow({ mode: "closed" });
  return [before, chrome.dom.openOrClosedShadowRoot(host) === root];
});

probe("only-html-elements-are-asked-for-a-shadow-root", () => thrown(() => chrome.dom.openOrClosedShadowRoot(document)).split(":")[0]);

probe("commands-say-that-they-exist", () => ["copy", "CUT", "insertText", "paste"].map((it) => document.queryCommandSupported(it)));

probe("selection-changes-are-announced-once", async () => {
  await sleep(50);
  const seen = [];
  document.onselectionchange = (event) => seen.push([event.bubbles, event.target === document]);
  getSelection().selectAllChildren(document.body);
  getSelection().removeAllRanges();
  seen.push("changed");
  await sleep(50);
  document.onselectionchange = null;
  return seen;
});

probe("device-memory-is-a-power-of-two", () => Number.isInteger(Math.log2(navigator.deviceMemory)));

probe("markup-nests-only-so-deep", () => {
  const depthOf = (root) => (root.lastElementChild ? 1 + depthOf(root.lastElementChild) : 1);
  const measure = (root) => [root.querySelectorAll("div").length, depthOf(root.querySelector("div")), root.querySelector("hr").parentNode === root];
  const markup = `${"<div>".repeat(700)}${"</div>".repeat(700)}<hr>`;
  const holder = Object.assign(document.createElement("p"), { innerHTML: markup });
  return [measure(new DOMParser().parseFromString(markup, "text/html").body), measure(holder)];
});

probe("xml-nests-only-so-deep", () =>
  [4000, 6000].map((depth) => new DOMParser().parseFromString("<a>".repeat(depth) + "</a>".repeat(depth), "text/xml").querySelector("parsererror") !== null));
