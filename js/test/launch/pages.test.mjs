import assert from "node:assert/strict";
import { test } from "node:test";
import { logged, pageWith, start } from "./support.mjs";

test("waiting moves virtual time only as far as it must", async (context) => {
  const { browser, page } = await pageWith(
    context,
    `<script>
      setTimeout(() => (document.body.innerHTML = "<button hidden disabled onclick='this.remove()'>Go</button>"), 1000);
      setTimeout(() => (document.querySelector("button").hidden = false), 2000);
      setTimeout(() => (document.querySelector("button").disabled = false), 3000);
    </script>`,
  );
  const [begin, button] = [browser.clock.now(), page.locator("button")];
  const after = async (call) => [await call, browser.clock.now() - begin];
  assert.deepEqual(await after(button.count()), [0, 0]);
  assert.deepEqual(await after(button.isVisible()), [false, 0]);
  assert.deepEqual(await after(button.textContent()), ["Go", 1000]);
  assert.deepEqual(await after(button.waitFor()), [undefined, 2000]);
  assert.deepEqual(await after(button.click()), [undefined, 3000]);
  assert.deepEqual(await after(button.waitFor({ state: "detached" })), [undefined, 3000]);
  assert.deepEqual(await after(page.evaluate(() => new Promise((done) => setTimeout(done, 500, 7)))), [7, 3500]);
  await page.evaluate(() => setInterval(() => (self.ticks = (self.ticks ?? 0) + 1), 100));
  assert.deepEqual(await after(page.waitForFunction((least) => self.ticks >= least && self.ticks, 5)), [5, 4000]);
});

test("a timeout says what was awaited and what was there", async (context) => {
  const { browser, page } = await pageWith(context, "<h1>Notes</h1> <button>Save</button> <input disabled>", {
    timeout: "5s",
  });
  await assert.rejects(page.getByRole("button", { name: "Add" }).click(), {
    name: "TimeoutError",
    message: `waited 5s of virtual time for getByRole("button", { name: "Add" }) in tab 2, but no element matches.
The page is http://a.test/
Its text: "Notes Save"
Its controls:
  getByRole("button", { name: "Save", exact: true })`,
  });
  assert.equal(browser.clock.now(), Date.UTC(2026, 0, 1) + 5000);
  await assert.rejects(page.locator("input").fill("a", { timeout: 0 }), /waited 0s .* but the element is disabled/);
  await assert.rejects(
    page.locator("h1").waitFor({ state: "hidden" }),
    /to be hidden, but <h1>Notes<\/h1> is still there/,
  );
  await assert.rejects(
    page.evaluate(() => new Promise(() => {})),
    /its promise is still pending/,
  );
  await assert.rejects(
    page.waitForFunction(() => void setTimeout(() => {})),
    /a truthy result .* but it is still falsy/,
  );
  await assert.rejects(page.locator("h1, input").click(), /matches 2 elements/);
  await assert.rejects(page.locator("h1[").count(), /is not a valid selector/);
  await assert.rejects(page.locator("h1").fill("a"), /is not editable/);
});

test("a form is filled in and read back", async (context) => {
  const { browser, page } = await pageWith(
    context,
    `<form onsubmit="console.log(new URLSearchParams(new FormData(this)).toString()); return false">
      <label>Name <input name=name placeholder="Who?"></label> <label><input type=checkbox name=news> News</label>
      <select name=size aria-label=Size><option value=s>Small<option value=l>Large</select> <button>Send</button>
    </form>`,
  );
  await page.getByLabel("Name").fill("Ad");
  await page.keyboard.type("a");
  await page.getByText("News").check();
  await page.getByRole("combobox", { name: "Size" }).selectOption({ label: "Large" });
  await page.getByPlaceholder("Who?").press("Enter");
  assert.deepEqual(await logged(browser), ["name=Ada&news=on&size=l"]);
  assert.equal(await page.getByRole("textbox").inputValue(), "Ada");
  assert.equal(await page.getByRole("textbox").isFocused(), true);
  assert.equal(await page.getByRole("checkbox", { checked: true }).getAttribute("name"), "news");
  await page.getByLabel("News").uncheck();
  assert.equal(await page.getByLabel("News").isChecked(), false);
});

