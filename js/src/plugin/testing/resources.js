import { Model } from "../core/model.js";
import { callSite, leakRecorders, openItems } from "./leaks.js";

/** @import { TestResources } from "./types.js" */

/**
 * An account of what a test opens itself. It knows only what `track` is told.
 * @returns {TestResources}
 */
export function createTestResources() {
  const model = new Model();
  model.call("resources.new");
  /** @type {Set<() => Promise<void>>} */
  const releases = new Set();

  /** @type {TestResources} */
  const resources = {
    track(kind, cleanup) {
      const id = model.call("resources.track", kind, cleanup, callSite());
      /** @type {Promise<void> | undefined} */
      let cleaning;
      const succeeded = () => {
        releases.delete(release);
        model.call("resources.released", id);
      };
      /** @param {unknown} error */
      const failed = (error) => {
        cleaning = undefined;
        throw error;
      };
      const release = () => (cleaning ??= Promise.resolve().then(() => cleanup()).then(succeeded, failed));
      releases.add(release);
      return Object.freeze({ release });
    },
    inspect: () => model.call("resources.inspect"),
    assertEmpty: () => model.call("resources.assertEmpty"),
    async dispose() {
      model.call("resources.dispose");
      for (const outcome of await Promise.allSettled([...releases].map((release) => release()))) {
        if (outcome.status === "rejected") throw outcome.reason;
      }
    },
  };
  openItems.set(resources, () => model.call("resources.describeOpen"));
  leakRecorders.set(resources, (leak) => model.call("resources.recordLeak", leak));
  return Object.freeze(resources);
}
