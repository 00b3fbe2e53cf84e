// Puts a button after each quotation.

for (const quote of document.querySelectorAll("blockquote")) {
  const button = Object.assign(document.createElement("button"), { textContent: "Save" });
  button.addEventListener("click", async () => {
    // An update cuts this script off from the extension.
    if (!chrome.runtime?.id) return void (button.textContent = "Reload the page to save");
    button.textContent = await chrome.runtime.sendMessage({ text: quote.textContent }).catch(() => "Not saved");
  });
  quote.after(button);
}
