use crate::support::{Run, extension, run, verbose};
use extsim::{Choices, Decision, Question, Shuffle, Strategy};
use extsim_kernel::Random;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::collections::BTreeSet;

/// Three pages race to count their visits, and each numbers what it posts on a port.
const WORKER: &str = "
    chrome.runtime.onMessage.addListener((_message, sender, respond) => {
        chrome.storage.local.get({ visits: 0 }).then(async ({ visits }) => {
            await chrome.storage.local.set({ visits: visits + 1 });
            console.log('visit', visits + 1, sender.tab.id, Math.random(), Date.now());
            respond(visits + 1);
        });
        return true;
    });
    chrome.runtime.onConnect.addListener((port) => port.onMessage.addListener((n) => console.log(port.name, n)));";
const CONTENT: &str = "
    const port = chrome.runtime.connect({ name: location.host });
    for (const n of [1, 2]) port.postMessage(n);
    chrome.runtime.sendMessage('visit').then((count) => console.log('counted', count, crypto.getRandomValues(new Uint8Array(1))[0]));
    setTimeout(() => port.postMessage(3), 20);";
const HOSTS: [&str; 3] = ["a.test", "b.test", "c.test"];

/// Draws latencies as well as ranks.
struct Erratic(Random);

impl Strategy for Erratic {
    fn answer(&mut self, question: &Question) -> u64 {
        match question.decision {
            Decision::Rank => self.0.up_to(3),
            Decision::Latency => self.0.up_to(question.max),
            _ => 0,
        }
    }
}

fn race(choices: Choices) -> Run {
    let more = json!({ "content_scripts": [{ "matches": ["<all_urls>"], "js": ["content.js"] }] });
    let mut options = verbose();
    options.choices = choices;
    let urls = HOSTS.map(|host| format!("http://{host}/"));
    run(
        extension(more, &[("worker.js", WORKER), ("content.js", CONTENT)]),
        options,
        &urls.each_ref().map(|it| &**it),
        60,
    )
}

fn choices(seed: u64, adds_time: bool) -> Choices {
    if adds_time { Choices::seeded(Erratic(Random::new(seed, "test"))) } else { Choices::seeded(Shuffle::new(seed)) }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn replaying_a_runs_choices_repeats_its_timeline(seed: u64, adds_time: bool) {
        let first = race(choices(seed, adds_time));
        prop_assert!(!first.departures.is_empty());
        prop_assert_eq!(race(Choices::replayed(first.departures)).entries, first.entries);
    }

    #[test]
    fn a_port_keeps_its_order_under_any_choices(seed: u64, adds_time: bool) {
        let run = race(choices(seed, adds_time));
        prop_assert_eq!(run.errors(), Vec::<&str>::new());
        for host in HOSTS {
            let heard: Vec<_> = run.logged().into_iter().filter_map(|line| line.strip_prefix(host)).collect();
            prop_assert_eq!(heard, [" 1", " 2", " 3"]);
        }
    }
}

#[test]
fn shuffling_changes_the_order_and_adds_no_time() {
    let runs: Vec<Run> = (0..10).map(|seed| race(choices(seed, false))).collect();
    assert!(runs.iter().map(Run::logged).collect::<BTreeSet<_>>().len() > 1);
    let times: BTreeSet<u64> = runs.iter().flat_map(Run::timed).map(|(time, _)| time).collect();
    assert_eq!(times, BTreeSet::from([0, 20]));
}
