// The cascade, computed values and the CSSOM.

/** A case in which the first element with an ID has these properties. */
const styled = (name, css, html, names, pseudo) =>
  probe(name, () => computed(render(`<style>${css}</style>${html}`)[0], names, pseudo));

styled("later-rule-wins", "p{color:red} p{color:blue}", "<p id=a>", "color");
styled("where-has-no-specificity", "p{top:1px} :where(#a){top:2px} :is(#a,p){left:1px} p.b.b{left:2px}", "<p id=a class=b>", "top left");
styled("layers-reverse-for-important", "@layer x,y; @layer y{p{top:2px;left:2px!important}} @layer x{#a{top:1px;left:1px!important}}", "<p id=a>", "top left");
styled("nested-rules", "div{& p{top:1px} >p{left:2px} @media screen{p{right:3px}}}", "<div><p id=a></div>", "top left right");
styled("conditions", "@media print{p{top:1px}} @media (min-width:100px){p{left:1px}} @supports (display:grid){p{right:1px}} @supports (a:b){p{bottom:1px}}", "<p id=a>", "top left right bottom");
styled("bad-rule-spares-the-rest", "p,p:nope{top:1px} p{left:red;right:1px;;color}", "<p id=a>", "top left right");
styled("wide-keywords", "div{color:red;top:4px} p{color:initial;top:inherit;display:unset;margin:0;margin-top:revert}", "<div><p id=a></div>", "color top display margin-top");
styled("all-resets-everything", "div{color:red} p{all:initial}", "<div><p id=a></div>", "color display");
styled("variables", ":root{--a:3px;--b:var(--a)} p{margin:var(--b) var(--none,5px);--c:var(--c);top:var(--c)}", "<p id=a>", "margin-top margin-left --b --c top");
styled("registered-variable", '@property --w{syntax:"*";inherits:false;initial-value:solid} p{border-style:var(--w)}', "<p id=a>", "border-top-style");
styled("relative-lengths", "div{font-size:20px} p{font-size:150%;padding:1em 1rem calc(2px + 1em) 1in;line-height:1.5}", "<div><p id=a></div>", "font-size padding line-height");
styled("colors", "p{color:hsl(120 100% 25%);background:#f008;border:1px solid;outline-color:transparent;caret-color:rebeccapurple}", "<p id=a>", "color background-color border-top-color outline-color caret-color");
styled("shorthands", "p{font:italic bold 12px/2 a,serif;flex:1;inset:1px 2px;overflow:hidden auto;gap:3px}", "<p id=a>", "font-weight font-family line-height flex left overflow-y column-gap");
styled("logical-properties", "p{margin-inline:1px 2px;padding-block:3px}", "<p id=a>", "margin-left margin-right padding-top");
styled("transitions-and-animations", "p{transition:opacity 200ms ease-in,top 1s;animation:spin 2s infinite}", "<p id=a>", "transition-duration transition-property transition-delay animation-name animation-duration");
styled("display-is-blockified", "div{display:flex}", "<div><span id=a></span></div>", "display");
styled("initial-values", "", "<div id=a></div>", "opacity z-index position transform overflow pointer-events background-color direction border-top-width");
styled("pseudo-element", 'p{color:red} p::before{content:"x"}', "<p id=a>", "content color display", "::before");
styled("state-selectors", "input:checked{top:1px} div:has(:checked) input{left:1px} input:disabled{right:1px}", "<div><input id=a type=checkbox checked></div>", "top left right");
styled("hidden-attribute-can-be-overridden", "p{display:flex}", "<p id=a hidden>", "display");

probe("detached-element-has-no-style", () => computed(document.createElement("p"), "display color"));
probe("shadow-selectors", () => {
  const [host, child] = render("<style>#a{top:1px} #a::part(p){top:5px}</style><div id=a class=on><b id=b></b></div>");
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = "<style>:host{top:2px} :host(.on){left:3px} ::slotted(b){top:4px}</style><p part=p><slot></slot></p>";
  return [computed(host, "top left"), computed(child, "top"), computed(root.lastChild, "top")];
});
probe("sheet-can-be-switched-off", () => {
  const [style, p] = render("<style id=s>p{top:1px}</style><p id=a>");
  style.sheet.disabled = true;
  return computed(p, "top");
});
probe("rules-serialize", () => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("a>b{COLOR:RED;margin:0 0} @media (min-width:1px){a{top:0!important}}");
  return Array.from(sheet.cssRules, (rule) => rule.cssText);
});
probe("imported-sheet-applies-before-load", async () => {
  const [link, p] = render("<link id=l rel=stylesheet href=importer.css><p id=plain>");
  await next(link, "load");
  return computed(p, "margin-left margin-right");
});
probe("computed-style-is-read-only", () => (getComputedStyle(document.body).color = "red"));
probe("media-queries", () => ["screen", "print", "(min-width:1px)", "(prefers-reduced-motion)"].map(matchMedia, window).map((it) => [it.media, it.matches]));
probe("foreign-elements-have-inline-style", () => render("<svg id=a></svg><math id=b></math>").map((it) => ((it.style.opacity = 0.5), computed(it, "opacity"))));
