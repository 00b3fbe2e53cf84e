import { test as base, expect } from "extsim/vitest";

const test = base.extend({ launchOptions: { extension: "extension" } });

test("the fixture gives a browser", async ({ browser }) => {
  await (await browser.openPopup()).getByText("Brew").click();
  expect(await browser.alarms()).toMatchObject([{ name: "tea" }]);
});
