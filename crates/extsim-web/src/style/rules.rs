//! `CSSRule` and its kinds.

use super::changed;
use super::declaration::{Source, forward, style_of};
use super::sheets::{GROUP, MEDIA_LIST, insert, parent, rule_list, view};
use crate::dom::native::Output;
use crate::surface;
use extsim_dom::style::{Kind, Parent, Rule};
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[rustfmt::skip]
pub static CLASSES: &[&Interface] = &[
    &RULE, &GROUPING, &CONDITION, &STYLE, &NESTED, &CONTAINER, &COUNTER_STYLE, &FONT_FACE, &IMPORT, &KEYFRAME, &KEYFRAMES,
    &LAYER_BLOCK, &LAYER_STATEMENT, &MEDIA, &NAMESPACE, &PAGE, &PROPERTY, &SCOPE, &STARTING_STYLE, &SUPPORTS,
];

static RULE: Interface = Interface::new("CSSRule").members(&[
    Member::getter("type", |call| call.returns(describe(rule(call)?.kind).1)),
    Member::accessor("cssText", |call| call.returns(rule(call)?.text()), |call| call.undefined()),
    Member::getter("parentRule", |call| match rule(call)?.parent() {
        Some(Parent::Rule(parent)) => parent.output(call.ctx()),
        _ => call.null(),
    }),
    Member::getter("parentStyleSheet", |call| rule(call)?.sheet().output(call.ctx())),
    Member::constant("STYLE_RULE", 1.0),
    Member::constant("CHARSET_RULE", 2.0),
    Member::constant("IMPORT_RULE", 3.0),
    Member::constant("MEDIA_RULE", 4.0),
    Member::constant("FONT_FACE_RULE", 5.0),
    Member::constant("PAGE_RULE", 6.0),
    Member::constant("KEYFRAMES_RULE", 7.0),
    Member::constant("KEYFRAME_RULE", 8.0),
    Member::constant("NAMESPACE_RULE", 10.0),
    Member::constant("COUNTER_STYLE_RULE", 11.0),
    Member::constant("SUPPORTS_RULE", 12.0),
]);

const DECLARATIONS: Member = Member::accessor("style", |call| style_of(call, Source::Rule(rule(call)?)), forward);
const SELECTOR: Member = Member::accessor("selectorText", prelude, set_prelude);
const NAME: Member = Member::getter("name", prelude);
const MEDIA_OF_RULE: Member = Member::getter("media", |call| view(call, &MEDIA_LIST, Rc::new(parent(call)?)));

const fn kind(name: &'static str, parent: &'static Interface, members: &'static [Member]) -> Interface {
    Interface::new(name).parent(parent).members(members).finish(surface::complete)
}

static GROUPING: Interface = kind("CSSGroupingRule", &RULE, GROUP);
static CONDITION: Interface = kind("CSSConditionRule", &GROUPING, &[Member::getter("conditionText", prelude)]);
static STYLE: Interface = kind("CSSStyleRule", &RULE, &[SELECTOR, DECLARATIONS]).mixins(&[GROUP]);
static NESTED: Interface = kind("CSSNestedDeclarations", &RULE, &[DECLARATIONS]);
static CONTAINER: Interface = kind("CSSContainerRule", &CONDITION, &[]);
static COUNTER_STYLE: Interface = kind("CSSCounterStyleRule", &RULE, &[NAME]);
static FONT_FACE: Interface = kind("CSSFontFaceRule", &RULE, &[DECLARATIONS]);
static IMPORT: Interface = kind(
    "CSSImportRule",
    &RULE,
    &[
        MEDIA_OF_RULE,
        Member::getter("href", |call| rule(call)?.import.as_ref().map(|it| it.href.clone()).output(call.ctx())),
        Member::getter("layerName", |call| {
            rule(call)?.import.as_ref().and_then(|it| it.layer.clone()).output(call.ctx())
        }),
        Member::getter("supportsText", |call| {
            rule(call)?.import.as_ref().and_then(|it| it.supports.clone()).output(call.ctx())
        }),
        Member::getter("styleSheet", |call| {
            rule(call)?.import.as_ref().and_then(|it| it.sheet.borrow().clone()).output(call.ctx())
        }),
    ],
);
static KEYFRAME: Interface =
    kind("CSSKeyframeRule", &RULE, &[Member::accessor("keyText", prelude, set_prelude), DECLARATIONS]);
