// Which rules a request matches.

function matchProbe(name, conditions, requests) {
  tidyProbe(name, () => inTurn(conditions, async (condition) => {
    await dnr.updateSessionRules({ removeRuleIds: [1], addRules: [rule(1, "block", condition)] });
    const found = await inTurn(requests, (it) => matches(typeof it === "string" ? { url: it } : { url: A, ...it }));
    return found.map((it) => it.length).join("");
  }));
}

matchProbe(
  "url-filters",
  ["ad", "|http://a", "js|", "||a.test", "||a.test^", "||test/", "||.test", "||a.test*js", "^ad^", "ad^", "ad^|", "a*d*s|", "*", "|", "||", "js^^", "d|s", "/AD", "||a.test:81", "#x", "user", "||a.test/ad"]
    .map((urlFilter) => ({ urlFilter })),
  [A, `${A}ad`, `${A}ad.js`, `${A}x?ad=1`, `${A}AD/`, `${A}ad%20`, "http://sub.a.test/?d|s", "http://ba.test/", "http://a.test.org/", "http://a.test:81/", `${B}a.test/`, `${A}#x`, "http://user@a.test/ad", "http://a.test./ad"],
);
matchProbe("letter-case", [{ urlFilter: "Ad", isUrlFilterCaseSensitive: true }, { regexFilter: "Ad" }, { regexFilter: "Ad", isUrlFilterCaseSensitive: true }], [`${A}Ad`, `${A}ad`]);
matchProbe("schemes", [{}], ["https://a.test/", "ws://a.test/", "ftp://a.test/", "file:///a", "data:,a", "chrome://version", chrome.runtime.getURL("a")]);
matchProbe(
  "request-domains",
  [{ requestDomains: ["A.test"] }, { excludedRequestDomains: ["a.test"] }, { requestDomains: ["a.test"], excludedRequestDomains: ["sub.a.test"] },
    { requestDomains: ["sub.a.test"], excludedRequestDomains: ["a.test"] }, { requestDomains: ["a.test"], excludedRequestDomains: ["a.test"] }, { requestDomains: ["test"] }, { requestDomains: ["0.1"] }],
  [A, "http://sub.a.test/", "http://ba.test/", "http://a.test./", "http://10.0.0.1/"],
);
matchProbe(
  "initiators",
  [{ initiatorDomains: ["a.test"] }, { domains: ["a.test"] }, { excludedInitiatorDomains: ["a.test"] }, { domainType: "firstParty" }, { domainType: "thirdParty" }],
  [{}, { initiator: A }, { initiator: "https://sub.a.test:81" }, { initiator: B }, { url: "http://x.co.uk/", initiator: "http://y.co.uk" },
    { url: "http://x.github.io/", initiator: "http://y.github.io" }, { url: "http://10.0.0.1/", initiator: "http://11.0.0.1" }, { url: "http://localhost/", initiator: "http://localhost:81" }],
);
matchProbe("top-domains", [{ topDomains: ["b.test"] }, { excludedTopDomains: ["b.test"] }], [{}, { topUrl: B }, { initiator: B }, { initiator: B, topUrl: A }, { url: B }]);
matchProbe("types", [{}, { excludedResourceTypes: ["image"] }, { excludedResourceTypes: [] }, { resourceTypes: ["image"] }], ["main_frame", "image", "other"].map((type) => ({ type })));
matchProbe("methods", [{ requestMethods: ["get"] }, { excludedRequestMethods: ["post"] }, { requestMethods: ["other"] }], [{}, { method: "post" }, { method: "other" }, { url: "ws://a.test/" }]);
matchProbe("tab-ids", [{ tabIds: [5] }, { tabIds: [-1] }, { excludedTabIds: [5] }], [{}, { tabId: 5 }, { tabId: 6 }]);
matchProbe(
  "response-headers",
  [{ responseHeaders: [{ header: "X" }] }, { responseHeaders: [{ header: "x", values: ["A*"] }] }, { responseHeaders: [{ header: "x", excludedValues: ["a?"] }] },
    { excludedResponseHeaders: [{ header: "x" }] }, { responseHeaders: [{ header: "x", values: ["c"] }, { header: "y" }] }],
  [undefined, {}, { x: ["ab"] }, { x: ["a"] }, { x: ["c", "ab"] }, { y: ["1"] }].map((responseHeaders) => ({ responseHeaders })),
);

