// Which rules are refused, and in which words.

const blocks = (condition) => rule(1, "block", condition);
const goesTo = (target, condition = {}) => rule(1, redirect(target), condition);
const changes = (lists, condition = {}) => rule(1, { type: "modifyHeaders", ...lists }, condition);
const sets = [{ header: "x", operation: "set", value: "1" }];
const domainKeys = ["domains", "initiatorDomains", "requestDomains", "topDomains"];
const excluded = (key) => `excluded${key[0].toUpperCase()}${key.slice(1)}`;
const lists = [...domainKeys, "resourceTypes", "requestMethods", "tabIds", "responseHeaders"];

const groups = {
  priority: [{ ...blocks({}), priority: 0 }, { ...blocks({}), priority: 2 ** 31 - 1 }],
  "empty-lists": lists.map((key) => blocks({ [key]: [] })),
  "empty-exclusions": lists.map((key) => blocks({ [excluded(key)]: [] })),
  "non-ascii": [
    ...domainKeys.flatMap((key) => [blocks({ [key]: ["é.test"] }), blocks({ [excluded(key)]: ["é.test"] })]),
    blocks({ urlFilter: "é" }), blocks({ regexFilter: "é" }),
  ],
  "old-and-new-keys": [
    blocks({ domains: ["a"], initiatorDomains: ["a"] }), blocks({ excludedDomains: ["a"], excludedInitiatorDomains: ["a"] }),
  ],
  filters: [
    { urlFilter: "" }, { regexFilter: "" }, { urlFilter: "a", regexFilter: "a" }, { urlFilter: "||*a" }, { urlFilter: "||" },
    { regexFilter: "(" }, { regexFilter: ".{200}" },
  ].map(blocks),
  "included-and-excluded": [
    { resourceTypes: ["script"], excludedResourceTypes: ["script"] }, { resourceTypes: ["script"], excludedResourceTypes: ["image"] },
    { excludedResourceTypes: Object.values(dnr.ResourceType) }, { requestMethods: ["get"], excludedRequestMethods: ["get"] },
    { excludedRequestMethods: Object.values(dnr.RequestMethod) }, { tabIds: [1], excludedTabIds: [1] },
  ].map(blocks),
  "allow-all": [undefined, ["script"], ["main_frame", "sub_frame"]].map((resourceTypes) => rule(1, "allowAllRequests", { resourceTypes })),
  redirects: [
    rule(1, "redirect", {}), goesTo({}), goesTo({ url: "nowhere" }), goesTo({ url: "javascript:1" }), goesTo({ extensionPath: "a" }),
    goesTo({ url: A, extensionPath: "a" }), rule(1, { type: "block", redirect: {} }, {}),
  ],
  transforms: [
    { scheme: "file" }, { port: "x" }, { port: "65536" }, { port: "" }, { query: "a" }, { fragment: "a" }, { query: "", queryTransform: {} },
  ].map((transform) => goesTo({ transform })),
  substitutions: [
    goesTo({ regexSubstitution: A }), ...["", "\\2", "\\x", "\\", "\\0\\1\\\\"].map((it) => goesTo({ regexSubstitution: it }, { regexFilter: "(a)" })),
  ],
  "header-changes": [
    changes({}), changes({ requestHeaders: [] }), changes({ responseHeaders: [] }), changes({ requestHeaders: sets, responseHeaders: [] }),
    ...[
      { header: "a b", operation: "remove" }, { header: "x", operation: "set" }, { header: "x", operation: "remove", value: "1" },
      { header: "x", operation: "set", value: "a\nb" }, { header: "x", operation: "append", value: "1" },
      { header: "Accept", operation: "append", value: "1" }, { header: "x", operation: "set", value: "" },
    ].map((it) => changes({ requestHeaders: [it] })),
  ],
  "header-conditions": [
    blocks({ responseHeaders: [{ header: "a b" }] }), blocks({ excludedResponseHeaders: [{ header: "" }] }),
    blocks({ responseHeaders: [{ header: "x", values: ["a\nb"] }] }), blocks({ excludedResponseHeaders: [{ header: "x", excludedValues: ["a\nb"] }] }),
    blocks({ responseHeaders: [{ header: "x" }], excludedResponseHeaders: [{ header: "x" }] }),
    blocks({ responseHeaders: [{ header: "x" }], excludedResponseHeaders: [{ header: "x", values: ["a"] }] }),
    blocks({ responseHeaders: [{ header: "x", values: [] }] }),
    changes({ requestHeaders: sets }, { responseHeaders: [{ header: "x" }] }),
  ],
};
for (const [name, rules] of Object.entries(groups)) {
  tidyProbe(`refusal-${name}`, () => inTurn(rules, (it) => outcome(dnr.updateSessionRules({ removeRuleIds: [1], addRules: [it] }))));
}

