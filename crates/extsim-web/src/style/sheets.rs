//! `CSSStyleSheet`, its lists, and the sheets of a document or a shadow root.

use super::rules::{identical, wrap_rule};
use super::{changed, document, indices, loading, or_null};
use crate::dom::native::{Output, throw, unsigned};
use crate::dom::{Agent, read, same_object, spreadable, this};
use crate::idl::Arg;
use crate::promise::Pending;
use crate::surface;
use extsim_dom::style::{Parent, Sheet, media_queries};
use extsim_dom::{DomError, NodeId};
use extsim_realm::{Call, Chunk, Host as Instance, Interface, Member, Properties, closure_with};
use rquickjs::{Ctx, Function, Result, Value};
use std::rc::Rc;

pub const SHEET_OF_OWNER: Member = Member::getter("sheet", |call| read(call, |dom, element| dom.sheet_of(element)));

pub const OF_ROOT: &[Member] = &[
    Member::getter("styleSheets", |call| view(call, &SHEET_LIST, Rc::new(Root(this(call)?)))),
    Member::accessor("adoptedStyleSheets", adopted, |call| {
        let sheets: Vec<_> = Arg::of(call, 0).sequence()?.iter().map(|it| it.instance(&SHEET)).collect();
        adopt(call, this(call)?, sheets.clone())?;
        REFILL.load(call.ctx())?.get::<Function>()?.call((adopted(call)?, sheets))
    }),
];

struct Root(NodeId);

pub static STYLE_SHEET: Interface = Interface::new("StyleSheet").members(&[
    Member::getter("type", |call| call.returns("text/css")),
    Member::getter("href", |call| {
        Some(sheet(call)?).filter(|it| it.is_loaded.get()).map(|it| it.base.to_string()).output(call.ctx())
    }),
    Member::getter("ownerNode", |call| owner(call)?.output(call.ctx())),
    Member::getter("parentStyleSheet", |call| sheet(call)?.importer().and_then(|it| it.sheet()).output(call.ctx())),
    Member::getter("title", |call| {
        owner(call)?
            .and_then(|it| Agent::of(call.ctx()).dom().attribute(it, "title").map(String::from))
            .output(call.ctx())
    }),
    Member::getter("media", |call| view(call, &MEDIA_LIST, Rc::new(parent(call)?))),
    Member::accessor(
        "disabled",
        |call| call.returns(sheet(call)?.is_disabled.get()),
        |call| {
            sheet(call)?.is_disabled.set(call.boolean(0));
            changed(call)
        },
    ),
]);

pub(super) const GROUP: &[Member] = &[
    Member::getter("cssRules", rule_list),
    Member::method("deleteRule", 1, delete_rule),
    Member::method("insertRule", 1, |call| insert(call, &call.string(0)?, unsigned(call, 1)?)),
];

pub static SHEET: Interface = Interface::new("CSSStyleSheet")
    .parent(&STYLE_SHEET)
    .constructor(0, construct)
    .members(&[
        Member::getter("ownerRule", |call| sheet(call)?.importer().output(call.ctx())),
        Member::getter("rules", rule_list),
        Member::method("addRule", 0, |call| {
            let index = if call.optional(2).is_some() { unsigned(call, 2)? } else { parent(call)?.rules().len() };
            insert(call, &format!("{} {{ {} }}", call.string(0)?, call.string(1)?), index)?;
            call.returns(-1)
        }),
        Member::method("removeRule", 0, delete_rule),
        Member::method("replace", 1, |call| {
            let (promise, pending) = Pending::new(call.ctx())?;
            pending.settle(call.ctx(), replace(call).map(|_| call.this().clone())).map(|()| promise)
        }),
        Member::method("replaceSync", 1, replace),
    ])
    .mixins(&[GROUP])
    .finish(surface::complete);

