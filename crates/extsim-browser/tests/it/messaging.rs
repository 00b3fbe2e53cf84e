//! Channels, driven as contexts drive them. The conformance suites cover what extensions see.

use extsim_browser::channel::{Notice, Payload, PortId, Purpose, Request, Target};
use extsim_browser::protocol::{Downstream, Upstream, WorkerReport};
use extsim_browser::{Browser, ContextId, Due, Effect, Input, Owner, Settings, UserAction};
use extsim_kernel::Time;
use extsim_package::{Extension, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const NO_RECEIVER: &str = "Could not establish connection. Receiving end does not exist.";

struct Bench {
    browser: Browser,
    worker: ContextId,
    content: ContextId,
    notices: Vec<(ContextId, PortId, Notice)>,
}

impl Bench {
    /// A worker whose script has not run yet, and a content script on a.test.
    fn new() -> Bench {
        let manifest = json!({
            "manifest_version": 3, "name": "Bench", "version": "1", "background": { "service_worker": "worker.js" },
        });
        let browser = Browser::new(Extension::from_manifest(manifest), Settings::default());
        let worker = Owner::Worker(1).main_world();
        let mut bench = Bench { browser, worker, content: worker, notices: Vec::new() };
        bench.handle(Input::User(UserAction::Install));
        bench.handle(Input::User(UserAction::OpenTab { url: "http://a.test/".parse().unwrap() }));
        bench
    }

    fn handle(&mut self, input: Input) {
        for effect in self.browser.handle(Time::ZERO, input) {
            match effect {
                Effect::Send { to, message: Downstream::Channel(id, notice) } => self.notices.push((to, id, notice)),
                Effect::Connect { owner: owner @ Owner::Document(_), .. } => {
                    self.content = ContextId { owner, world: World::Isolated };
                }
                Effect::Schedule { id, due: Due::Within(_), .. } => self.handle(Input::Wake(id)),
                _ => {}
            }
        }
    }

    fn send(&mut self, from: ContextId, message: Upstream) {
        self.handle(Input::Message { from, message });
    }

    fn run_worker_script(&mut self, succeeded: bool) {
        self.send(self.worker, Upstream::Worker(WorkerReport::Evaluated { succeeded }));
    }

    fn open(&mut self, opener: ContextId, number: u32, purpose: Purpose) -> PortId {
        let (id, target) = (PortId::Opened(number), Target::Extension(self.browser.extension().id().into()));
        self.send(opener, Upstream::Channel(id, Request::Open(target, purpose)));
        id
    }

    fn heard_by(&self, context: ContextId) -> Vec<String> {
        let describe = |(_, _, notice): &(_, _, Notice)| match notice {
            Notice::Offer { event, .. } => (*event).to_owned(),
            Notice::Answer { result, .. } => format!("{result:?}"),
            Notice::Message(payload) => payload.json().to_owned(),
            Notice::Disconnected { error } => error.unwrap_or("disconnected").to_owned(),
        };
        self.notices.iter().filter(|(to, ..)| *to == context).map(describe).collect()
    }
}

fn payload(json: &str) -> Payload {
    Payload::new(json).unwrap()
}

fn port() -> Purpose {
    Purpose::Port { name: String::new() }
}

#[test]
fn traffic_for_a_starting_worker_waits_and_keeps_its_order() {
    let mut bench = Bench::new();
    let content = bench.content;
    let id = bench.open(content, 1, port());
    bench.open(content, 2, Purpose::Message(payload("null")));
    bench.send(content, Upstream::Channel(id, Request::Post(payload("\"last words\""))));
    bench.send(content, Upstream::Closed);
    assert_eq!(bench.notices, []);

    bench.run_worker_script(true);
    let expected = ["runtime.onConnect", "runtime.onMessage", "\"last words\"", "disconnected"];
    assert_eq!(bench.heard_by(bench.worker), expected);
}

#[test]
fn a_worker_that_fails_to_start_is_no_receiver() {
    let mut bench = Bench::new();
    bench.open(bench.content, 1, port());
    bench.run_worker_script(false);
    assert_eq!(bench.heard_by(bench.content), [NO_RECEIVER]);
}

#[test]
fn a_bounced_offer_counts_as_a_refusal() {
    let mut bench = Bench::new();
    bench.run_worker_script(true);
    bench.open(bench.content, 1, port());
    let (to, id, offer) = bench.notices[0].clone();
    bench.send(to, Downstream::Channel(id, offer).bounce().unwrap());
    assert_eq!(bench.heard_by(bench.content), [NO_RECEIVER]);
}

#[test]
fn a_web_page_that_the_manifest_does_not_list_cannot_connect() {
    let mut bench = Bench::new();
    bench.run_worker_script(true);
    let page = bench.content.owner.main_world();
    bench.open(page, 1, port());
    assert_eq!(bench.heard_by(page), [NO_RECEIVER]);
    assert_eq!(bench.heard_by(bench.worker), [""; 0]);
}

fn any_reaction() -> impl Strategy<Value = Request> {
    prop::sample::select(vec![
        Request::Accept,
        Request::WillAnswer,
        Request::Leave,
        Request::Answer(Ok(payload("1"))),
        Request::Answer(Err("broken".into())),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_message_ends_exactly_once(reactions in prop::collection::vec((0..3usize, any_reaction()), 0..12)) {
        let mut bench = Bench::new();
        let (worker, opener) = (bench.worker, bench.content);
        bench.run_worker_script(true);
        for number in 0..3 {
            bench.open(opener, number, Purpose::Message(payload("null")));
        }
        for (index, request) in reactions {
            bench.send(worker, Upstream::Channel(bench.notices[index].1, request));
        }
        bench.send(worker, Upstream::Closed);

        let mut ended: Vec<_> = bench.notices.iter().filter(|it| it.0 == opener).map(|it| it.1).collect();
        ended.sort_unstable();
        prop_assert_eq!(ended, [0, 1, 2].map(PortId::Opened));
    }
}
