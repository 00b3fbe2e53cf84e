import assert from "node:assert/strict";
import { test } from "node:test";
import { node, outputOf } from "../package/project.mjs";
import { start } from "./support.mjs";

/** Local time, around the hours that New York skips and repeats. */
function localDates() {
  const texts = [
    "2026-03-08T02:30",
    "2026-11-01T01:30",
    "2026-07-01",
    "2026-07-01T12:00Z",
    "Jul 1 2026 9:00",
    "Jul 1 2026 9:00 GMT+2",
    "no",
  ];
  const dates = [...texts.map((text) => new Date(text)), new Date(2026, 2, 8, 2, 30), new Date(2026, 11, 31, 23, 59)];
  return dates.map((date) => {
    const [midnight, later] = [new Date(date).setHours(0, 0, 0, 0), new Date(date).setMonth(date.getMonth() + 4)];
    const fields = [date.getFullYear(), date.getDate(), date.getDay(), date.getHours(), date.getTimezoneOffset()];
    return [date.getTime(), midnight, later, ...fields, date, date.toLocaleDateString("en-US")].join(" ");
  });
}

for (const timezoneId of ["America/New_York", "Asia/Tehran", "Australia/Sydney"]) {
  test(`Date in ${timezoneId} is as in V8`, async (context) => {
    const browser = await start(context, { timezoneId });
    const expected = outputOf(
      node(["--print", `JSON.stringify((${localDates})())`], { env: { TZ: timezoneId, LC_ALL: "en_US" } }),
    );
    assert.deepEqual(await browser.worker.evaluate(localDates), JSON.parse(expected));
    assert.equal(await browser.worker.evaluate(() => Intl.DateTimeFormat().resolvedOptions().timeZone), timezoneId);
  });
}

test("the locale picks the messages, and is navigator's and Intl's", async (context) => {
  const messages = (texts) =>
    JSON.stringify(Object.fromEntries(Object.entries(texts).map(([key, message]) => [key, { message }])));
  const files = {
    "_locales/en/messages.json": messages({ a: "en", b: "en", c: "en" }),
    "_locales/pt/messages.json": messages({ a: "pt", b: "pt" }),
    "_locales/pt_BR/messages.json": messages({ a: "pt_BR" }),
  };
  const read = () => [
    ["a", "b", "c", "@@bidi_dir"].map((name) => chrome.i18n.getMessage(name)).join(),
    chrome.i18n.getUILanguage(),
    navigator.languages.join(),
    (12345.5).toLocaleString(),
  ];
  const readIn = async (locale) =>
    (await start(context, { files, manifest: { default_locale: "en" }, locale })).worker.evaluate(read);
  assert.deepEqual(await readIn("pt-BR"), ["pt_BR,pt,en,ltr", "pt-BR", "pt-BR,pt", "12.345,5"]);
  assert.deepEqual(await readIn("he"), ["en,en,en,rtl", "he", "he", "12,345.5"]);
  await assert.rejects(readIn("German"), /"German" is not a locale/);
  await assert.rejects(start(context, { timezoneId: "Mars/Base" }), /is not a time zone/);
});
