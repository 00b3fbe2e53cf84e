use crate::support::extension;
use extsim::shake::{Cause, ExtensionSubject, Shrinker, Step, Story, Subject, Trial};
use extsim::{Decision, Entry, Failure, FailureKind, Location, Options};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

/// Fails all the time with messages that tell the time, so that any difference between two runs shows.
fn noisy() -> ExtensionSubject {
    let manifest = json!({
        "action": { "default_popup": "popup.html" },
        "commands": { "go": { "description": "Go" } },
        "content_scripts": [{ "matches": ["https://a.test/*"], "js": ["talk.js"] }],
    });
    let worker = "chrome.runtime.onMessage.addListener((text, _, respond) => {
            fetch('https://a.test/').catch(() => {}).then(() => chrome.storage.local.get()).then(respond);
            return true;
        });
        chrome.commands.onCommand.addListener(() => console.assert(false, `command at ${Date.now()}`));";
    let talk = "const talk = () => chrome.runtime.sendMessage(1).then(() => console.assert(false, `${Date.now()} ${Math.random()}`));
        addEventListener('click', talk); setTimeout(talk, 700); talk();";
    let popup = "<button>Go</button><input aria-label=Name><script src=talk.js></script>";
    ExtensionSubject::new(
        extension(manifest, &[("worker.js", worker), ("talk.js", talk), ("popup.html", popup)]),
        Options::default,
    )
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Number(u8);

impl Step for Number {
    fn simpler(&self) -> Vec<Number> {
        (0..self.0).map(Number).collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_stored_story_of_any_run_repeats_it(seed: u32) {
        let subject = noisy();
        let explored = subject.explore(seed);
        let stored: Story<_> = serde_json::from_str(&serde_json::to_string(&explored.story).unwrap()).unwrap();
        let repeated = subject.perform(stored.trial());
        prop_assert_eq!(&repeated.story, &explored.story);
        let entries = |run: extsim::shake::Run<_>| run.sightings.into_iter().map(|it| it.entry).collect::<Vec<Entry>>();
        prop_assert_eq!(entries(repeated), entries(explored));
    }

    #[test]
    fn no_hop_takes_over_50_ms_and_no_load_over_10_s(seed: u32) {
        for departure in noisy().explore(seed).story.departures.iter().filter(|it| it.key.decision == Decision::Latency) {
            let is_network = departure.key.lane.ends_with("load") || departure.key.lane.contains("request");
            prop_assert!(departure.answer <= if is_network { 10_000 } else { 50 }, "{departure:?}");
        }
    }

    #[test]
    fn shrinking_leaves_only_what_the_failure_needs(before in prop::collection::vec(0..20u8, 0..12), between in prop::collection::vec(0..20u8, 0..12)) {
        let steps = [before, vec![15], between, vec![19]].concat().into_iter().map(Number).collect();
        let fails = |Trial { seed, steps, .. }: Trial<Number>| {
            let has_two_large = steps.iter().filter(|it| it.0 >= 10).count() >= 2;
            has_two_large.then_some(Story { seed, steps, departures: Vec::new() })
        };
        let shrunk = Shrinker::new(Story { seed: 0, steps, departures: Vec::new() }, 600).finish(fails);
        prop_assert_eq!(shrunk.steps, [Number(10), Number(10)]);
    }
}

#[test]
fn failures_that_differ_only_in_their_data_have_one_cause() {
    let cause = |message: &str, line| {
        let location = Some(Location { url: "chrome-extension://a/worker.js".into(), line, column: 1 });
        Cause::of(&Failure { kind: FailureKind::UnhandledRejection, message: message.into(), location, stack: None })
    };
    assert_eq!(cause("No tab with id: 4.", 1), cause("No tab with id: 17.", 1));
    assert_eq!(cause("Cannot access \"http://a.test/\".", 1), cause("Cannot access \"https://b.test/x\".", 1));
    assert_ne!(cause("No tab with id: 4.", 1), cause("No tab with id: 4.", 2));
    assert_ne!(cause("No tab with id: 4.", 1), cause("No window with id: 4.", 1));
}
