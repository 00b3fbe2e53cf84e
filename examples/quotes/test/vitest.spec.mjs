// npx vitest run examples/quotes/test/vitest.spec.mjs

import { shake } from "extsim";
import { test as base } from "extsim/vitest";
import { options, saveTwice, scenarios } from "./scenarios.cjs";

const test = base.extend({ launchOptions: options });

for (const [name, scenario] of Object.entries(scenarios)) test(name, ({ browser }) => scenario(browser));

test("two saves both count under any schedule", () => shake({ ...options, runs: 50 }, saveTwice), 60_000);
