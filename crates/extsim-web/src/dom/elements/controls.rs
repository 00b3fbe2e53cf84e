//! The controls of a form, but for `<select>`.

use super::form::{FORM, VALIDATED};
use super::html;
use super::html::set_text_content;
use super::reflect::{element, finite, flag, integer, keyword, store, text, tokens, url};
use crate::dom::collections::{HTML_COLLECTION, NODE_LIST, own};
use crate::dom::native::{mutate, string_or_empty, unsigned};
use crate::dom::wrappers::same_object;
use crate::dom::{Agent, read, this, update, write};
use crate::event::{NewEvent, empty_file_list};
use extsim_dom::{Dom, TextSelection, utf16_len};
use extsim_realm::{Call, Interface, Member, new_date};
use rquickjs::{Result, Value};

pub const VALUE: Member = Member::accessor(
    "value",
    |call| read(call, Dom::control_value),
    |call| {
        let takes_null = matches!(call.member().0, "HTMLInputElement" | "HTMLTextAreaElement");
        let value = if takes_null { string_or_empty(call, 0)? } else { call.string(0)? };
        write(call, |dom, control| dom.set_control_value(control, &value))
    },
);

pub const TYPE: Member = Member::getter("type", control_type);

pub const LABELS: Member = Member::getter("labels", |call| {
    let is_hidden = Agent::of(call.ctx()).dom().input_type(this(call)?) == "hidden";
    if is_hidden { call.null() } else { own(call, &NODE_LIST, "labels", Dom::labels_of) }
});

#[rustfmt::skip]
const SUBMITTER: &[Member] = &[
    flag("disabled"), url("formAction"), keyword("formEnctype"), keyword("formMethod"), flag("formNoValidate"),
    text("formTarget"), keyword("popoverTargetAction"), element("popoverTargetElement"), LABELS,
    Member::accessor("type", control_type, super::reflect::set_text),
];

#[rustfmt::skip]
const TEXT_FIELD: &[Member] = &[
    text("autocomplete"), text("dirName"), integer("maxLength"), integer("minLength"), text("placeholder"),
    flag("readOnly"), flag("required"), VALUE,
    Member::method("select", 0, select_all),
    Member::accessor("selectionDirection", selection_direction, |call| {
        let is_backward = call.string(0)? == "backward";
        select(call, |old| TextSelection { is_backward, ..old })
    }),
    Member::accessor("selectionEnd", |call| read(call, |dom, it| Some(dom.text_selection(it)?.end)), |call| {
        let end = unsigned(call, 0)?;
        select(call, |old| TextSelection { end, ..old })
    }),
    Member::accessor("selectionStart", |call| read(call, |dom, it| Some(dom.text_selection(it)?.start)), |call| {
        let start = unsigned(call, 0)?;
        select(call, |old| TextSelection { start, end: old.end.max(start), ..old })
    }),
    Member::method("setRangeText", 1, set_range_text),
    Member::method("setSelectionRange", 2, |call| {
        let (start, end, is_backward) = (unsigned(call, 0)?, unsigned(call, 1)?, call.string(2)? == "backward");
        select(call, |_| TextSelection { start, end, is_backward })
    }),
];

#[rustfmt::skip]
pub static INPUT: Interface = html("HTMLInputElement", &[
    text("accept"), text("align"), text("alt"), flag("defaultChecked"), text("defaultValue"), integer("height"),
    flag("incremental"), text("max"), text("min"), flag("multiple"), text("pattern"), integer("size"), url("src"),
    text("step"), text("useMap"), flag("webkitdirectory"), integer("width"),
    Member::accessor(
        "checked",
        |call| read(call, Dom::is_checked),
        |call| update(call, |dom, input| dom.set_checked(input, call.boolean(0))),
    ),
    Member::accessor("files", files, |call| match call.arg(0).is_null() {
        true => call.undefined(),
        false => Err(crate::unsupported(call.ctx(), "setting HTMLInputElement.files")),
    }),
    Member::accessor(
        "indeterminate",
        |call| read(call, Dom::is_indeterminate),
        |call| update(call, |dom, input| dom.set_indeterminate(input, call.boolean(0))),
    ),
    Member::getter("list", |call| {
        read(call, |dom, input| dom.attribute_element(input, "list").filter(|&it| dom.html_name(it) == "datalist"))
    }),
    Member::method("stepDown", 0, |call| step(call, -1.0)),
    Member::method("stepUp", 0, |call| step(call, 1.0)),
    Member::accessor("valueAsDate", value_as_date, |call| {
        let time = if call.arg(0).is_null() { f64::NAN } else { call.number(0)? };
        write(call, |dom, input| dom.set_value_as_date(input, time))
    }),
    Member::accessor(
        "valueAsNumber",
        |call| read(call, |dom, input| dom.value_as_number(input).unwrap_or(f64::NAN)),
        set_value_as_number,
    ),
]).mixins(&[SUBMITTER, TEXT_FIELD, VALIDATED]);

