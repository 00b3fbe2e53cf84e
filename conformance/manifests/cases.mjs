// Small extensions that Chromium either installs or refuses. Each case is a map from path to contents.
const BASE = { manifest_version: 3, name: "Case", version: "1" };
const HEAD = '"manifest_version": 3, "name": "Case", "version": "1"';
const PNG = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==", "base64");
const MATCHES = ["https://a.test/*"];

const raw = (text, files) => ({ "manifest.json": text, ...files });
const extra = (text) => raw(`{ ${HEAD}, ${text} }`);
const keys = (added, files) => raw(JSON.stringify({ ...BASE, ...added }), files);
const script = (fields, files = { "a.js": "" }) => keys({ content_scripts: [{ matches: MATCHES, js: ["a.js"], ...fields }] }, files);
const worker = (fields, files = { "a.js": "" }) => keys({ background: { service_worker: "a.js", ...fields } }, files);
const exposed = (entry) => keys({ web_accessible_resources: [entry] });
const policy = (extension_pages) => keys({ content_security_policy: { extension_pages } });
const command = (suggested_key) => keys({ commands: { go: { description: "Go", suggested_key } } });
const shortcuts = (count) => keys({ commands: Object.fromEntries([..."ABCDE"].slice(0, count).map((key) => [key, { description: key, suggested_key: `Alt+${key}` }])) });
const locale = (name, messages = {}) => ({ [`_locales/${name}/messages.json`]: typeof messages === "string" ? messages : JSON.stringify(messages) });
const english = (messages, added, files) => keys({ default_locale: "en", ...added }, { ...locale("en", messages), ...files });
const rules = (resources, files = { "r.json": "[]" }, permissions = ["declarativeNetRequest"]) =>
  keys({ permissions, declarative_net_request: { rule_resources: resources.map((it) => ({ id: "r", enabled: true, path: "r.json", ...it })) } }, files);
const each = (prefix, values, make) => Object.fromEntries(values.map((value) => [`${prefix} ${JSON.stringify(value)}`, make(value)]));

