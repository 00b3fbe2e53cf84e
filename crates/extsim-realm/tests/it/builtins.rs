use crate::{clean, eval, realm};
use extsim_realm::{Engine, Limits, RealmOptions, Sources, new_date, run_script};
use std::cell::Cell;
use std::rc::Rc;

/// Each read of the clock takes half a millisecond.
struct Ticking(Cell<f64>);

impl Sources for Ticking {
    fn now(&self) -> f64 {
        self.0.replace(self.0.get() + 0.5)
    }

    fn random(&self) -> f64 {
        0.25
    }
}

#[test]
fn time_and_randomness_come_from_the_sources() {
    let realm = Engine::new(Limits::default()).realm(RealmOptions::new(Rc::new(Ticking(Cell::new(1000.0))))).unwrap();
    assert_eq!(
        eval(&realm, "[Date.now(), +new Date(), Date().slice(0, 24), Math.random()]"),
        "1000,1000,Thu Jan 01 1970 00:00:01,0.25"
    );
    assert_eq!(eval(&realm, "while (Date.now() < 1100); Date.now()"), "1100");
}

#[test]
fn the_default_sources_repeat() {
    let source = "[Math.random(), Math.random() === Math.random(), Date.now()]";
    assert_eq!(eval(&realm(), source), eval(&realm(), source));
    assert!(eval(&realm(), source).ends_with(",false,0"));
}

#[test]
fn a_date_made_in_rust_leads_to_the_same_class() {
    let realm = realm();
    clean(realm.enter(|ctx| ctx.globals().set("date", new_date(ctx, 0.0)?)));
    assert_eq!(eval(&realm, "[date.constructor.now(), date.constructor === Date]"), "0,true");
}

#[test]
fn weak_things_are_never_collected() {
    let engine = Engine::new(Limits::default());
    let realm = crate::realm_in(&engine);
    eval(
        &realm,
        "var cleaned = false, ref = new WeakRef({ x: 1 }), registry = new FinalizationRegistry(() => (cleaned = true)); registry.register({}, 1)",
    );
    engine.collect_garbage();
    assert_eq!(eval(&realm, "[ref.deref().x, typeof performance]"), "1,undefined");
    assert_eq!(eval(&realm, "cleaned"), "false");
}

#[test]
fn what_only_quickjs_has_is_gone() {
    let source = "['chunks' in [].values(), 'transferToImmutable' in new ArrayBuffer(), this]";
    assert_eq!(eval(&realm(), source), "false,false,[object Object]");
}

#[test]
fn a_prepared_stack_is_left_alone() {
    let source = "Error.prepareStackTrace = (_, sites) => sites; new Error().stack[0].getLineNumber()";
    assert_eq!(eval(&realm(), source), "1");
}

#[test]
fn local_time_is_utc() {
    let source = "const date = new Date(2024, 0, 31, 23); date.setHours(24, 30); date.setMonth(6);
        [date.toISOString(), date.getDate(), date.getDay(), date.getHours(), date.getYear()]";
    assert_eq!(eval(&realm(), source), "2024-07-01T00:30:00.000Z,1,1,0,124");
}

#[test]
fn the_language_suite_agrees_with_chromium() {
    let read =
        |path| std::fs::read_to_string(format!("{}/../../conformance/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let host = "var lines = [], console = { log: (line) => lines.push(line) }, installed;
        var importScripts = () => {}, setTimeout = importScripts, clearTimeout = importScripts;
        var chrome = { runtime: { id: 'the-id', onInstalled: { addListener: (listener) => (installed = listener) } } };";
    let realm = Engine::new(Limits::default()).realm(RealmOptions::default().refuse_eval("Refused.")).unwrap();
    for source in [host, &read("probe.js"), &read("suites/language/worker.js"), "installed()"] {
        clean(realm.enter(|ctx| run_script(ctx, "chrome-extension://the-id/worker.js", source).map(drop)));
    }
    let printed = eval(&realm, "lines.filter((line) => line !== 'DONE').join('\\n')");
    assert_eq!(printed.lines().collect::<Vec<_>>(), read("suites/language/expected.txt").lines().collect::<Vec<_>>());
}

#[test]
fn the_processs_time_zone_changes_nothing() {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    let output = tests.args(["local_time_is_utc", "the_language_suite"]).env("TZ", "XYZ-5:45").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 2 passed"), "{printed}");
}

#[test]
fn work_on_the_date_prototype_waits_until_date_is_touched() {
    let realm = realm();
    clean(realm.enter(|ctx| extsim_realm::with_date_prototype(ctx, |ctx, _| ctx.globals().set("finished", true))));
    assert_eq!(eval(&realm, "[typeof finished, typeof Date, typeof finished]"), "undefined,function,boolean");
}

#[test]
fn matches_are_recorded_only_once_a_script_names_a_static() {
    let realm = realm();
    assert_eq!(eval(&realm, "var plain = /a/.exec; '$1' in RegExp"), "false");
    assert_eq!(eval(&realm, "[/(b)/.test('abc'), RegExp.$1, /a/.exec === plain]"), "true,b,false");
}

#[test]
fn columns_count_utf16_units_whatever_comes_before() {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config { cases: 40, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let column = |comment: &str| {
        let source = format!("// é\n/* {comment} */ missing(); /* 字 */");
        crate::failure(crate::run(&realm(), &source)).location.unwrap().column
    };
    let checked = runner.run(&"[aé字😀 ]{0,12}", |comment| {
        assert_eq!(column(&comment), column(&"a".repeat(comment.encode_utf16().count())));
        Ok(())
    });
    checked.unwrap();
}
