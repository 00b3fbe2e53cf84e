// node --test examples/quotes/test/node.mjs

import { test } from "node:test";
import { launch, shake } from "extsim";
import { options, saveTwice, scenarios } from "./scenarios.cjs";

for (const [name, scenario] of Object.entries(scenarios)) {
  test(name, async (context) => {
    const browser = await launch(options);
    context.after(() => browser.close());
    await scenario(browser);
  });
}

test("two saves both count under any schedule", () => shake({ ...options, runs: 50 }, saveTwice));
