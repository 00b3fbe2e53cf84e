use crate::support::{Run, extension, run};
use extsim::{CannedResponse, Event, Options, Simulation};
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const PAGE: &str = "<body><script src=page.js></script>";

/// Runs a script in a page of the extension's own.
fn in_own_page(script: &str, options: Options) -> Run {
    let files = [("worker.js", "chrome.tabs.create({ url: 'page.html' })"), ("page.html", PAGE), ("page.js", script)];
    run(extension(json!({}), &files), options, &[], 60)
}

fn warnings(run: &Run) -> Vec<&str> {
    let events = run.entries.iter().map(|entry| &entry.event);
    events.filter_map(|event| if let Event::Warning { message } = event { Some(&**message) } else { None }).collect()
}

#[test]
fn frames_that_nest_without_end_stop_at_a_limit() {
    let script = "const depth = Number(location.search.slice(1));
        document.body.append(Object.assign(document.createElement('iframe'), { src: `?${depth + 1}` }));
        onload = () => console.log(depth)";
    let run = in_own_page(script, Options::default());
    assert_eq!(run.logged(), (0..=20).rev().map(|depth| depth.to_string()).collect::<Vec<_>>());
    assert_eq!(warnings(&run), ["An iframe was not loaded: extsim allows 200 frames in a page, nested 20 deep."]);
}

#[test]
fn removed_frames_are_freed() {
    let script = "let count = 0;
        const timer = setInterval(() => {
            const frame = document.body.appendChild(document.createElement('iframe'));
            frame.contentWindow.ballast = new ArrayBuffer(1 << 20);
            frame.remove();
            if (++count === 100) clearInterval(timer), console.log('done');
        }, 10)";
    let mut options = Options::default();
    options.limits.memory = 48 << 20;
    let run = in_own_page(script, options);
    assert_eq!((run.logged(), run.errors()), (vec!["done"], vec![]));
}

#[test]
fn a_frame_can_remove_itself_and_its_timers_end() {
    let script = "if (frameElement) {
            setTimeout(() => console.log('late'), 10);
            frameElement.remove();
            console.log(closed);
        } else {
            document.body.append(Object.assign(document.createElement('iframe'), { src: '?inner' }));
            onload = () => console.log(length);
        }";
    let run = in_own_page(script, Options::default());
    assert_eq!((run.logged(), run.errors()), (vec!["true", "0"], vec![]));
}

#[test]
fn a_frame_that_goes_past_a_limit_does_not_hold_back_its_parent() {
    let script = "document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://a.test/' }));
        onload = () => console.log('loaded')";
    let mut options = Options::default();
    options.limits.steps = 1_000_000;
    let html = [("content-type", "text/html")].into_iter().collect();
    options.network.add_response(CannedResponse::new("http://a.test/", 200, html, *b"<script>for (;;);</script>"));
    let run = in_own_page(script, options);
    assert_eq!((run.logged(), run.errors()), (vec!["loaded"], vec![]));
}

#[test]
fn a_link_opens_its_target() {
    let script = "console.log(location.search || 'first', opener);
        if (!location.search) {
            document.body.innerHTML = '<a href=?second target=_blank></a>';
            document.links[0].click();
        }";
    assert_eq!(in_own_page(script, Options::default()).logged(), ["first null", "?second null"]);
}

#[test]
fn the_popup_and_the_side_panel_run_while_they_are_open() {
    let manifest = json!({ "action": { "default_popup": "page.html?popup" }, "side_panel": { "default_path": "page.html?panel" } });
    let script = "onpageshow = onpagehide = ({ type }) => console.log(type, location.search)";
    let extension = extension(manifest, &[("worker.js", ""), ("page.html", PAGE), ("page.js", script)]);
    let entries = Rc::new(RefCell::new(Vec::new()));
    let sink = entries.clone();
    let mut simulation = Simulation::new(extension, Options::default(), move |entry| sink.borrow_mut().push(entry));
    let steps: [fn(&mut Simulation); 7] = [
        Simulation::install,
        Simulation::open_side_panel,
        Simulation::open_popup,
        Simulation::close_popup,
        Simulation::open_popup,
        |simulation| simulation.open_tab("http://a.test/".parse().unwrap()),
        Simulation::close_side_panel,
    ];
    for step in steps {
        step(&mut simulation);
        simulation.run_for(Duration::from_secs(1));
    }
    let expected = [
        (1000, "pageshow ?panel"),
        (2000, "pageshow ?popup"),
        (3000, "pagehide ?popup"),
        (4000, "pageshow ?popup"),
        (5000, "pagehide ?popup"),
        (6000, "pagehide ?panel"),
    ];
    assert_eq!(Run { entries: entries.take(), departures: Vec::new() }.timed(), expected);
}

#[test]
fn a_removed_frames_listeners_on_its_parent_end_with_it() {
    let script = "if (frameElement) {
            parent.addEventListener('note', ({ detail }) => console.log(detail));
        } else {
            const frame = Object.assign(document.createElement('iframe'), { src: '?inner' });
            document.body.append(frame);
            onload = () => {
                dispatchEvent(new CustomEvent('note', { detail: 'before' }));
                frame.remove();
                dispatchEvent(new CustomEvent('note', { detail: 'after' }));
            };
        }";
    assert_eq!(in_own_page(script, Options::default()).logged(), ["before"]);
}