tidyProbe("tab-ids-are-for-the-session", () => inTurn([{ tabIds: [1] }, { excludedTabIds: [] }], (it) => outcome(dynamic(blocks(it)))));

tidyProbe("large-dynamic-regex", () => dynamic(blocks({ regexFilter: ".{200}" })));

tidyProbe("refused-update-changes-nothing", async () => {
  await session(blocks({}));
  const refusal = await outcome(dnr.updateSessionRules({ removeRuleIds: [1], addRules: [rule(2, "block", {}), rule(2, "allow", {})] }));
  return [refusal, await dnr.getSessionRules()];
});

tidyProbe("rules-are-read-back", async () => {
  const rules = [rule(3, "block", { domains: ["B.test", "a.test"], urlFilter: "ABC" }), rule(1, "allow", {}), rule(2, "allow", {}, 5)];
  await session(...rules);
  await dynamic(...rules);
  const text = (rules) => JSON.stringify(rules);
  return [text(await dnr.getSessionRules()), text(await dnr.getDynamicRules({ ruleIds: [2, 3, 8] })), await dnr.getSessionRules({ ruleIds: [] })];
});

const many = (count, action, condition = {}) => Array.from({ length: count }, (_, index) => rule(index + 1, action, condition));

tidyProbe("quota-of-session-rules", () => outcome(dnr.updateSessionRules({ addRules: many(5001, "block") })));
tidyProbe("quota-of-unsafe-rules", () => outcome(dnr.updateDynamicRules({ addRules: many(5001, redirect({ url: A })) })));
tidyProbe("quota-of-regex-rules-is-shared", async () => {
  const rules = many(501, "block", { regexFilter: "zzz" });
  const first = [await outcome(session(...rules)), await outcome(dynamic(...rules))];
  await clearRules();
  return [first, [await outcome(dynamic(...rules)), await outcome(session(...rules))]];
});

const support = async (options) => (await dnr.isRegexSupported(options)).reason ?? "ok";

probe("regex-syntax", async () => Object.fromEntries(await inTurn([
  "", "a(?=b)", "(a)\\1", "a**", "a++", "a{2}{3}", "a{", "a{,2}", "{", "a{1001}", "\\/\\-\\_", "[[]", "[a&&b]", "[\\w-.]", "[]a]", "[[:alpha:]]",
  "\\Qa.\\E", "(?i)a", "(?x)a", "(?P<n>a)", "(?<n>a)", "\\<", "\\u0041", "\\x41", "\\101", "\\z", "\\Z", "\\C", "\\e", "[z-a]", "é", "\\pN", "a\\",
], async (regex) => [regex, await support({ regex })])));

// The most repeats of each piece that fit the memory limit.
probe("regex-size", async () => Object.fromEntries(await inTurn([
  "a", ".", "[a-z]", "[a-z0-9]", "[a-zA-Z0-9_-]", "\\w", "\\d", "[^/]", "[^a]", "a?b", "a*b", "a+b", ".*a", "(a)", "(ab|cd)", "(a|b)", "(ab|ac)", "(a|)", "\\ba", "a{1,3}b",
], async (piece) => [piece, await inTurn([{}, { isCaseSensitive: false }, { requireCapturing: true }], async (options) => {
  let [fits, fails] = [0, 256];
  while (fails - fits > 1) {
    const count = (fits + fails) >> 1;
    if (await support({ regex: `(?:${piece}){${count}}`, ...options }) === "ok") fits = count;
    else fails = count;
  }
  return fits;
})])), { timeoutMs: 30000 });

probe("regex-size-leaves-out-an-anchored-prefix", () =>
  inTurn([`^${"ab".repeat(100)}.`, `${"ab".repeat(100)}.`, `^${"ab".repeat(100)}`, ...[113, 114].map((count) => `^\\d{${count}}`), ...[111, 112].map((count) => `\\d{${count}}$`)], (regex) => support({ regex })));
