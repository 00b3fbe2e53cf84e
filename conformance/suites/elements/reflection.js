// Interfaces, and the attributes that they reflect.

probe("interfaces-by-name", () => "h3 q xmp nav blink a-b ins audio colgroup keygen".split(" ").map((it) => make(it).constructor.name));
probe("foreign-interfaces", () => {
  render("<svg><a></a><linearGradient/><tspan/><foo/><feBlend/></svg><math></math>");
  return Array.from(document.body.querySelectorAll("*"), (it) => [it.constructor.name, it instanceof SVGGraphicsElement]);
});
probe("svg-strings", () => {
  const [svg] = render('<svg class=a><use xlink:href="#x"/></svg>');
  svg.className.baseVal += " b";
  return [svg.getAttribute("class"), svg.firstChild.href.animVal, svg.firstChild.ownerSVGElement === svg, svg.ownerSVGElement];
});
probe("keyword-defaults", () => [
  read(make("img"), "loading decoding crossOrigin referrerPolicy fetchPriority draggable"),
  read(make("form"), "method enctype autocomplete"),
  read(make("button"), "type formMethod formEnctype popoverTargetAction"),
  read(make("p"), "dir contentEditable popover translate spellcheck autocapitalize role ariaLabel hidden"),
  read(make("video"), "preload paused volume muted"),
]);
probe("whole-numbers", () => [
  assigning(make("td"), "colSpan", [0, 5000, -1]),
  assigning(make("input"), "maxLength", [-1, 3]),
  assigning(make("input"), "size", [0, -1]),
  assigning(make("textarea"), "rows", [0, 4]),
  assigning(make("ol"), "start", [-4]),
]);
probe("hidden-and-editable", () => [assigning(make("p"), "hidden", ["until-found", "x", 0]), assigning(make("p"), "contentEditable", [true, "x", "inherit"])]);
probe("link-parts", () => {
  const [link, bare] = render('<a href="http://u@a.test:81/p?q#h"></a><a></a>');
  link.search = "z=1";
  return [read(link, "href origin host pathname"), read(bare, "href protocol host"), String(link)];
});
probe("legacy-constructors", () => [new Image(2, 3).outerHTML, new Option("a", "b", true, false).outerHTML, new Option("a", "b", true, false).selected, new Audio().outerHTML, Image.prototype === HTMLImageElement.prototype]);
probe("document-state", () => read(document, "designMode fullscreenElement prerendering pointerLockElement"));
probe("rare-pseudo-classes-parse", () =>
  "autofill -webkit-autofill fullscreen picture-in-picture user-valid modal popover-open xr-overlay past future window-inactive -webkit-full-screen active-view-transition horizontal target-current state(x)"
    .split(" ").map((name) => attempt(() => make("p").matches(`:${name}`))));
probe("shadow-roots-in-markup", () => {
  const host = make("div");
  host.setHTMLUnsafe('<p><template shadowrootmode="open" shadowrootserializable>in</template>out</p>');
  return [host.getHTML(), host.getHTML({ serializableShadowRoots: true })];
});
