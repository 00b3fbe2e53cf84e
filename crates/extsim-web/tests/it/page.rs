use crate::support::{Fixture, url};
use extsim_package::World;
use extsim_realm::{Engine, Limits};
use extsim_web::{Page, Scope};

/// A page at `http://a.test/dir/`, with two worlds.
pub fn open(html: &str) -> (Page, [Fixture; 2]) {
    let (engine, page) = (Engine::new(Limits::default()), Page::new(url("http://a.test/dir/"), html));
    let worlds = [World::Main, World::Isolated].map(|world| Fixture::new(&engine, Scope::window(&page, world)));
    (page, worlds)
}

/// What a page's scripts log while it is parsed.
fn logged_by(html: &str) -> Vec<String> {
    let (page, [main, _]) = open(html);
    let main = main
        .with_file("http://a.test/dir/d.js", "console.log('d')")
        .with_file("http://a.test/base/b.js", "console.log('b')");
    while page.parse_further() {}
    main.settle()
}

#[test]
fn deferred_scripts_and_modules_follow_the_others_in_order() {
    let html = "<script type=module>console.log('m')</script><script defer src=d.js></script>\
                <script defer>console.log('a')</script><base href=/base/><SCRIPT src='b.js'>ignored</SCRIPT>";
    assert_eq!(logged_by(html), ["a", "b", "m", "d"]);
}

#[test]
fn markup_that_only_looks_like_a_script_does_not_run() {
    let html = "<!-- <script>a</script> --><template><script>b</script></template><textarea><script>c</script></textarea>\
                <script type=application/json>{}</script><script nomodule>d</script><noscript><script>e</script></noscript>\
                <script>console.log('<b>&amp;')</script><script>unclosed";
    assert_eq!(logged_by(html), ["<b>&amp;"]);
}

#[test]
fn an_inline_script_keeps_its_line_numbers() {
    let html = "<!doctype html>\r\n<p>\r\n<script>console.log(/:(\\d+):/.exec(new Error().stack)[1])</script>";
    assert_eq!(logged_by(html), ["3"]);
}

#[test]
fn the_title_is_parsed_in_its_turn_and_shared_by_the_worlds() {
    let (page, [main, isolated]) =
        open("<svg><title>no</title></svg><script>0</script><title> A &amp;\n B</title><title>no</title>");
    page.parse_further();
    assert_eq!(page.title(), "");
    page.parse_further();
    assert_eq!(main.run("console.log(document.title); document.title = 'C'; document.mine = 1"), ["A & B"]);
    assert_eq!(isolated.run("console.log(document.title, document.mine)"), ["C undefined"]);
    assert_eq!(page.title(), "C");
}

#[test]
fn loading_events_reach_every_world() {
    let (page, worlds) = open("");
    for world in &worlds {
        world.run(
            "
            const note = (event) => console.log(event.type, document.readyState, event.target === document);
            document.onreadystatechange = onload = note;
            addEventListener('DOMContentLoaded', note);
            document.addEventListener('load', note)",
        );
    }
    while page.parse_further() {}
    page.fire_dom_content_loaded();
    page.fire_load();
    let expected = [
        "readystatechange interactive true",
        "DOMContentLoaded interactive true",
        "readystatechange complete true",
        "load complete true",
    ];
    worlds.iter().for_each(|world| assert_eq!(world.settle(), expected));
}

#[test]
fn hiding_a_page_fires_one_event() {
    let (page, [main, _]) = open("");
    main.run("document.onvisibilitychange = () => console.log(document.visibilityState, document.hidden)");
    page.set_visible(false);
    page.set_visible(false);
    assert_eq!(main.settle(), ["hidden true"]);
}

#[test]
fn an_event_reaches_the_listeners_of_another_world() {
    let (_page, [main, isolated]) = open("");
    main.run("addEventListener('note', (event) => console.log(event.detail instanceof Array))");
    isolated.run("document.dispatchEvent(new CustomEvent('note', { bubbles: true, detail: [] }))");
    assert_eq!(main.settle(), ["true"]);
}

#[test]
fn a_window_is_its_own_top_and_knows_its_address() {
    let (_page, [main, _]) = open("");
    let lines = main.run(
        "console.log([self, top, parent].every((it) => it === window), location.pathname, document instanceof Node)",
    );
    assert_eq!(lines, ["true /dir/ true"]);
}
