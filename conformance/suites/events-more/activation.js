// The default actions of a click.

const CLICK = "click input change";

probe("fields-of-a-scripted-click", () => {
  const [p] = show("<p></p>");
  return during(p, "click", () => p.click(), (it) => [...pick(it, "detail button which pointerId pointerType composed cancelable"), label(it.view)]);
});
probe("click-does-not-nest", () => {
  const [p] = show("<p id=p></p>");
  p.onclick = () => p.click();
  return during(p, "click", () => p.click());
});
probe("cancelled-click-rolls-back", () => {
  const [box, a, b] = show("<input type=checkbox><input type=radio name=r checked><input type=radio name=r>");
  box.indeterminate = true;
  box.onclick = b.onclick = () => false;
  return [during(document, CLICK, () => [box.click(), b.click()], (it) => it.target.checked), box.checked, box.indeterminate, a.checked, b.checked];
});
probe("checked-radio-fires-no-change", () => {
  const [radio] = show("<input id=r type=radio checked>");
  return during(document, CLICK, () => radio.click());
});
probe("only-a-mouse-event-activates", () => {
  const [box] = show("<input type=checkbox>");
  return [Event, MouseEvent].map((Class) => (box.dispatchEvent(new Class("click")), box.checked));
});
probe("detached-checkbox-toggles-silently", () => {
  const box = Object.assign(document.createElement("input"), { type: "checkbox" });
  return [during(box, CLICK, () => box.click()), box.checked];
});
probe("label-leaves-interactive-content-alone", () => {
  const [wrapper] = show("<label id=l><input id=c type=checkbox><button id=b></button><b id=t></b></label>");
  return Array.from(wrapper.children, (child) => during(document, "click", () => child.click()));
});
probe("disabled-control-and-dispatched-clicks", () => {
  const [button] = show("<button id=b disabled><i id=i></i></button>");
  const send = (target, Class) => target.dispatchEvent(new Class("click", { bubbles: true }));
  return during(document, "click", () => [send(button, MouseEvent), send(button, Event), button.firstChild.click()]);
});
probe("reset-button-resets", () => {
  const [form] = show("<form id=f><input value=a><input type=reset></form>");
  form.firstChild.value = "b";
  return [during(form, "reset", () => form.lastChild.click()), form.firstChild.value];
});
probe("only-the-first-summary-toggles", () => {
  const [details] = show("<details><summary><b></b></summary><summary></summary></details>");
  return [details.lastChild, details.querySelector("b")].map((it) => (it.click(), details.hasAttribute("open")));
});
probe("popover-target-toggles", () => {
  const [button, popover] = show("<button popovertarget=p></button><div id=p popover></div>");
  return [1, 2].map(() => (button.click(), popover.matches(":popover-open")));
});
probe("custom-command-reaches-its-target", () => {
  const [button, p] = show("<button id=b commandfor=p command=--go></button><p id=p></p>");
  return during(p, "command", () => button.click(), (event) => [event.command, label(event.source), event.cancelable]);
});
probe("script-gives-no-user-activation", () => (document.body.click(), pick(navigator.userActivation, "isActive hasBeenActive")));
