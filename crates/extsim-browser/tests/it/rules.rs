//! The index of a ruleset, against a plain scan.

use extsim_browser::rules::{Query, ResourceType, Ruleset};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::sync::Arc;
use url::Url;

const HOSTS: &[&str] = &["a.test", "ad.a.test", "b.test", "ads.com", "a.test.", "10.0.0.1"];
const DOMAINS: &[&str] = &["a.test", "ad.a.test", "B.test", "test", "com", "0.1"];
const PATH: &[&str] = &["ad", "Ad", "ads", "s", "js", "/", "/", ".", "?", "_", "%20", "="];
const FILTER: &[&str] = &["ad", "Ad", "s", "js", "a.test", "http", "/", "/", ".", "?", "_", "^", "^", "*", "20"];
const REGEX: &[&str] =
    &["ad", "Ad", "s?", "js", "/", "/", "\\.", ".", ".*", "^http", "$", "(s|/)", "[/]", "\\b", "[aA]d"];

fn text(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 1..=most).prop_map(|pieces| pieces.concat())
}

fn condition() -> impl Strategy<Value = Value> {
    let filter = (select(&["", "", "|", "||"][..]), text(FILTER, 4), select(&["", "", "|"][..]));
    let pattern = prop_oneof![
        3 => filter.prop_map(|(start, body, end)| json!({ "urlFilter": format!("{start}{body}{end}") })),
        2 => text(REGEX, 4).prop_map(|regex| json!({ "regexFilter": regex })),
        1 => Just(json!({})),
    ];
    let keys = select(&["requestDomains", "initiatorDomains", "topDomains", "excludedRequestDomains"][..]);
    let lists = prop::collection::vec((keys, prop::collection::vec(select(DOMAINS), 1..3)), 0..3);
    (pattern, lists, any::<bool>()).prop_map(|(mut condition, lists, is_case_sensitive)| {
        condition["isUrlFilterCaseSensitive"] = is_case_sensitive.into();
        lists.into_iter().for_each(|(key, domains)| condition[key] = domains.into());
        condition
    })
}

fn url() -> impl Strategy<Value = Url> {
    (select(HOSTS), text(PATH, 6)).prop_map(|(host, path)| format!("http://{host}/{path}").parse().unwrap())
}

fn file(conditions: impl IntoIterator<Item = Value>) -> Vec<u8> {
    let rule =
        |(condition, id): (Value, u32)| json!({ "id": id, "action": { "type": "block" }, "condition": condition });
    conditions.into_iter().zip(1..).map(rule).collect::<Value>().to_string().into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_index_finds_what_a_scan_finds(
        conditions in prop::collection::vec(condition(), 40..80),
        requests in prop::collection::vec((url(), prop::option::of(url()), select(HOSTS)), 40),
    ) {
        let set = Ruleset::parse(&file(conditions));
        let mut matches = 0;
        for (url, initiator, top) in &requests {
            let mut query = Query::new(url, ResourceType::Script, initiator.as_ref());
            query.top = Some(top);
            let scanned: Vec<_> = set.rules().iter().filter(|it| it.matches(&query)).map(|it| it.id()).collect();
            let found: Vec<_> = set.candidates(&query).filter(|it| it.matches(&query)).map(|it| it.id()).collect();
            prop_assert_eq!(&found, &scanned, "{}", url);
            matches += found.len();
        }
        prop_assert!(matches > 0);
    }
}

#[test]
fn a_request_meets_only_the_rules_that_name_part_of_it() {
    let conditions = (0..500).flat_map(|n| {
        [
            json!({ "urlFilter": format!("||host{n}.com^") }),
            json!({ "regexFilter": format!(r"^https://[a-z]+\.com/path{n}/") }),
            json!({ "requestDomains": [format!("host{n}.com")] }),
            json!({ "urlFilter": "|https:", "initiatorDomains": [format!("page{n}.com")] }),
        ]
    });
    let set = Ruleset::parse(&file(conditions));
    let [url, page] = ["https://www.host1.com/path2/", "https://page3.com/"].map(|it| Url::parse(it).unwrap());
    let met: Vec<_> = set.candidates(&Query::new(&url, ResourceType::Image, Some(&page))).map(|it| it.id()).collect();
    assert_eq!((set.rules().len(), met), (2000, vec![5, 7, 10, 16]));
}

#[test]
fn threads_share_the_ruleset_of_equal_files() {
    let load = |filter: &str| Ruleset::shared(&file([json!({ "urlFilter": filter })]).into());
    let [first, second] =
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| load("same"))).map(|it| it.join().unwrap()));
    assert!(Arc::ptr_eq(&first, &second));
    assert!(!Arc::ptr_eq(&first, &load("other")));
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let marked = ["\u{feff}".as_bytes(), &file([json!({})]), b"\r\n"].concat();
    assert_eq!(Ruleset::parse(&marked).rules().len(), 1);
}
