// examples/quotes: its tests pass under each runner, and catch each mistake that is put into it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, shake, ShakeError } from "extsim";
import { options, saveTwice, scenarios } from "../../../examples/quotes/test/scenarios.cjs";
import { folderWith, node, repository } from "../package/project.mjs";

const folder = "examples/quotes/test";
for (const [runner, args, passed] of [
  ["node:test", ["--test", "--test-reporter=tap", `${folder}/node.mjs`], /^# pass 9$/m],
  ["Vitest", ["node_modules/vitest/vitest.mjs", "run", "--dir", folder, "vitest.spec"], /9 passed \(9\)/],
  ["Jest", ["node_modules/jest/bin/jest.js", "--roots", folder, "--", "jest.test"], /9 passed, 9 total/],
]) {
  test(`the example's tests pass under ${runner}`, () => {
    const { status, stdout, stderr } = node(args, { cwd: repository, env: { NO_COLOR: "1" } });
    assert.match(stdout + stderr, passed);
    assert.equal(status, 0);
  });
}

function withMistake(file, right, wrong) {
  const extension = folderWith();
  fs.cpSync(options.extension, extension, { recursive: true });
  const text = fs.readFileSync(join(extension, file), "utf8");
  assert.ok(text.includes(right), `${file} has no ${right}`);
  fs.writeFileSync(join(extension, file), text.replace(right, wrong));
  return { ...options, extension };
}

/** What each test that fails has to say, by its name. */
async function failuresWith(options) {
  const failures = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    const browser = await launch(options);
    const note = (error) => (failures[name] = `${failures[name] ?? ""}${error.message}\n`);
    await scenario(browser).catch(note);
    await browser.close().catch(note);
  }
  return failures;
}

for (const [mistake, edit, said] of [
  ["a missing permission", ["manifest.json", '"alarms", ', ""], /onAlarm[^]*worker\.js/],
  ["a wrong match pattern", ["manifest.json", "https://blog.test/*", "https://www.blog.test/*"], /no element matches/],
  ["a wrong script path in the popup", ["popup.html", "popup.js", "popups.js"], /popups\.js/],
  ["document in the worker", ["worker.js", '?? "popup"', "?? document.title"], /'' !== '1'/],
  ["chrome.action in a content script", ["content.js", "quote.after(button);", "chrome.action.enable();"], /enable[^]*content\.js/],
  ["a missing return true", ["worker.js", "return true;", ""], /Saved \(1\)/],
]) {
  test(`the example's tests catch ${mistake}`, async () => {
    assert.match(Object.values(await failuresWith(withMistake(...edit))).join(""), said);
  });
}

const UNQUEUED = ["worker.js", "lastChange.then(apply, apply)", "apply()"];

test("a lost update passes every calm test, and is forced with hold", async () => {
  assert.deepEqual(Object.keys(await failuresWith(withMistake(...UNQUEUED))), ["two saves that are forced to overlap both count"]);
});

test("shake finds the lost update without hold, and its replay repeats it until it is mended", async () => {
  const broken = withMistake(...UNQUEUED);
  const error = await shake({ ...broken, runs: 100 }, saveTwice).catch((error) => error);
  assert.ok(error instanceof ShakeError, `${error}`);
  assert.deepEqual(error.story.map((line) => line.split(" get")[0]), ["open a tab on https://blog.test/", "click", "at once, click"]);
  assert.equal(error.cause.code, "ERR_ASSERTION");
  assert.ok(error.message.includes(`replay: ${JSON.stringify(error.replay)}`));
  await assert.rejects(shake({ ...broken, replay: error.replay }, saveTwice), { story: error.story, timeline: error.timeline });
  await shake({ ...options, replay: error.replay }, saveTwice);
});
