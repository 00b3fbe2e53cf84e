//! XPath's functions.

use super::value::{Item, XPathValue};
use super::{Focus, in_document_order};
use crate::{Dom, names};

/// Whether there is such a function, and it takes this many arguments.
pub fn accepts(name: &str, count: usize) -> bool {
    match name {
        "false" | "last" | "position" | "true" => count == 0,
        "local-name" | "name" | "namespace-uri" | "normalize-space" | "number" | "string" | "string-length" => {
            count <= 1
        }
        "boolean" | "ceiling" | "count" | "floor" | "id" | "lang" | "not" | "round" | "sum" => count == 1,
        "contains" | "starts-with" | "substring-after" | "substring-before" => count == 2,
        "substring" => count == 2 || count == 3,
        "translate" => count == 3,
        "concat" => count >= 2,
        _ => false,
    }
}

fn round(number: f64) -> f64 {
    (number + 0.5).floor()
}

pub fn call(dom: &Dom, focus: Focus, name: &str, mut args: Vec<XPathValue>) -> XPathValue {
    use XPathValue::{Boolean, Nodes, Number, String as Text};
    if args.is_empty() {
        args.push(Nodes(vec![focus.item]));
    }
    let (string, number) = (|index: usize| args[index].string(dom), |index: usize| args[index].number(dom));
    let items = || args[0].clone().into_items();
    let name_of_first = |spell: fn(&crate::QualName) -> String| {
        Text(items().first().and_then(|item| item.name(dom)).map(spell).unwrap_or_default())
    };
    match name {
        "boolean" => Boolean(args[0].boolean()),
        "ceiling" => Number(number(0).ceil()),
        "concat" => Text((0..args.len()).map(string).collect()),
        "contains" => Boolean(string(0).contains(&string(1))),
        "count" => Number(items().len() as f64),
        "false" | "true" => Boolean(name == "true"),
        "floor" => Number(number(0).floor()),
        "id" => {
            let ids = if let Nodes(items) = &args[0] {
                items.iter().map(|it| it.text(dom) + " ").collect()
            } else {
                string(0)
            };
            let found = ids.split_ascii_whitespace().filter_map(|id| dom.element_by_id(dom.root(focus.item.0), id));
            Nodes(in_document_order(dom, found.map(|node| Item(node, None)).collect()))
        }
        "lang" => {
            let own = dom.lineage(focus.item.0).find_map(|node| dom.attribute_by_name(node, "xml:lang"));
            let own = own.map(|it| it.value.to_ascii_lowercase() + "-").unwrap_or_default();
            Boolean(own.starts_with(&(string(0).to_ascii_lowercase() + "-")))
        }
        "last" => Number(focus.size as f64),
        "local-name" => name_of_first(|name| name.local.to_string()),
        "name" => name_of_first(names::qualified),
        "namespace-uri" => name_of_first(|name| name.ns.to_string()),
        "normalize-space" => Text(string(0).split_ascii_whitespace().collect::<Vec<_>>().join(" ")),
        "not" => Boolean(!args[0].boolean()),
        "number" => Number(number(0)),
        "position" => Number(focus.position as f64),
        "round" => Number(round(number(0))),
        "starts-with" => Boolean(string(0).starts_with(&string(1))),
        "string-length" => Number(crate::utf16_len(&string(0)) as f64),
        "substring" => {
            let from = round(number(1));
            let to = if args.len() > 2 { from + round(number(2)) } else { f64::INFINITY };
            Text(
                string(0)
                    .chars()
                    .zip(1u32..)
                    .filter(|(_, at)| (from..to).contains(&f64::from(*at)))
                    .map(|it| it.0)
                    .collect(),
            )
        }
        "substring-after" => Text(string(0).split_once(&string(1)).map_or("", |parts| parts.1).into()),
        "substring-before" => Text(string(0).split_once(&string(1)).map_or("", |parts| parts.0).into()),
        "sum" => Number(items().iter().map(|item| Text(item.text(dom)).number(dom)).sum()),
        "translate" => {
            let (from, to) = (string(1), string(2));
            let swap = |it| from.chars().position(|own| own == it).map_or(Some(it), |index| to.chars().nth(index));
            Text(string(0).chars().filter_map(swap).collect())
        }
        _ => Text(string(0)),
    }
}
