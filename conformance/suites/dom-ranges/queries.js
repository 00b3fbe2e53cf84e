// XPath, XML and the document's older members.
const LIST = '<ul id="u"><li class="x">1</li><li>2<b>!</b></li><li class="x y"> 3  4 </li></ul><!--end-->';

function xpath(expression) {
  const result = document.evaluate(expression, build(LIST), null, XPathResult.ANY_TYPE);
  const scalar = [null, "numberValue", "stringValue", "booleanValue"][result.resultType];
  if (scalar) return result[scalar];
  const snapshot = document.evaluate(expression, build(LIST), null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: snapshot.snapshotLength }, (_, index) => snapshot.snapshotItem(index).textContent);
}

const expressions = {
  predicates: [".//li[@class][last()]", ".//li[not(@class) or . = '1']", "(.//li)[2]/text()", ".//LI[b]"],
  axes: [".//b/ancestor::*[2]/@id", ".//li[3]/preceding-sibling::*[1]", ".//b/following::node()", ".//b/.. | .//@class"],
  strings: ["normalize-space(.//li[3])", "substring('12345', 1.5, 2.6)", "translate('abc', 'ab', 'X')", "local-name(*)"],
  numbers: ["1 + 2 * 3 - 4 div 8", "-7 mod 4", "string(1 div 0)", "sum(.//li[1]) + count(.//node())", "round(2.5)"],
  comparisons: [".//li > 0", ".//li != .//li", ".//none = false()", "'1.0' = 1", "boolean(comment())"],
  errors: ["//li[", "nothing()", "//x:y", "count()"],
};
for (const [name, list] of Object.entries(expressions)) probe(`xpath-${name}`, () => list.map((it) => outcome(() => xpath(it))));

probe("xpath-iterator-goes-stale", () => {
  const root = document.body.appendChild(build(LIST));
  const result = document.evaluate(".//li", root, null, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
  result.iterateNext().remove();
  root.remove();
  return [result.invalidIteratorState, outcome(() => result.iterateNext()), outcome(() => result.numberValue)];
});

const xml = (text) => new DOMParser().parseFromString(text, "text/xml");
const written = (node) => new XMLSerializer().serializeToString(node);
const FEED = '<feed xmlns="urn:a" xmlns:m="urn:m"><m:Item m:n="1&amp;2">x &lt; &#65;<![CDATA[<y>]]></m:Item><?go now?><e/></feed>';

probe("xml-round-trip", () => written(xml(FEED)));
probe("xml-part-declares-what-it-needs", () => written(xml(FEED).documentElement.firstChild));
probe("xml-names", () => {
  const item = xml(FEED).getElementsByTagName("m:Item")[0];
  const kinds = [...item.childNodes].map((it) => it.nodeType);
  return [item.tagName, item.localName, item.namespaceURI, item.getAttributeNS("urn:m", "n"), kinds, item.lookupPrefix("urn:m"), item.lookupNamespaceURI(null)];
});
probe("xml-xpath-needs-a-resolver", () => {
  const feed = xml(FEED);
  return ["count(//e)", "count(//a:e)"].map((it) => feed.evaluate(it, feed, () => "urn:a").numberValue);
});
probe("xml-errors-are-elements", () =>
  ["<a><b></a>", "text", "<a/><b/>", "<a>&nope;</a>", "<x:a/>"].map((it) => xml(it).getElementsByTagName("parsererror").length));
probe("html-as-xml", () => written(build('<br><p title="a&quot;">&amp;</p><svg><use xlink:href="#a"/></svg>')));
probe("made-document", () => {
  const { implementation } = document;
  const made = implementation.createDocument("urn:a", "p:root", implementation.createDocumentType("root", "", "r.dtd"));
  return [made.contentType, written(made), made.createElement("Mixed").tagName];
});

probe("document-all-passes-for-undefined", () => [typeof document.all, document.all === undefined, document.all[0].nodeName]);
probe("document-collections", () => {
  const page = new DOMParser().parseFromString("<form name=f></form><a href=x></a><a name=n></a><img>", "text/html");
  return [page.forms.f.nodeName, page.links.length, page.anchors.length, page.images.length, page.compatMode];
});
probe("collections-list-their-indices", () => {
  const { childNodes } = build("<b></b>text");
  return [Object.keys(childNodes), 1 in childNodes, 2 in childNodes, childNodes[2], childNodes.item(2)];
});
probe("hierarchy-errors", () => {
  const page = document.implementation.createHTMLDocument();
  return [() => page.append(build("")), () => page.append("text"), () => page.body.append(page.doctype), () => page.body.insertBefore(build(""), page.head)].map(outcome);
});
