// What the cases share.
addEventListener("load", () => setTimeout(runProbes));

const outcome = (action) =>
  Promise.try(action).then(
    (value) => value ?? "no error",
    (error) => error?.name ?? error,
  );
const outcomes = async (...actions) => Array.fromAsync(actions, outcome);
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const utf8 = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const chunksOf = (stream) => Array.fromAsync(stream);
const streamOf = (...chunks) =>
  new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
