// An extension's sheets in a web page.

async function inStyledPage(prepare, func, ...args) {
  const target = { tabId: (await openTab("http://a.test/styled.html")).id };
  await prepare?.(target);
  const [{ result }] = await chrome.scripting.executeScript({ target, func, args });
  await chrome.tabs.remove(target.tabId);
  return result;
}
const valuesAfter = (prepare, name, ...ids) =>
  inStyledPage(prepare, (property, all) => all.map((id) => getComputedStyle(document.getElementById(id))[property]), name, ids);
const inserting = (details) => (target) => chrome.scripting.insertCSS({ target, ...details });

probe("manifest-css-against-the-page", () => valuesAfter(null, "color", "plain", "contested", "important"));
probe("manifest-css-is-localized", () => valuesAfter(null, "backgroundImage", "localized"));
probe("manifest-css-hides-and-is-unseen", () => inStyledPage(null, () => [document.body.innerText, document.styleSheets.length]));
probe("inserted-css-against-the-others", () => valuesAfter(inserting({ css: "#plain,#contested{color:blue}" }), "color", "plain", "contested"));
probe("inserted-file", () => valuesAfter(inserting({ files: ["linked.css"] }), "marginLeft", "plain"));
probe("user-css-wins-only-if-important", () =>
  valuesAfter(inserting({ origin: "USER", css: "#contested#contested{color:blue} [style]{color:blue!important}" }), "color", "contested", "important"));
probe("removed-css-stops-applying", () => {
  const css = "p{top:1px}";
  return valuesAfter((target) => inserting({ css })(target).then(() => chrome.scripting.removeCSS({ target, css })), "top", "plain");
});
probe("injected-css-stays-out-of-shadow-trees", () =>
  inStyledPage(inserting({ css: "b{top:1px}" }), () => {
    const root = document.querySelector("p").attachShadow({ mode: "open" });
    return getComputedStyle(root.appendChild(document.createElement("b"))).top;
  }));
