//! docs/support.md comes from the code. `UPDATE_GENERATED=1` rewrites it.

use crate::project::repository;
use extsim::Feature;
use std::collections::BTreeMap;
use std::{env, fs};

const TABLE_HEAD: &str = "| Namespace | Functions | Events | Not simulated |\n| --- | --- | --- | --- |\n";

fn share(features: &[Feature], are_events: bool) -> String {
    let all: Vec<_> = features.iter().filter(|it| it.is_event == are_events).collect();
    let simulated = all.iter().filter(|it| it.is_simulated).count();
    if all.is_empty() { String::new() } else { format!("{simulated} of {}", all.len()) }
}

fn row(name: &str, features: &[Feature], missing: &str) -> String {
    format!("| {name} | {} | {} | {missing} |\n", share(features, false), share(features, true))
}

fn table() -> String {
    let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
    for feature in Feature::all() {
        by_namespace.entry(feature.name.split('.').next().unwrap()).or_default().push(feature);
    }
    let rows = by_namespace.iter().map(|(namespace, features)| {
        let short = |it: &Feature| format!("`{}`", it.name.split_once('.').map_or(it.name, |parts| parts.1));
        let missing: Vec<_> = features.iter().filter(|it| !it.is_simulated).map(short).collect();
        row(
            &format!("`{namespace}`"),
            features,
            &if missing.len() == features.len() { "all".into() } else { missing.join(", ") },
        )
    });
    rows.chain([row("Total", &Feature::all(), "")]).collect()
}

#[test]
fn the_support_table_is_current() {
    let file = repository().join("docs/support.md");
    let text = fs::read_to_string(&file).unwrap().replace('\r', "");
    let expected = format!("{}{TABLE_HEAD}{}", text.split(TABLE_HEAD).next().unwrap(), table());
    if env::var_os("UPDATE_GENERATED").is_some() {
        return fs::write(file, expected).unwrap();
    }
    assert!(text == expected, "docs/support.md is stale: run UPDATE_GENERATED=1 cargo test -p extsim-cli support");
}
