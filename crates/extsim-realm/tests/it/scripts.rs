use crate::{URL, clean, eval, failure, place, realm, run, thrown};
use extsim_kernel::FailureKind;
use extsim_realm::{Chunk, Engine, Limits, ModuleKind, ModuleLoader, Outcome, Realm, RealmOptions};
use extsim_realm::{load_module, load_module_source, set_module_loader};
use std::rc::Rc;

struct Files(&'static [(&'static str, &'static str)]);

impl ModuleLoader for Files {
    fn resolve(&self, specifier: &str, _referrer: &str) -> Result<String, String> {
        specifier.strip_prefix("./").map(|name| format!("https://a.test/{name}")).ok_or(format!("bare {specifier}"))
    }

    fn load(&self, url: &str, _kind: ModuleKind) -> Result<String, String> {
        let file = self.0.iter().find(|(name, _)| url.strip_prefix("https://a.test/") == Some(name));
        file.map(|(_, text)| text.to_string()).ok_or(format!("no {url}"))
    }

    fn allow_dynamic_import(&self) -> Result<(), String> {
        if self.0.is_empty() { Err("import() is disallowed".into()) } else { Ok(()) }
    }
}

fn without_eval() -> Realm {
    Engine::new(Limits::default()).realm(RealmOptions::default().refuse_eval("Refused.")).unwrap()
}

fn with_files(files: &'static [(&str, &str)]) -> Realm {
    let realm = without_eval();

    clean(realm.enter(|ctx| {
        set_module_loader(ctx, Rc::new(Files(files)));
        Ok(())
    }));
    realm
}

fn run_main(realm: &Realm) -> Outcome<()> {
    realm.enter(|ctx| load_module(ctx, URL)?.run(ctx))
}

#[test]
fn classic_scripts_are_sloppy_and_share_their_top_level() {
    let realm = without_eval();
    eval(&realm, "let a = 1; class B {}; implicit = 2; function f(x) { return x; }");
    assert_eq!(eval(&realm, "[a, B.name, implicit, this.a, f]"), "1,B,2,,function f(x) { return x; }");
    assert!(thrown(&realm, "let a").starts_with("SyntaxError"));
}

#[test]
fn files_run_as_they_are_saved() {
    for source in ["\u{feff}1", "#!/usr/bin/env node\n1", "\u{feff}#!/bin/x\r\n1\r\n", "'\0'.length", "<!-- old\n1"] {
        assert_eq!(eval(&realm(), source), "1", "{source:?}");
    }
}

#[test]
fn a_syntax_error_is_the_realms_own_and_has_its_place() {
    let realm = without_eval();
    let outcome = run(&realm, "1;\nlet x = ;");
    let error = outcome.problems[0].value.clone().unwrap();
    clean(realm.enter(|ctx| ctx.globals().set("error", error.value(ctx)?)));
    assert_eq!(eval(&realm, "error instanceof SyntaxError"), "true");
    assert_eq!(place(&failure(outcome)), Some((URL, 2)));
}

#[test]
fn the_same_text_at_another_url_is_another_script() {
    for url in ["https://a.test/one.js", "https://a.test/two (2).js"] {
        let outcome = realm().enter(|ctx| extsim_realm::run_script(ctx, url, "null.x").map(drop));
        assert_eq!(place(&failure(outcome)), Some((url, 1)));
    }
}

#[test]
fn refused_eval_throws_and_leaves_functions_whole() {
    let realm = without_eval();
    let kinds = ["() => {}", "async () => {}", "function* () {}", "async function* () {}"];
    let by_constructor = kinds.map(|kind| format!("new ({kind}).constructor('1')"));
    for source in by_constructor.iter().map(String::as_str).chain(["eval('1')", "(0, eval)('1')", "Function('1')"]) {
        assert_eq!(thrown(&realm, source), "EvalError: Refused.", "{source}");
    }
    let facts =
        "[eval(5), Array instanceof Function, Array.constructor === Function, (async () => {}).constructor.name,
        Function.prototype === Object.getPrototypeOf(Array), /a/.test('a'), JSON.parse('1')]";
    assert_eq!(eval(&realm, facts), "5,true,true,AsyncFunction,true,true,1");
    assert_eq!(eval(&crate::realm(), "(function (x) { return eval('x') + Function('return 1')(); })(1)"), "2");
}

