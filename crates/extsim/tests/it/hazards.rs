use crate::support::{Run, extension, run, run_worker};
use extsim::{Choices, Event, HazardKind, Options, Shuffle};
use serde_json::json;

fn hazards(run: &Run, wanted: HazardKind) -> Vec<&str> {
    assert_eq!(run.errors(), [""; 0]);
    let messages = run.entries.iter().filter_map(|entry| match &entry.event {
        Event::Hazard { kind, message, .. } if *kind == wanted => Some(message.as_str()),
        _ => None,
    });
    messages.collect()
}

/// Stores `initial` under `k`, and then runs `update(1)` and `update(2)` at once.
fn race(initial: &str, update: &str) -> Run {
    let source = format!(
        "const store = chrome.storage.local, sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
         async function update(n) {{ {update} }}
         store.set({{ k: {initial} }}).then(() => {{ update(1); update(2); }});"
    );
    run_worker(&source, 5)
}

const READ: &str = "let { k } = await store.get('k');";

#[test]
fn a_write_made_from_a_stale_read_is_a_lost_update() {
    for (initial, write) in [
        ("0", "store.set({ k: k + 1 })"),
        ("100", "k -= 10 * n; store.set({ k })"),
        ("0", "await sleep(n); await store.get('other'); store.set({ k: ++k })"),
        ("0", "await fetch('http://a.test/').catch(() => {}); store.set({ k: k + 1 })"),
        ("[]", "k.push(n); store.set({ k })"),
        ("[1, 2, 3]", "store.set({ k: k.filter((it) => it !== n) })"),
        ("{}", "store.set({ k: { ...k, [n]: true } })"),
        ("{ 1: 'a', 2: 'a', 3: 'a' }", "k[n] = 'b'; store.set({ k })"),
        ("{ hits: { a: 4, b: 9 } }", "k.hits.a++; store.set({ k })"),
        ("'[0]'", "store.set({ k: JSON.stringify([...JSON.parse(k), n]) })"),
    ] {
        assert_eq!(hazards(&race(initial, &format!("{READ} {write}")), HazardKind::LostUpdate).len(), 1, "{write}");
    }
}

#[test]
fn a_write_that_ignores_the_read_is_not() {
    for (initial, write) in [
        ("1", "store.set({ k: 2 })"),
        ("0", "store.set({ k: n })"),
        ("5", "store.set({ k: n === 1 ? k + 1 : 0 })"),
        ("0", "await sleep(n); store.set({ k: Date.now() })"),
        ("undefined", "store.set({ k: 1 })"),
        ("undefined", "store.set({ k: [n] })"),
        ("'a'", "store.set({ k: `a${n}` })"),
        ("false", "store.set({ k: true })"),
        ("['x']", "store.set({ k: [n] })"),
        ("['x']", "store.set({ k: n === 1 ? [...k, 'y'] : [] })"),
        ("{ user: 0, ok: true }", "store.set({ k: { user: n, ok: true } })"),
        ("{ a: 1 }", "store.set({ k: { [n]: 1 } })"),
    ] {
        assert_eq!(hazards(&race(initial, &format!("{READ} {write}")), HazardKind::LostUpdate), [""; 0], "{write}");
    }
}

#[test]
fn writes_of_one_copy_in_memory_lose_nothing() {
    let update = "const copy = await (self.loaded ??= store.get('k')); await sleep(n); copy.k++; store.set(copy)";
    assert_eq!(hazards(&race("0", update), HazardKind::LostUpdate), [""; 0]);
}

/// The worker and a page of the extension each count three times, through `guard`.
fn count_in_two_contexts(guard: &str, seed: u64) -> Run {
    let source = format!(
        "async function count() {{
           const {{ 'hits:12': hits }} = await chrome.storage.local.get({{ 'hits:12': 0 }});
           await chrome.storage.local.set({{ 'hits:12': hits + 1 }});
         }}
         let queue = Promise.resolve();
         if (!self.document) chrome.tabs.create({{ url: 'page.html' }});
         for (const delay of [0, 20, 40]) setTimeout(() => {{ {guard} }}, 20_000 - Date.now() % 20_000 + delay);
         setTimeout(async () => console.log((await chrome.storage.local.get())['hits:12']), 25_000);"
    );
    let files = [("worker.js", &*source), ("page.html", "<script src=worker.js></script>")];
    let mut options = Options::default();
    options.choices = Choices::seeded(Shuffle::new(seed));
    run(extension(json!({}), &files), options, &[], 60)
}

#[test]
fn a_counter_is_warned_of_exactly_when_it_comes_out_short() {
    let mut losses = 0;
    for seed in 0..12 {
        for guard in ["count()", "navigator.locks.request('k', count)", "if (!self.document) queue = queue.then(count)"]
        {
            let run = count_in_two_contexts(guard, seed);
            let is_short = run.logged()[0] != if guard.contains("queue") { "3" } else { "6" };
            let found = hazards(&run, HazardKind::LostUpdate);
            assert_eq!(!found.is_empty(), is_short, "{guard}, seed {seed}");
            assert!(!is_short || guard == "count()");
            assert!(found.iter().all(|it| it.contains("\"hits:*\" in storage.local") && it.contains("(worker.js:3:")));
            losses += usize::from(is_short);
        }
    }
    assert!(losses > 0);
}

#[test]
fn an_event_that_comes_before_its_listener_is_lost() {
    let late = |event: &str| {
        let source = format!(
            "chrome.alarms.get('a').then((it) => it ?? chrome.alarms.create('a', {{ periodInMinutes: 1 }}));
             setTimeout(() => chrome.{event}.addListener(() => {{}}), 10);"
        );
        run_worker(&source, 200)
    };
    for (event, place) in [("alarms.onAlarm", " (worker.js:2:"), ("runtime.onInstalled", ".")] {
        let run = late(event);
        let [message] = hazards(&run, HazardKind::LateListener)[..] else { panic!("{:?}", run.entries) };
        let expected = format!("chrome.{event} was lost: it came before the worker added its listener{place}");
        assert!(message.starts_with(&expected), "{message}");
    }
    assert_eq!(hazards(&late("tabs.onCreated"), HazardKind::LateListener), [""; 0]);
}

#[test]
fn only_a_pending_timer_is_lost_with_the_worker() {
    let source =
        "setTimeout(() => {}, 1000);\nclearTimeout(setTimeout(() => {}, 45000));\nsetTimeout(() => {}, 45000);";
    let run = run_worker(source, 60);
    let [message] = hazards(&run, HazardKind::LostTimer)[..] else { panic!("{:?}", run.entries) };
    assert!(message.contains("setTimeout will never fire (worker.js:3:"), "{message}");
    let line = json!(run.entries.last());
    assert_eq!((&line["type"], &line["hazard"]), (&json!("warning"), &json!("lost-timer")));
}