static KEYFRAMES: Interface = kind(
    "CSSKeyframesRule",
    &RULE,
    &[
        Member::accessor("name", prelude, set_prelude),
        Member::getter("cssRules", rule_list),
        Member::method("appendRule", 1, |call| {
            let end = parent(call)?.rules().len();
            insert(call, &call.string(0)?, end).and_then(|_| call.undefined())
        }),
    ],
);
static LAYER_BLOCK: Interface = kind("CSSLayerBlockRule", &GROUPING, &[NAME]);
static LAYER_STATEMENT: Interface = kind(
    "CSSLayerStatementRule",
    &RULE,
    &[Member::getter("nameList", |call| call.returns(rule(call)?.prelude().split(", ").collect::<Vec<_>>()))],
);
static MEDIA: Interface = kind("CSSMediaRule", &CONDITION, &[MEDIA_OF_RULE]);
static NAMESPACE: Interface = kind("CSSNamespaceRule", &RULE, &[]);
static PAGE: Interface = kind("CSSPageRule", &GROUPING, &[SELECTOR, DECLARATIONS]);
static PROPERTY: Interface = kind("CSSPropertyRule", &RULE, &[NAME]);
static SCOPE: Interface = kind("CSSScopeRule", &GROUPING, &[]);
static STARTING_STYLE: Interface = kind("CSSStartingStyleRule", &GROUPING, &[]);
static SUPPORTS: Interface = kind("CSSSupportsRule", &CONDITION, &[]);

/// Its interface and its `type`.
fn describe(kind: Kind) -> (&'static Interface, u8) {
    match kind {
        Kind::Style => (&STYLE, 1),
        Kind::NestedDeclarations => (&NESTED, 0),
        Kind::Container => (&CONTAINER, 0),
        Kind::CounterStyle => (&COUNTER_STYLE, 11),
        Kind::FontFace => (&FONT_FACE, 5),
        Kind::Import => (&IMPORT, 3),
        Kind::Keyframe => (&KEYFRAME, 8),
        Kind::Keyframes => (&KEYFRAMES, 7),
        Kind::LayerBlock => (&LAYER_BLOCK, 0),
        Kind::LayerStatement => (&LAYER_STATEMENT, 0),
        Kind::Media => (&MEDIA, 4),
        Kind::Namespace => (&NAMESPACE, 10),
        Kind::Page => (&PAGE, 6),
        Kind::Property => (&PROPERTY, 0),
        Kind::Scope => (&SCOPE, 0),
        Kind::StartingStyle => (&STARTING_STYLE, 0),
        Kind::Supports => (&SUPPORTS, 12),
    }
}

/// The wrappers of sheets and rules, by address. They are kept while the realm lives, since scripts key maps by them.
#[derive(Default)]
struct Wrappers(RefCell<BTreeMap<usize, Kept>>);

pub(super) fn identical<'js>(
    ctx: &Ctx<'js>,
    address: usize,
    make: impl FnOnce() -> Result<Instance<'js>>,
) -> Result<Instance<'js>> {
    let wrappers = state::<Wrappers>(ctx);
    let known = wrappers.0.borrow().get(&address).and_then(|it| Instance::of(&it.value(ctx).ok()?));
    known.map_or_else(
        || make().inspect(|it| drop(wrappers.0.borrow_mut().insert(address, Kept::new(ctx, it.clone())))),
        Ok,
    )
}

pub(super) fn wrap_rule<'js>(ctx: &Ctx<'js>, rule: Rc<Rule>) -> Result<Instance<'js>> {
    identical(ctx, Rc::as_ptr(&rule).addr(), || describe(rule.kind).0.create(ctx, Rc::new(Parent::Rule(rule.clone()))))
}

impl Output for Rc<Rule> {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        wrap_rule(ctx, self).map(Instance::into_value)
    }
}

fn rule(call: &Call<'_>) -> Result<Rc<Rule>> {
    if let Parent::Rule(rule) = parent(call)? { Ok(rule) } else { Err(call.type_error("Illegal invocation")) }
}

fn prelude<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(rule(call)?.prelude())
}

fn set_prelude<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    rule(call)?.set_prelude(&call.string(0)?);
    changed(call)
}
