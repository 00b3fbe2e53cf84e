use crate::support::{Fixture, WORKER_URL, run, url};
use extsim_kernel::Event;
use extsim_package::World;
use extsim_realm::{Engine, Limits};
use extsim_web::{Page, Scope};

#[test]
fn exceptions_and_rejections_are_logged_and_the_run_goes_on() {
    let lines =
        run("Promise.reject(new RangeError('a')); setTimeout(() => { throw new DOMException('b', 'AbortError') })");
    assert_eq!(lines, ["UnhandledRejection: RangeError: a", "UncaughtException: AbortError: b"]);
}

#[test]
fn a_module_that_throws_is_one_failure() {
    let worker = Fixture::worker().with_file("main.js", "import './a.js'").with_file("a.js", "throw new Error('a')");
    assert!(!worker.guest.run_module(&url("main.js")));
    assert_eq!(worker.settle(), ["UncaughtException: Error: a"]);
}

#[test]
fn only_a_cancelled_event_silences_a_failure() {
    let lines = run("
        for (const type of ['error', 'unhandledrejection']) {
          addEventListener(type, (event) => (event.error ?? event.reason) === 'quiet' && event.preventDefault());
        }
        for (const word of ['quiet', 'loud']) { reportError(word); Promise.reject(word); }");
    assert_eq!(lines, ["UncaughtException: loud", "UnhandledRejection: loud"]);
}

#[test]
fn an_error_listener_that_throws_is_not_called_again() {
    let lines = run("onerror = () => { throw 'second' }; throw 'first'");
    assert_eq!(lines, ["UncaughtException: second", "UncaughtException: first"]);
}

#[test]
fn a_rejection_goes_to_the_realm_that_owns_it() {
    let (engine, page) = (Engine::new(Limits::default()), Page::new(url("http://a.test/"), ""));
    let [first, second] =
        [World::Main, World::Isolated].map(|world| Fixture::new(&engine, Scope::window(&page, world)));
    first.guest.run(|_| Ok(second.guest.run_script(page.url(), "Promise.reject('second')")));
    assert_eq!((first.settle(), second.settle()), (vec![], vec!["UnhandledRejection: second".to_owned()]));
}

#[test]
fn an_endless_loop_is_reported_once_and_ends_the_engine() {
    for source in ["for (;;);", "onerror = () => { for (;;); }; throw 'again'", "for (;;) console.log('again')"] {
        let worker = Fixture::worker();
        worker.guest.run_script(&url(WORKER_URL), &format!("setTimeout(() => console.log('late')); {source}"));
        let lines: Vec<_> = worker.settle().into_iter().filter(|line| !line.ends_with("again")).collect();
        assert!(matches!(&lines[..], [only] if only.starts_with("LimitExceeded")), "{source}: {lines:?}");
        assert!(worker.guest.is_dead());
    }
}

#[test]
fn the_unsupported_error_is_excused_as_itself_or_as_a_cause() {
    let lines = run("
        let error;
        try { indexedDB.open('a') } catch (caught) { error = caught }
        reportError(error);
        Promise.reject(new Error('outer', { cause: new Error('inner', { cause: error }) }));");
    assert_eq!(lines, ["unsupported: indexedDB.open"]);
}

#[test]
fn a_copy_of_the_unsupported_error_is_a_failure() {
    let lines = run("
        let error;
        try { new WebSocket('') } catch (caught) { error = caught }
        const loop = new Error('loop');
        loop.cause = loop;
        const clone = Object.defineProperties(new Error(), Object.getOwnPropertyDescriptors(error));
        for (const copy of [clone, Object.create(error), new error.constructor(error.message), loop]) reportError(copy);");
    assert_eq!(lines.iter().filter(|line| line.starts_with("UncaughtException")).count(), 4, "{lines:?}");
}

#[test]
fn an_unsupported_use_is_logged_once_with_its_place() {
    let worker = Fixture::worker();
    worker.guest.run_script(&url("a.js"), "\nfor (const _ of [1, 2]) try { cookieStore.get('a') } catch {}");
    let events = worker.host.events.take();
    let [Event::Unsupported { name, location: Some(place) }] = &events[..] else { panic!("{events:?}") };
    assert_eq!((name.as_str(), place.url.as_str(), place.line), ("cookieStore.get", "chrome-extension://test/a.js", 2));
}