#[test]
fn a_chunk_runs_once_and_stays_out_of_stacks() {
    static CHUNK: Chunk = Chunk::new("fail.js", "(function inChunk() { throw new Error('x'); })");
    let realm = without_eval();
    assert!(clean(realm.enter(|ctx| Ok(CHUNK.load(ctx)? == CHUNK.load(ctx)?))));
    clean(realm.enter(|ctx| ctx.globals().set("fail", CHUNK.load(ctx)?)));
    let failure = failure(run(&realm, "\nfail()"));
    assert_eq!(place(&failure), Some((URL, 2)));
    assert!(!failure.stack.unwrap().contains("inChunk"));
    assert!(eval(&realm, "fail").contains("[native code]"));
}

#[test]
fn a_module_graph_runs_each_module_once() {
    let realm = with_files(&[
        (
            "main.js",
            "import { b } from './b.js'; import data from './d.json' with { type: 'json' };
            export const a = () => 'a'; globalThis.result = [b(), data.__proto__, import.meta.url];
            import('./b.js').then((again) => result.push(again.b === b));",
        ),
        ("b.js", "\u{feff}import { a } from './main.js'; export const b = () => a() + 'b';"),
        ("d.json", "\u{feff}{ \"__proto__\": \"own\" }"),
    ]);
    clean(run_main(&realm));
    clean(run_main(&realm));
    assert_eq!(eval(&realm, "result"), format!("ab,own,{URL},true"));
}

#[test]
fn a_broken_graph_fails_each_time_and_runs_nothing() {
    let realm = with_files(&[("ok.js", "globalThis.ran = true"), ("bad.js", "\nexport ;"), ("bad.json", "{")]);
    for (index, (import, start)) in [
        ("'./missing.js'", "TypeError: no https://a.test/missing.js"),
        ("'lodash'", "TypeError: bare lodash"),
        ("'./bad.js'", "SyntaxError"),
        ("'./bad.json' with { type: 'json' }", "SyntaxError"),
        ("'./bad.json' with { type: 'toml' }", "TypeError"),
        ("{ nothing } from './ok.js'", "SyntaxError"),
    ]
    .into_iter()
    .enumerate()
    {
        for _ in 0..2 {
            let (url, source) = (format!("{URL}#{index}"), format!("import './ok.js'; import {import};"));
            let message = failure(realm.enter(|ctx| load_module_source(ctx, &url, &source)?.run(ctx))).message;
            assert!(message.starts_with(start), "{import}: {message}");
        }
    }
    assert_eq!(eval(&realm, "typeof ran"), "undefined");
}

#[test]
fn what_a_module_throws_is_one_uncaught_exception() {
    for realm in [with_files(&[("main.js", "\nnull.x")]), with_files(&[("main.js", "await 0;\nnull.x")])] {
        let failure = failure(run_main(&realm));
        assert_eq!((failure.kind, place(&failure)), (FailureKind::UncaughtException, Some((URL, 2))));
    }
}

#[test]
fn top_level_await_is_found_before_anything_runs() {
    let realm =
        with_files(&[("waits.js", "export let é = 1, 日本 = 2; if (false) await 0;"), ("plain.js", "export let x")]);
    let tables = "import * as all from './plain.js'; export * from './plain.js'; export { x as y } from './plain.js';
        export default async () => { await all; };";
    for (rest, expected) in
        [("", false), ("await 0", true), ("import './waits.js'", true), ("import('./waits.js')", false)]
    {
        let (url, source) = (format!("{URL}#{rest}"), format!("{tables} {rest}"));
        let found = clean(realm.enter(|ctx| Ok(load_module_source(ctx, &url, &source)?.has_top_level_await())));
        assert_eq!(found, expected, "{rest}");
    }
}

#[test]
fn dynamic_import_is_up_to_the_loader() {
    assert_eq!(thrown(&with_files(&[]), "import('./a.js')"), "TypeError: import() is disallowed");
    assert_eq!(thrown(&realm(), "import('./a.js')"), "TypeError: Modules cannot be imported here");
    let realm = with_files(&[("a.json", "[1]")]);
    eval(&realm, "var got; import('./a.json', { with: { type: 'json' } }).then((module) => (got = module.default))");
    assert_eq!(eval(&realm, "got"), "1");
}
