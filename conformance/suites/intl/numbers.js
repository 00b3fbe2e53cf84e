const number = (locale, options, ...values) => values.map((value) => new Intl.NumberFormat(locale, options).format(value));
const usd = { style: "currency", currency: "USD" };

probe("number-locales", () => ["en", "de", "fr", "es", "hi-IN", "ar-EG", "de-CH", "sv", "th-u-nu-thai"].map((it) => number(it, {}, -1234567.891, 1234)));
probe("number-inputs", () => number("en", {}, "12345678901234567890.5", 5n, "x", null, -0, -Infinity, "0x10", 1e-7));
probe("number-digits", () =>
  [{ minimumFractionDigits: 2 }, { maximumFractionDigits: 0 }, { maximumSignificantDigits: 2 }, { minimumSignificantDigits: 6 }, { minimumIntegerDigits: 2, useGrouping: false }, { minimumFractionDigits: 2, trailingZeroDisplay: "stripIfInteger" }, { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }, { maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority: "lessPrecision" }].map((it) => number("en", it, 0, 2.5, 1234.567, 0.04321, 99.99)));
probe("number-rounding-modes", () => ["ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"].map((roundingMode) => number("en", { roundingMode, maximumFractionDigits: 0 }, 2.5, -2.5, 1.2).join(" ")));
probe("number-signs", () => ["always", "never", "exceptZero", "negative"].map((signDisplay) => number("en", { signDisplay }, 1, 0, -0.0001, -1, NaN)));
probe("number-percent", () => ["en", "de", "fr", "tr"].map((it) => number(it, { style: "percent", maximumFractionDigits: 1 }, 0.1234, -12.5, 0)));
probe("number-currencies", () => [["en", "EUR"], ["en", "JPY"], ["en", "chf"], ["de", "EUR"], ["ja", "JPY"], ["en-GB", "USD"], ["nl", "EUR"], ["pt-BR", "BRL"], ["en", "KWD"], ["en", "XYZ"]].map(([it, currency]) => number(it, { ...usd, currency }, 1234.5, -1)));
probe("number-currency-displays", () => [{ currencyDisplay: "code" }, { currencyDisplay: "name" }, { currency: "CAD", currencyDisplay: "narrowSymbol" }, { currencySign: "accounting" }, { maximumFractionDigits: 0 }, { signDisplay: "always" }, { notation: "compact" }].map((it) => number("en", { ...usd, ...it }, 1234.5, -1)));
probe("number-compact", () => [["en", {}], ["en", { compactDisplay: "long" }], ["en", { maximumFractionDigits: 1 }], ["de", {}], ["ja", {}]].map(([it, more]) => number(it, { notation: "compact", ...more }, 0, 1.234, 999, 1000, 15500, 999999, -1234567, 2e15)));
probe("number-scientific", () => ["scientific", "engineering"].map((notation) => number("en", { notation }, 0, 12345.678, 0.00012, 999999.9)));
probe("number-units", () => [["meter", "long"], ["kilometer", "short"], ["hour", "narrow"], ["second", "long"], ["kilogram", "short"], ["liter", "long"], ["percent", "short"], ["byte", "short"], ["byte", "narrow"], ["megabyte", "short"], ["kilobyte", "narrow"], ["gigabyte", "long"]].map(([unit, unitDisplay]) => number("en", { style: "unit", unit, unitDisplay }, 1, 2.5)));
probe("number-parts", () => [usd, { style: "percent" }, { notation: "compact", compactDisplay: "long" }, { style: "unit", unit: "meter" }].map((it) => new Intl.NumberFormat("en", it).formatToParts(-1234.5)));
probe("number-resolved", () => [{}, usd, { notation: "compact" }, { maximumSignificantDigits: 3 }].map((it) => JSON.stringify(Intl.NumberFormat("de-AT", it).resolvedOptions())));
probe("number-errors", () => [{ style: "x" }, { style: "currency" }, { currency: "ab" }, { style: "unit" }, { unit: "x" }, { maximumFractionDigits: 101 }, { minimumFractionDigits: 3, maximumFractionDigits: 1 }, null].map((it) => thrown(() => number("en", it, 1))));
probe("number-methods", () => [(1234.5).toLocaleString("de"), 1234n.toLocaleString("en", usd), [1234.5, 2].toLocaleString("de", { minimumFractionDigits: 2 }), [1, 2000].map(new Intl.NumberFormat().format)]);
probe("plural-rules", () => [["en", {}], ["en", { type: "ordinal" }], ["en", { minimumFractionDigits: 1 }], ["ru", {}], ["ar", {}]].map(([it, options]) => [0, 1, 2, 3, 11, 22, 1.5, NaN].map((n) => new Intl.PluralRules(it, options).select(n)).join(" ")));
probe("plural-resolved", () => JSON.stringify(new Intl.PluralRules("ru").resolvedOptions()));
probe("plural-range", () => new Intl.PluralRules("sl").selectRange(102, 201));
probe("relative-time", () => [["en", {}], ["en", { numeric: "auto" }], ["en", { style: "short" }], ["en", { style: "narrow" }], ["de", { numeric: "auto" }]].map(([it, options]) => [[-1, "days"], [0, "second"], [-0, "hour"], [2, "day"], [1234.5678, "year"]].map((args) => new Intl.RelativeTimeFormat(it, options).format(...args))));
probe("relative-time-parts", () => [new Intl.RelativeTimeFormat().formatToParts(1000, "days"), JSON.stringify(new Intl.RelativeTimeFormat().resolvedOptions())]);
probe("relative-time-errors", () => [[1, "age"], [NaN, "day"]].map((args) => thrown(() => new Intl.RelativeTimeFormat().format(...args))));
probe("number-extremes", () => [{}, { notation: "compact" }, { notation: "engineering" }, { maximumSignificantDigits: 3 }, { style: "percent" }].map((it) => number("en", it, 1e21, 5e-324, "1e3", " 12 ", "", "007.50", 0.05, NaN).map((text) => text.slice(0, 40))));
probe("options-that-throw", () => thrown(() => number("en", { get style() { throw new SyntaxError("mine"); } }, 1)));
