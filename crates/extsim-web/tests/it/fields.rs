use crate::input::Watched;
use extsim_web::InputError;

#[test]
fn typing_fires_input_for_each_key_and_change_on_leaving() {
    let it = Watched::new("<input id=a><button id=b></button>", "keydown keypress beforeinput input keyup change blur");
    it.get("input").click().unwrap();
    it.page.type_text("x\t").unwrap();
    assert_eq!(
        it.heard(),
        "keydown a, keypress a, beforeinput a, input a, keyup a, keydown a, change a, blur a, keyup b"
    );
}

#[test]
fn an_edit_that_is_undone_fires_no_change() {
    let it = Watched::new("<input id=a autofocus>", "input change");
    for key in ["x", "Backspace", "Backspace", "Tab"] {
        it.page.press(key).unwrap();
    }
    assert_eq!(it.heard(), "input a, input a");
}

#[test]
fn typing_follows_the_caret_and_stops_at_maxlength() {
    let it = Watched::new("<input maxlength=4 autofocus>", "");
    it.page.type_text("aé").unwrap();
    it.page.press("ArrowLeft").unwrap();
    it.page.type_text("BCD").unwrap();
    assert_eq!(it.eval("document.activeElement.value"), "aBCé");
}

#[test]
fn a_number_survives_being_half_typed() {
    let it = Watched::new("<input type=number value=7>", "");
    it.get("input").fill("").unwrap();
    it.page.type_text("-1.5").unwrap();
    assert_eq!(it.eval("document.activeElement.value"), "-1.5");
}

#[test]
fn filling_passes_over_a_frameworks_own_value_property() {
    let it = Watched::new("<textarea>old</textarea>", "");
    it.main.run(
        "const field = document.querySelector('textarea');
         const { get } = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, 'value');
         Object.defineProperty(field, 'value', { get, set: () => console.log('tracked') });
         oninput = (event) => console.log(event.inputType, field.value)",
    );
    it.get("textarea").fill("new").unwrap();
    assert_eq!(it.main.settle(), ["insertText new"]);
}

#[test]
fn enter_in_a_field_commits_it_and_submits_its_form() {
    let html = "<form id=f onsubmit='return false'><input id=a><input><button id=b></button></form>\
                <form id=g onsubmit='return false'><input id=c></form>";
    let it = Watched::new(html, "change click submit");
    for field in ["#a", "#c"] {
        it.get(field).fill("x").unwrap();
        it.page.press("Enter").unwrap();
    }
    assert_eq!(it.heard(), "change a, click b, submit f, change c, submit g");
}

#[test]
fn a_label_focuses_and_ticks_its_box() {
    let it = Watched::new("<label id=l><input id=c type=checkbox></label>", "mouseup focus click input change");
    it.get("label").click().unwrap();
    assert_eq!(it.heard(), "mouseup l, click l, focus c, click c, input c, change c");
    it.get("input").set_checked(true).unwrap();
    assert_eq!(it.heard(), "");
    it.main.run("onclick = () => false");
    assert_eq!(it.get("input").set_checked(false), Err(InputError::Unchanged));
}

#[test]
fn an_option_is_chosen_by_value_label_or_arrow_key() {
    let html = "<select id=s><option>a<option value=2>Two<option disabled>c<option>d</select>";
    let it = Watched::new(html, "input change");
    it.get("select").select_option("Two").unwrap();
    assert_eq!((it.heard(), it.eval("document.activeElement.value")), ("input s, change s".into(), "2".into()));
    it.page.press("ArrowDown").unwrap();
    assert_eq!(it.eval("document.activeElement.value"), "d");
    assert_eq!(it.get("select").select_option("c"), Err(InputError::NoSuchOption("c".into())));
}

#[test]
fn escape_closes_a_modal_dialog() {
    let it = Watched::new("<dialog id=d></dialog>", "cancel close");
    it.main.run("document.querySelector('dialog').showModal()");
    it.page.press("Escape").unwrap();
    it.main.settle();
    assert_eq!(it.heard(), "cancel d, close d");
}
