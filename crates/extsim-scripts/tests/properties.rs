//! The examples are in js/test/harness, where they go through the npm package.

use extsim_scripts::{Executor, Injection, Options, Place, Runtime, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn options(options: Value) -> Options {
    Options::from_json(&options).unwrap()
}

fn data() -> impl Strategy<Value = Value> {
    let fraction = any::<i32>().prop_map(|whole| json!(f64::from(whole) + 0.25));
    let leaf = prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), fraction, ".*".prop_map(Value::from)];
    leaf.prop_recursive(4, 32, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((".{0,4}", inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// A delay, whether it is in the main world, and which timer of that world its callback clears.
fn timers() -> impl Strategy<Value = Vec<(u8, bool, usize)>> {
    prop::collection::vec((0..4u8, any::<bool>(), 0..12usize), 0..12)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn json_data_comes_back_unchanged(value in data()) {
        let identity = Injection::function("it => it", &json!([value]).to_string()).unwrap();
        let mut report = Executor::new(options(json!({}))).execute(&identity, None, None).unwrap();
        prop_assert_eq!(serde_json::from_str::<Value>(report.finished.remove(0).result.unwrap().get()).unwrap(), value);
    }

    #[test]
    fn timers_fire_by_deadline_then_registration_however_time_is_divided(timers in timers(), step in 1..5u8) {
        let mut runtime = Runtime::new(options(json!({ "clock": true, "console": true })));
        for (index, (delay, is_main, clears)) in timers.iter().enumerate() {
            let place = Place::new("page", if *is_main { World::Main } else { World::Isolated }).unwrap();
            let callback = format!("() => {{ clearTimeout(ids[{clears}]); console.log({index}, Date.now()) }}");
            let source = format!("(globalThis.ids ??= [])[{index}] = setTimeout({callback}, {delay})");
            let report = runtime.evaluate(&place, &json!({ "source": source })).unwrap();
            prop_assert!(report.loss.is_none());
        }
        let mut fired = Vec::new();
        while runtime.now() < Some(4) {
            runtime.start_advance(step.into()).unwrap();
            while let Some(report) = runtime.step().unwrap() {
                fired.extend(report.console.into_iter().map(|line| line.text));
            }
            runtime.stop_clock();
        }

        let (mut queue, mut expected): (Vec<_>, Vec<_>) = (timers.into_iter().enumerate().collect(), Vec::new());
        queue.sort_by_key(|(_, (delay, ..))| *delay);
        while !queue.is_empty() {
            let (index, (delay, is_main, clears)) = queue.remove(0);
            queue.retain(|(other, (_, world, _))| (*other, *world) != (clears, is_main));
            expected.push(format!("{index} {delay}"));
        }
        prop_assert_eq!(fired, expected);
    }
}
