use crate::{URL, clean, eval, failure, place, realm, realm_in, run, thrown};
use extsim_kernel::{Failure, FailureKind};
use extsim_realm::{Engine, Limits, RealmOptions, function, run_script};
use std::time::Duration;

const SMALL: Limits = Limits { steps: 300_000, memory: 64 << 20, real_time: None };
const LITTLE_MEMORY: Limits = Limits { steps: u64::MAX, memory: 4 << 20, real_time: None };

#[track_caller]
fn exceeded(limits: Limits, source: &str, start: &str) -> Failure {
    let outcome = run(&realm_in(&Engine::new(limits)), source);
    assert_eq!(outcome.value, None, "{source}");
    let failure = failure(outcome);
    assert_eq!(failure.kind, FailureKind::LimitExceeded, "{source}");
    assert!(failure.message.starts_with(start), "{source}: {failure:?}");
    failure
}

#[test]
fn every_endless_loop_ends_at_its_place() {
    for source in [
        "for (;;);",
        "for (;;) try { for (;;); } catch {} finally { continue; }",
        "for (;;) new Promise(() => { for (;;); })",
        "for (;;) Promise.resolve({ get then() { for (;;); } })",
        "(function again() { Promise.resolve({ then() { again(); for (;;); } }) })()",
        "async function* spin() { for (;;); } for (;;) spin().next()",
        "for (;;) (async () => { for (;;); })()",
        "(async () => { await 0; for (;;); })()",
        "(async () => { for (;;) await 0; })()",
        "(async (done) => { for (;;) { await done; if (!done) break; if (!done) break; } })(Promise.resolve())",
        "(function again() { Promise.resolve().then(again); })()",
        "(function again() { queueMicrotask(again); })()",
        "(function again() { try { again(); } catch { again(); } })()",
        "for (;;) Promise.reject(1)",
        "for (;;) Math.random()",
        "while (Date.now() < 5);",
        "for (;;) 'x'.repeat(1e6)",
        "/(a+)+$/.test('a'.repeat(60) + '!')",
        "[...{ [Symbol.iterator]: () => ({ next: () => ({}) }) }]",
        "new Array(2 ** 32 - 1).join('')",
        "new Array(2 ** 32 - 1).sort()",
        "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
    ] {
        let failure = exceeded(SMALL, &format!("\n\n{source}"), "Step limit exceeded");
        // QuickJS records no line for a statement that cannot throw.
        let line = if source.replace("(;;)", "").contains('(') { 3 } else { 1 };
        assert_eq!(place(&failure), Some((URL, line)), "{source}");
    }
}

#[test]
fn an_endless_loop_names_its_script_whatever_it_did_to_error() {
    for source in [
        "Error.stackTraceLimit = 0; for (;;);",
        "Error.prepareStackTrace = () => { for (;;); }; for (;;) new Error()",
        "Error.prepareStackTrace = () => 1; new Promise(() => { for (;;); })",
    ] {
        let failure = exceeded(SMALL, source, "Step limit exceeded");
        assert!(place(&failure) == Some((URL, 1)) || failure.message.ends_with(URL), "{source}: {failure:?}");
    }
}

#[test]
fn every_allocation_bomb_is_reported_with_its_script() {
    for bomb in [
        "for (const all = []; ; ) all.push({})",
        "for (const all = []; ; ) all.push(new Array(1000).fill(1))",
        "for (let list; ; ) list = { list }",
        "for (const all = new Map(); ; ) all.set(all.size, String(all.size))",
        "new ArrayBuffer(1e9)",
        "'x'.repeat(1e8)",
        "JSON.parse('[' + '{},'.repeat(6e5) + '0]')",
    ] {
        for source in [
            bomb.to_owned(),
            format!("try {{ {bomb} }} catch {{}}"),
            format!("for (;;) try {{ {bomb} }} catch {{}}"),
            format!("(async () => {{ await 0; {bomb} }})().catch(() => {{}})"),
        ] {
            let failure = exceeded(LITTLE_MEMORY, &source, "Memory limit exceeded");
            assert!(place(&failure) == Some((URL, 1)) || failure.message.ends_with(URL), "{source}: {failure:?}");
        }
    }
}

#[test]
fn garbage_does_not_count_against_memory() {
    let realm = realm_in(&Engine::new(LITTLE_MEMORY));
    assert_eq!(eval(&realm, "let i = 0; for (; i < 2e5; i++) { const cycle = {}; cycle.cycle = cycle; } i"), "200000");
}

