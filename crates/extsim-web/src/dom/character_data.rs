//! Text, comments and their kin.

use super::native::{mutate, string_or_empty, unsigned};
use super::node::node_value;
use super::wrappers::construct;
use super::{NODE, mixins, read, shadow, write};
use crate::page::Page;
use extsim_dom::{Data, Dom, NodeId, utf16_len};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static CLASSES: &[&Interface] = &[&CDATA_SECTION, &CHARACTER_DATA, &COMMENT, &PROCESSING_INSTRUCTION, &TEXT];

static CHARACTER_DATA: Interface = Interface::new("CharacterData")
    .parent(&NODE)
    .members(&[
        Member::accessor("data", node_value, |call| replace(call, 0, usize::MAX, string_or_empty(call, 0)?)),
        Member::getter("length", |call| read(call, length)),
        Member::method("appendData", 1, |call| {
            let text = call.string(0)?;
            write(call, |dom, node| dom.replace_data(node, length(dom, node), 0, &text))
        }),
        Member::method("deleteData", 2, |call| replace(call, unsigned(call, 0)?, unsigned(call, 1)?, String::new())),
        Member::method("insertData", 2, |call| replace(call, unsigned(call, 0)?, 0, call.string(1)?)),
        Member::method("replaceData", 3, |call| replace(call, unsigned(call, 0)?, unsigned(call, 1)?, call.string(2)?)),
        Member::method("substringData", 2, |call| {
            let (offset, count) = (unsigned(call, 0)?, unsigned(call, 1)?);
            write(call, |dom, node| dom.substring_data(node, offset, count).map(String::from))
        }),
    ])
    .mixins(&[mixins::CHILD_NODE, mixins::SIBLINGS]);

pub static TEXT: Interface = Interface::new("Text")
    .parent(&CHARACTER_DATA)
    .constructor(0, |call| construct_node(call, Data::Text(call.optional_string(0)?.unwrap_or_default())))
    .members(&[
        Member::getter("wholeText", |call| read(call, whole_text)),
        Member::method("splitText", 1, |call| {
            let offset = unsigned(call, 0)?;
            write(call, |dom, node| dom.split_text(node, offset))
        }),
    ])
    .mixins(&[shadow::SLOTTABLE]);

pub static CDATA_SECTION: Interface = Interface::new("CDATASection").parent(&TEXT);

pub static COMMENT: Interface = Interface::new("Comment")
    .parent(&CHARACTER_DATA)
    .constructor(0, |call| construct_node(call, Data::Comment(call.optional_string(0)?.unwrap_or_default())));

pub static PROCESSING_INSTRUCTION: Interface = Interface::new("ProcessingInstruction")
    .parent(&CHARACTER_DATA)
    .members(&[Member::getter("target", |call| read(call, Dom::node_name))]);

/// A constructor for a node of the realm's own document.
pub(super) fn construct_node<'js>(call: &Call<'js>, data: Data) -> Result<Value<'js>> {
    let document = Page::of(call.ctx()).expect("only a window has nodes").document();
    construct(call, mutate(call, |dom| Ok(dom.create(document, data)))?)
}

fn length(dom: &Dom, node: NodeId) -> usize {
    utf16_len(dom.character_data(node).unwrap_or_default())
}

fn replace<'js>(call: &Call<'js>, offset: usize, count: usize, text: String) -> Result<Value<'js>> {
    write(call, |dom, node| dom.replace_data(node, offset, count, &text))
}

fn whole_text(dom: &Dom, node: NodeId) -> String {
    let first = dom.earlier_siblings(node).take_while(|&it| dom.text(it).is_some()).last().unwrap_or(node);
    [first].into_iter().chain(dom.later_siblings(first)).map_while(|it| dom.text(it)).collect()
}
