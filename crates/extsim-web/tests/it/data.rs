//! Round trips and limits. The `web-*` conformance suites hold the examples.

use crate::support::{Fixture, WORKER_URL, run, url};
use extsim_realm::{Engine, Limits};
use extsim_web::Scope;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Two graphs are alike if one walk of each meets the same classes, contents and repeats.
const DESCRIBE: &str = "
    function describe(value, seen = new Map()) {
        if (typeof value === 'string') return JSON.stringify(value);
        if (Object(value) !== value) return typeof value + (Object.is(value, -0) ? '-0' : String(value));
        if (seen.has(value)) return '#' + seen.get(value);
        seen.set(value, seen.size);
        const parts =
            value instanceof Map || value instanceof Set ? [...value.entries()].flat()
            : ArrayBuffer.isView(value) ? [value.buffer, value.byteOffset, value.byteLength]
            : value instanceof ArrayBuffer ? [...new Uint8Array(value)]
            : value instanceof Error ? [value.message, value.cause, value.stack]
            : value instanceof RegExp ? [String(value)]
            : value.valueOf() !== value ? [value.valueOf()]
            : [value.length, ...Object.entries(value).flat()];
        return `${value.constructor.name}(${parts.map((part) => describe(part, seen))})`;
    }
    const root = {}, buffer = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8).buffer;
";

/// A string expression, with lone surrogates among its code units.
fn string() -> impl Strategy<Value = String> {
    let unit = prop_oneof![0..128u16, 0xd7f0..0xe010u16, any::<u16>()];
    prop::collection::vec(unit, 0..6).prop_map(|units| format!("String.fromCharCode(...{units:?})"))
}

fn value() -> BoxedStrategy<String> {
    let fixed = "undefined null true -0 NaN root buffer /a+/gy Object(7n) Array(3)".split(' ').map(String::from);
    let leaf = prop_oneof![
        prop::sample::select(fixed.collect::<Vec<_>>()),
        any::<f64>().prop_map(|number| format!("{number:e}")),
        any::<i128>().prop_map(|number| format!("{number}n")),
        any::<i32>().prop_map(|millis| format!("new Date({millis})")),
        ("Uint8Array|Int16Array|DataView", 0..3).prop_map(|(class, at)| format!("new {class}(buffer, {at} * 2, 2)")),
        string(),
    ];
    let nest = |inner: BoxedStrategy<String>| {
        (0..5, inner.clone(), inner, string()).prop_map(|(kind, a, b, text)| match kind {
            0 => format!("[{a}, , {b}]"),
            1 => format!("{{ [{text}]: {a}, b: {b} }}"),
            2 => format!("new Map([[{a}, {b}]])"),
            3 => format!("new Set([{a}, {b}])"),
            _ => format!("new RangeError({text}, {{ cause: {a} }})"),
        })
    };
    leaf.prop_recursive(4, 24, 2, nest).boxed()
}

