const moment = new Date("2024-03-05T14:07:09.045Z");
const date = (locale, options, at = moment) => new Intl.DateTimeFormat(locale, options).format(at);
const [N, D] = ["numeric", "2-digit"];
const DATES = [{}, { year: N, month: "long", day: N }, { year: N, month: "short", day: N }, { year: N, month: D, day: D }, { year: D, month: N, day: N }, { weekday: "long", year: N, month: "long", day: N }, { weekday: "short", month: "short", day: N }, { month: "short", day: D }, { month: N, day: N }, { year: N, month: "long" }, { month: "long" }, { month: "short" }, { weekday: "long" }, { weekday: "narrow" }, { year: N }, { day: N }];
const TIMES = [{ hour: N }, { hour: N, minute: N }, { hour: D, minute: D }, { hour: N, minute: D, second: D }, { hour: N, minute: D, hour12: false }, { hour: N, minute: D, hour12: true }, { minute: D, second: D }, { minute: D }, { hour: N, minute: N, second: N, fractionalSecondDigits: 2 }];
const BOTH = [{ year: N, month: N, day: N, hour: N, minute: N, second: N }, { month: "short", day: N, hour: N, minute: D }, { year: N, month: "long", day: N, hour: D, minute: D }, { weekday: "short", hour: N, minute: N }, { weekday: "long", hour: N }];
const STYLES = ["full", "long", "medium", "short"];

// Left out because ICU4X's patterns differ. docs/intl.md lists how.
const DIFFERENT = "time-fields-fr date-and-time-fields-fr date-styles-fr time-fields-es date-styles-es date-fields-ja date-styles-ja time-fields-ru date-fields-sv-SE date-styles-en-CA".split(" ");
const compare = (name, run) => DIFFERENT.includes(name) || probe(name, run);

for (const locale of ["en-US", "en-GB", "de", "fr", "es", "ja", "zh-CN", "ru", "sv-SE", "en-CA"]) {
  compare(`date-fields-${locale}`, () => DATES.map((it) => date(locale, it)));
  compare(`time-fields-${locale}`, () => TIMES.map((it) => date(locale, it, moment - 36e6)));
  compare(`date-and-time-fields-${locale}`, () => BOTH.map((it) => date(locale, it)));
  compare(`date-styles-${locale}`, () => STYLES.flatMap((it) => [date(locale, { dateStyle: it }), date(locale, { timeStyle: it }), date(locale, { dateStyle: it, timeStyle: "short" })]));
}
probe("date-midnight", () => [{ hour12: false }, { hour12: true }, { hourCycle: "h11" }, { hourCycle: "h23" }, { hourCycle: "h24" }].map((it) => new Date(0).toLocaleTimeString("en-US", it)));
probe("date-zones", () => ["UTC", "America/New_York", "europe/berlin", "Asia/Kolkata", "+05:30"].map((timeZone) => ["short", "long", "shortOffset", "longOffset"].map((timeZoneName) => date("en", { timeZone, timeZoneName, hour: N }, 172e10))));
probe("date-zone-names", () => [date("en", { timeZoneName: "short" }), ...["shortGeneric", "longGeneric"].map((timeZoneName) => moment.toLocaleString("en", { timeZone: "America/Los_Angeles", timeZoneName }))]);
probe("date-far-years", () => [-1e14, -6e13, 8.64e15].map((at) => [date("en", {}, at), date("en", { era: "short", year: N }, at)]));
probe("date-parts", () => new Intl.DateTimeFormat("en-US", { ...BOTH[0], weekday: "short", fractionalSecondDigits: 3, timeZoneName: "short" }).formatToParts(moment));
probe("date-resolved", () => [["en", {}], ["de", { hour: N, minute: N, timeZone: "europe/berlin" }], ["en", { dateStyle: "long", timeStyle: "short", timeZone: "Etc/UTC" }], ["en-u-hc-h23", BOTH[1]]].map((args) => JSON.stringify(new Intl.DateTimeFormat(...args).resolvedOptions())));
probe("date-methods", () => [moment.toLocaleDateString("de"), moment.toLocaleTimeString([], { hour: D, minute: D }), moment.toLocaleDateString("en", { hour: N }), moment.toLocaleTimeString("en", { month: "long" }), moment.toLocaleString("en", { month: "long" }), new Date(NaN).toLocaleString("de")]);
probe("date-errors", () => [() => date("en", { timeZone: "Mars/Base" }), () => date("en", { month: "x" }), () => date("en", { dateStyle: "long", hour: N }), () => date("en", {}, NaN), () => moment.toLocaleDateString("en", { timeStyle: "long" }), () => date("en_US")].map(thrown));
probe("date-as-libraries-ask", () => [{ hour12: false, era: "short", year: N, month: D, day: D, hour: D, minute: D, second: D, timeZone: "Asia/Tokyo" }, { hourCycle: "h23", year: N, month: N, day: N, hour: N, minute: N, second: N }, { year: D, month: "short" }, { year: N, month: N }, { weekday: "short", day: N }, { weekday: "long", month: "long", day: N }, { month: "narrow" }, { month: D }, { second: N }, { hour: D, hour12: false }, { dateStyle: "medium", timeStyle: "long", hour12: false }, { weekday: "short", year: N, month: "short", day: N, hour: N, minute: N }].map((it) => date("en-US", it)));
probe("date-before-1970", () => [-1, -86400001.5].map((at) => date("en", { ...BOTH[0], fractionalSecondDigits: 3 }, at)));
