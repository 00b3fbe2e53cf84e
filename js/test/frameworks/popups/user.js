// Uses whichever popup was built, and logs what it sees.
const pause = () => new Promise((resolve) => setTimeout(resolve, 200));

await pause();
const root = document.querySelector("my-notes")?.shadowRoot ?? document;
const [input, button] = root.querySelectorAll("input, button");
const look = () => ({
  items: Array.from(root.querySelectorAll("li"), (item) => item.innerText),
  disabled: button.disabled,
  margin: getComputedStyle(button).marginLeft,
});
console.log(JSON.stringify(look()));

// React watches the element's own `value`, so typing must go round it.
Reflect.set(HTMLInputElement.prototype, "value", "milk", input);
input.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
await pause();
button.click();
await pause();
console.log(JSON.stringify(look()));
