let evaluated;
try {
  evaluated = eval("1 + 1");
} catch (error) {
  evaluated = `${error.name}: ${error.message}`;
}
chrome.runtime.sendMessage({ evaluated, title: document.title });
