use crate::support::run;

#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (arguments, expected) in cases {
        assert_eq!(run(&format!("console.log({arguments})")), [*expected], "{arguments}");
    }
}

#[test]
fn values_are_printed_on_one_line() {
    assert_prints(&[
        ("'a \"b\"', -0, 1n, null, undefined, Symbol('s')", "a \"b\" -0 1n null undefined Symbol(s)"),
        ("{ a: [1, , 'x\\n'], 'b-c': {} }", r#"{a: [1, empty, "x\n"], "b-c": {}}"#),
        ("new (class Point { x = 1 }), function named() {}, () => {}", "Point {x: 1} [Function named] [Function]"),
        ("new Map([['k', new Set([1])]]), new Uint8Array(3)", r#"Map(1) {"k" => Set(1) {1}} Uint8Array [0, 0, 0]"#),
        ("new Date(0), new Date(NaN), /a/g, Object(1)", "1970-01-01T00:00:00.000Z Invalid Date /a/g Number(1)"),
        ("new TypeError('t'), new DOMException('d', 'AbortError')", "TypeError: t AbortError: d"),
        ("Promise.resolve(1), new Promise(() => {})", "Promise {1} Promise {<pending>}"),
        ("new URL('http://a.test'), indexedDB", "URL(\"http://a.test/\") IDBFactory {}"),
    ]);
}

#[test]
fn printing_runs_none_of_the_scripts_code() {
    assert_prints(&[
        ("{ get a() { throw 1 }, toString() { throw 1 } }", "{a: [Getter], toString: [Function toString]}"),
        ("new Proxy({ a: 1 }, new Proxy({}, { get() { throw 1 } }))", "Proxy({a: 1})"),
        ("Object.create(new Proxy({}, new Proxy({}, { get() { throw 1 } })))", "{}"),
        ("((made) => (made.revoke(), made.proxy))(Proxy.revocable({}, {}))", "Proxy(revoked)"),
    ]);
}

#[test]
fn cycles_depth_and_size_are_bounded() {
    assert_prints(&[("((a) => (a.a = a))({})", "{a: [Circular]}"), ("[[[[[[1]]]]]]", "[[[[[[…]]]]]]")]);
    assert!(run("console.log(new Array(2 ** 32 - 1))")[0].ends_with("empty, … 4294967195 more]"));
    let wide = run("let a = 0; for (let i = 0; i < 5; i++) a = Array(100).fill(a); console.log(a)");
    assert!(wide[0].len() < 10_000);
}

#[test]
fn format_specifiers_take_the_following_arguments() {
    assert_prints(&[
        ("'%s=%d, %i, %f%%', 'a', '4.5', 6.7, '1.5x', 'rest'", "a=4, 6, 1.5% rest"),
        ("'%cstyled %o %O', 'color: red', 'a', [1]", "styled \"a\" [1]"),
        ("'%s %s %z', 'one'", "one %s %z"),
        ("'100%% %s'", "100%% %s"),
    ]);
}

#[test]
fn only_a_failed_assertion_is_a_failure() {
    let lines = run("console.error('e'); console.assert(1, 'a'); console.assert(0, 'got %d', 2); console.assert()");
    assert_eq!(
        lines,
        ["e", "FailedAssertion: Assertion failed: got 2", "FailedAssertion: Assertion failed: console.assert"]
    );
}

#[test]
fn counters_and_timers_go_by_label_and_virtual_time() {
    let lines = run("
        console.count(); console.count('a'); console.count(); console.countReset(); console.count();
        console.time('t');
        setTimeout(() => { console.timeLog('t', 'so far'); console.timeEnd('t'); console.timeEnd('t') }, 25)");
    let expected =
        ["default: 1", "a: 1", "default: 2", "default: 1", "t: 25 ms so far", "t: 25 ms", "Timer 't' does not exist"];
    assert_eq!(lines, expected);
}
