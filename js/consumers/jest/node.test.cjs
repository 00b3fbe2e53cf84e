const scenarios = require("../scenarios.cjs");

scenarios(test, { ...require("extsim/harness"), ...require("extsim/harness/node") }, require("@addon-core/browser"));
require("../launch.cjs")(test, require);
require("../plugins.cjs")(test, require);

test("a second copy of the modules shares the addon and nothing else", async () => {
  const first = require("extsim/harness").createBrowserHarness();
  await first.chrome.storage.local.set({ owner: "first" });
  jest.resetModules();
  const second = require("extsim/harness").createBrowserHarness();
  expect(await second.chrome.storage.local.get()).toStrictEqual({});
  expect(await first.chrome.storage.local.get()).toStrictEqual({ owner: "first" });
});
