// Who has the focus, and what each change fires.

const FOCUS = "blur focusout focus focusin";
const takesFocus = (element) => (element.focus(), document.activeElement === element);

probe("focus-events-name-the-other-element", () => {
  const [a, b] = show("<input id=a><input id=b>");
  a.focus();
  return during(document, FOCUS, () => [b.focus(), b.focus(), a.blur(), b.blur()], (event) =>
    [event.type, label(event.relatedTarget), label(document.activeElement), ...pick(event, "bubbles composed isTrusted")]);
});
probe("which-elements-are-focusable", () =>
  show(`<button></button><select></select><textarea></textarea><input type=hidden><p contenteditable></p><p tabindex=x></p>
    <input hidden><input inert><summary></summary><label></label><button disabled tabindex=0></button><svg tabindex=0></svg>`).map(takesFocus));
probe("ancestors-can-rule-focus-out", () => {
  show("<fieldset disabled><legend><input></legend><input></fieldset><p hidden><input></p><p inert><input></p><details><input></details>");
  return Array.from(document.querySelectorAll("input"), takesFocus);
});
probe("tab-index-defaults", () => show("<a></a><a href></a><button disabled></button><p></p><p tabindex=3x></p><p contenteditable></p>").map((it) => it.tabIndex));
probe("detached-element-takes-no-focus", () => takesFocus(document.createElement("input")));
probe("removal-of-the-focused-element", () => {
  const [input] = show("<input id=a>");
  input.focus();
  return [during(input, FOCUS, () => input.remove()), input.matches(":focus"), label(document.activeElement)];
});
probe("blur-listener-can-redirect-the-focus", () => {
  const [a, b, c] = show("<input id=a><input id=b><input id=c>");
  a.focus();
  a.addEventListener("blur", () => c.focus());
  return [during(document, FOCUS, () => b.focus()), label(document.activeElement)];
});
probe("active-element-of-each-tree", () => {
  const [host, other] = show("<div id=host></div><div></div>");
  const [root, otherRoot] = [shadow(host, "<input id=in>"), shadow(other, "")];
  root.firstChild.focus();
  return [[document, root, otherRoot].map((it) => label(it.activeElement)), [":focus", ":focus-within", ":focus-visible"].map((it) => host.matches(it))];
});
probe("host-delegates-focus", () => {
  const [host] = show("<div></div>");
  const root = shadow(host, "<p></p><input id=first><input id=second>", { delegatesFocus: true });
  host.focus();
  const first = label(root.activeElement);
  root.lastChild.focus();
  host.focus();
  const kept = label(root.activeElement);
  host.blur();
  return [first, kept, root.activeElement];
});
probe("focus-selectors", () => {
  show("<p id=p><input id=a></p><input id=b>")[0].firstChild.focus();
  return [":focus", "body :focus-within", ":focus-visible", ":active"].map((it) => Array.from(document.querySelectorAll(it), label));
});
probe("label-passes-focus-to-its-control", () => (show("<label><input id=a></label>")[0].focus(), label(document.activeElement)));
probe("front-page-has-focus", () => [document.hasFocus(), document.implementation.createHTMLDocument().hasFocus()]);
probe("focus-moves-into-a-frame-and-out", () => {
  const [outer, frame] = show("<input id=outer><iframe id=frame></iframe>");
  const inner = Object.assign(frame.contentDocument.createElement("input"), { id: "inner" });
  frame.contentDocument.body.append(inner);
  outer.focus();
  const state = () => [document, frame.contentDocument].map((it) => label(it.activeElement));
  return [during(document, FOCUS, () => inner.focus()), state(), during(inner, FOCUS, () => outer.focus()), state()];
});
