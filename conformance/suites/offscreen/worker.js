importScripts("probe.js");

const { offscreen, runtime } = chrome;
const create = (overrides) =>
  offscreen.createDocument({ url: "page.html", reasons: ["BLOBS"], justification: "Test", ...overrides });
const outcome = (promise) => promise.then(() => "ok", (error) => error.message);
const contexts = () => runtime.getContexts({ contextTypes: ["OFFSCREEN_DOCUMENT"] });

function tidyProbe(name, run) {
  probe(name, async () => {
    try {
      return await run();
    } finally {
      await outcome(offscreen.closeDocument());
    }
  });
}

tidyProbe("has-document-follows-create-and-close", async () => {
  const has = () => offscreen.hasDocument();
  return [await has(), await create(), await has(), await offscreen.closeDocument(), await has()];
});
tidyProbe("has-document-while-it-loads", async () => (await Promise.all([create(), offscreen.hasDocument()]))[1]);
tidyProbe("context-has-no-tab-or-window", async () => {
  await create();
  const [{ contextId: _, documentId, ...rest }] = await contexts();
  return { ...rest, documentId: typeof documentId };
});
tidyProbe("context-is-gone-after-close", () => create().then(() => offscreen.closeDocument()).then(contexts));
tidyProbe("has-loaded-when-created", () => create().then(() => runtime.sendMessage("state")));
tidyProbe("keeps-query-and-fragment", () => create({ url: "/page.html?a=1#b" }).then(() => runtime.sendMessage("url")));
tidyProbe("takes-an-absolute-url", () => outcome(create({ url: runtime.getURL("page.html") })));
tidyProbe("has-no-storage", () => create().then(() => runtime.sendMessage("storage")));
tidyProbe("has-no-get-manifest", () => create().then(() => runtime.sendMessage("manifest")));
tidyProbe("refuses-a-web-url", () => create({ url: "http://a.test/" }));
tidyProbe("refuses-another-extension", () => create({ url: `chrome-extension://${"a".repeat(32)}/page.html` }));
tidyProbe("refuses-a-broken-url", () => create({ url: "http://[" }));
tidyProbe("missing-page", async () => [await outcome(create({ url: "missing.html" })), await offscreen.hasDocument()]);
tidyProbe("needs-a-reason", () => create({ reasons: [] }));
tidyProbe("testing-reason-needs-a-switch", () => create({ reasons: ["TESTING"] }));
tidyProbe("takes-several-reasons", () => outcome(create({ reasons: ["BLOBS", "BLOBS", "WORKERS"] })));
tidyProbe("takes-an-empty-justification", () => outcome(create({ justification: "" })));
tidyProbe("url-is-checked-before-the-count", () => create().then(() => create({ url: "http://a.test/" })));
tidyProbe("count-is-checked-before-the-reasons", () => create().then(() => create({ reasons: [] })));
tidyProbe("second-while-the-first-loads", () => Promise.all([outcome(create()), outcome(create())]));
tidyProbe("closed-while-it-loads", () => Promise.all([outcome(create()), outcome(offscreen.closeDocument())]));
tidyProbe("closed-twice", () => create().then(() => Promise.all([1, 2].map(() => outcome(offscreen.closeDocument())))));
tidyProbe("closed-with-no-listener-left", async () => {
  await create();
  await offscreen.closeDocument();
  return runtime.sendMessage("state");
});
tidyProbe("closing-ends-a-promised-answer", async () => {
  await create();
  const answer = outcome(runtime.sendMessage("never"));
  await runtime.sendMessage("state");
  await offscreen.closeDocument();
  return answer;
});
probe(
  "silent-audio-document-closes-after-30-seconds",
  async () => {
    await create({ reasons: ["AUDIO_PLAYBACK"] });
    const seen = [];
    for (const seconds of [20, 7, 6]) {
      await sleep(seconds * 1000);
      seen.push(await offscreen.hasDocument());
    }
    return seen;
  },
  { timeoutMs: 45_000 },
);

runtime.onInstalled.addListener(() => runProbes());