export default {
  // JSON
  "plain": keys({}),
  "line and block comments": raw(`// a\n/* b */ { ${HEAD} /* c */ } // d`),
  "unclosed comment": raw(`{ ${HEAD} } /* a`),
  "hash comment": raw(`# a\n{ ${HEAD} }`),
  "byte-order mark and CRLF": raw(`\ufeff{\r\n${HEAD}\r\n}\r\n`),
  "comment ended by CR": raw(`// a\r{ ${HEAD} }`),
  "UTF-16": raw(Buffer.from(`\ufeff{ ${HEAD} }`, "utf16le")),
  "Latin-1 in a string": raw(Buffer.from(`{ ${HEAD}, "description": "caf\xe9" }`, "latin1")),
  "Latin-1 in a comment": raw(Buffer.from(`{ ${HEAD} /* caf\xe9 */ }`, "latin1")),
  "empty file": raw(""),
  "list at the top": raw("[]"),
  "text after the end": raw(`{ ${HEAD} } x`),
  "trailing comma": raw(`{ ${HEAD}, }`),
  "no-break space": raw(`{\u00a0${HEAD} }`),
  "duplicate key, last is good": raw(`{ "version": 1, ${HEAD} }`),
  "duplicate key, last is bad": extra('"version": 1'),
  ...each("value", ["[1,]", "'a'", '"a\nb"', '"a\rb"', '"a\tb"', '"a\u0001b"', '"\\x41"', '"\\v"', '"\\q"', '"\\ud800"', '"\\u0000"', '"\uffff"', "01", "1e999", "NaN", "+1", "12345678901234567890123"], (value) => extra(`"x": ${value}`)),
  ...each("nesting", [100, 300], (depth) => extra(`"x": ${"[".repeat(depth)}${"]".repeat(depth)}`)),

  // Identity
  "no manifest": { "a.js": "" },
  ...each("manifest_version", [undefined, 1, 2, 4, "3", 3.5], (manifest_version) => keys({ manifest_version })),
  "manifest_version 3.0": extra('"manifest_version": 3.0'),
  ...each("name", [undefined, "", " ", 1], (name) => keys({ name })),
  ...each("version", [undefined, 1, "", "0", "1.2.3.4", "1.2.3.4.5", "01.2", "1.02", "1.", "1.0-beta", "v1", "+1", " 1", "65536", "4294967296"], (version) => keys({ version })),
  ...each("key", ["", "not base64", "YWJj", "YWI", "-----BEGIN PUBLIC KEY-----\nYW\nJk\n-----END PUBLIC KEY-----", 1], (key) => keys({ key })),
  ...each("minimum_chrome_version", ["100", "156", "999", "x", 100], (minimum_chrome_version) => keys({ minimum_chrome_version })),
  ...each("short_name", [""], (short_name) => keys({ short_name })),
  ...each("homepage_url", ["https://a.test", "a.test", "", "ftp://a.test"], (homepage_url) => keys({ homepage_url })),
  ...each("update_url", ["https://a.test/u", "a.test", "https://a.test/#x"], (update_url) => keys({ update_url })),
  ...each("incognito", ["split", "not_allowed", "other"], (incognito) => keys({ incognito })),
  ...each("number for", [
    "action", "author", "background", "chrome_url_overrides", "commands", "content_scripts", "content_security_policy", "cross_origin_embedder_policy",
    "cross_origin_opener_policy", "declarative_net_request", "default_locale", "description", "devtools_page", "externally_connectable", "homepage_url",
    "host_permissions", "icons", "incognito", "oauth2", "offline_enabled", "omnibox", "optional_host_permissions", "optional_permissions", "options_page",
    "options_ui", "permissions", "sandbox", "short_name", "side_panel", "storage", "unknown", "update_url", "version_name", "web_accessible_resources",
  ], (key) => keys({ [key]: 1 })),
  ...each("null for", ["action", "background", "description", "permissions"], (key) => keys({ [key]: null })),
  ...each("Manifest V2 key", ["browser_action", "page_action"], (key) => keys({ [key]: {} })),
  "Firefox's settings": keys({ browser_specific_settings: { gecko: { id: "a@a.test" } } }),

  // File names
  ...each("file", ["_a.js", "_a/b.js", "a/_b.js", "_metadata/a", "__MACOSX/a", "_platform_specific/a", ".hidden", "a~", "con.js"], (path) => keys({}, { [path]: "" })),

  // The worker
  "worker": worker({}),
  "worker is missing": worker({}, {}),
  "worker is a folder": worker({}, { "a.js/b": "" }),
  ...each("worker path", ["/a.js", "./a.js", "b/../a.js", "../a.js", "a.js?v=1", "A.js", "", 1, "https://a.test/a.js"], (service_worker) => worker({ service_worker })),
  ...each("worker named", ["a.ts", "a.mjs", "a", "a b.js"], (name) => worker({ service_worker: name }, { [name]: "" })),
  "worker path is encoded": worker({ service_worker: "a%20b.js" }, { "a b.js": "" }),
  ...each("worker with", [{ type: "module" }, { type: "other" }, { scripts: ["a.js"] }, { scripts: ["absent.js"] }, { page: "absent.html" }, { persistent: false }, { persistent: true }], (fields) => worker(fields)),
  ...each("background", [{}, { scripts: ["a.js"] }, { page: "a.js" }, { type: "module" }], (background) => keys({ background }, { "a.js": "" })),

  // Content scripts
  ...each("matches", [undefined, [], "<all_urls>", [1]], (matches) => script({ matches })),
  ...each("pattern", [
    "<all_urls>", "*://*/*", "file:///*", "file://*", "ftp://a.test/*", "ws://a.test/*", "chrome://settings/*", "chrome-extension://*/*", "about:blank", "*",
    "https://a.test", "https://*a.test/*", "https://a.*/*", "https://a.test:*/*", "*://a.test:80/*", "*://a.test:*/*", "https://a.test:65536/*", "https://[::1]:80/*",
    "https://bücher.test/*", "https://a b/*", "https://a^b/*", "https://u@a.test/*", "https://*./*", "HTTPS://a.test/*", " https://a.test/*",
  ], (pattern) => script({ matches: [pattern] })),
  ...each("script with", [
    { exclude_matches: ["bad"] }, { exclude_matches: [] }, { include_globs: [1] }, { run_at: "start" }, { all_frames: "true" }, { world: "MAIN" },
    { world: "USER_SCRIPT" }, { world: "main" }, { js: undefined }, { js: [] }, { js: "a.js" }, { css: ["absent.css"] }, { css: ["a.js"] }, { unknown: 1 },
    { match_origin_as_fallback: true }, { match_origin_as_fallback: true, matches: ["https://a.test/b"] },
  ], (fields) => script(fields)),
  ...each("script path", ["absent.js", "/a.js", "./a.js", "b/../a.js", "../a.js", "a.js?v=1", "", "https://a.test/a.js"], (path) => script({ js: [path] })),
  ...each("script named", ["a.ts", "a.mjs", "a.json", "a.JS", "a", "a b.js"], (name) => script({ js: [name] }, { [name]: "" })),
  ...each("style sheet named", ["a.css", "a.scss", "a.txt"], (name) => script({ js: undefined, css: [name] }, { [name]: "" })),
  // An entry that is ignored has none of its files checked, so these show which ones are.
  ...each("missing script after", ["a.js", "/a.js", "//a.js", "./a.js", "b/../a.js", "b\\a.js", "a.mjs", "a.JS", "a.cjs", "a.jsm", "a.json", "a", "a.js?v=1", "https://a.test/a.js"], (path) => script({ js: [path, "absent.js"] })),
  ...each("missing style sheet", ["a.css", "a.scss", "a.less", "a.CSS"], (path) => script({ css: [path] })),
  "missing script for USER_SCRIPT": script({ world: "USER_SCRIPT" }, {}),
  "style sheet is Latin-1": script({ js: undefined, css: ["a.css"] }, { "a.css": Buffer.from("/*\xe9*/", "latin1") }),
  "script path has a backslash": script({ js: ["b\\a.js"] }, { "b/a.js": "" }),
  "script path is encoded": script({ js: ["a%20b.js"] }, { "a b.js": "" }),
  "script has a byte-order mark": script({}, { "a.js": "\ufeff" }),
  "script is Latin-1": script({}, { "a.js": Buffer.from("'\xe9'", "latin1") }),
  "script has a noncharacter": script({}, { "a.js": "'\uffff'" }),

  // Permissions
  ...each("permissions", [["unknown"], ["https://a.test/*"], [1], [{ a: 1 }], [{}], ["tabs", "tabs"], "tabs"], (permissions) => keys({ permissions })),
  ...each("optional_permissions", [["debugger"], ["unknown"], [1]], (optional_permissions) => keys({ optional_permissions })),
  ...each("host_permissions", [["bad"], ["tabs"], [1]], (host_permissions) => keys({ host_permissions })),

  // Icons and pages
  "icon": keys({ icons: { 16: "a.png" } }, { "a.png": PNG }),
  "icon is missing": keys({ icons: { 16: "a.png" } }),
  "icon is empty": keys({ icons: { 16: "a.png" } }, { "a.png": "" }),
  "icon is not an image": keys({ icons: { 16: "a.png" } }, { "a.png": "text" }),
  ...each("missing icon", ["a.svg", "a.ico", "a.JPG", "a.jpeg", "a.gif", "a.webp", "a.bmp", "a.avif", "a.txt", "a"], (path) => keys({ icons: { 16: path } })),
  ...each("icons", [{ big: "a.png" }, { 0: "a.png" }, { 9999: "a.png" }, { 16: "" }, { 16: 1 }, { 16: "/a.png" }, { 16: "./a.png" }, { 16: "../a.png" }, { 16: "b/../a.png" }, { 16: "b\\a.png" }, { 2048: "a.png" }], (icons) => keys({ icons }, { "a.png": PNG })),
  ...each("action", [
    { default_icon: "a.png" }, { default_icon: "absent.png" }, { default_icon: { 16: "absent.png" } }, { default_icon: "" }, { default_icon: {} }, { default_icon: 1 }, { default_icon: "absent.txt" },
    { default_popup: "absent.html" }, { default_popup: "" }, { default_popup: "a.html?x#y" }, { default_popup: "https://a.test/" }, { default_popup: 1 },
    { default_title: 1 }, { default_state: "disabled" }, { default_state: "off" },
  ], (action) => keys({ action }, { "a.png": PNG, "a.html": "" })),
  ...Object.assign({}, ...Object.entries({
    options_page: (page) => page,
    options_ui: (page) => ({ page }),
    side_panel: (default_path) => ({ default_path }),
    devtools_page: (page) => page,
    chrome_url_overrides: (newtab) => ({ newtab }),
    sandbox: (page) => ({ pages: [page] }),
  }).map(([key, make]) => each(key, ["a.html?x#y", "absent.html", "https://a.test/", "", 1], (page) => keys({ [key]: make(page) }, { "a.html": "" })))),
  ...each("options_ui is", [{}, { page: "absent.html", open_in_tab: 1 }, { page: "a.html", chrome_style: false }, { page: "a.html", chrome_style: true }, { page: "a.html", browser_style: true }], (options_ui) => keys({ options_ui }, { "a.html": "" })),
  ...each("overrides", [{ other: "absent.html" }, { newtab: "a.html", history: "a.html" }], (chrome_url_overrides) => keys({ chrome_url_overrides }, { "a.html": "" })),
  ...each("empty object for", ["side_panel", "sandbox", "omnibox", "oauth2", "storage", "externally_connectable", "content_security_policy"], (key) => keys({ [key]: {} })),
  "empty omnibox keyword": keys({ omnibox: { keyword: "" } }),
  "managed schema is missing": keys({ storage: { managed_schema: "s.json" } }),
  "managed schema is broken": keys({ storage: { managed_schema: "s.json" } }, { "s.json": "{" }),

  // Access from outside
  ...each("exposed", [
    "a.png", { resources: ["a"] }, { matches: MATCHES }, { resources: ["a"], matches: [] }, { resources: [], matches: MATCHES }, { resources: ["a"], use_dynamic_url: true },
    { resources: ["a"], use_dynamic_url: false }, { resources: ["a"], matches: ["https://a.test/b/*"] }, { resources: ["a"], matches: ["https://a.test/"] },
    { resources: ["a"], matches: ["<all_urls>"] }, { resources: ["a"], matches: ["bad"] }, { resources: ["a"], matches: ["chrome-extension://*/*"] },
    { resources: ["a"], extension_ids: ["*"] }, { resources: ["a"], extension_ids: ["bad"] }, { resources: ["a"], extension_ids: [] },
    { resources: ["a"], extension_ids: ["*", "a".repeat(32)] },
  ], exposed),
  ...each("connectable", [{ matches: ["<all_urls>"] }, { matches: ["*://*.com/*"] }, { matches: ["bad"] }, { ids: ["*"] }, { ids: ["bad"] }], (externally_connectable) => keys({ externally_connectable })),

  // Content security policy
  "policy as a string": keys({ content_security_policy: "script-src 'self'" }),
  ...each("policy", [
    "script-src 'self'; object-src 'self'", "script-src 'self'", "default-src 'none'", "img-src *", "", "script-src", "script-src 'self' 'wasm-unsafe-eval'",
    "script-src 'self' 'unsafe-eval'", "script-src 'self' 'unsafe-inline'", "script-src https://a.test", "script-src http://localhost:3000", "script-src http://localhost",
    "script-src http://127.0.0.1:*", "script-src https://localhost", "script-src http://localhost:3000/a/", "script-src ws://localhost", "script-src blob:", "script-src 'sha256-YWJj'", "default-src *",
    "default-src *; script-src 'self'", "script-src 'self'; object-src *", "script-src 'self'; worker-src blob:", "script-src 'self'; script-src *",
    "script-src 'self'; script-src-elem *", "SCRIPT-SRC 'SELF'", "script-src 'self'; img-src a, b", "default-src 'self' https://a.test; script-src 'self'; child-src *", "script-src http://localhost.a.test", "script-src 'self';\nimg-src *", "script-src 'self' 'inline-speculation-rules'",
  ], policy),
  ...each("sandbox policy", ["sandbox allow-scripts; script-src *", "script-src 'self'", "sandbox allow-same-origin"], (sandbox) => keys({ content_security_policy: { sandbox } })),

  // Commands
  ...each("shortcut", [
    "Ctrl+Shift+Y", "Alt+1", "Ctrl+Comma", "Ctrl+PageUp", "Ctrl+Tab", "MediaPlayPause", "Ctrl+MediaStop", "Y", "Shift+Y", "Ctrl+Alt+Y", "Ctrl+y", "ctrl+Y", "Ctrl + Y", "Ctrl+F1",
    "Ctrl+Enter", "Ctrl+Shift", "Ctrl+A+B", "Command+Y", "MacCtrl+Y", "Search+Y", "", 1, {}, { mac: "Command+Y" }, { linux: "Ctrl+Y" }, { default: "Ctrl+Y", mac: "MacCtrl+Y" },
    { default: "Ctrl+Y", mac: "bad" }, { default: "Ctrl+Y", other: "Ctrl+Y" }, { default: "Ctrl+Y", chromeos: "Search+Y" }, { default: "Ctrl+Y", mac: "Command+Option+Y" },
    { default: "Ctrl+Y", mac: "Command+Alt+Y" }, { default: "Ctrl+Y", mac: "Command+MacCtrl+Shift+Y" }, { default: "Ctrl+Y", mac: "Ctrl+Alt+Y" }, { default: "" }, { default: "Ctrl+Y", mac: "Option+Y" }, { default: "Ctrl+Y", mac: "Command+MacCtrl+Y" }, { default: "Ctrl+Y", mac: "MacCtrl+Alt+Y" },
    { default: "Ctrl+Y", chromeos: "Search+Ctrl+Y" }, { default: "Command+Y" }, "Alt+Tab", "Ctrl+Space", "Ctrl+Insert", "Alt+Shift+Left", "Ctrl+Escape", "Y+Ctrl", "Ctrl+Ctrl+Y",
  ], command),
  ...each("commands", [{ go: {} }, { go: { description: "" } }, { go: 1 }, { _execute_action: {} }, { _execute_browser_action: {} }, { _other: {} }, { _execute_side_panel: {} }, { go: { description: "Go", global: true, suggested_key: "Ctrl+Y" } }], (commands) => keys({ commands })),
  ...each("shortcuts", [4, 5], shortcuts),

  // Locales
  "locale": english({ a: { message: "A" } }, { name: "__MSG_a__" }),
  "locale has comments, a byte-order mark and CRLF": english('\ufeff{\r\n// a\r\n"a": { "message": "A" }\r\n}'),
  "locale has a trailing comma": english('{ "a": { "message": "A" }, }'),
  "default_locale without _locales": keys({ default_locale: "en" }),
  "_locales without default_locale": keys({}, locale("en")),
  "default locale's folder is missing": keys({ default_locale: "en" }, locale("de")),
  ...each("default_locale", ["en_US", "en-US", "EN", "xx", "", "zh_CN", "es_419"], (name) => keys({ default_locale: name }, locale(name || "en"))),
  "message without a locale": keys({ name: "__MSG_a__" }),
  ...each("undefined message in", ["name", "description", "version_name"], (key) => english({}, { [key]: "__MSG_a__" })),
  "extension ID in the name": english({}, { name: "__MSG_@@extension_id__" }),
  "name is an empty message": english({ a: { message: "" } }, { name: "__MSG_a__" }),
  // A list in place of the messages is left out: it crashes Chromium.
  ...each("messages", [
    { a: "A" }, { a: {} }, { a: { message: 1 } }, { "a-b": { message: "" } }, { "a.b": { message: "" } }, { "@@ui_locale": { message: "" } }, { "@@other": { message: "" } },
    { "@@extension_id": { message: "" } }, { a: { message: "" }, A: { message: "" } }, { a: { message: "$b$" } }, { a: { message: "$1$2" } }, { a: { message: "$5 or $6" } },
    { a: { message: "", description: 1 } }, { a: { message: "", placeholders: [] } }, { a: { message: "", placeholders: { b: {} } } },
    { a: { message: "", placeholders: { "b-c": { content: "" } } } }, { $schema: "a" },
  ], (messages) => english(messages)),
  "other locale is broken JSON": english({}, {}, locale("de", "{")),
  "other locale has a bad message": english({}, {}, locale("de", { a: { message: "$b$" } })),
  "other locale has no messages.json": english({}, {}, { "_locales/de/other.json": "{}" }),
  ...each("broken locale named", ["xx", "pt-BR", "pt_BR", ".git", "templates"], (name) => english({}, {}, locale(name, "{"))),
  "file among the locales": english({}, {}, { "_locales/README": "" }),

  // Rule sets
  "rules": rules([{}]),
  "rules without the permission": rules([{}], undefined, []),
  "rules are missing": rules([{}], {}),
  "disabled rules are missing": rules([{ enabled: false }], {}),
  "rules twice": rules([{}, {}]),
  ...each("rules with", [{ id: "" }, { id: "_r" }, { enabled: undefined }, { path: "/r.json" }, { path: "./r.json" }, { path: "../r.json" }], (fields) => rules([fields])),
  ...each("rule file", ["{", "{}", "", "// a\n[]", "[{}]"], (text) => rules([{}], { "r.json": text })),
  "disabled rule file is broken": rules([{ enabled: false }], { "r.json": "{" }),
};
