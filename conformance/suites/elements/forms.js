// The state of controls.

const input = (type, attributes) => Object.assign(make("input"), { type }, attributes);
const faults = (control) => Object.keys(ValidityState.prototype).filter((name) => control.validity[name]).sort();

probe("values-are-sanitized", () => [
  assigning(input("number"), "value", ["1e3", "1.", "+1", ".5", " 1"]),
  assigning(input("range", { step: 10, max: 95 }), "value", ["", "94", "-3", "15"]),
  assigning(input("color"), "value", ["#ABCDEF", "red", "#abc", "x"]),
  assigning(input("date"), "value", ["2024-02-29", "2023-02-29"]),
  assigning(input("time"), "value", ["10:00", "24:00", "10:00:01.5", "10"]),
  assigning(input("datetime-local"), "value", ["2024-01-02 03:04:00"]),
  assigning(input("email", { multiple: true }), "value", [" a@b , c@d\n"]),
  assigning(input("file"), "value", ["", "x"]),
  assigning(input("text"), "value", [null, "a\nb"]),
]);
probe("values-as-numbers", () => ["date", "month", "week", "time", "datetime-local", "text"].map((type) => {
  const field = input(type);
  return [assigning(field, "valueAsNumber", [type === "month" ? 14 : 1700000000000]).map(String), field.value, field.valueAsDate?.getTime()];
}));
probe("stepping", () => {
  const field = input("number", { step: 0.1, min: 0, max: 0.55, value: "0.2" });
  return [...[1, 9, -1].map((count) => (field.stepUp(count), field.value)), attempt(() => input("text").stepUp())];
});
probe("changing-type-moves-the-value", () => {
  const field = input("text", { value: "a" });
  return ["checkbox", "number", "text"].map((type) => ((field.type = type), [field.value, field.getAttribute("value")]));
});
probe("selection", () => {
  const field = input("text", { value: "hello" });
  const steps = [() => {}, () => field.setSelectionRange(1, 3, "backward"), () => field.setRangeText("XYZ"), () => (field.selectionStart = 9), () => field.select()];
  return [steps.map((step) => (step(), read(field, "value selectionStart selectionEnd selectionDirection"))), attempt(() => input("number").setSelectionRange(0, 0))];
});
probe("last-checked-radio-wins", () => {
  const [a, b, form] = render("<input type=radio name=r checked><input type=radio name=r checked><form><input type=radio name=r checked></form>");
  return [a, b, form[0]].map((it) => it.checked);
});
probe("copies-keep-state", () => [input("text", { value: "a" }).cloneNode().value, input("checkbox", { checked: true }).cloneNode().checked]);
probe("select-keeps-its-choice", () => {
  const [select] = render("<select><option disabled>a<option>b<option>c</select>");
  const steps = [() => {}, () => select.add(new Option("z"), 0), () => (select.value = "none"), () => select.add(new Option("y")), () => (select[4] = new Option("w", "w", false, true)), () => (select.length = 3), () => select.remove(0)];
  return steps.map((step) => (step(), read(select, "value selectedIndex length")));
});
probe("named-controls", () => {
  const [form] = render("<form id=f><input name=r type=radio value=1><input name=r type=radio value=2><input name=action><input type=image name=i></form><input form=f id=out>");
  form.r.value = "2";
  return [form.length, form.r.constructor.name, form.elements.r.value, form.action.nodeName, form.out.id, form.elements.namedItem("no"), form.elements.constructor.name];
});
probe("entries", () => {
  const [form] = render("<form><input name=a value=1><input name=b type=checkbox><input name=c disabled><select name=d multiple><option selected>x<option selected>y</select><input type=file name=e><button name=f value=go></button></form>");
  form.addEventListener("formdata", (event) => event.formData.append("extra", "!"));
  return Array.from(new FormData(form, form.f), ([name, value]) => [name, value.type ?? value]);
});
probe("validity", () => render(`<input required><input type=email value=a><input pattern="(?=.*\\d).+" value=a><input type=number min=2 value=1>
  <input type=number min=0 step=2 value=3><select required><option value="">-</select><input maxlength=1 value=abc><input required disabled>`).map((it) => [faults(it), it.validationMessage]));
probe("will-validate", () => render("<button></button><input type=button><input type=image><input type=checkbox readonly><output></output><fieldset></fieldset>").map((it) => it.willValidate));
probe("request-submit-validates", () => {
  const [[form], log] = [render("<form><input required><button></button></form>"), []];
  for (const type of ["invalid", "submit"]) form.addEventListener(type, (event) => (event.preventDefault(), log.push([type, event.submitter?.nodeName])), true);
  form.requestSubmit();
  form[0].value = "a";
  form[1].click();
  return [log, attempt(() => form.requestSubmit(form[0])), attempt(() => form.requestSubmit(make("button")))];
});
probe("reset", () => {
  const [form] = render("<form><textarea>a</textarea><select><option>a<option selected>b</select><output>a</output></form>");
  for (const control of form) control.value = "z";
  form.reset();
  return Array.from(form, (it) => it.value);
});
probe("pseudo-classes", () => {
  render("<form id=a><input id=b required placeholder=x><input id=c type=radio><input id=d type=range><button id=e></button><fieldset id=f disabled><input id=g></fieldset><select id=h><option id=i></select></form>");
  return "checked disabled enabled required optional valid invalid placeholder-shown read-write default indeterminate in-range".split(" ").map((name) => matching(`:${name}`));
});
probe("gauges", () => {
  const [meter, progress] = render("<meter min=2 max=10 value=11 low=1></meter><progress max=4></progress>");
  return [read(meter, "value low high optimum"), progress.position, assigning(progress, "value", [1, 9]), progress.position];
});
probe("submission-navigates-its-target", async () => {
  const [frame, form] = render(`<iframe name=result></iframe>
    <form action="result.html?old" target=result><input name=q value="a b&c"><button name=go value=1></button></form>`);
  form.querySelector("button").click();
  await next(frame, "load");
  return [frame.contentDocument.title, frame.contentWindow.location.search];
});
probe("ports-travel-to-a-frame", async () => {
  const [{ contentWindow }] = render("<iframe></iframe>");
  const { port1, port2 } = new MessageChannel();
  contentWindow.postMessage("hello", "*", [port2]);
  const { ports } = await next(contentWindow, "message");
  ports[0].postMessage("back");
  port1.start();
  return [ports.length, ports[0] instanceof contentWindow.MessagePort, (await next(port1, "message")).data];
});
