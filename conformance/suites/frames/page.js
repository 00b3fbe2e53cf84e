const tasks = {
  views: () => [{}, { type: "tab" }, { type: "popup" }].map((filter) => chrome.extension.getViews(filter).length),
  isOwnView: () => chrome.extension.getViews({ type: "tab" })[0] === window,
  close: () => close(),
  async open() {
    const opened = open("http://a.test/echo.html", "other"), first = opened.location.href;
    const timer = setInterval(() => opened.postMessage("hi", "http://a.test"), 100);
    const { data, source } = await new Promise((resolve) => (onmessage = resolve)), again = open("", "other") === opened;
    clearInterval(timer);
    opened.close();
    return [first, data, source === opened, again, opened.closed, open("http://b.test/", "_blank", "noopener")];
  },
  sandbox: () => new Promise((resolve) => {
    onmessage = ({ data, origin }) => resolve({ data, origin });
    document.body.append(Object.assign(document.createElement("iframe"), { src: "sandbox.html" }));
  }),
};
chrome.runtime.onMessage.addListener(({ task }, _, answer) => {
  if (task) Promise.resolve(tasks[task]()).then(answer);
  return Boolean(task);
});
chrome.runtime.sendMessage({ hello: location.search });