test("locators chain and filter", async (context) => {
  const row = (name, extra = "") => `<li data-testid=row><b>${name}</b><button>Drop</button>${extra}</li>`;
  const { page } = await pageWith(
    context,
    `<h2>List</h2><ul>${row("Tea")}${row("Team", "<i hidden>!</i>")}${row("Milk")}</ul>`,
  );
  const names = (locator) => locator.locator("b").allTextContents();
  const rows = page.getByTestId("row");
  assert.deepEqual(await names(rows.filter({ hasText: "tea" })), ["Tea", "Team"]);
  assert.deepEqual(await names(rows.filter({ hasNotText: /^T/ })), ["Milk"]);
  assert.deepEqual(await names(page.locator("li", { has: page.locator("i") })), ["Team"]);
  assert.deepEqual(await names(page.getByText("Tea", { exact: true }).locator("..")), ["Tea"]);
  assert.deepEqual(await names((await rows.all())[2]), await names(rows.last()));
  assert.deepEqual(
    [await page.locator("ul").locator("> *").count(), await page.getByRole("heading", { level: 3 }).count()],
    [3, 0],
  );
  assert.equal(await rows.first().evaluate((element, end) => element.localName + end, "!"), "li!");
});

test("a tab goes to a URL, back, forward and reloads, and its frames can be reached", async (context) => {
  const site = { "two.html": "<title>Two</title><iframe src=inner.html></iframe>", "inner.html": "<p>Inner" };
  const { page } = await pageWith(context, "<a href=two.html>Next</a>", { site });
  await page.getByRole("link").click();
  assert.deepEqual([page.url(), await page.title()], ["http://a.test/two.html", "Two"]);
  assert.equal(await page.frameLocator("iframe").locator("p").innerText(), "Inner");
  const [, frame] = page.frames();
  await frame.goto("index.html");
  assert.match(await frame.content(), /<a href="two.html">Next/);
  await page.evaluate("self.mark = 1");
  await page.reload();
  assert.equal(await page.evaluate("self.mark"), undefined);
  await page.goto("/inner.html");
  await page.goBack();
  assert.equal(page.url(), "http://a.test/two.html");
  await page.goForward();
  assert.equal(page.url(), "http://a.test/inner.html");
});

test("a page that cannot load says why", async (context) => {
  const browser = await start(context);
  await assert.rejects(browser.openTab("missing.html"), /missing.html did not load: net::ERR_FILE_NOT_FOUND/);
  await assert.rejects(browser.openTab("file:///a.html"), /serve files with the option `sites`/);
});

test("evaluate reaches either world, and ends if its document does", async (context) => {
  const { page } = await pageWith(context, "<script>var who = 'page'</script>", {
    files: { "content.js": "var who = 'script'" },
  });
  assert.deepEqual(
    [await page.evaluate("who"), await page.evaluate("who", null, { world: "isolated" })],
    ["page", "script"],
  );
  await assert.rejects(
    page.evaluate(() => new Promise(() => location.reload())),
    /the document of tab 2 ended/,
  );
});

test("values cross evaluate in both directions", async (context) => {
  const { worker } = await start(context);
  const value = {
    plain: [1.5, "é😀", null, true, { $extsim: "date" }, JSON.parse('{"__proto__": 1}')],
    odd: [undefined, NaN, -0, -Infinity, 2n ** 70n],
    objects: [new Date(5), /a/gi, new Map([[{}, new Set([1])]]), new Uint8Array([1]), new BigInt64Array([-1n])],
  };
  assert.deepEqual(await worker.evaluate((it) => it, value), value);
  assert.equal(
    await worker.evaluate(
      {
        async twice(it) {
          return it * 2;
        },
      }.twice,
      4,
    ),
    8,
  );
  assert.equal((await worker.evaluate(() => new TypeError("given"))).name, "TypeError");
  await assert.rejects(worker.evaluate("const loop = {}; loop.loop = loop"), /refers to itself/);
  await assert.rejects(worker.evaluate("1", { callback() {} }), /cannot hold a function/);
  await assert.rejects(worker.evaluate(Math.max), /has no source/);
});
