use crate::page::open;
use crate::support::Fixture;
use extsim_web::{InputError, Page, PageElement};

/// A loaded page, whose content script logs each event of these types as `type target`.
pub struct Watched {
    pub page: Page,
    pub main: Fixture,
    isolated: Fixture,
}

impl Watched {
    pub fn new(html: &str, types: &str) -> Watched {
        let (page, [main, isolated]) = open(html);
        while page.parse_further() {}
        page.fire_load();
        let log =
            "(event) => console.log(event.isTrusted ? type : 'untrusted', event.target.id || event.target.localName)";
        isolated.run(&format!("for (const type of '{types}'.split(' ')) addEventListener(type, {log}, true)"));
        Watched { page, main, isolated }
    }

    pub fn get(&self, selector: &str) -> PageElement {
        self.page.elements(selector).unwrap().remove(0)
    }

    pub fn heard(&self) -> String {
        self.isolated.settle().join(", ")
    }

    pub fn eval(&self, expression: &str) -> String {
        self.main.run(&format!("console.log(String({expression}))")).join("\n")
    }
}

#[test]
fn a_click_is_the_whole_pointer_mouse_and_focus_sequence() {
    let types =
        "pointerover mouseover pointermove mousemove pointerdown mousedown focus focusin pointerup mouseup click";
    let it = Watched::new("<button id=b><i id=i>Go</i></button>", types);
    it.get("i").click().unwrap();
    let expected = types.split(' ').map(|kind| format!("{kind} {}", if kind.starts_with("focus") { "b" } else { "i" }));
    assert_eq!(it.heard(), expected.collect::<Vec<_>>().join(", "));
    assert_eq!(it.eval("document.querySelector('button:hover:focus:not(:focus-visible, :active)').id"), "b");
}

#[test]
fn microtasks_run_between_the_listeners_of_a_users_click() {
    let it = Watched::new("<p>", "");
    it.main.run("for (const n of [1, 2]) addEventListener('click', () => (console.log(n), queueMicrotask(() => console.log('then'))))");
    it.get("p").click().unwrap();
    assert_eq!(it.main.settle(), ["1", "then", "2", "then"]);
}

#[test]
fn hovering_enters_and_leaves_only_what_differs() {
    let it = Watched::new(
        "<div id=d><p id=a><i id=i></i></p><p id=b></p></div>",
        "mouseout mouseleave mouseover mouseenter",
    );
    it.get("i").hover().unwrap();
    it.heard();
    it.get("#b").hover().unwrap();
    assert_eq!(it.heard(), "mouseout i, mouseleave i, mouseleave a, mouseover b, mouseenter b");
}

#[test]
fn a_cancelled_mousedown_keeps_the_focus_where_it_is() {
    let it = Watched::new(
        "<input id=a autofocus><button id=b onmousedown='return false'></button><p>",
        "blur click dblclick",
    );
    it.get("button").double_click().unwrap();
    assert_eq!(it.heard(), "click b, click b, dblclick b");
    it.get("p").click().unwrap();
    assert_eq!(it.heard(), "blur a, click p");
}

#[test]
fn an_element_that_goes_on_mousedown_gets_no_click() {
    let it = Watched::new("<div id=d><p id=p onmousedown='this.remove()'></div>", "mousedown mouseup click");
    it.get("p").click().unwrap();
    assert_eq!(it.heard(), "mousedown p, mouseup d");
}

#[test]
fn a_chord_presses_its_modifiers_around_its_key() {
    let it = Watched::new("", "");
    it.main.run(
        "onkeydown = onkeypress = onkeyup = (e) => console.log(e.type, e.key, e.code, e.which, e.ctrlKey, e.shiftKey)",
    );
    it.page.press("Control+k").unwrap();
    it.page.press("?").unwrap();
    let expected = [
        "keydown Control ControlLeft 17 true false",
        "keydown k KeyK 75 true false",
        "keyup k KeyK 75 true false",
        "keyup Control ControlLeft 17 false false",
        "keydown ? Slash 191 false true",
        "keypress ? Slash 63 false true",
        "keyup ? Slash 191 false true",
    ];
    assert_eq!(it.main.settle(), expected);
}