pub static SHEET_LIST: Interface = Interface::new("StyleSheetList")
    .members(&[
        Member::getter("length", |call| call.returns(sheets(call)?.len())),
        Member::method("item", 1, |call| or_null(call, sheet_at(call))),
    ])
    .properties(&Properties::indexed(sheet_at, |call| indices(call, sheets(call)?.len())))
    .finish(spreadable);

pub static RULE_LIST: Interface = Interface::new("CSSRuleList")
    .members(&[
        Member::getter("length", |call| call.returns(count(call)?)),
        Member::method("item", 1, |call| or_null(call, rule_at(call))),
    ])
    .properties(&Properties::indexed(rule_at, |call| indices(call, count(call)?)))
    .finish(spreadable);

pub static MEDIA_LIST: Interface = Interface::new("MediaList")
    .members(&[
        Member::getter("length", |call| call.returns(media(call)?.len())),
        Member::accessor("mediaText", media_text, |call| set_media(call, &call.string(0)?)),
        Member::method("appendMedium", 1, |call| {
            set_media(call, &[media(call)?, vec![call.string(0)?]].concat().join(", "))
        }),
        Member::method("deleteMedium", 1, |call| {
            let unwanted = media_queries(&call.string(0)?);
            set_media(
                call,
                &media(call)?.into_iter().filter(|it| !unwanted.contains(it)).collect::<Vec<_>>().join(", "),
            )
        }),
        Member::method("item", 1, |call| or_null(call, medium_at(call))),
        Member::method("toString", 0, media_text),
    ])
    .properties(&Properties::indexed(medium_at, |call| indices(call, media(call)?.len())))
    .finish(spreadable);

impl Output for Rc<Sheet> {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let make = || SHEET.create(ctx, Rc::new(Parent::Sheet(self.clone())));
        identical(ctx, Rc::as_ptr(&self).addr(), make).map(Instance::into_value)
    }
}

/// A list that is the same object each time, and keeps its owner alive.
pub(super) fn view<'js>(
    call: &Call<'js>,
    interface: &'static Interface,
    payload: Rc<dyn std::any::Any>,
) -> Result<Value<'js>> {
    same_object(&call.host()?, interface.name(), || {
        interface.create(call.ctx(), payload).inspect(|it| it.set_slot(0, call.this().clone()))
    })
}

pub(super) fn parent(call: &Call<'_>) -> Result<Parent> {
    call.this_as::<Parent>().map(Rc::unwrap_or_clone)
}

fn sheet(call: &Call<'_>) -> Result<Rc<Sheet>> {
    parent(call)?.sheet().ok_or_else(|| call.type_error("Illegal invocation"))
}

fn owner(call: &Call<'_>) -> Result<Option<NodeId>> {
    Ok(Agent::of(call.ctx()).dom().owner_of(&sheet(call)?))
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let options = Arg::of(call, 0).dictionary("CSSStyleSheetInit")?;
    let base = Agent::of(call.ctx()).dom().base_url(document(call.ctx()));
    let sheet = Sheet::parse("", base);
    sheet.is_constructed.set(true);
    sheet.is_disabled.set(options.flag("disabled")?);
    sheet.set_media(&options.string("media")?.unwrap_or_default());
    identical(call.ctx(), Rc::as_ptr(&sheet).addr(), || call.construct_host(Rc::new(Parent::Sheet(sheet.clone()))))
        .map(Instance::into_value)
}

fn replace<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (sheet, text) = (sheet(call)?, call.string(0)?);
    if !sheet.is_constructed.get() {
        return Err(throw(
            call,
            DomError::new("NotAllowedError", "Can't replace the rules of a non-constructed CSSStyleSheet."),
        ));
    }
    sheet.replace(&text);
    changed(call)
}

fn readable(call: &Call<'_>) -> Result<Parent> {
    let refuse = || throw(call, DomError::new("SecurityError", "Cannot access rules"));
    Some(parent(call)?).filter(|it| !it.sheet().is_some_and(|it| it.is_opaque.get())).ok_or_else(refuse)
}

pub(super) fn rule_list<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    view(call, &RULE_LIST, Rc::new(readable(call)?))
}

