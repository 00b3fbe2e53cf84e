use crate::support::{Fixture, run, url};
use extsim_realm::{Engine, Limits};
use extsim_web::Scope;

#[test]
fn the_seventh_nested_timer_waits_four_milliseconds() {
    let lines = run("(function step(times) {
        times.length < 8 ? setTimeout(() => step([...times, performance.now()])) : console.log(times)
    })([])");
    assert_eq!(lines, ["[0, 0, 0, 0, 0, 0, 4, 8]"]);
}

#[test]
fn an_interval_goes_on_after_it_throws() {
    let lines = run(
        "let ticks = 0; const id = setInterval(() => { if (++ticks == 2) clearInterval(id); throw performance.now() }, 10)",
    );
    assert_eq!(lines, ["UncaughtException: 10", "UncaughtException: 20"]);
}

#[test]
fn a_timer_that_is_already_due_can_be_cleared() {
    let lines =
        run("setTimeout(() => clearTimeout(2)); setTimeout(console.log, 0, 'b'); setTimeout(console.log, 0, 'c')");
    assert_eq!(lines, ["c"]);
}

#[test]
fn a_string_handler_runs_only_where_eval_does() {
    let source = "setTimeout('console.log(`ran`)')";
    assert!(matches!(&run(source)[..], [only] if only.starts_with("warning: A timer was refused")));
    let bare = Fixture::new(&Engine::new(Limits::default()), Scope::bare(url("a.js"), &["console", "setTimeout"]));
    assert_eq!(bare.run(source), ["ran"]);
}

#[test]
fn microtasks_run_between_listeners_only_when_no_script_fired_the_event() {
    let lines = run("
        const controller = new AbortController();
        for (const signal of [controller.signal, AbortSignal.timeout(1)]) {
          signal.addEventListener('abort', () => queueMicrotask(() => console.log('microtask')));
          signal.addEventListener('abort', () => console.log('listener'));
        }
        controller.abort()");
    assert_eq!(lines, ["listener", "microtask", "microtask", "listener"]);
}
