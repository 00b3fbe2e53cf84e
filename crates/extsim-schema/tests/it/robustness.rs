use std::rc::Rc;

use extsim_schema::{Function, Kind, MAX_DEPTH, Member, Refusal, Shape, root};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::arguments::stored;
use crate::guest::{Js, array, number, object};

const TABLE: &str = include_str!("../../data/api.tsv");

fn members(parent: &'static Member) -> Vec<&'static Member> {
    parent.children().iter().flat_map(|child| [vec![child], members(child)].concat()).collect()
}

fn functions() -> impl Iterator<Item = &'static Function> {
    let function = |member: &'static Member| if let Kind::Function(it) = member.kind() { Some(it) } else { None };
    members(root()).into_iter().filter_map(function)
}

fn value() -> impl Strategy<Value = Js> {
    let plain = vec![Shape::Undefined, Shape::Null, Shape::Boolean(true), Shape::Binary, Shape::Other];
    let leaf = prop_oneof![
        prop::sample::select(plain).prop_map(Js::Plain),
        prop::sample::select(vec![Js::Itself, Js::Throws, Js::Function("f"), Js::Plain(Shape::Array(u32::MAX))]),
        prop::num::f64::ANY.prop_map(number),
        (-2..3).prop_map(|integer: i32| number(integer.into())),
        ".{0,4}".prop_map(Js::Text),
    ];
    let key = prop::sample::select(vec!["url", "tabId", "target", "value", "name", "id", ""]);
    leaf.prop_recursive(3, 16, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(|items| Js::Array(Rc::new(items))),
            prop::collection::vec((key.clone().prop_map(String::from), inner), 0..3)
                .prop_map(|fields| Js::Object(Rc::new(fields))),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_function_accepts_or_explains_any_arguments(args in prop::collection::vec(value(), 0..4)) {
        for function in functions() {
            match function.parse(&args) {
                Ok(call) => prop_assert_eq!(call.args.len(), call.originals.len()),
                Err(Refusal::Invalid(message)) => prop_assert!(message.contains("nvocation"), "{message}"),
                Err(_) => {}
            }
        }
    }

    #[test]
    fn converting_twice_changes_nothing(value in value()) {
        if let Ok(once) = stored(object([("key", value)])) {
            let twice = extsim_schema::function("storage.local.set").unwrap().parse(&[&once]);
            prop_assert_eq!(&twice.unwrap().args[0], &once);
        }
    }
}

#[test]
fn every_row_of_the_table_is_reachable() {
    let keys: Vec<_> = TABLE.lines().filter_map(|row| Some(row.split_once('\t')?.0)).collect();
    let mut paths: Vec<_> = members(root()).iter().map(|member| member.path()).collect();
    paths.sort_unstable();
    assert_eq!(paths, Vec::from_iter(keys.iter().copied().filter(|key| !key.starts_with(['#', '$']))));
}

#[test]
fn what_lies_below_the_depth_limit_is_dropped() {
    let deep = (0..MAX_DEPTH * 3).fold(number(1.0), |inner, _| array([inner]));
    let text = stored(object([("deep", deep)])).unwrap()["deep"].to_string();
    assert_eq!(text, format!("{}null{}", "[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH)));
}

#[test]
fn values_that_are_cheap_in_script_and_huge_as_json_are_refused() {
    assert_eq!(stored(object([("sparse", Js::Plain(Shape::Array(u32::MAX)))])), Err(Refusal::TooLarge));
    let shared = (0..60).fold(Js::Text("x".repeat(1 << 20)), |inner, _| array([inner.clone(), inner]));
    assert_eq!(stored(object([("shared", shared)])), Err(Refusal::TooLarge));
}
