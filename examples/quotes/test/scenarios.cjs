// The tests, written once for the three runners beside this file. Each gets a browser of its own.

const assert = require("node:assert/strict");
const { join } = require("node:path");

const options = { extension: join(__dirname, "../extension"), sites: { "https://blog.test": join(__dirname, "../site") } };

async function saveButtons(browser) {
  const tab = await browser.openTab("https://blog.test/");
  return [tab.getByRole("button").first(), tab.getByRole("button").last()];
}

const savedTexts = async (browser) => (await browser.storage()).quotes.map(({ text }) => text);

const scenarios = {
  async "a page saves a quotation through the worker"(browser) {
    const [save] = await saveButtons(browser);
    await save.click();
    assert.equal(await save.textContent(), "Saved (1)");
    assert.deepEqual((await browser.storage()).quotes, [{ text: "No two clocks agree.", source: "https://blog.test/" }]);
  },

  async "a click in the popup sets the badge"(browser) {
    const popup = await browser.openPopup();
    await popup.getByLabel("Quotation").fill("Time flies.");
    await popup.getByRole("button", { name: "Add" }).click();
    assert.equal(await browser.badge(), "1");
    assert.deepEqual(await popup.getByRole("listitem").allTextContents(), ["Time flies."]);
  },

  async "a backup is made after 30 minutes"(browser) {
    const sent = [];
    await browser.route("https://api.test/backup", (route) => {
      sent.push(route.request().postDataJSON());
      return route.fulfill({ status: 204 });
    });
    await browser.clock.advance("29m");
    assert.deepEqual(sent, []);
    await browser.clock.advance("1m");
    assert.deepEqual(sent, [[]]);
    assert.equal((await browser.storage()).backup, "Backed up 0");
  },

  async "quotations outlive the worker"(browser) {
    const [first, second] = await saveButtons(browser);
    await first.click();
    await browser.worker.terminate();
    await second.click();
    assert.equal(await second.textContent(), "Saved (2)");
  },

  async "a full disk is shown, and the next save works"(browser) {
    const [save] = await saveButtons(browser);
    browser.faults.enqueue({ operation: "storage.local.set", kind: "exhaust" });
    await save.click();
    assert.match(await save.textContent(), /^Not saved: .*quota exceeded/);
    await save.click();
    assert.equal(await save.textContent(), "Saved (1)");
  },

  async "a backup while offline is shown as failed"(browser) {
    await browser.act({ do: "set-offline", offline: true });
    await browser.clock.advance("30m");
    const popup = await browser.openPopup();
    assert.equal(await popup.locator("footer").textContent(), "Backup failed");
  },

  async "an update converts old data, and open pages ask for a reload"(browser) {
    const [save] = await saveButtons(browser);
    await browser.worker.evaluate(() => chrome.storage.local.set({ quotes: ["From version 1"] }));
    await browser.update();
    assert.deepEqual((await browser.storage()).quotes, [{ text: "From version 1", source: "unknown" }]);
    await save.click();
    assert.equal(await save.textContent(), "Reload the page to save");
  },

  async "two saves that are forced to overlap both count"(browser) {
    const [first, second] = await saveButtons(browser);
    const gate = browser.hold("storage.local.get");
    await first.click();
    await second.click();
    await gate.release();
    assert.equal((await savedTexts(browser)).length, 2);
  },
};

/** For `shake`, which looks for a schedule that loses one. */
async function saveTwice(browser) {
  for (const save of await saveButtons(browser)) await save.click();
  assert.deepEqual(await savedTexts(browser), ["No two clocks agree.", "Late is an order too."]);
}

module.exports = { options, saveTwice, scenarios };