#[test]
fn a_dead_engine_says_so_and_runs_nothing() {
    let engine = Engine::new(SMALL);
    let (first, second) = (realm_in(&engine), realm_in(&engine));
    assert_eq!(engine.death(), None);
    let death = failure(run(&first, "Promise.resolve().then(() => 1); for (;;);"));
    assert_eq!(engine.death().as_ref(), Some(&death));
    assert_eq!(failure(second.enter::<()>(|_| unreachable!("the engine is dead"))), death);
    assert_eq!(engine.realm(RealmOptions::default()).err().unwrap().0, death);
    assert_eq!(eval(&realm(), "1"), "1");
}

#[test]
fn no_memory_for_a_realm_is_an_error() {
    let dead = Engine::new(Limits { memory: 1, ..SMALL }).realm(RealmOptions::default()).err().unwrap();
    assert!(dead.to_string().starts_with("Memory limit exceeded"));
}

#[test]
fn each_task_has_its_own_steps() {
    let realm = realm_in(&Engine::new(SMALL));
    for _ in 0..10 {
        assert_eq!(eval(&realm, "for (var i = 0; i < 50_000; i++); i"), "50000");
    }
}

#[test]
fn the_same_code_stops_at_the_same_step() {
    let count = || {
        let engine = Engine::new(SMALL);
        let realm = realm_in(&engine);
        let turns = std::rc::Rc::new(std::cell::Cell::new(0));
        let counter = turns.clone();
        let outcome = realm.enter(|ctx| {
            let turn =
                extsim_realm::closure(ctx, "turn", 0, move |call| call.returns(counter.replace(counter.get() + 1)));
            ctx.globals().set("turn", turn?)?;
            // The first run compiles this, and the second finds it in the cache.
            run_script(ctx, URL, "(async () => { for (;;) await new Date(turn()).toJSON() })()").map(drop)
        });
        (turns.get(), engine.steps(), failure(outcome))
    };
    let first = count();
    assert!(first.0 > 100);
    assert_eq!(std::thread::spawn(count).join().unwrap(), first);
}

#[test]
fn a_timeout_ends_a_loop_after_await() {
    let engine = Engine::new(Limits { steps: u64::MAX, real_time: Some(Duration::from_millis(50)), ..SMALL });
    let realm = realm_in(&engine);
    assert!(thrown(&realm, "(async () => { await 0; for (;;); })()").contains("timed out after 50ms"));
}

#[test]
fn recursion_is_a_range_error_on_any_thread() {
    let depth = || {
        let realm = realm();
        clean(realm.enter(|ctx| {
            ctx.globals().set("readX", function(ctx, "", 0, |call| call.this().get::<rquickjs::Object>()?.get("x"))?)
        }));
        for source in [
            "(function down() { down(); })()",
            "({ get x() { return this.x; } }).x",
            "Object.defineProperty({}, 'x', { get: readX }).x",
            "JSON.stringify(Array.from({ length: 2e5 }).reduce((inner) => [inner], []))",
            "JSON.parse('['.repeat(1e6))",
        ] {
            assert_eq!(thrown(&realm, source), "RangeError: Maximum call stack size exceeded", "{source}");
        }
        eval(&realm, "(function down(n) { try { return down(n + 1); } catch { return n; } })(0)")
            .parse::<u32>()
            .unwrap()
    };
    let on_a_small_stack = std::thread::Builder::new().stack_size(128 << 10).spawn(depth).unwrap().join().unwrap();
    assert!(on_a_small_stack > 9_000, "{on_a_small_stack}");
    assert_eq!(depth(), on_a_small_stack);
}

#[test]
fn deeply_nested_source_is_an_error() {
    assert!(thrown(&realm(), &"(".repeat(1_000_000)).contains("Maximum call stack size exceeded"));
}

#[test]
fn engines_can_call_each_other() {
    let (outer, inner) = (realm(), realm());
    let overflow = "(function down() { down(); })()";
    let message = clean(outer.enter(|_| Ok(clean(inner.enter(|_| Ok(run(&outer, "1 + 1").value))))));
    assert_eq!(message.as_deref(), Some("2"));
    let outcome = outer.enter(|_| Ok(clean(inner.enter(|_| Ok(run(&outer, overflow).value)))));
    assert!(failure(outcome).message.starts_with("RangeError"));
}