probe("test-request-is-checked", () => inTurn(
  [{ url: "x" }, { initiator: "x" }, { tabId: -2 }, { topUrl: "x" }, { responseHeaders: { x: "1" } }, { responseHeaders: { "a b": ["1"] } }, { responseHeaders: { x: [1] } },
    { responseHeaders: { x: ["a, b"] } }, { responseHeaders: { x: ["a b"] } }, { responseHeaders: { x: ["text/html"] } }],
  (it) => outcome(matches({ url: A, ...it })),
));

const setsHeader = { type: "modifyHeaders", responseHeaders: [{ header: "x", operation: "set", value: "1" }] };
const byHeader = { responseHeaders: [{ header: "x" }] };
const contests = {
  actions: [["allow", "block"], ["block", "upgradeScheme"], [redirect({ url: B }), "upgradeScheme"], [redirect({ url: B }), setsHeader], ["allow", setsHeader], [setsHeader, setsHeader]]
    .map((actions) => actions.map((action, index) => rule(index + 1, action, {}))),
  priorities: [["allow", "block"], ["block", "allow"], ["allow", setsHeader], ["block", setsHeader], [setsHeader, setsHeader], ["block", redirect({ url: A })]]
    .map((actions) => actions.map((action, index) => rule(index + 1, action, {}, index + 1))),
  stages: [
    [rule(1, "block", {}), rule(2, "allow", byHeader, 2)], [rule(1, "allow", {}), rule(2, "block", byHeader, 2)], [rule(1, "allow", {}, 2), rule(2, "block", byHeader)],
    [rule(1, setsHeader, {}), rule(2, setsHeader, byHeader, 2)], [rule(1, setsHeader, {}), rule(2, "allow", byHeader, 2)], [rule(1, setsHeader, {}, 2), rule(2, "block", byHeader)],
  ],
};
for (const [name, pairs] of Object.entries(contests)) {
  tidyProbe(`contest-of-${name}`, () => inTurn(pairs, async (addRules) => {
    await dnr.updateSessionRules({ removeRuleIds: [1, 2], addRules });
    return matches({ url: A, responseHeaders: { x: ["1"] } });
  }));
}

tidyProbe("contest-of-rulesets", async () => {
  const [winners, url, condition] = [[], `${A}in-both`, { urlFilter: "in-both" }];
  winners.push(await matches({ url }));
  await dynamic(rule(20, "block", condition), rule(21, "block", { urlFilter: "other" }));
  winners.push(await matches({ url }));
  await session(rule(30, "block", condition), rule(5, "block", { urlFilter: "other" }));
  return [...winners, await matches({ url }), await matches({ url: `${A}other` })];
});

probe("contest-of-static-allow-rules", () => matches({ url: `${A}twice-allowed` }));

tidyProbe("test-needs-host-access-to-redirect", async () => {
  await session(rule(1, redirect({ url: `${B}x` }), { urlFilter: "go" }), rule(2, setsHeader, { urlFilter: "set" }), rule(3, "upgradeScheme", { urlFilter: "up" }));
  return inTurn(["go", "set", "up"], (path) =>
    inTurn([{ url: A + path }, { url: C + path }, { url: A + path, initiator: C }, { url: A + path, initiator: C, type: "sub_frame" }, { url: `https://a.test/${path}` }], matches));
});

probe("faulty-static-rules-are-skipped", () =>
  inTurn(["unknown-key", "unknown-action", "unknown-type", "too-large", "static-regeex"], (path) => matches({ url: A + path })));

probe("enabled-rulesets", async () => {
  const state = async () => [await dnr.getEnabledRulesets(), await dnr.getAvailableStaticRuleCount()];
  const changes = [
    {}, { enableRulesetIds: ["spare"], disableRulesetIds: ["spare", "first"] }, { enableRulesetIds: ["x"] }, { disableRulesetIds: ["_dynamic"] },
    { disableRulesetIds: ["spare", "last"] }, { enableRulesetIds: ["last", "first"] },
  ];
  return inTurn(changes, async (it) => [await outcome(dnr.updateEnabledRulesets(it)), ...await state()]);
});

probe("disabled-static-rules", async () => {
  const changes = [
    { disableRuleIds: [99, 2] }, { disableRuleIds: [2], enableRuleIds: [2, 99] }, { rulesetId: "x" },
    { disableRuleIds: Array.from({ length: 5001 }, (_, id) => id + 1) }, { enableRuleIds: [2] },
  ];
  const results = await inTurn(changes, async (it) => [
    await outcome(dnr.updateStaticRules({ rulesetId: "first", ...it })), await dnr.getDisabledRuleIds({ rulesetId: "first" }),
    await matches({ url: `${A}in-first` }), await dnr.getAvailableStaticRuleCount(),
  ]);
  return [results, await outcome(dnr.getDisabledRuleIds({ rulesetId: "x" }))];
});
