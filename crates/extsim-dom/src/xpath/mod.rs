//! XPath 1.0.

mod functions;
mod syntax;
mod value;

pub use value::{Item, XPathValue};

use crate::{Data, Dom, DomError, NodeId, Result, ns};
use std::collections::BTreeSet;
use std::iter::successors;
use syntax::{Expression, Parser, Start, Step, Test};

#[derive(Debug)]
pub struct XPath(Expression);

/// The item that an expression is evaluated for, and its place among its fellows.
#[derive(Clone, Copy)]
struct Focus {
    item: Item,
    position: usize,
    size: usize,
}

impl XPath {
    /// `resolve` gives the namespace of a prefix.
    pub fn parse(text: &str, resolve: &mut dyn FnMut(&str) -> Option<String>) -> Result<XPath> {
        let mut parser = Parser::new(text, resolve);
        parser.whole().map(XPath).ok_or_else(|| match parser.has_unknown_prefix {
            true => DomError::new("NamespaceError", format!("The string '{text}' contains unresolvable namespaces.")),
            false => DomError::new("SyntaxError", format!("The string '{text}' is not a valid XPath expression.")),
        })
    }

    pub fn evaluate(&self, dom: &Dom, context: NodeId) -> XPathValue {
        evaluate(dom, &self.0, Focus { item: Item(context, None), position: 1, size: 1 })
    }
}

fn evaluate(dom: &Dom, expression: &Expression, focus: Focus) -> XPathValue {
    let value = |expression| evaluate(dom, expression, focus);
    match expression {
        Expression::Number(number) => XPathValue::Number(*number),
        Expression::Literal(text) => XPathValue::String(text.clone()),
        Expression::Call(name, args) => functions::call(dom, focus, name, args.iter().map(value).collect()),
        Expression::Negation(inner) => XPathValue::Number(-value(inner).number(dom)),
        Expression::Chain(first, others) => others.iter().fold(value(first), |left, (operator, right)| {
            let calculate =
                |apply: fn(f64, f64) -> f64| XPathValue::Number(apply(left.number(dom), value(right).number(dom)));
            match *operator {
                "or" => XPathValue::Boolean(left.boolean() || value(right).boolean()),
                "and" => XPathValue::Boolean(left.boolean() && value(right).boolean()),
                "+" => calculate(|a, b| a + b),
                "-" => calculate(|a, b| a - b),
                "*" => calculate(|a, b| a * b),
                "div" => calculate(|a, b| a / b),
                "mod" => calculate(|a, b| a % b),
                _ => XPathValue::Boolean(left.compare(dom, operator, &value(right))),
            }
        }),
        Expression::Union(paths) => {
            XPathValue::Nodes(in_document_order(dom, paths.iter().flat_map(|it| value(it).into_items()).collect()))
        }
        Expression::Path(start, steps) => {
            let items = match start {
                Start::Context => vec![focus.item],
                Start::Root => vec![Item(dom.root(focus.item.0), None)],
                Start::Filter(primary, predicates) => filter(dom, value(primary).into_items(), predicates),
            };
            let advance =
                |items: BTreeSet<Item>, step| items.into_iter().flat_map(|it| take_step(dom, it, step)).collect();
            XPathValue::Nodes(in_document_order(dom, steps.iter().fold(items.into_iter().collect(), advance)))
        }
    }
}

fn in_document_order(dom: &Dom, items: BTreeSet<Item>) -> Vec<Item> {
    /// With more items than this, one walk is cheaper than comparing them.
    const FEW: usize = 32;
    match items.first() {
        Some(first) if items.len() > FEW => {
            let of = |node| items.range(Item(node, None)..=Item(node, Some(usize::MAX))).copied();
            dom.subtree(dom.root(first.0)).flat_map(of).collect()
        }
        _ => {
            let mut items = Vec::from_iter(items);
            items.sort_by(|a, b| dom.tree_order(a.0, b.0).unwrap_or(a.0.cmp(&b.0)));
            items
        }
    }
}

fn filter(dom: &Dom, items: Vec<Item>, predicates: &[Expression]) -> Vec<Item> {
    predicates.iter().fold(items, |items, predicate| {
        let size = items.len();
        let passes = |&(item, position): &(Item, usize)| match evaluate(dom, predicate, Focus { item, position, size })
        {
            XPathValue::Number(wanted) => wanted == position as f64,
            value => value.boolean(),
        };
        items.into_iter().zip(1..).filter(passes).map(|(item, _)| item).collect()
    })
}

/// In the order of the axis, which is backwards for some.
fn take_step(dom: &Dom, from: Item, Step { axis, test, predicates }: &Step) -> Vec<Item> {
    let (Item(node, attribute), root) = (from, || dom.root(from.0));
    let above = || dom.lineage(node).skip(attribute.is_none().into());
    let nodes: Vec<NodeId> = match *axis {
        "ancestor" | "ancestor-or-self" => above().collect(),
        "parent" => above().take(1).collect(),
        "following" => {
            let root = root();
            successors(dom.following_subtree(node, root), |&it| dom.following(it, root)).collect()
        }
        "preceding" => {
            let ancestors: BTreeSet<_> = dom.lineage(node).collect();
            successors(Some(node), |&it| dom.preceding(it)).filter(|it| !ancestors.contains(it)).collect()
        }
        _ if attribute.is_some() => Vec::new(),
        "child" => dom.children(node).collect(),
        "descendant" | "descendant-or-self" => dom.descendants(node).collect(),
        "following-sibling" => dom.later_siblings(node).collect(),
        "preceding-sibling" => dom.earlier_siblings(node).collect(),
        _ => Vec::new(),
    };
    let is_attribute_axis = *axis == "attribute";
    let count =
        dom.element(node).filter(|_| is_attribute_axis && attribute.is_none()).map_or(0, |it| it.attributes().len());
    let items = axis.ends_with("self").then_some(from).into_iter().chain(nodes.into_iter().map(|it| Item(it, None)));
    let items = items.chain((0..count).map(|index| Item(node, Some(index))));
    filter(dom, items.filter(|&item| passes(dom, item, test, is_attribute_axis)).collect(), predicates)
}

fn passes(dom: &Dom, item: Item, test: &Test, is_attribute_axis: bool) -> bool {
    match test {
        Test::Kind("node", _) => true,
        Test::Kind(kind, wanted) => match dom.data(item.0) {
            Data::Text(_) | Data::CData(_) => *kind == "text",
            Data::Comment(_) => *kind == "comment",
            Data::Instruction { target, .. } => {
                *kind == "processing-instruction" && wanted.iter().all(|it| it == target)
            }
            _ => false,
        },
        Test::Name(namespace, local) => {
            item.name(dom).filter(|_| item.1.is_some() == is_attribute_axis).is_some_and(|name| {
                let is_html = dom.ignores_case(item.0);
                let has_namespace = match namespace {
                    Some(namespace) => *name.ns == **namespace,
                    None => {
                        name.ns == ns!() || (!is_attribute_axis && is_html) || (local == "*" && name.ns != ns!(xmlns))
                    }
                };
                has_namespace
                    && (local == "*"
                        || *name.local == **local
                        || (is_html && (*name.local).eq_ignore_ascii_case(local)))
            })
        }
    }
}