pub(super) fn insert<'js>(call: &Call<'js>, text: &str, index: usize) -> Result<Value<'js>> {
    let parent = readable(call)?;
    parent.insert(text, index).map_err(|error| throw(call, error))?;
    let is_import = parent.rules()[index].import.is_some();
    parent.sheet().filter(|_| is_import).inspect(|sheet| loading::load_imports(call.ctx(), sheet, None));
    changed(call)?;
    call.returns(index)
}

fn delete_rule<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    readable(call)?.delete(unsigned(call, 0)?).map_err(|error| throw(call, error))?;
    changed(call)
}

fn count(call: &Call<'_>) -> Result<usize> {
    Ok(parent(call)?.rules().len())
}

fn rule_at<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let index = unsigned(call, 0)?;
    let rule = parent(call)?.rules().get(index).cloned();
    call.returns(rule.map(|it| wrap_rule(call.ctx(), it)).transpose()?)
}

fn sheets(call: &Call<'_>) -> Result<Vec<Rc<Sheet>>> {
    Ok(Agent::of(call.ctx()).dom().style_sheets(call.this_as::<Root>()?.0))
}

fn sheet_at<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(sheets(call)?.into_iter().nth(unsigned(call, 0)?).map(|it| it.output(call.ctx())).transpose()?)
}

fn media(call: &Call<'_>) -> Result<Vec<String>> {
    Ok(media_queries(&match parent(call)? {
        Parent::Sheet(sheet) => sheet.media(),
        Parent::Rule(rule) => rule.prelude(),
    }))
}

fn media_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(media(call)?.join(", "))
}

fn medium_at<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(media(call)?.into_iter().nth(unsigned(call, 0)?))
}

fn set_media<'js>(call: &Call<'js>, list: &str) -> Result<Value<'js>> {
    match parent(call)? {
        Parent::Sheet(sheet) => sheet.set_media(list),
        Parent::Rule(rule) => rule.set_prelude(list),
    }
    changed(call)
}

/// An array that reports its items before each change to them.
static OBSERVED: Chunk = Chunk::new(
    "adoptedStyleSheets",
    "(items, report) => new Proxy(items, { set(all, key, value) {
        const next = all.slice(); next[key] = value; report(next.filter(() => true)); all[key] = value; return true } })",
);
static REFILL: Chunk = Chunk::new("adoptedStyleSheets", "(array, items) => { array.length = 0; array.push(...items) }");

fn adopted<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, root) = (call.ctx(), this(call)?);
    let holder = same_object(&call.host()?, "adoptedStyleSheets", || {
        let report = closure_with(ctx, "", 1, &[call.this().clone()], move |call| {
            adopt(call, root, Arg::of(call, 0).sequence()?.iter().map(|it| it.instance(&SHEET)).collect())
        })?;
        let items = Agent::of(ctx).dom().adopted_sheets(root).to_vec();
        let array: Value = OBSERVED.load(ctx)?.get::<Function>()?.call((items.output(ctx)?, report))?;
        SHEET_LIST.create(ctx, Rc::new(())).inspect(|holder| holder.set_slot(0, array))
    })?;
    call.returns(Instance::of(&holder).map(|it| it.slot(0)))
}

fn adopt<'js>(call: &Call<'js>, root: NodeId, items: Vec<Option<Instance<'js>>>) -> Result<Value<'js>> {
    let sheets: Option<Vec<_>> = items.into_iter().map(|it| it?.payload::<Parent>()?.sheet()).collect();
    let sheets = sheets.ok_or_else(|| call.type_error("Failed to convert value to 'CSSStyleSheet'."))?;
    if sheets.iter().any(|it| !it.is_constructed.get()) {
        return Err(throw(call, DomError::new("NotAllowedError", "Can't adopt non-constructed stylesheets.")));
    }
    Agent::of(call.ctx()).dom_mut().set_adopted_sheets(root, sheets);
    changed(call)
}
