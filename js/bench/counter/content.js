document.querySelector("#visit").addEventListener("click", async () => {
  const output = document.createElement("output");
  output.textContent = await chrome.runtime.sendMessage("visit");
  document.body.append(output);
});
