//! `<select>`, its options and their collection.

use super::controls::{LABELS, TYPE, VALUE};
use super::form::{FORM, VALIDATED};
use super::html;
use super::html::set_text_content;
use super::reflect::{flag, integer, set_text, text};
use crate::dom::collections::{self, HTML_COLLECTION, own, spreadable};
use crate::dom::native::{Output, mutate, nullable_node_arg, typed_arg, unsigned};
use crate::dom::{Agent, node_of, read, update};
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Call, Interface, Member, Properties};
use rquickjs::{Result, Value};

/// What a list shares with the collection of its options.
const LIST: &[Member] = &[
    Member::method("add", 1, add),
    Member::accessor(
        "length",
        |call| call.returns(options(call)?.len()),
        |call| unsigned(call, 0).and_then(|count| change(call, |dom, select| dom.set_option_count(select, count))),
    ),
    Member::method("remove", 0, remove),
    Member::accessor(
        "selectedIndex",
        |call| call.returns(Agent::of(call.ctx()).dom().selected_index(collections::holder(call)?)),
        |call| {
            let option = option_at(call)?;
            change(call, |dom, select| {
                dom.select_only(select, option);
                Ok(())
            })
        },
    ),
];

const BY_INDEX: Properties = Properties {
    set: Some(set_option),
    ..Properties::indexed(
        |call| match call.arg(0).is_number() {
            true => option_at(call)?.map_or_else(|| call.undefined(), |it| it.output(call.ctx())),
            false => collections::get(call),
        },
        |call| call.returns((0..options(call)?.len()).collect::<Vec<_>>()),
    )
};

#[rustfmt::skip]
pub static SELECT: Interface = html("HTMLSelectElement", &[
    text("autocomplete"), flag("disabled"), flag("multiple"), flag("required"), integer("size"), LABELS, TYPE, VALUE,
    Member::method("item", 1, |call| option_at(call)?.output(call.ctx())),
    Member::method("namedItem", 1, |call| {
        let name = call.string(0)?;
        read(call, |dom, select| dom.options_of(select).into_iter().find(|&it| super::form::is_named(dom, it, &name)))
    }),
    Member::getter("options", |call| own(call, &OPTIONS, "options", Dom::options_of)),
    Member::getter("selectedOptions", |call| own(call, &HTML_COLLECTION, "selectedOptions", Dom::selected_options)),
])
.mixins(&[LIST, VALIDATED])
.properties(&BY_INDEX)
.finish(|ctx, prototype| spreadable(ctx, prototype).and_then(|()| crate::surface::complete(ctx, prototype)));

pub static OPTIONS: Interface = Interface::new("HTMLOptionsCollection")
    .parent(&HTML_COLLECTION)
    .members(LIST)
    .properties(&Properties { has_names: true, ..BY_INDEX });

#[rustfmt::skip]
pub static OPTION: Interface = html("HTMLOptionElement", &[
    flag("defaultSelected"), flag("disabled"), FORM, VALUE,
    Member::getter("index", |call| read(call, Dom::option_index)),
    Member::accessor(
        "label",
        |call| read(call, |dom, it| dom.attribute(it, "label").map_or_else(|| dom.option_text(it), String::from)),
        set_text,
    ),
    Member::accessor(
        "selected",
        |call| read(call, Dom::is_selected),
        |call| update(call, |dom, option| dom.set_selected(option, call.boolean(0))),
    ),
    Member::accessor("text", |call| read(call, Dom::option_text), set_text_content),
]);

pub static GROUP: Interface = html("HTMLOptGroupElement", &[flag("disabled"), text("label")]);

pub static DATA_LIST: Interface = html(
    "HTMLDataListElement",
    &[Member::getter("options", |call| {
        own(call, &HTML_COLLECTION, "options", |dom, list| dom.descendants_named(list, "option").collect())
    })],
);

/// The collection remembers them until the tree changes.
fn options(call: &Call<'_>) -> Result<std::rc::Rc<[NodeId]>> {
    match node_of(call.this()) {
        Some(select) => Ok(Agent::of(call.ctx()).dom().options_of(select).into()),
        None => collections::nodes(call),
    }
}

fn option_at(call: &Call<'_>) -> Result<Option<NodeId>> {
    let index = unsigned(call, 0)?;
    Ok(options(call)?.get(index).copied())
}

fn change<'js>(
    call: &Call<'js>,
    change: impl FnOnce(&mut Dom, NodeId) -> extsim_dom::Result<()>,
) -> Result<Value<'js>> {
    let select = collections::holder(call)?;
    mutate(call, |dom| change(dom, select)).and_then(|()| call.undefined())
}

fn add<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let new =
        node_of(&call.arg(0)).filter(|&it| matches!(Agent::of(call.ctx()).dom().html_name(it), "optgroup" | "option"));
    let wrong = "The provided value is not of type '(HTMLOptGroupElement or HTMLOptionElement)'.";
    let new = new.ok_or_else(|| call.type_error(wrong))?;
    let before = match call.arg(1).is_number() || call.arg(1).is_string() {
        true => options(call)?.get(unsigned(call, 1)?).copied(),
        false => nullable_node_arg(call, 1)?,
    };
    change(call, |dom, select| dom.add_option(select, new, before))
}

/// With no index, a list removes itself.
fn remove<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = if call.args().is_empty() { node_of(call.this()) } else { option_at(call)? };
    change(call, |dom, _| {
        node.into_iter().for_each(|node| dom.remove(node));
        Ok(())
    })
}

fn set_option<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let Some(index) = call.arg(0).as_int() else { return call.returns(false) };
    let new = call.optional(1).filter(|it| !it.is_null()).map(|_| typed_arg(call, 1, &OPTION)).transpose()?;
    change(call, |dom, select| dom.set_option(select, index as usize, new)).and_then(|_| call.returns(true))
}
