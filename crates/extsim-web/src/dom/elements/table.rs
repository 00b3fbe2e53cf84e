//! Tables, their sections, rows and cells.

use super::html;
use super::reflect::{flag, integer, keyword, text};
use crate::dom::collections::{HTML_COLLECTION, own};
use crate::dom::native::nullable_node_arg;
use crate::dom::{read, update, write};
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

const ALIGNED: &[Member] = &[text("align"), text("ch"), text("chOff"), text("vAlign")];

const WITH_ROWS: &[Member] = &[
    Member::method("deleteRow", 1, delete),
    Member::method("insertRow", 0, insert),
    Member::getter("rows", |call| own(call, &HTML_COLLECTION, "rows", Dom::table_items)),
];

#[rustfmt::skip]
pub static TABLE: Interface = html("HTMLTableElement", &[
    text("align"), text("bgColor"), text("border"), text("cellPadding"), text("cellSpacing"), text("frame"),
    text("rules"), text("summary"), text("width"),
    Member::accessor("caption", part, set_part),
    Member::accessor("tFoot", part, set_part),
    Member::accessor("tHead", part, set_part),
    Member::getter("tBodies", |call| {
        own(call, &HTML_COLLECTION, "tBodies", |dom, table| dom.children_named(table, "tbody").collect())
    }),
    Member::method("createCaption", 0, create_part),
    Member::method("createTBody", 0, |call| write(call, Dom::create_table_body)),
    Member::method("createTFoot", 0, create_part),
    Member::method("createTHead", 0, create_part),
    Member::method("deleteCaption", 0, delete_part),
    Member::method("deleteTFoot", 0, delete_part),
    Member::method("deleteTHead", 0, delete_part),
]).mixins(&[WITH_ROWS]);

pub static SECTION: Interface = html("HTMLTableSectionElement", ALIGNED).mixins(&[WITH_ROWS]);

pub static ROW: Interface = html("HTMLTableRowElement", ALIGNED).mixins(&[&[
    text("bgColor"),
    Member::getter("cells", |call| own(call, &HTML_COLLECTION, "cells", Dom::table_items)),
    Member::method("deleteCell", 1, delete),
    Member::method("insertCell", 0, insert),
    Member::getter("rowIndex", |call| {
        read(call, |dom, row| index_in(dom, dom.lineage(row).take(3).find(|&it| dom.html_name(it) == "table"), row))
    }),
    Member::getter("sectionRowIndex", index_in_parent),
]]);

#[rustfmt::skip]
pub static CELL: Interface = html("HTMLTableCellElement", ALIGNED).mixins(&[&[
    text("abbr"), text("axis"), text("bgColor"), integer("colSpan"), text("headers"), text("height"), flag("noWrap"),
    integer("rowSpan"), keyword("scope"), text("width"), Member::getter("cellIndex", index_in_parent),
]]);

fn index_in(dom: &Dom, holder: Option<NodeId>, item: NodeId) -> i32 {
    holder.and_then(|holder| dom.table_items(holder).iter().position(|&it| it == item)).map_or(-1, |at| at as i32)
}

fn index_in_parent<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, item| index_in(dom, dom.parent(item), item))
}

fn insert<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let index = call.optional(0).map_or(Ok(-1), |_| call.int32(0))?;
    write(call, |dom, holder| dom.insert_table_item(holder, index))
}

fn delete<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let index = call.int32(0)?;
    write(call, |dom, holder| dom.delete_table_item(holder, index))
}

/// The element that a member such as `tHead` or `createTHead` is about.
fn part_name(call: &Call<'_>) -> String {
    call.member().1.trim_start_matches("create").trim_start_matches("delete").to_ascii_lowercase()
}

fn part<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, table| dom.children_named(table, &part_name(call)).next())
}

fn set_part<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let new = nullable_node_arg(call, 0)?;
    write(call, |dom, table| dom.set_table_part(table, &part_name(call), new))
}

fn create_part<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    write(call, |dom, table| dom.create_table_part(table, &part_name(call)))
}

fn delete_part<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    update(call, |dom, table| dom.delete_table_part(table, &part_name(call)))
}
