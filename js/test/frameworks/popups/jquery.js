import $ from "jquery";

$(async () => {
  const { notes } = await chrome.storage.local.get("notes");
  const form = $("<form><input><button disabled>Add</button><ul></ul></form>").appendTo("#app");
  const show = (note) => $("<li>").text(note).hide().appendTo("ul").fadeIn(50);
  notes.forEach(show);
  form.find("button").css("marginLeft", 4);
  form.on("input", "input", ({ target }) => form.find("button").prop("disabled", !$(target).val()));
  form.on("submit", () => {
    notes.push(form.find("input:visible").val());
    show(notes.at(-1));
    chrome.storage.local.set({ notes });
    return false;
  });
});
