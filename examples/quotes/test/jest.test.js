// npx jest examples/quotes/test/jest.test.js

const { launch, shake } = require("extsim");
const { options, saveTwice, scenarios } = require("./scenarios.cjs");

describe("in a browser of its own", () => {
  let browser;
  beforeEach(async () => (browser = await launch(options)));
  afterEach(() => browser.close());
  test.each(Object.entries(scenarios))("%s", (_name, scenario) => scenario(browser));
});

test("two saves both count under any schedule", () => shake({ ...options, runs: 50 }, saveTwice), 60_000);
