// A whole extension under `launch()`. `load` is the runner's own `require` or `import`.

const assert = require("node:assert/strict");
const { join } = require("node:path");

module.exports = function launches(test, load) {
  test("launch runs an extension, and gives values and errors of the test's own realm", async () => {
    const { launch } = await load("extsim");
    const browser = await launch({ extension: join(__dirname, "extension") });
    const popup = await browser.openPopup();
    await popup.getByRole("button", { name: /brew/i }).click();
    await browser.clock.advance("3m");
    assert.deepEqual(await browser.storage(), { ready: "tea" });
    assert.deepEqual(await browser.worker.evaluate(async (it) => ({ ...it }), { at: new Date(1) }), {
      at: new Date(1),
    });
    await assert.rejects(popup.getByText("Coffee").click(), (error) => error instanceof Error);
    await browser.close();
  });
};
