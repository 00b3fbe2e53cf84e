// The clipboard, with `clipboardRead` and without `clipboardWrite`.

probe("clipboard-keeps-text", () => navigator.clipboard.writeText("kept").then(() => navigator.clipboard.readText()));

probe("selection-is-copied-and-pasted", () => {
  const field = document.body.appendChild(document.createElement("textarea"));
  field.value = "one two";
  field.focus();
  field.setSelectionRange(0, 3);
  const copied = document.execCommand("copy");
  field.setSelectionRange(4, 7);
  const pasted = document.execCommand("paste");
  field.remove();
  return [copied, pasted, field.value];
});

probe("copy-listener-supplies-the-data", async () => {
  document.addEventListener(
    "copy",
    (event) => (event.clipboardData.setData("text/plain", "custom"), event.preventDefault()),
    { once: true },
  );
  return [document.execCommand("copy"), await navigator.clipboard.readText()];
});
