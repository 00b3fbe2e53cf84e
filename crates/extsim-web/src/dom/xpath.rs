//! `document.evaluate` and its kin.

use super::native::{Output, node_arg, throw, unsigned};
use super::{Agent, node_of, wrap};
use extsim_dom::{DomError, Item, NodeId, XPath, XPathValue};
use extsim_realm::{Call, Interface, Member, to_string};
use rquickjs::function::This;
use rquickjs::{Result, Value};
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

const NUMBER: i32 = 1;
const STRING: i32 = 2;
const BOOLEAN: i32 = 3;
const ITERATORS: RangeInclusive<i32> = 4..=5;
const SNAPSHOTS: RangeInclusive<i32> = 6..=7;
const SINGLE_NODES: RangeInclusive<i32> = 8..=9;

pub static CLASSES: &[&Interface] = &[&EVALUATOR, &EXPRESSION, &RESULT];

pub const OF_DOCUMENT: &[Member] = &[
    Member::method("createExpression", 1, |call| Ok(EXPRESSION.create(call.ctx(), Rc::new(parse(call, 1)?))?.into())),
    Member::method("createNSResolver", 1, |call| node_arg(call, 0)?.output(call.ctx())),
    Member::method("evaluate", 2, |call| evaluate(call, &parse(call, 2)?, node_arg(call, 1)?, call.int32(3)?)),
];

static EVALUATOR: Interface =
    Interface::new("XPathEvaluator").constructor(0, |call| call.construct(Rc::new(()))).members(OF_DOCUMENT);

static EXPRESSION: Interface = Interface::new("XPathExpression").members(&[Member::method("evaluate", 1, |call| {
    evaluate(call, &*call.this_as()?, node_arg(call, 0)?, call.int32(1)?)
})]);

static RESULT: Interface = Interface::new("XPathResult").members(&[
    Member::getter("resultType", |call| call.returns(call.this_as::<Found>()?.kind)),
    Member::getter("numberValue", |call| only(call, NUMBER..=NUMBER, "a number").and_then(|_| nth(call, 0))),
    Member::getter("stringValue", |call| only(call, STRING..=STRING, "a string").and_then(|_| nth(call, 0))),
    Member::getter("booleanValue", |call| only(call, BOOLEAN..=BOOLEAN, "a boolean").and_then(|_| nth(call, 0))),
    Member::getter("singleNodeValue", |call| only(call, SINGLE_NODES, "a single node").and_then(|_| nth(call, 0))),
    Member::getter("invalidIteratorState", |call| call.returns(is_stale(call, &*call.this_as()?))),
    Member::getter("snapshotLength", |call| call.returns(only(call, SNAPSHOTS, "a snapshot")?.length)),
    Member::constant("ANY_TYPE", 0.0),
    Member::constant("NUMBER_TYPE", NUMBER as f64),
    Member::constant("STRING_TYPE", STRING as f64),
    Member::constant("BOOLEAN_TYPE", BOOLEAN as f64),
    Member::constant("UNORDERED_NODE_ITERATOR_TYPE", 4.0),
    Member::constant("ORDERED_NODE_ITERATOR_TYPE", 5.0),
    Member::constant("UNORDERED_NODE_SNAPSHOT_TYPE", 6.0),
    Member::constant("ORDERED_NODE_SNAPSHOT_TYPE", 7.0),
    Member::constant("ANY_UNORDERED_NODE_TYPE", 8.0),
    Member::constant("FIRST_ORDERED_NODE_TYPE", 9.0),
    Member::method("iterateNext", 0, iterate_next),
    Member::method("snapshotItem", 1, |call| {
        only(call, SNAPSHOTS, "a snapshot").and_then(|_| nth(call, unsigned(call, 0)?))
    }),
]);

/// The payload of a result. Its slots have its value, or its nodes.
struct Found {
    kind: i32,
    length: usize,
    position: Cell<usize>,
    /// Of the tree, when it was evaluated.
    version: u64,
}

