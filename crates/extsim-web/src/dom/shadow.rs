//! `DocumentFragment` and `ShadowRoot`.

use super::character_data::construct_node;
use super::{NODE, markup, mixins, read, write};
use crate::idl::Arg;
use crate::surface;
use extsim_dom::{Data, Dom, NodeId, Shadow};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static CLASSES: &[&Interface] = &[&DOCUMENT_FRAGMENT, &SHADOW_ROOT];

pub const OF_ELEMENT: &[Member] = &[
    Member::getter("shadowRoot", |call| read(call, |dom, host| dom.shadow_root(host).filter(|&it| is_open(dom, it)))),
    Member::method("attachShadow", 1, attach_shadow),
];

pub const SLOTTABLE: &[Member] = &[Member::getter("assignedSlot", |call| {
    read(call, |dom, node| dom.assigned_slot(node).filter(|&slot| is_open(dom, dom.root(slot))))
})];

pub static DOCUMENT_FRAGMENT: Interface = Interface::new("DocumentFragment")
    .parent(&NODE)
    .constructor(0, |call| construct_node(call, Data::FRAGMENT))
    .mixins(&[mixins::ELEMENT_BY_ID, mixins::PARENT_NODE]);

pub static SHADOW_ROOT: Interface = Interface::new("ShadowRoot")
    .parent(&DOCUMENT_FRAGMENT)
    .members(&[
        Member::getter("mode", |call| read(call, |dom, root| if is_open(dom, root) { "open" } else { "closed" })),
        Member::getter("host", |call| read(call, Dom::host)),
        Member::getter("clonable", |call| read(call, |dom, root| Some(dom.shadow(root)?.is_clonable))),
        Member::getter("delegatesFocus", |call| read(call, |dom, root| Some(dom.shadow(root)?.delegates_focus))),
        Member::getter("serializable", |call| read(call, |dom, root| Some(dom.shadow(root)?.is_serializable))),
        Member::getter("slotAssignment", |call| {
            read(call, |dom, root| Some(if dom.shadow(root)?.assigns_slots_manually { "manual" } else { "named" }))
        }),
        super::animation::OF_ROOT,
        markup::INNER_HTML,
        crate::interaction::ACTIVE_ELEMENT,
    ])
    .mixins(&[crate::style::OF_ROOT, crate::style::SHEETS_OF_ROOT, markup::WITH_SHADOWS, super::selection::OF_DOCUMENT])
    .finish(surface::complete);

fn is_open(dom: &Dom, root: NodeId) -> bool {
    dom.shadow(root).is_some_and(|shadow| shadow.is_open)
}

fn attach_shadow<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let init = Arg::of(call, 0).dictionary("ShadowRootInit")?;
    let missing =
        || call.type_error("Failed to read the 'mode' property from 'ShadowRootInit': Required member is undefined.");
    let shadow = Shadow {
        is_clonable: init.flag("clonable")?,
        delegates_focus: init.flag("delegatesFocus")?,
        is_open: init.one_of("mode", "ShadowRootMode", &["open", "closed"])?.ok_or_else(missing)? == "open",
        is_serializable: init.flag("serializable")?,
        assigns_slots_manually: init.one_of("slotAssignment", "SlotAssignmentMode", &["manual", "named"])?
            == Some("manual"),
        is_declarative: false,
    };
    write(call, |dom, host| dom.attach_shadow(host, shadow))
}
