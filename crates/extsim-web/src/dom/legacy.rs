//! The members of `Document` that HTML has kept from before the DOM.

use super::collections::{self, HTML_COLLECTION};
use super::elements::HTML_ELEMENT;
use super::native::typed_arg;
use super::wrappers::same_object;
use super::{read, update, write};
use extsim_dom::{Dom, DomError, NodeId};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};

pub const OF_DOCUMENT: &[Member] = &[
    Member::getter("all", all),
    Member::getter("anchors", |call| {
        list(call, "anchors", |dom, it| dom.html_name(it) == "a" && dom.has_attribute(it, "name"))
    }),
    Member::accessor("body", |call| read(call, Dom::body), set_body),
    Member::getter("characterSet", encoding),
    Member::getter("charset", encoding),
    Member::accessor("dir", direction, set_direction),
    Member::getter("domain", |call| {
        read(call, |dom, it| dom.document(it).url.host_str().unwrap_or_default().to_owned())
    }),
    Member::getter("embeds", embeds),
    Member::getter("forms", |call| list(call, "forms", |dom, it| dom.html_name(it) == "form")),
    Member::getter("images", |call| list(call, "images", |dom, it| dom.html_name(it) == "img")),
    Member::getter("inputEncoding", encoding),
    Member::getter("links", |call| {
        list(call, "links", |dom, it| matches!(dom.html_name(it), "a" | "area") && dom.has_attribute(it, "href"))
    }),
    Member::getter("plugins", embeds),
    Member::getter("scripts", |call| list(call, "scripts", |dom, it| dom.html_name(it) == "script")),
];

fn list<'js>(call: &Call<'js>, name: &str, test: fn(&Dom, NodeId) -> bool) -> Result<Value<'js>> {
    let find = move |dom: &Dom, root| dom.descendant_elements(root).filter(|&node| test(dom, node)).collect();
    same_object(&call.host()?, name, || collections::live(call, &HTML_COLLECTION, find))
}

fn embeds<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    list(call, "embeds", |dom, node| dom.html_name(node) == "embed")
}

/// Polyfills look at this one object that passes for `undefined`.
fn all<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let all = list(call, "all", |_, _| true)?;
    extsim_realm::make_undetectable(&all);
    Ok(all)
}

/// Every document is held as Unicode, whatever it was decoded from.
fn encoding<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns("UTF-8")
}

fn set_body<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let new = typed_arg(call, 0, &HTML_ELEMENT)?;
    write(call, |dom, document| {
        let refuse = |message| Err(DomError::new("HierarchyRequestError", message));
        match (dom.document_element(document), dom.body(document)) {
            _ if !matches!(dom.html_name(new), "body" | "frameset") => {
                let name = dom.node_name(new);
                refuse(format!(
                    "The new body element is of type '{name}'. It must be either a 'BODY' or 'FRAMESET' element."
                ))
            }
            (None, _) => refuse("No document element exists.".into()),
            (Some(root), Some(old)) => dom.replace_child(root, new, old),
            (Some(root), None) => dom.append_child(root, new),
        }
    })
}

fn direction<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, document| {
        let given = dom.document_element(document).and_then(|root| dom.attribute(root, "dir")).unwrap_or_default();
        ["auto", "ltr", "rtl"].into_iter().find(|known| known.eq_ignore_ascii_case(given)).unwrap_or_default()
    })
}

fn set_direction<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let value = call.string(0)?;
    update(call, |dom, it| {
        dom.document_element(it).into_iter().for_each(|root| dom.set_attribute(root, "dir", Some(&value)))
    })
}
