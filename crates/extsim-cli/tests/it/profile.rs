//! What downloads, signing in and speech do with redirects, failures and time, which no recording has.

use crate::project::Project;
use serde_json::{Value, json};

/// Runs an async function body in a worker that has these canned responses, and logs what it returns.
fn console_of(responses: Value, body: &str) -> Vec<Value> {
    let manifest = json!({
        "manifest_version": 3,
        "name": "Test",
        "version": "1.0",
        "background": { "service_worker": "worker.js" },
        "permissions": ["bookmarks", "downloads", "history", "identity", "management", "tts"],
    });
    let worker = format!(
        "const {{ bookmarks, downloads, history, identity, tts }} = chrome;
         const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
         const item = async (id) => (await sleep(1000), (await downloads.search({{ id }}))[0]);
         chrome.runtime.onInstalled.addListener(async () => console.log(JSON.stringify(await (async () => {{ {body} }})())));"
    );
    let project = Project::with_worker(&worker)
        .file("ext/manifest.json", manifest.to_string())
        .file("extsim.json", json!({ "responses": responses }).to_string());
    project.run("ext --json").exits(0).console()
}

fn result_of(responses: Value, body: &str) -> Value {
    serde_json::from_str(console_of(responses, body)[0].as_str().unwrap()).unwrap()
}

#[test]
fn a_download_follows_redirects_and_takes_the_servers_name_but_not_its_folders() {
    let disposition = "attachment; filename=\"../r.csv\"";
    let responses = json!([
        { "url": "https://a.test/get", "status": 302, "headers": { "location": "/file" } },
        { "url": "https://a.test/file", "text": "a,b", "headers": { "content-disposition": disposition } },
    ]);
    let item = result_of(responses, "return item(await downloads.download({ url: 'https://a.test/get' }))");
    let wanted = json!(["https://a.test/file", "/home/user/Downloads/_r.csv", "complete", 3]);
    assert_eq!(json!([item["finalUrl"], item["filename"], item["state"], item["fileSize"]]), wanted);
}

#[test]
fn a_paused_download_completes_only_once_it_is_resumed() {
    let body = "const id = await downloads.download({ url: 'data:,x' });
        await downloads.pause(id);
        const before = await item(id);
        await downloads.resume(id);
        return [before.state, (await item(id)).state];";
    assert_eq!(result_of(json!([]), body), json!(["in_progress", "complete"]));
}

#[test]
fn resuming_a_failed_download_tries_again() {
    let responses = json!([{ "url": "https://a.test/*", "error": "net::ERR_TIMED_OUT" }]);
    let body = "const id = await downloads.download({ url: 'https://a.test/f' }), states = [];
        downloads.onChanged.addListener(({ state }) => states.push(state.current));
        await item(id), await downloads.resume(id);
        return [(await item(id)).error, states];";
    let wanted = json!(["NETWORK_TIMEOUT", ["interrupted", "in_progress", "interrupted"]]);
    assert_eq!(result_of(responses, body), wanted);
}

#[test]
fn a_download_goes_on_when_no_name_is_suggested_in_time() {
    let body = "downloads.onDeterminingFilename.addListener(() => true);
        const id = await downloads.download({ url: 'data:,x' });
        await sleep(13_500);
        return [(await item(id)).state, (await item(id)).state];";
    assert_eq!(result_of(json!([]), body), json!(["in_progress", "complete"]));
}

#[test]
fn a_server_ends_a_sign_in_by_redirecting() {
    let id = result_of(json!([]), "return chrome.runtime.id");
    let landing = format!("https://{}.chromiumapp.org/cb?code=1", id.as_str().unwrap());
    let responses = json!([{ "url": "https://login.test/*", "status": 302, "headers": { "location": landing } }]);
    let body = "const flow = (interactive) => identity.launchWebAuthFlow({ url: 'https://login.test/', interactive });
        const urls = await Promise.all([false, false, true].map(flow));
        await sleep(1);
        return [urls, (await chrome.windows.getAll()).length];";
    assert_eq!(result_of(responses, body), json!([[landing, landing, landing], 1]));
}

#[test]
fn speech_takes_time_and_keeps_its_queue() {
    let body = "const start = Date.now(), heard = [];
        const onEvent = ({ type, charIndex }) => heard.push(`${Date.now() - start} ${type} ${charIndex}`);
        tts.speak('one two', { onEvent, rate: 2 });
        tts.speak('cut off', { onEvent, enqueue: true, desiredEventTypes: ['start', 'interrupted'] });
        await sleep(400), tts.stop(), await sleep(1000);
        return heard;";
    let wanted = ["0 start 0", "0 word 0", "150 word 4", "300 end 7", "300 start 0", "400 interrupted undefined"];
    assert_eq!(result_of(json!([]), body), json!(wanted));
}

#[test]
fn a_range_of_history_that_ends_now_has_what_was_just_visited() {
    let body = "await history.addUrl({ url: 'https://a.test/' });
        return (await history.search({ text: '', endTime: Date.now() })).length;";
    assert_eq!(result_of(json!([]), body), 1);
}

#[test]
fn bookmarks_that_nest_without_end_are_refused() {
    let body = "try { for (let parentId; ; ) parentId = (await bookmarks.create({ parentId })).id; }
        catch ({ message }) { return [message, (await bookmarks.getTree()).length]; }";
    assert_eq!(result_of(json!([]), body), json!(["extsim allows bookmarks to be nested 100 deep.", 1]));
}

#[test]
fn an_extension_that_disables_itself_runs_no_more() {
    let body = "console.log('before'), chrome.management.setEnabled(chrome.runtime.id, false), await sleep(1000);
        return 'after';";
    assert_eq!(console_of(json!([]), body), ["before"]);
}
