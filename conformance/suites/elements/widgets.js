// Tables, dialogs, popovers and images.

probe("table-parts", () => {
  const table = make("table");
  table.insertRow().insertCell();
  table.createTFoot().insertRow();
  table.createTHead();
  table.createCaption();
  return [table.innerHTML, read(table.rows[1], "rowIndex sectionRowIndex")];
});
probe("table-index-errors", () => [
  () => make("table").insertRow(2), () => make("table").deleteRow(0), () => make("tbody").insertRow(2), () => make("tbody").deleteRow(2),
  () => make("tr").insertCell(2), () => make("tr").deleteCell(0),
].map(attempt));
probe("modal-dialog", async () => {
  const [dialog] = render("<dialog id=d><form method=dialog><button id=b value=yes></button></form></dialog>");
  dialog.showModal();
  const shown = [matching(":modal"), document.activeElement.id, attempt(() => dialog.show())];
  dialog.querySelector("button").click();
  await next(dialog, "close");
  return [shown, read(dialog, "open returnValue"), attempt(() => make("dialog").showModal())];
});
probe("details-toggle-once", async () => {
  const [a, b] = render("<details name=g></details><details name=g></details>");
  a.open = b.open = true;
  return [a.open, read(await next(b, "toggle"), "oldState newState")];
});
probe("popovers", () => {
  const [a, b, button] = render("<p id=a popover></p><p id=b popover></p><button popovertarget=b></button>");
  const shown = [a.togglePopover(), matching(":popover-open")];
  button.click();
  return [shown, matching(":popover-open"), button.popoverTargetElement === b, attempt(() => make("p").showPopover())];
});
probe("image-loads", async () => {
  const image = new Image();
  image.src = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
  await next(image, "load");
  return [read(image, "complete naturalWidth width"), await image.decode()];
});
probe("image-fails", async () => {
  const [image] = render("<img src=missing.png>");
  const before = image.complete;
  await next(image, "error");
  return [before, read(image, "complete naturalWidth"), await image.decode().catch(String)];
});
