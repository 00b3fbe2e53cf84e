// Lists the quotations, and adds one that the user types.

async function render() {
  const { quotes, backup } = await chrome.storage.local.get({ quotes: [], backup: "No backup yet" });
  const items = quotes.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text }));
  document.querySelector("ul").replaceChildren(...items);
  document.querySelector("footer").textContent = backup;
}

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = event.target.elements.text.value;
  document.querySelector("[role=status]").textContent = await chrome.runtime.sendMessage({ text });
});

chrome.storage.onChanged.addListener(render);
await render();
