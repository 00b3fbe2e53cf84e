// What has a box, and what agrees with that. The only pixels here are those that a sheet gives.

const HIDING = `<button id=shown>a</button><button id=none style=display:none>b</button><p style=display:none><button id=inside>c</button></p>
  <button id=invisible style=visibility:hidden>d</button><button id=clear style=opacity:0>e</button><details><button id=folded>f</button></details>
  <button id=unhidden hidden style=display:block>g</button><p inert><button id=inert>h</button></p>`;
const those = (html, test) => render(html).filter(test).map((it) => it.id).join(" ");
const takesFocus = (it) => (it.focus(), document.activeElement === it);
const atCentre = (element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2)?.id;
};
const textOf = (name, html) => probe(name, () => render(`<div id=a>${html}</div>`)[0].innerText);

/** The entries of the next call of an observer, after each step. */
async function observed(Observer, target, pick, steps) {
  const seen = [];
  let deliver;
  const observer = new Observer((entries) => deliver(entries.map(pick)));
  for (const step of [() => observer.observe(target), ...steps]) seen.push(await new Promise((resolve) => ((deliver = resolve), step())));
  observer.disconnect();
  return seen;
}

probe("what-has-a-box", () => those(HIDING.replace(/<details.*details>/, ""), (it) => it.offsetWidth > 0 && it.getClientRects().length > 0));
probe("what-is-visible", () => those(HIDING, (it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true })));
probe("what-takes-the-focus", () => those(HIDING, takesFocus));
probe("modal-dialog-makes-the-rest-inert", () => {
  const [outside, dialog, inside] = render("<button id=a>a</button><dialog id=d><button id=b>b</button></dialog>");
  dialog.showModal();
  const during = [outside, inside].map(takesFocus);
  dialog.close();
  return [during, takesFocus(outside)];
});
probe("hidden-box-is-empty", () => {
  const [p] = render("<p id=a hidden>a</p>");
  return [p.getBoundingClientRect().toJSON(), p.offsetParent, p.clientHeight, p.scrollHeight];
});
probe("blocks-are-in-document-order", () => {
  const [outer, a, b] = render("<div id=o><p id=a>a</p><p id=b>b</p></div>").map((it) => it.getBoundingClientRect());
  return [a.bottom <= b.top, outer.top <= a.top, b.bottom <= outer.bottom];
});
probe("given-sizes-are-kept", () => {
  const [p] = render("<p id=a style='width:100px;height:50px;padding:5px;border:2px solid'>");
  return [p.offsetWidth, p.clientWidth, p.offsetHeight, p.clientTop, computed(p, "width")];
});
probe("offsets-are-from-the-positioned-ancestor", () => {
  const [, p] = render("<div id=a style=position:relative><div><b id=b style='position:absolute;left:7px;top:9px'>b</b></div></div>");
  return [p.offsetParent.id, p.offsetLeft, p.offsetTop];
});
probe("point-finds-each-element", () => render("<p id=a>a</p><button id=b>b</button><div><input id=c></div>").map(atCentre));
probe("point-finds-what-is-in-front", () => {
  const [cover, p] = render("<div id=cover style='position:fixed;inset:0'></div><p id=a>a</p>");
  return ["", "pointer-events:none", "pointer-events:auto;visibility:hidden"].map((css) => ((cover.style.cssText += css), atCentre(p)));
});
probe("point-outside-the-viewport", () => [document.elementFromPoint(-1, 0), document.elementsFromPoint(0, 1e5)]);
probe("scrolling-moves-and-stops", async () => {
  const [box, inner] = render("<div id=a style='height:100px;overflow:hidden'><div id=b style=height:300px></div></div>");
  box.scrollTop = 999;
  await next(box, "scroll");
  return [box.scrollTop, box.scrollHeight, box.getBoundingClientRect().top - inner.getBoundingClientRect().top];
});
textOf("text-skips-what-is-hidden", "a<b hidden>b</b><b style=visibility:hidden>c</b><style>d{}</style><details><summary>e</summary>f</details>");
textOf("text-breaks-at-blocks", " a \n b<div>c</div><p>d</p>e<br>f<pre> g\n h</pre>");
textOf("text-of-a-table", "<table><tr><td>a<td>b<tr><td>c<td>d</table>");
textOf("text-is-transformed", "<b style=text-transform:uppercase>a</b> <b style=text-transform:capitalize>bc de</b>");
probe("text-of-a-hidden-element-is-its-content", () => render("<div id=a hidden> a <p>b</p></div>")[0].innerText);
probe("intersection-follows-display-and-place", () => {
  const [p] = render("<p id=a>a</p>");
  const steps = [() => (p.hidden = true), () => (p.hidden = false), () => (p.style.marginTop = "9000px"), () => p.scrollIntoView()];
  return observed(IntersectionObserver, p, (it) => it.isIntersecting, steps).finally(() => scrollTo(0, 0));
});
probe("resize-follows-style", () => {
  const [p] = render("<p id=a style='width:10px;height:10px;padding:1px'>");
  const steps = [() => (p.style.width = "20px"), () => (p.hidden = true)];
  return observed(ResizeObserver, p, (it) => [it.contentRect.width, it.borderBoxSize[0].inlineSize], steps);
});
probe("fonts-are-ready", async () => [(await document.fonts.ready) === document.fonts, document.fonts.status, document.fonts.check("12px serif")]);
probe("shadow-root-finds-its-own-elements", () => {
  const root = render("<div id=a></div>")[0].attachShadow({ mode: "open" });
  root.innerHTML = "<style>p{height:20px}</style><p id=b>b</p>";
  const { x, y } = root.lastChild.getBoundingClientRect();
  return [root.styleSheets.length, ...[root, document].map((it) => it.elementFromPoint(x + 1, y + 1).id)];
});
