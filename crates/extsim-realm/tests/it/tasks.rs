use crate::{URL, clean, eval, failure, place, realm, realm_in, run, thrown};
use extsim_kernel::FailureKind;
use extsim_realm::rquickjs::{Function, Object};
use extsim_realm::{Engine, Limits, Verdict, caller_location, checkpoint, function, report, run_script, set_reporter};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn an_exception_comes_with_its_value_place_and_stack() {
    let realm = realm();
    let outcome =
        run(&realm, "function fail() {\n  throw Object.assign(new TypeError('no'), { code: 7 });\n}\nfail();");
    let value = outcome.problems[0].value.clone().unwrap();
    assert_eq!(clean(realm.enter(|ctx| value.get::<Object>(ctx)?.get::<_, i32>("code"))), 7);
    let failure = failure(outcome);
    assert_eq!((failure.kind, place(&failure)), (FailureKind::UncaughtException, Some((URL, 2))));
    assert!(failure.stack.unwrap().starts_with(&format!("TypeError: no\n    at fail ({URL}:2:")));
}

#[test]
fn a_thrown_string_has_a_place() {
    let realm = realm();
    eval(&realm, "new Error('never thrown')");
    let failure = failure(run(&realm, "\n\nString(1); throw 'plain'"));
    assert_eq!((failure.message.as_str(), place(&failure)), ("plain", Some((URL, 3))));
}

#[test]
fn a_quoted_stack_is_not_the_errors_own() {
    let source = "const error = new Error('x\\n    at https://b.test/other.js:9:9'); error.stack; throw error";
    assert_eq!(place(&failure(run(&realm(), source))), Some((URL, 1)));
}

#[test]
fn describing_runs_no_script() {
    let realm = realm();
    eval(&realm, "var ran = false, trap = () => { ran = true; }");
    for (value, message) in [
        ("null", "null"),
        ("Symbol('s')", "Symbol(s)"),
        ("'\\ud800!'", "\u{fffd}!"),
        ("new (class Mine {})", "#<Mine>"),
        ("{ message: 'text', toString: trap }", "#<Object>: text"),
        ("Object.defineProperties(new Error, { message: { get: trap }, stack: { get: trap } })", "#<Error>"),
        ("new Proxy(new Error, new Proxy({}, { get: trap }))", "#<Object>"),
        ("Object.create(new Proxy({}, new Proxy({}, { get: trap })))", "#<Object>"),
    ] {
        assert_eq!(thrown(&realm, &format!("throw {value}")), message);
    }
    assert_eq!(eval(&realm, "ran"), "false");
}

#[test]
fn only_rejections_left_unhandled_are_reported_in_order() {
    let source = "const late = Promise.reject('handled'); Promise.reject('one');
        (async () => { await 0; late.catch(() => {}); throw 'two'; })()";
    let problems = run(&realm(), source).problems;
    assert_eq!(problems.iter().map(|problem| &problem.failure.message).collect::<Vec<_>>(), ["one", "two"]);
    assert!(problems.iter().all(|it| it.failure.kind == FailureKind::UnhandledRejection && it.promise.is_some()));
}

#[test]
fn a_rejection_belongs_to_the_realm_of_its_promise() {
    let engine = Engine::new(Limits::default());
    let (first, second) = (realm_in(&engine), realm_in(&engine));
    eval(&second, "new Promise((resolve) => (globalThis.go = resolve)).then(() => { throw 1; })");
    let outcome = first.enter(|ctx| {
        ctx.globals().set("other", second.ctx(ctx).unwrap().globals())?;
        run_script(ctx, URL, "other.go()").map(drop)
    });
    assert_eq!(outcome.problems.iter().map(|problem| problem.realm).collect::<Vec<_>>(), [second.id()]);
}

#[test]
fn a_reporter_sees_exceptions_before_microtasks_and_may_excuse_them() {
    let realm = realm();
    eval(&realm, "var seen = []; function onError(value) { seen.push(value); if (value === 'again') throw 'inner'; }");
    clean(realm.enter(|ctx| {
        set_reporter(ctx, |ctx, uncaught| {
            ctx.globals().get::<_, Function>("onError")?.call::<_, ()>((&uncaught.value,))?;
            Ok(if uncaught.promise.is_some() { Verdict::Report } else { Verdict::Handled })
        });
        Ok(())
    }));
    assert_eq!(
        thrown(&realm, "Promise.reject('rejected'); queueMicrotask(() => seen.push('job')); throw 'thrown'"),
        "rejected"
    );
    assert_eq!(eval(&realm, "seen"), "thrown,job,rejected");
    let messages: Vec<_> = run(&realm, "throw 'again'").problems.into_iter().map(|it| it.failure.message).collect();
    assert_eq!(messages, ["inner", "again"]);
}

#[test]
fn a_checkpoint_runs_microtasks_only_on_an_empty_stack() {
    let realm = realm();
    let order = clean(realm.enter(|ctx| {
        ctx.globals().set(
            "checkpoint",
            function(ctx, "", 0, |call| {
                checkpoint(call.ctx());
                call.undefined()
            })?,
        )?;
        run_script(
            ctx,
            URL,
            "var order = ''; queueMicrotask(() => (order += 'job ')); checkpoint(); order += 'script '",
        )?;
        checkpoint(ctx);
        ctx.globals().get::<_, String>("order")
    }));
    assert_eq!(order, "script job ");
}

#[test]
fn a_task_goes_on_after_a_reported_error() {
    let outcome = realm().enter(|ctx| {
        report(ctx, run_script(ctx, URL, "throw 'first'").unwrap_err());
        extsim_realm::queue_microtask(ctx, &run_script(ctx, URL, "() => { throw 'second'; }")?.get()?)
    });
    assert_eq!(outcome.value, Some(()));
    assert_eq!(outcome.problems.iter().map(|it| &it.failure.message).collect::<Vec<_>>(), ["first", "second"]);
}

#[test]
fn the_callers_place_ignores_what_a_script_did_to_error() {
    let realm = realm();
    clean(realm.enter(|ctx| {
        ctx.globals()
            .set("line", function(ctx, "", 0, |call| call.returns(caller_location(call.ctx()).map(|it| it.line)))?)
    }));
    assert_eq!(eval(&realm, "Error.stackTraceLimit = 0; Error.prepareStackTrace = () => 1;\n[0].map(line)"), "2");
    assert_eq!(eval(&realm, "\n\neval('line()')"), "3");
    assert_eq!(clean(realm.enter(|ctx| Ok(caller_location(ctx)))), None);
}

#[test]
fn a_panic_in_a_native_function_reaches_the_embedder() {
    let engine = Engine::new(Limits::default());
    let realm = realm_in(&engine);
    clean(realm.enter(|ctx| ctx.globals().set("bug", function(ctx, "", 0, |_| panic!("a bug"))?)));
    let panic = catch_unwind(AssertUnwindSafe(|| run(&realm, "for (;;) try { bug(); } catch {}"))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a bug"));
    assert!(engine.death().is_some());
}
