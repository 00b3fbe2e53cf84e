use crate::project::{Project, repository};
use std::fs;

const WORKER: &str = "
    importScripts('polyfill.js');
    browser.runtime.onMessage.addListener(async ({ add }) => {
        const { total } = await browser.storage.local.get({ total: 40 });
        await browser.storage.local.set({ total: total + add });
        return 'stored';
    });
";
const CONTENT_SCRIPT: &str = "(async () => {
    console.log(await browser.runtime.sendMessage({ add: 2 }));
    console.log((await browser.storage.local.get('total')).total);
})();";

#[test]
fn webextension_polyfill_sends_messages_and_stores_data() {
    let file = repository().join("node_modules/webextension-polyfill/dist/browser-polyfill.js");
    let polyfill = fs::read_to_string(file).expect("`npm ci` or `cargo xtask test` installs the polyfill");
    // The polyfill steps aside for Chromium's own `browser`, so the second round hides that.
    for prelude in ["", "delete globalThis.browser; console.assert(!globalThis.browser);"] {
        let project = Project::with_worker(WORKER)
            .file("ext/polyfill.js", format!("{prelude}{polyfill}"))
            .file("ext/content.js", format!("{prelude}{polyfill}\n{CONTENT_SCRIPT}"));
        assert_eq!(project.run("ext --json --open http://a.test/").exits(0).console(), ["stored", "42"]);
    }
}
