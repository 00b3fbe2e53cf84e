//! What elements of every kind have, and the state of a document that has one true answer.

use super::reflect::{element, flag, keyword, nullable, nullable_keyword, store, text};
use crate::dom::dataset::DOM_STRING_MAP;
use crate::dom::element::ELEMENT;
use crate::dom::native::{part, throw};
use crate::dom::{custom, read};
use crate::interaction::{CLICK, FOCUSABLE};
use crate::{surface, unsupported};
use extsim_dom::{Dom, DomError, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

#[rustfmt::skip]
pub const OF_ELEMENT: &[Member] = &[
    nullable("role"), text("elementTiming"), element("ariaActiveDescendantElement"), nullable("ariaAtomic"),
    nullable("ariaAutoComplete"), nullable("ariaBrailleLabel"), nullable("ariaBrailleRoleDescription"),
    nullable("ariaBusy"), nullable("ariaChecked"), nullable("ariaColCount"), nullable("ariaColIndex"),
    nullable("ariaColIndexText"), nullable("ariaColSpan"), nullable("ariaCurrent"), nullable("ariaDescription"),
    nullable("ariaDisabled"), nullable("ariaExpanded"), nullable("ariaHasPopup"), nullable("ariaHidden"),
    nullable("ariaInvalid"), nullable("ariaKeyShortcuts"), nullable("ariaLabel"), nullable("ariaLevel"),
    nullable("ariaLive"), nullable("ariaModal"), nullable("ariaMultiLine"), nullable("ariaMultiSelectable"),
    nullable("ariaOrientation"), nullable("ariaPlaceholder"), nullable("ariaPosInSet"), nullable("ariaPressed"),
    nullable("ariaReadOnly"), nullable("ariaRelevant"), nullable("ariaRequired"), nullable("ariaRoleDescription"),
    nullable("ariaRowCount"), nullable("ariaRowIndex"), nullable("ariaRowIndexText"), nullable("ariaRowSpan"),
    nullable("ariaSelected"), nullable("ariaSetSize"), nullable("ariaSort"), nullable("ariaValueMax"),
    nullable("ariaValueMin"), nullable("ariaValueNow"), nullable("ariaValueText"),
];

const OWN_DATA: &[Member] =
    &[Member::getter("dataset", |call| part(call, &DOM_STRING_MAP, "")), flag("autofocus"), text("nonce")];

pub static HTML_ELEMENT: Interface = Interface::new("HTMLElement")
    .constructor(0, custom::construct)
    .parent(&ELEMENT)
    .members(&[
        text("accessKey"),
        keyword("autocapitalize"),
        Member::accessor("contentEditable", content_editable, set_content_editable),
        keyword("dir"),
        Member::accessor("draggable", |call| read(call, is_draggable), set_true_or_false),
        keyword("enterKeyHint"),
        Member::accessor("hidden", hidden, set_hidden),
        flag("inert"),
        keyword("inputMode"),
        Member::getter("isContentEditable", |call| read(call, Dom::is_content_editable)),
        text("lang"),
        nullable_keyword("popover"),
        Member::accessor("spellcheck", |call| is_on(call, "spellcheck", "false"), set_true_or_false),
        text("title"),
        Member::accessor(
            "translate",
            |call| is_on(call, "translate", "no"),
            |call| store(call, Some(if call.boolean(0) { "yes" } else { "no" })),
        ),
        keyword("virtualKeyboardPolicy"),
    ])
    .mixins(&[
        crate::style::OF_STYLED,
        crate::style::OF_HTML_ELEMENT,
        OWN_DATA,
        FOCUSABLE,
        &[CLICK],
        super::layers::POPOVER,
    ])
    .finish(surface::complete);

/// What SVG and MathML elements share with those of HTML.
pub const FOREIGN: &[&[Member]] = &[crate::style::OF_STYLED, OWN_DATA, FOCUSABLE];

pub static MATH_ML_ELEMENT: Interface =
    Interface::new("MathMLElement").parent(&ELEMENT).mixins(FOREIGN).finish(surface::complete);

/// Nothing can enter these modes, since asking for one is unsupported.
pub const OF_DOCUMENT: &[Member] = &[
    Member::accessor(
        "designMode",
        |call| call.returns("off"),
        |call| match call.string(0)?.eq_ignore_ascii_case("on") {
            true => Err(unsupported(call.ctx(), "document.designMode")),
            false => call.undefined(),
        },
    ),
    Member::getter("activeViewTransition", |call| call.null()),
    Member::getter("fullscreen", |call| call.returns(false)),
    Member::getter("fullscreenElement", |call| call.null()),
    Member::getter("pictureInPictureElement", |call| call.null()),
    Member::getter("pointerLockElement", |call| call.null()),
    Member::getter("prerendering", |call| call.returns(false)),
    Member::getter("wasDiscarded", |call| call.returns(false)),
    Member::getter("webkitCurrentFullScreenElement", |call| call.null()),
    Member::getter("webkitFullscreenElement", |call| call.null()),
    Member::getter("webkitIsFullScreen", |call| call.returns(false)),
];

fn set_true_or_false<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    store(call, Some(&call.boolean(0).to_string()))
}

/// A switch that an element inherits.
fn is_on<'js>(call: &Call<'js>, attribute: &str, off: &str) -> Result<Value<'js>> {
    read(call, |dom, element| dom.composed_lineage(element).find_map(|it| dom.keyword(it, attribute)) != Some(off))
}

fn is_draggable(dom: &Dom, element: NodeId) -> bool {
    let name = dom.html_name(element);
    let by_default = name == "img" || (name == "a" && dom.has_attribute(element, "href"));
    dom.keyword(element, "draggable").map_or(by_default, |given| given == "true")
}

fn content_editable<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, element| dom.keyword(element, "contenteditable").unwrap_or("inherit"))
}

fn set_content_editable<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let given = call.string(0)?;
    match &*given.to_ascii_lowercase() {
        "inherit" => store(call, None),
        known @ ("true" | "false" | "plaintext-only") => store(call, Some(known)),
        _ => {
            let known = "'true', 'false', 'plaintext-only', or 'inherit'";
            Err(throw(
                call,
                DomError::new("SyntaxError", format!("The value provided ('{given}') is not one of {known}.")),
            ))
        }
    }
}

fn hidden<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let given = crate::dom::Agent::of(call.ctx()).dom().keyword(crate::dom::this(call)?, "hidden");
    if given == Some("until-found") { call.returns(given) } else { call.returns(given.is_some()) }
}

fn set_hidden<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let is_findable = call.arg(0).is_string() && call.string(0)?.eq_ignore_ascii_case("until-found");
    store(call, call.boolean(0).then_some(if is_findable { "until-found" } else { "" }))
}
