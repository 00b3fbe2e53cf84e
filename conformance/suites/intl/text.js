probe("collator", () => [["en", {}], ["sv", {}], ["en", { numeric: true }], ["en", { caseFirst: "upper" }], ["de-u-co-phonebk", {}], ["en", { ignorePunctuation: true }]].map((args) => ["z", "ä", "a10", "a2", "A", "a", "af", "_b"].sort(new Intl.Collator(...args).compare).join(" ")));
probe("collator-sensitivity", () => ["base", "accent", "case", "variant"].map((sensitivity) => ["á", "A", "b"].map((it) => "a".localeCompare(it, undefined, { sensitivity }))));
probe("collator-resolved", () => ["en", "de-u-kn-co-phonebk"].map((it) => JSON.stringify(new Intl.Collator(it).resolvedOptions())));
probe("locale-case", () => ["iß".toLocaleUpperCase("tr"), "I".toLocaleLowerCase(["tr"]), "iß".toLocaleUpperCase(), "ΑΣ".toLocaleLowerCase("en")]);
probe("lists", () => [["en", {}], ["en", { type: "disjunction" }], ["en", { style: "short" }], ["en", { type: "unit", style: "narrow" }], ["es", {}]].map((args) => [[], ["a", "i"], new Set("abc")].map((it) => new Intl.ListFormat(...args).format(it))));
probe("list-parts", () => [new Intl.ListFormat().formatToParts(["a", "b", "c"]), thrown(() => new Intl.ListFormat().format([1]))]);
probe("segments", () => ["grapheme", "word", "sentence"].map((granularity) => Array.from(new Intl.Segmenter("en", { granularity }).segment("Hi 👨‍👩‍👧. It's 3.5!"), (it) => [it.segment, it.index, it.isWordLike].join("|"))));
probe("segment-containing", () => [-1, 2, 9].map((at) => new Intl.Segmenter().segment("a😀b").containing(at) ?? null));
probe("display-names", () => [["en", "language", "de-AT"], ["fr", "language", "en"], ["en", "region", "US"], ["de", "region", "fr"], ["en", "script", "Cyrl"], ["en", "currency", "EUR"], ["en", "region", "QQ"], ["en", "region", "abc"], ["en", undefined, "a"]].map(([it, type, code]) => thrown(() => new Intl.DisplayNames([it], { type }).of(code))));
probe("locale", () => {
  const locale = new Intl.Locale("ZH-tw-u-kn", { hourCycle: "h23" });
  return [String(locale), locale.baseName, locale.language, locale.script ?? null, locale.region, locale.hourCycle, locale.numeric, String(locale.maximize()), String(new Intl.Locale("en-Latn-US").minimize()), new Intl.Locale("ar").getTextInfo(), new Intl.Locale("de").getWeekInfo(), (1e4).toLocaleString(new Intl.Locale("de"))];
});
probe("canonical-locales", () => [Intl.getCanonicalLocales(["EN-us", "iw", "en-US"]), Intl.getCanonicalLocales(), ...["", "a_b", [1], null].map((it) => thrown(() => Intl.getCanonicalLocales(it)))]);
probe("supported-locales", () => [Intl.NumberFormat.supportedLocalesOf(["de-AT", "xx", "en", "tlh"]), ...["xx", "default", ["xx", "fr"]].map((it) => new Intl.NumberFormat(it).resolvedOptions().locale)]);
probe("intl-shapes", () => {
  class Mine extends Intl.Collator {}
  const format = Intl.NumberFormat();
  return [String(Intl), String(format), Object.keys(Intl), Object.keys(Intl.NumberFormat.prototype), format.format === format.format, new Mine() instanceof Mine, thrown(() => Intl.PluralRules()), thrown(() => Intl.Collator.prototype.resolvedOptions.call({}))];
});
probe("locale-case-keeps-half-an-emoji", () => "😀a"[0].toLocaleUpperCase() + "😀a".slice(1));
