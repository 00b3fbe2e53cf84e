//! What an XPath expression gives, and how one type becomes another.

use crate::{Attribute, Dom, NodeId, QualName};

/// A node, or an element's attribute by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item(pub NodeId, pub Option<usize>);

#[derive(Clone, Debug, PartialEq)]
pub enum XPathValue {
    Boolean(bool),
    Number(f64),
    String(String),
    /// In document order, each once.
    Nodes(Vec<Item>),
}

impl Item {
    pub fn attribute(self, dom: &Dom) -> Option<&Attribute> {
        dom.element(self.0)?.attributes().get(self.1?)
    }

    pub(super) fn name(self, dom: &Dom) -> Option<&QualName> {
        self.attribute(dom).map(|it| &it.name).or(dom.element(self.0).map(|it| &it.name))
    }

    pub(super) fn text(self, dom: &Dom) -> String {
        match self.attribute(dom) {
            Some(attribute) => attribute.value.clone(),
            None => dom
                .text_content(dom.document_element(self.0).filter(|_| dom.node_type(self.0) == 9).unwrap_or(self.0))
                .unwrap_or_default(),
        }
    }
}

impl XPathValue {
    pub fn boolean(&self) -> bool {
        match self {
            XPathValue::Boolean(value) => *value,
            XPathValue::Number(number) => *number != 0.0 && !number.is_nan(),
            XPathValue::String(text) => !text.is_empty(),
            XPathValue::Nodes(items) => !items.is_empty(),
        }
    }

    pub fn number(&self, dom: &Dom) -> f64 {
        match self {
            XPathValue::Boolean(value) => u8::from(*value).into(),
            XPathValue::Number(number) => *number,
            _ => {
                let text = self.string(dom);
                let is_plain = text.trim().chars().all(|it| it.is_ascii_digit() || "-.".contains(it));
                text.trim().parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
            }
        }
    }

    pub fn string(&self, dom: &Dom) -> String {
        match self {
            XPathValue::Boolean(value) => value.to_string(),
            XPathValue::Number(number) => (number + 0.0).to_string().replace("inf", "Infinity"),
            XPathValue::String(text) => text.clone(),
            XPathValue::Nodes(items) => items.first().map(|item| item.text(dom)).unwrap_or_default(),
        }
    }

    /// Anything but a set of nodes counts as an empty one.
    pub(super) fn into_items(self) -> Vec<Item> {
        if let XPathValue::Nodes(items) = self { items } else { Vec::new() }
    }

    /// A set of nodes compares as any one of its members, except with a boolean.
    pub(super) fn compare(&self, dom: &Dom, operator: &str, other: &XPathValue) -> bool {
        let members = |value: &XPathValue, against: &XPathValue| match (value, against) {
            (XPathValue::Nodes(_), XPathValue::Boolean(_)) => vec![XPathValue::Boolean(value.boolean())],
            (XPathValue::Nodes(items), _) => items.iter().map(|item| XPathValue::String(item.text(dom))).collect(),
            _ => vec![value.clone()],
        };
        let (left, right) = (members(self, other), members(other, self));
        left.iter().any(|left| right.iter().any(|right| left.compare_scalars(dom, operator, right)))
    }

    fn compare_scalars(&self, dom: &Dom, operator: &str, other: &XPathValue) -> bool {
        let (a, b) = (self.number(dom), other.number(dom));
        let is_equal = || match (self, other) {
            (XPathValue::Boolean(_), _) | (_, XPathValue::Boolean(_)) => self.boolean() == other.boolean(),
            (XPathValue::Number(_), _) | (_, XPathValue::Number(_)) => a == b,
            _ => self == other,
        };
        match operator {
            "=" => is_equal(),
            "!=" => !is_equal(),
            "<" => a < b,
            "<=" => a <= b,
            ">" => a > b,
            _ => a >= b,
        }
    }
}