#[rustfmt::skip]
pub static TEXT_AREA: Interface = html("HTMLTextAreaElement", &[
    integer("cols"), flag("disabled"), integer("rows"), text("wrap"), LABELS, TYPE,
    Member::accessor("defaultValue", |call| read(call, Dom::child_text), set_text_content),
    Member::getter("textLength", |call| read(call, |dom, area| utf16_len(&dom.control_value(area)))),
]).mixins(&[TEXT_FIELD, VALIDATED]);

pub static BUTTON: Interface =
    html("HTMLButtonElement", &[text("command"), element("commandForElement"), text("value")])
        .mixins(&[SUBMITTER, VALIDATED]);

pub static FIELD_SET: Interface = html("HTMLFieldSetElement", &[flag("disabled"), TYPE]).mixins(&[
    &[Member::getter("elements", |call| {
        own(call, &HTML_COLLECTION, "elements", |dom, it| dom.controls_of(it).collect())
    })],
    VALIDATED,
]);

pub static LABEL: Interface = html(
    "HTMLLabelElement",
    &[Member::getter("control", |call| read(call, Dom::control_of_label)), FORM, text("htmlFor")],
);

pub static LEGEND: Interface = html("HTMLLegendElement", &[text("align"), FORM]);

#[rustfmt::skip]
pub static OBJECT: Interface = html("HTMLObjectElement", &[
    text("align"), url("data"), text("height"), text("type"), text("useMap"), text("width"),
]).mixins(&[VALIDATED]);

pub static OUTPUT: Interface = html("HTMLOutputElement", &[tokens("htmlFor"), LABELS, TYPE, VALUE]).mixins(&[
    &[Member::accessor(
        "defaultValue",
        |call| read(call, Dom::output_default),
        |call| call.string(0).and_then(|text| update(call, |dom, output| dom.set_output_default(output, &text))),
    )],
    VALIDATED,
]);

#[rustfmt::skip]
pub static METER: Interface = html("HTMLMeterElement", &[
    gauge("high"), gauge("low"), gauge("max"), gauge("min"), gauge("optimum"), gauge("value"), LABELS,
]);

pub static PROGRESS: Interface =
    html("HTMLProgressElement", &[gauge("max"), Member::getter("position", read_gauge), gauge("value"), LABELS]);

const fn gauge(name: &'static str) -> Member {
    Member::accessor(name, read_gauge, |call| store(call, Some(&finite(call)?.to_string())))
}

fn read_gauge<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, element| dom.gauge(element, call.member().1))
}

fn control_type<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, control| dom.control_type(control).to_owned())
}

fn files<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let takes_files = Agent::of(call.ctx()).dom().input_type(this(call)?) == "file";
    if takes_files { same_object(&call.host()?, "files", || empty_file_list(call.ctx())) } else { call.null() }
}

fn step<'js>(call: &Call<'js>, direction: f64) -> Result<Value<'js>> {
    let count = call.optional(0).map_or(Ok(1), |_| call.int32(0))?;
    write(call, |dom, input| dom.step_value(input, direction * f64::from(count)))
}

fn value_as_date<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let time = Agent::of(call.ctx()).dom().value_as_date(this(call)?);
    time.map_or_else(|| call.null(), |time| new_date(call.ctx(), time))
}

fn set_value_as_number<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let number = call.number(0)?;
    if number.is_infinite() {
        return Err(call.type_error("The value provided is infinite."));
    }
    write(call, |dom, input| dom.set_value_as_number(input, number))
}

fn selection_direction<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, field| Some(if dom.text_selection(field)?.is_backward { "backward" } else { "forward" }))
}

fn select<'js>(call: &Call<'js>, change: impl FnOnce(TextSelection) -> TextSelection) -> Result<Value<'js>> {
    let field = this(call)?;
    if mutate(call, |dom| dom.select_text(field, change))? {
        super::later(call.ctx(), field, |ctx, field| NewEvent::new("select").bubbles().fire(ctx, field).map(drop));
    }
    call.undefined()
}

fn select_all<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let field = this(call)?;
    let has_selection = Agent::of(call.ctx()).dom().text_selection(field).is_some();
    if has_selection {
        select(call, |_| TextSelection { start: 0, end: usize::MAX, is_backward: false })
    } else {
        call.undefined()
    }
}

fn set_range_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let text = call.string(0)?;
    let span = if call.args().len() > 1 { Some((unsigned(call, 1)?, unsigned(call, 2)?)) } else { None };
    let mode = call.optional_string(3)?.unwrap_or_default();
    write(call, |dom, field| dom.replace_text(field, &text, span, &mode))
}
