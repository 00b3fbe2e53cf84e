import { createBrowserHarness, createTabFixture } from "extsim/harness";

/** Tab 4 has the frames 0 (`top`), 2 (`inner`, inside 5) and 5 (`outer`). Tab 7 has one. Tab 9 has no document. */
export function harnessWithPages(options = {}) {
  return createBrowserHarness({
    tabs: [createTabFixture({ id: 4 }), createTabFixture({ id: 7, windowId: 2 }), createTabFixture({ id: 9, index: 1 })],
    documents: [
      { documentId: "top", tabId: 4, url: "https://shop.test/" },
      { documentId: "outer", tabId: 4, frameId: 5, parentFrameId: 0, url: "https://ads.test/" },
      { documentId: "inner", tabId: 4, frameId: 2, parentFrameId: 5, url: "https://ads.test/banner" },
      { documentId: "other", tabId: 7, url: "chrome://settings/" },
    ],
    ...options,
  });
}

export const documentIds = (documents) => documents.map(({ documentId }) => documentId);

/** A pattern for errors whose message holds `phrase`. */
export const saying = (phrase) => (error) => error.message.includes(phrase);

export function fail(message) {
  throw new Error(message);
}
