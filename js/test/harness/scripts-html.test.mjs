// The `html` option.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOTH, fresh, lasting } from "./scripts-support.mjs";

const html = "<title>Cart</title><ul><li>tea</ul><script>document.title = 'ran'</script>";
const addItem = () => document.querySelector("ul").appendChild(document.createElement("li")).parentNode.children.length;

for (const [name, create] of BOTH) {
  test(`the ${name} gives a loaded document at the target's URL, and runs none of its scripts`, async () => {
    const seen = await create({ html }).run(() => [document.title, location.href, document.readyState, window === self]);
    assert.deepEqual(seen, ["Cart", "https://shop.test/", "complete", true]);
  });

  test(`without a clock, a timer of the ${name} says what it needs`, async () => {
    const { run, errors } = create({ html });
    assert.equal(await run(() => setTimeout(() => {})), null);
    assert.match(errors[0].message, /needs a runtime with the clock option/);
  });

  test(`the ${name} refuses html that is not text`, () => {
    assert.throws(() => create({ html: 1 }), /html must be a string/);
  });
}

test("each call of the executor starts from the markup", async () => {
  const { run } = fresh({ html });
  assert.deepEqual([await run(addItem), await run(addItem)], [2, 2]);
});

test("a runtime's worlds share their document's nodes, and other documents have their own", async () => {
  const { run } = lasting({ html });
  const counts = [await run(addItem), await run(addItem, { world: "MAIN" }), await run(addItem, { documentId: "ad" })];
  assert.deepEqual(counts, [2, 3, 2]);
});

test("an event from one world's timer settles a call of the other", async () => {
  const { run, clock } = lasting({ html, clock: true });
  const heard = run(() => new Promise((resolve) => addEventListener("ping", ({ detail }) => resolve(detail))));
  await run(() => void setTimeout(() => dispatchEvent(new CustomEvent("ping", { detail: 7 })), 50), { world: "MAIN" });
  clock.advance(50);
  assert.equal(await heard, 7);
});

test("a limit leaves a runtime able to start the document again", async () => {
  const { run, boot } = lasting({ html, maxSteps: 1_000_000 });
  await run(addItem);
  await assert.rejects(run("() => { for (;;); }"), /limit/i);
  boot("");
  assert.equal(await run(addItem), 2);
});
