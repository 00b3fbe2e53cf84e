use extsim_kernel::{Choices, Decision, Departure, Question, Random, Scheduler, Shuffle, Strategy, Time};
use proptest::prelude::{ProptestConfig, any, prop, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;
use std::time::Duration;

const MAX_LATENCY: Duration = Duration::from_millis(50);

/// Gives any legal answer to every question.
struct Wild(Random);

impl Strategy for Wild {
    fn answer(&mut self, question: &Question) -> u64 {
        self.0.up_to(question.max)
    }
}

fn wild(seed: u64) -> Choices {
    Choices::seeded(Wild(Random::new(seed, "test")))
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Ran {
    lane: usize,
    posted: usize,
    at: Time,
}

/// Posts one task for each entry of `lanes`: a few at first, then the next each time one runs.
fn run(lanes: &[usize], choices: Choices) -> (Vec<Ran>, Vec<Departure>) {
    let mut scheduler = Scheduler::new(choices);
    let mut script = lanes.iter().copied().enumerate();
    let mut post_next = |scheduler: &mut Scheduler<(usize, usize)>| {
        if let Some((posted, lane)) = script.next() {
            let handle = scheduler.lane(&format!("lane {lane}"), MAX_LATENCY);
            scheduler.post(handle, ["get", "set"][posted % 2], (lane, posted));
        }
    };
    (0..5).for_each(|_| post_next(&mut scheduler));
    let mut ran = Vec::new();
    while let Some((lane, posted)) = scheduler.next(Time::MAX) {
        ran.push(Ran { lane, posted, at: scheduler.now() });
        post_next(&mut scheduler);
    }
    (ran, scheduler.choices().departures().to_vec())
}

fn lanes_keep_their_order(ran: &[Ran]) -> bool {
    (0..4).all(|lane| ran.iter().filter(|task| task.lane == lane).is_sorted_by_key(|task| task.posted))
}

fn scripts() -> impl proptest::strategy::Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..4usize, 0..60)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn lanes_keep_their_order_under_any_choices(lanes in scripts(), seed in any::<u64>()) {
        let (ran, _) = run(&lanes, wild(seed));
        prop_assert_eq!(ran.len(), lanes.len());
        prop_assert!(lanes_keep_their_order(&ran));
        prop_assert!(ran.is_sorted_by_key(|task| task.at));
    }

    #[test]
    fn replaying_the_departures_repeats_the_run(lanes in scripts(), seed in any::<u64>()) {
        let original = run(&lanes, wild(seed));
        prop_assert_eq!(run(&lanes, Choices::replayed(original.1.clone())), original);
    }

    #[test]
    fn any_subset_of_the_departures_is_a_legal_run(lanes in scripts(), seed in any::<u64>(), keep in 2..5usize) {
        let (_, departures) = run(&lanes, wild(seed));
        let (ran, _) = run(&lanes, Choices::replayed(departures.into_iter().step_by(keep)));
        prop_assert_eq!(ran.len(), lanes.len());
        prop_assert!(lanes_keep_their_order(&ran));
    }

    #[test]
    fn the_calm_schedule_is_the_order_of_posting(lanes in scripts()) {
        let (ran, departures) = run(&lanes, Choices::calm());
        prop_assert!(ran.iter().enumerate().all(|(index, task)| task.posted == index && task.at == Time::ZERO));
        prop_assert!(departures.is_empty());
    }

    #[test]
    fn shuffling_adds_no_time(lanes in scripts(), seed in any::<u64>()) {
        let (ran, departures) = run(&lanes, Choices::seeded(Shuffle::new(seed)));
        prop_assert!(ran.iter().all(|task| task.at == Time::ZERO));
        prop_assert!(departures.iter().all(|departure| departure.key.decision == Decision::Rank));
    }
}

#[test]
fn shuffling_reaches_every_legal_order() {
    let order = |seed| run(&[0, 0, 1, 1], Choices::seeded(Shuffle::new(seed))).0.iter().map(|it| it.lane).collect();
    assert_eq!((0..200).map(order).collect::<BTreeSet<Vec<_>>>().len(), 6);
}

#[test]
fn timers_run_by_due_time_and_stop_at_the_deadline() {
    let mut scheduler = Scheduler::new(Choices::calm());
    let lane = scheduler.lane("timers", Duration::ZERO);
    let [_, _, cancelled, _] = [(30, 'a'), (10, 'b'), (10, 'c'), (10, 'd')]
        .map(|(due, task)| scheduler.post_at(Time::from_millis(due), lane, "timer", task));
    assert_eq!(scheduler.cancel(cancelled), Some('c'));
    assert_eq!(std::iter::from_fn(|| scheduler.next(Time::from_millis(29))).collect::<String>(), "bd");
    assert_eq!((scheduler.now(), scheduler.next_due()), (Time::from_millis(10), Some(Time::from_millis(30))));
}

#[test]
fn streams_of_one_seed_differ_and_repeat() {
    let draw = |stream| Random::new(7, stream).up_to(u64::MAX);
    assert_eq!(draw("worker"), draw("worker"));
    assert_ne!(draw("worker"), draw("tab 1"));
}
