use crate::support::extension;
use extsim::driver::{ControlKind, DriverError, ElementAction, InputError, Locator, PageId};
use extsim::{Event, Options, Simulation};
use serde_json::json;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const SCRIPT: &str = "
    document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<button id=inner>Inner</button>';
    document.querySelector('x-safe').attachShadow({ mode: 'closed' }).innerHTML = '<button>Secret</button>';
    for (const type of ['click', 'change']) {
        addEventListener(type, (event) => console.log(type, event.composedPath()[0].id));
    }
    addEventListener('keydown', (event) => console.log(event.key));";

fn popup(body: &str) -> (Simulation, Receiver<String>) {
    let html = format!("<!doctype html><body>{body}<script src=popup.js></script>");
    let files = [("worker.js", ""), ("popup.html", &html), ("popup.js", SCRIPT)];
    let extension = extension(json!({ "action": { "default_popup": "popup.html" } }), &files);
    let (sender, logged) = mpsc::channel();
    let mut simulation = Simulation::new(extension, Options::default(), move |entry| match entry.event {
        Event::Console { text, .. } => sender.send(text).unwrap(),
        Event::Error(failure) => panic!("{}", failure.message),
        _ => {}
    });
    simulation.install();
    simulation.open_popup();
    simulation.run_for(Duration::ZERO);
    (simulation, logged)
}

const FORM: &str = r#"
    <button id=add><img alt=Add></button> <button id=a>Drop</button> <button id=b:1>Drop</button>
    <button disabled>Off</button> <button style="display: none">Gone</button> <button id=icon></button>
    <label>Your name <input id=name></label> <input readonly aria-label=Fixed> <a id=help href=#help>Help <b>me</b></a>
    <span id=says>Dark</span> <input id=dark type=checkbox aria-labelledby=says data-testid=theme>
    <select id=size title=Size><option>S<option disabled>M<option value=l>Large</select>
    <x-card></x-card> <x-safe></x-safe> <details><summary id=more>More</summary><button>Folded</button></details>"#;

#[test]
fn controls_are_the_usable_ones_and_each_locator_finds_its_own() {
    let (mut simulation, logged) = popup(FORM);
    let controls = simulation.controls(&PageId::Popup);
    let descriptions: Vec<_> = controls.iter().map(|control| control.description.as_str()).collect();
    let expected = [
        r#"the "Add" button"#,
        r#"the "Drop" button (#a)"#,
        r#"the "Drop" button (2 of 2)"#,
        "the #icon button",
        r#"the "Your name" text field"#,
        r#"the "Help me" link"#,
        r#"the "Dark" checkbox"#,
        r#"the "Size" list"#,
        r#"the "Inner" button"#,
        "the #more button",
    ];
    assert_eq!(descriptions, expected);
    assert_eq!(controls[7].kind, ControlKind::Select { options: vec!["S".into(), "Large".into()] });
    for control in controls {
        let locator = serde_json::from_value(json!(control.locator)).unwrap();
        simulation.act_on(&PageId::Popup, &locator, &ElementAction::Click).unwrap();
    }
    let clicked: Vec<_> = logged.try_iter().filter_map(|it| Some(it.strip_prefix("click ")?.to_owned())).collect();
    assert_eq!(clicked, ["add", "a", "b:1", "icon", "name", "help", "dark", "size", "inner", "more"]);
}

#[test]
fn locators_find_by_text_label_test_id_and_through_open_shadow_roots() {
    let (mut simulation, logged) = popup(FORM);
    let cases = [
        (Locator::new().css("x-card > button"), "inner"),
        (Locator::new().css("x-card").role("button"), "inner"),
        (Locator::new().text("help me"), "help"),
        (Locator::new().text("drop").nth(-1), "b:1"),
        (Locator::new().label("your NAME"), "name"),
        (Locator::new().role("button").has(Locator::new().alt_text("Add")), "add"),
    ];
    for (locator, id) in cases {
        simulation.act_on(&PageId::Popup, &locator, &ElementAction::Click).unwrap();
        assert_eq!(logged.try_recv().unwrap(), format!("click {id}"), "{locator}");
    }
    simulation.act_on(&PageId::Popup, &Locator::new().test_id("theme"), &ElementAction::SetChecked(true)).unwrap();
    simulation.act_on(&PageId::Popup, &Locator::new().title("Size"), &ElementAction::SelectOption("l".into())).unwrap();
    simulation.press(&PageId::Popup, "x").unwrap();
    assert_eq!(logged.try_iter().collect::<Vec<_>>(), ["click dark", "change dark", "change size", "x"]);
}

#[test]
fn an_action_that_cannot_be_done_says_why() {
    let (mut simulation, _logged) = popup(FORM);
    let mut click = |page, locator| simulation.act_on(&page, &locator, &ElementAction::Click).unwrap_err();
    assert_eq!(click(PageId::Popup, Locator::new().text("Gone")), InputError::Hidden.into());
    assert_eq!(click(PageId::Popup, Locator::new().text("Off")), InputError::Disabled.into());
    assert_eq!(click(PageId::Popup, Locator::new().role("buton")), InputError::BadRole("buton".into()).into());
    assert_eq!(click(PageId::SidePanel, Locator::new().css("a")), DriverError::PageClosed(PageId::SidePanel));
    assert_eq!(
        click(PageId::Popup, Locator::new().text("Secret")).to_string(),
        r#"no element matches getByText("Secret")"#
    );
    assert_eq!(
        click(PageId::Popup, Locator::new().role(("button", "drop"))).to_string(),
        r#"getByRole("button", { name: "drop" }) matches 2 elements, and must match one:
  <button id="a">Drop</button>
  <button id="b:1">Drop</button>"#
    );
}