#[test]
fn tab_follows_tabindex_then_the_flat_tree() {
    let html = "<button id=b></button><button disabled></button><p id=a tabindex=1></p><p tabindex=-1></p>\
                <div id=host><template shadowrootmode=closed><slot></slot><a href></a></template><a id=c href></a></div>";
    let it = Watched::new(html, "focus");
    for chord in ["Tab", "Tab", "Tab", "Tab", "Shift+Tab"] {
        it.page.press(chord).unwrap();
    }
    assert_eq!(it.heard(), "focus a, focus b, focus c, focus host, focus c");
}

#[test]
fn enter_clicks_a_button_on_the_way_down_and_space_on_the_way_up() {
    let it = Watched::new("<button id=b autofocus></button>", "click keyup");
    it.page.type_text("\n ").unwrap();
    assert_eq!(it.heard(), "click b, keyup b, keyup b, click b");
}

#[test]
fn an_editable_region_takes_text_line_breaks_and_deletions() {
    let it = Watched::new("<div contenteditable><b>old</b></div>", "");
    it.get("div").focus().unwrap();
    it.page.type_text("!😀😀").unwrap();
    it.page.press("Backspace").unwrap();
    assert_eq!(it.eval("document.activeElement.innerHTML"), "<b>old!😀</b>");
    it.get("b").fill("<new>").unwrap();
    it.page.type_text("\nline").unwrap();
    assert_eq!(it.eval("document.activeElement.innerHTML"), "&lt;new&gt;<br>line");
}

#[test]
fn user_activation_passes_but_is_remembered() {
    let it = Watched::new("<p onclick='console.log(state())'>", "");
    it.main.run("state = () => String([navigator.userActivation.isActive, navigator.userActivation.hasBeenActive])");
    it.get("p").hover().unwrap();
    assert_eq!(it.eval("state()"), "false,false");
    it.get("p").click().unwrap();
    let lines = it.main.run("for (const delay of [4999, 5000]) setTimeout(() => console.log(state()), delay)");
    assert_eq!(lines, ["true,true", "true,true", "false,true"]);
}

#[test]
fn what_a_user_could_not_do_is_refused_with_the_reason() {
    let it = Watched::new(
        "<p hidden></p><fieldset disabled><input></fieldset><i></i><textarea readonly></textarea>",
        "click",
    );
    assert_eq!(it.get("p").click(), Err(InputError::Hidden));
    assert_eq!(it.get("input").fill("x"), Err(InputError::Disabled));
    assert_eq!(it.get("textarea").fill("x"), Err(InputError::WrongKind("editable")));
    assert_eq!(it.page.press("Ctrl+a"), Err(InputError::UnknownKey("Ctrl+a".into())));
    assert_eq!(it.page.elements("p[").err(), Some(InputError::BadSelector("p[".into())));
    let removed = it.get("i");
    it.main.run("document.querySelector('i').remove()");
    assert_eq!(removed.click(), Err(InputError::Detached));
    assert_eq!(it.heard(), "");
}

#[test]
fn only_an_event_that_nobody_can_cause_is_warned_of() {
    let it = Watched::new("", "");
    let listen = "for (const type of ['click', 'canplay', 'animationend', 'offline']) addEventListener(type, () => {})";
    assert_eq!(it.main.run(listen), ["warning: extsim never fires the \"offline\" event"]);
}

#[test]
fn a_listeners_error_belongs_to_its_own_world() {
    let it = Watched::new("", "");
    it.isolated.run("document.addEventListener('ping', () => { throw new Error('mine') })");
    assert_eq!(it.main.run("onerror = () => console.log('seen'); document.dispatchEvent(new Event('ping'))"), [""; 0]);
    assert!(it.heard().ends_with("Error: mine"));
}

#[test]
fn a_handler_attribute_that_the_policy_refuses_is_reported() {
    let policy = r#"<meta http-equiv=Content-Security-Policy content="script-src 'self'">"#;
    let it = Watched::new(&format!("{policy}<p onclick='console.log(1)'>"), "");
    it.get("p").click().unwrap();
    let report = "ScriptNotLoaded: The onclick attribute of a <p> did not run: it violates the content security policy";
    assert_eq!(it.main.settle(), [report]);
}