/// What two expressions give, as JSON.
fn both(setup: &str, left: &str, right: &str) -> [String; 2] {
    let source = format!("{setup}; for (const side of [{left}, {right}]) console.log('%s', JSON.stringify(side))");
    run(&source).try_into().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_clone_is_like_its_original_and_shares_nothing_with_it(value in value()) {
        let setup = format!("{DESCRIBE} root.value = {value}; const seen = new Map(), copy = structuredClone(root)");
        let [original, copy] = both(&setup, "[describe(root, seen), 2 * seen.size]", "[
            describe(copy), (describe(copy, seen), seen.size)
        ]");
        prop_assert_eq!(original, copy);
    }

    #[test]
    fn text_survives_utf_8_wherever_the_stream_is_cut(text in string(), cut in 0..12) {
        let setup = format!("const text = {text}, bytes = new TextEncoder().encode(text);
            const decoder = new TextDecoder('utf-8', {{ fatal: true, ignoreBOM: true }})");
        let decoded = format!("decoder.decode(bytes.slice(0, {cut}), {{ stream: true }}) + decoder.decode(bytes.slice({cut}))");
        let [expected, decoded] = both(&setup, "text.toWellFormed()", &decoded);
        prop_assert_eq!(expected, decoded);
    }

    #[test]
    fn bytes_survive_base64(bytes in prop::collection::vec(any::<u8>(), 0..12)) {
        let [expected, decoded] = both(&format!("const text = String.fromCharCode(...{bytes:?})"), "text", "atob(btoa(text))");
        prop_assert_eq!(expected, decoded);
    }

    #[test]
    fn search_params_survive_a_url(name in string(), value in string()) {
        let setup = format!("const pair = [{name}, {value}], url = new URL('http://a.test/'); url.searchParams.append(...pair)");
        let [expected, parsed] = both(&setup, "[pair.map((text) => text.toWellFormed())]", "[...new URL(url).searchParams]");
        prop_assert_eq!(expected, parsed);
    }
}

#[test]
fn a_clone_needs_none_of_the_globals_that_a_script_can_replace() {
    let lines = run("
        const original = [new Map([[1, 2]]), new Set([3]), new DataView(new ArrayBuffer(4))];
        Map.prototype.set = Map.prototype.forEach = Set.prototype.add = Set.prototype.forEach = null;
        Map = Set = DataView = null;
        const [map, set, view] = structuredClone(original);
        console.log(JSON.stringify([...map, ...set, view.byteLength]));
    ");
    assert_eq!(lines, ["[[1,2],3,4]"]);
}

#[test]
fn getters_that_clone_without_end_overflow_the_stack_cleanly() {
    let lines = run("
        let value = { get next() { return structuredClone(value); } };
        for (let depth = 0; depth < 10; depth++) value = [value];
        try { structuredClone(value); } catch (error) { console.log(error.name); }
    ");
    assert_eq!(lines, ["RangeError"]);
}

#[test]
fn a_view_that_claims_to_be_its_own_buffer_is_refused() {
    let lines = run("
        const view = Object.defineProperty(new Uint8Array(1), 'buffer', { get: () => view });
        try { structuredClone(view); } catch (error) { console.log(error.name); }
    ");
    assert_eq!(lines, ["DataCloneError"]);
}

#[test]
fn randomness_repeats_with_the_seed() {
    let source = "console.log(crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(2)).join())";
    let lines = run(&format!("{source}; {source}"));
    assert_ne!(lines[0], lines[1]);
    assert_eq!(run(source), lines[..1]);
}

#[test]
fn the_rest_of_streams_and_subtle_crypto_is_unsupported_by_name() {
    for (source, name) in [
        ("new Blob().stream().getReader({ mode: 'byob' })", "ReadableStreamBYOBReader"),
        ("structuredClone(0, { transfer: [new WritableStream()] })", "transferring a WritableStream"),
        ("crypto.subtle.generateKey('RSA-PSS', true, ['sign'])", "RSA-PSS in crypto.subtle"),
        ("crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-384' }, true, ['sign'])", "P-384 in crypto.subtle"),
    ] {
        assert_eq!(run(source), [format!("unsupported: {name}")]);
    }
}

#[test]
fn data_that_grows_outside_the_heap_ends_at_the_step_limit() {
    for source in [
        "for (let blob = new Blob(['a']); ; ) blob = new Blob([blob, blob])",
        "structuredClone(Array(100_000).fill('a'.repeat(1_000_000)))",
        "for (const form = new FormData(), text = 'a'.repeat(1_000_000); ; ) form.append('a', text)",
        "new Blob(Array(2 ** 32 - 1))",
    ] {
        let engine = Engine::new(Limits { steps: 1_000_000, ..Limits::default() });
        let lines = Fixture::new(&engine, Scope::service_worker(url(WORKER_URL))).run(source);
        assert!(lines[0].contains("steps"), "{source} gave {lines:?}");
    }
}
