mod bindings;
mod builtins;
mod fibers;
mod lifetimes;
mod limits;
mod scripts;
mod tasks;

use extsim_kernel::Failure;
use extsim_realm::{Engine, Limits, Outcome, Realm, RealmOptions, run_script, to_string};

const URL: &str = "https://a.test/main.js";

fn realm() -> Realm {
    realm_in(&Engine::new(Limits::default()))
}

fn realm_in(engine: &Engine) -> Realm {
    engine.realm(RealmOptions::default()).unwrap()
}

fn run(realm: &Realm, source: &str) -> Outcome<String> {
    realm.enter(|ctx| to_string(&run_script(ctx, URL, source)?))
}

/// The value of a task that must have no problems.
#[track_caller]
fn clean<T>(outcome: Outcome<T>) -> T {
    assert!(outcome.problems.is_empty(), "{:?}", outcome.problems);
    outcome.value.unwrap()
}

#[track_caller]
fn eval(realm: &Realm, source: &str) -> String {
    clean(run(realm, source))
}

/// The one problem of a task.
#[track_caller]
fn failure<T>(mut outcome: Outcome<T>) -> Failure {
    assert_eq!(outcome.problems.len(), 1, "{:?}", outcome.problems);
    outcome.problems.remove(0).failure
}

#[track_caller]
fn thrown(realm: &Realm, source: &str) -> String {
    failure(run(realm, source)).message
}

fn place(failure: &Failure) -> Option<(&str, u32)> {
    failure.location.as_ref().map(|location| (location.url.as_str(), location.line))
}
