const { privacy, proxy, fontSettings } = chrome;
const prediction = privacy.network.networkPredictionEnabled;
const privacySettings = ["network", "services", "websites"].flatMap((group) => Object.keys(privacy[group]).sort().map((name) => [name, privacy[group][name]]));
const forEachSetting = async (run) => Object.fromEntries(await each(privacySettings, async ([name, setting]) => [name, await outcome(() => run(setting))]));

async function setAndGet(setting, value, scope) {
  afterwards(() => setting.clear({ scope }));
  await setting.set({ value, scope });
  return setting.get({});
}

test("privacy-defaults", () => forEachSetting((setting) => setting.get({})));
for (const value of [true, false]) test(`privacy-each-set-to-${value}`, () => forEachSetting((setting) => setAndGet(setting, value)));
test("privacy-other-values", () => each([[privacy.network.webRTCIPHandlingPolicy, "disable_non_proxied_udp"], [privacy.services.autofillSettings, [{ urlPattern: "http://a.test/*", blockedTypes: ["all"] }]]], (args) => setAndGet(...args)));
test("setting-cleared", async () => (await setAndGet(prediction, false), await prediction.clear({}), prediction.get({})));
test("setting-scopes", () => each(["regular_only", "incognito_persistent", "incognito_session_only"], (scope) => setAndGet(prediction, false, scope)));
test("setting-scopes-cleared", () => each(["regular_only", "incognito_persistent", "incognito_session_only"], (scope) => prediction.clear({ scope })));
test("setting-read-for-incognito", () => prediction.get({ incognito: true }));
test("setting-regular-only-wins", async () => (await setAndGet(prediction, false, "regular_only"), setAndGet(prediction, true)));

test("setting-changes", async () => {
  const heard = hear(prediction, "onChange");
  for (const value of [true, false, false, true, false]) await prediction.set({ value }), heard.push(value);
  await prediction.clear({});
  await prediction.get({});
  return heard;
});

const server = { host: "proxy.test" };
const setProxy = async (value) => (await setAndGet(proxy.settings, value)).value;
const setRules = (rules) => setProxy({ mode: "fixed_servers", rules });
test("proxy-modes", () => each(["direct", "system", "pac_script", "fixed_servers"], (mode) => setProxy({ mode })));
test("proxy-unused-parts-are-dropped", () => setProxy({ mode: "direct", rules: { singleProxy: server }, pacScript: { data: "x" } }));
test("proxy-default-ports", () => each([undefined, "https", "socks4", "socks5", "quic"], (scheme) => setRules({ singleProxy: { ...server, scheme } })));
test("proxy-by-scheme", () => setRules({ proxyForHttp: { host: "Proxy.test", port: 81 }, proxyForFtp: server, fallbackProxy: { ...server, scheme: "socks5" }, bypassList: ["<local>", "*.a.test, b.test"] }));
test("proxy-refused-rules", () => each([{}, { singleProxy: server, proxyForHttps: server }, { singleProxy: { host: "é.test" } }, { singleProxy: { host: "" } }, { singleProxy: server, bypassList: ["é.test"] }, { singleProxy: server, bypassList: [] }], setRules));
test("proxy-scripts", () => each([{ data: "function FindProxyForURL() {}" }, { url: `${A}x.pac`, mandatory: true }, { url: `${A}x.pac`, data: "x" }, {}, { data: "é" }, { url: "http://é.test/" }], (pacScript) => setProxy({ mode: "pac_script", pacScript })));
test("proxy-change", async () => { const changed = next(proxy.settings.onChange); await setRules({ singleProxy: server }); return changed; });

const SIZES = ["DefaultFontSize", "DefaultFixedFontSize", "MinimumFontSize"];
test("font-sizes", () => each(SIZES, (size) => fontSettings[`get${size}`]()));
test("font-defaults", () => each(Object.values(fontSettings.GenericFamily), (genericFamily) => fontSettings.getFont({ genericFamily })));
test("font-defaults-of-scripts", () => each(["Zyyy", "Arab", "Cyrl", "Jpan", "Hans", "Deva", "Hang"], (script) => fontSettings.getFont({ script, genericFamily: "standard" })));
test("font-list-shape", async () => Object.keys((await fontSettings.getFontList())[0]).sort());
test("font-names", () => each(["", "a;b", "a,b", "é", "x".repeat(300)], (fontId) => (afterwards(() => fontSettings.clearFont({ genericFamily: "serif" })), fontSettings.setFont({ genericFamily: "serif", fontId }))));

test("font-size-changes", () => each(SIZES, async (size) => {
  const heard = hear(fontSettings, `on${size}Changed`);
  await fontSettings[`set${size}`]({ pixelSize: 20 });
  heard.push(await fontSettings[`get${size}`]());
  await fontSettings[`clear${size}`]();
  await fontSettings[`get${size}`]();
  return heard;
}));

test("font-changes", () => each([undefined, "Arab"], async (script) => {
  const [heard, font] = [hear(fontSettings, "onFontChanged"), { script, genericFamily: "serif" }];
  await fontSettings.setFont({ ...font, fontId: "Mine" });
  heard.push(await fontSettings.getFont(font));
  await fontSettings.clearFont(font);
  await fontSettings.getFont(font);
  return [...heard];
}));