/// The first argument is the expression. A resolver is a node, a function or an object with `lookupNamespaceURI`.
fn parse<'js>(call: &Call<'js>, resolver: usize) -> Result<XPath> {
    let (text, resolver) = (call.string(0)?, call.arg(resolver));
    let ask = |prefix: &str| -> Result<Option<String>> {
        let Some(object) = resolver.as_object() else { return Ok(None) };
        if let Some(node) = node_of(&resolver) {
            return Ok(Agent::of(call.ctx()).dom().namespace_of_prefix(node, prefix));
        }
        let lookup = resolver.as_function().cloned().map_or_else(|| object.get("lookupNamespaceURI"), Ok)?;
        let namespace: Value = lookup.call((This(resolver.clone()), prefix))?;
        (!namespace.is_null() && !namespace.is_undefined()).then(|| to_string(&namespace)).transpose()
    };
    let mut resolve = |prefix: &str| ask(prefix).map_err(|error| crate::report_exception(call.ctx(), error)).ok()?;
    XPath::parse(&text, &mut resolve).map_err(|error| throw(call, error))
}

fn evaluate<'js>(call: &Call<'js>, xpath: &XPath, context: NodeId, wanted: i32) -> Result<Value<'js>> {
    let agent = Agent::of(call.ctx());
    let value = xpath.evaluate(&agent.dom(), context);
    let kind = match (wanted, &value) {
        (0, XPathValue::Number(_)) => NUMBER,
        (0, XPathValue::String(_)) => STRING,
        (0, XPathValue::Boolean(_)) => BOOLEAN,
        (0, _) => *ITERATORS.start(),
        _ => wanted,
    };
    let wrap_item = |&item: &Item| {
        let name = item.attribute(&agent.dom()).map(|attribute| attribute.name.clone());
        let node = name.and_then(|name| agent.dom_mut().attribute_node(item.0, &name)).unwrap_or(item.0);
        wrap(call.ctx(), node).map(Value::from)
    };
    let values = match (kind, &value) {
        (NUMBER, _) => vec![call.returns(value.number(&agent.dom()))?],
        (STRING, _) => vec![call.returns(value.string(&agent.dom()))?],
        (BOOLEAN, _) => vec![call.returns(value.boolean())?],
        (_, XPathValue::Nodes(items)) => items
            .iter()
            .take(if SINGLE_NODES.contains(&kind) { 1 } else { usize::MAX })
            .map(wrap_item)
            .collect::<Result<_>>()?,
        _ => {
            return Err(
                call.type_error("The result is not a node set, and therefore cannot be converted to the desired type.")
            );
        }
    };
    let found = Found { kind, length: values.len(), position: Cell::new(0), version: agent.dom().version() };
    let result = RESULT.create(call.ctx(), Rc::new(found))?;
    values.into_iter().enumerate().rev().for_each(|(slot, value)| result.set_slot(slot, value));
    Ok(result.into_value())
}

fn only(call: &Call<'_>, kinds: RangeInclusive<i32>, name: &str) -> Result<Rc<Found>> {
    let found = Some(call.this_as::<Found>()?).filter(|found| kinds.contains(&found.kind));
    found.ok_or_else(|| call.type_error(&format!("The result type is not {name}.")))
}

fn nth<'js>(call: &Call<'js>, index: usize) -> Result<Value<'js>> {
    if index < call.this_as::<Found>()?.length { Ok(call.host()?.slot(index)) } else { call.null() }
}

fn is_stale(call: &Call<'_>, found: &Found) -> bool {
    ITERATORS.contains(&found.kind) && Agent::of(call.ctx()).dom().version() != found.version
}

fn iterate_next<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let found = only(call, ITERATORS, "an iterator")?;
    if is_stale(call, &found) {
        return Err(throw(
            call,
            DomError::new("InvalidStateError", "The document has mutated since the result was returned."),
        ));
    }
    nth(call, found.position.replace(found.position.get() + 1))
}
