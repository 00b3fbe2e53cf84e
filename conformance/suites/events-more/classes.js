// The classes of event, their defaults and their legacy methods.

probe("mouse-event-floors-and-derives", () =>
  pick(new MouseEvent("click", { clientX: 1.7, screenY: -2.5, button: 2 }), "clientX x pageX screenY which buttons view"));
probe("pointer-event-keeps-fractions", () =>
  pick(new PointerEvent("pointermove", { clientX: 1.5 }), "clientX width pressure pointerType pointerId isPrimary which"));
probe("wheel-event-has-legacy-deltas", () => pick(new WheelEvent("wheel", { deltaY: 3 }), "deltaY wheelDelta wheelDeltaY deltaMode"));
probe("keyboard-event-which-and-locks", () => {
  const event = new KeyboardEvent("keypress", { keyCode: 65, charCode: 97, which: 5, modifierCapsLock: true });
  return [...pick(event, "which charCode location repeat"), event.getModifierState("CapsLock")];
});
probe("defaults-of-other-classes", () => [
  pick(new InputEvent("input"), "data inputType dataTransfer"),
  pick(new MessageEvent("message"), "data origin source ports"),
  pick(new StorageEvent("storage"), "key url storageArea"),
  pick(new ErrorEvent("error"), "message lineno error"),
  pick(new PopStateEvent("popstate"), "state"),
  pick(new ProgressEvent("progress", { loaded: 2 }), "loaded total lengthComputable"),
  pick(new TouchEvent("touchstart"), "ctrlKey").concat(new TouchEvent("touchstart").touches.length),
]);
probe("bad-init-members-are-refused", () => [
  failure(() => new MouseEvent("click", { relatedTarget: {} })),
  failure(() => new MouseEvent("click", { view: {} })),
  failure(() => new MouseEvent("click", { clientX: NaN })),
  failure(() => new FormDataEvent("formdata", {})),
  failure(() => new BeforeUnloadEvent("beforeunload")),
]);
probe("create-event-knows-legacy-names", () =>
  ["mouseevents", "CustomEvent", "KeyboardEvent", "UIEvents", "TextEvent", "HTMLEvents", "PointerEvent", "x"].map((name) =>
    failure(() => document.createEvent(name).constructor.name)));
probe("init-mouse-event-sets-every-field", () => {
  const event = document.createEvent("MouseEvents");
  event.initMouseEvent("click", true, true, window, 2, 3, 4, 5, 6, true, false, true, false, 1, document.body);
  return [...pick(event, "detail screenX clientY ctrlKey altKey shiftKey button"), label(event.view), label(event.relatedTarget)];
});
probe("is-trusted-is-an-own-getter", () => Object.getOwnPropertyDescriptor(new Event("x"), "isTrusted"));
probe("subclass-keeps-its-identity", () => {
  class Ping extends MouseEvent { note = "kept"; }
  return during(document, "ping", () => document.dispatchEvent(new Ping("ping")), (it) => [it instanceof Ping, it.note]);
});
probe("data-transfer-holds-text-and-files", () => {
  const transfer = new DataTransfer();
  transfer.setData("Text", "a");
  transfer.setData("text/uri-list", "# note\r\nhttp://a.test/\r\nhttp://b.test/");
  transfer.items.add(new File(["x"], "x.txt", { type: "text/plain" }));
  const event = new ClipboardEvent("paste", { clipboardData: transfer });
  return [transfer.types, transfer.getData("text/plain"), transfer.getData("url"), transfer.files[0].name,
    Array.from(transfer.items, (item) => `${item.kind} ${item.type}`), transfer.dropEffect, transfer.effectAllowed,
    event.clipboardData === transfer, failure(() => transfer.items.add("b", "text/plain"))];
});
probe("touch-event-lists-its-touches", () => {
  const touch = new Touch({ identifier: 7, target: document.body, clientX: 2.5 });
  const { touches } = new TouchEvent("touchstart", { touches: [touch] });
  return [touches.length, touches[0] === touch, pick(touches.item(0), "identifier clientX force"), label(touch.target)];
});
