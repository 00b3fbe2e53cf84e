// chrome.i18n: the chain of locales, substitutions, and the localized manifest.
importScripts("probe.js");

const { i18n } = chrome;
const messages = (...names) => names.map((name) => i18n.getMessage(name));

chrome.runtime.onInstalled.addListener(() => runProbes());

probe("region-then-language-then-default", () => messages("name", "in_language", "only_default", "only_french"));
probe("names-ignore-case", () => messages("mixedcase", "MIXEDCASE", "@@UI_LOCALE"));
probe("missing-and-empty", () => messages("absent", "empty", "", "not a name"));
probe("messages-do-not-nest", () => messages("nested"));
probe("predefined", () => messages("@@extension_id", "@@ui_locale", "@@bidi_dir", "@@bidi_reversed_dir", "@@bidi_start_edge", "@@bidi_end_edge"));

const withEach = (name, ...substitutions) => substitutions.map((value) => i18n.getMessage(name, value));

probe("missing-substitutions-are-empty", () => withEach("two", undefined, null, [], ["a"], "a"));
probe("substitution-that-is-not-a-string", () => withEach("two", 5, true, { 0: "a", length: 1 }));
probe("primitives-in-the-list", () => withEach("two", [1, 2.5], [true, null], [1e21, -0], [1e-7, 2 ** 40]));
probe("objects-in-the-list", () => withEach("two", [{}, [1, [2, null]]]));
probe("undefined-and-nan-in-the-list", () => withEach("two", [undefined, NaN]));
probe("object-with-its-own-text", () => withEach("two", [new Error("broken"), new URL("http://a.test/")]));
probe("substitutions-are-not-expanded", () => withEach("two", ["$2", "$$"]));
probe("nine-substitutions", () => withEach("nine", [..."abcdefghi"]));
probe("ten-substitutions", () => ["nine", "absent"].flatMap((name) => withEach(name, [..."abcdefghij"])));
probe("dollar-signs", () => [...withEach("dollars", "a"), ...withEach("lone_dollar", "a", undefined)]);
probe("placeholders", () => withEach("placeholders", ["3", "Ada"]));
probe("escape-lt-spares-substitutions", () => [true, false].map((escapeLt) => i18n.getMessage("markup", "<x>", { escapeLt })));

probe("languages", async () => [i18n.getUILanguage(), await i18n.getAcceptLanguages()]);
probe("localized-manifest", () => chrome.runtime.getManifest());
probe("manifest-keys-are-sorted", () => Object.keys(chrome.runtime.getManifest()));

probe("in-a-content-script", async () => {
  const tab = await openTab("http://a.test/");
  return chrome.tabs.sendMessage(tab.id, "name").finally(() => chrome.tabs.remove(tab.id));
});
