//! Data schemas: a small, closed part of JSON Schema that describes commands' input and output, and settings.

mod check;
mod parse;

use crate::Result;
use crate::data::{Field, Value};
use std::ops::RangeInclusive;

/// The `format` of a schema node that takes a secret reference, and the `kind` of the reference.
pub const SECRET_REFERENCE: &str = "dds-secret-reference";

/// A checked `{schemaVersion: 1, schema}`.
#[derive(Clone, Debug)]
pub struct DataSchema(Node);

/// A value that matches a schema.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    pub value: Value,
    /// The IDs of the secret references in the fields that the schema declares for them.
    pub secrets: Vec<String>,
}

#[derive(Clone, Debug)]
struct Node {
    kind: Kind,
    choices: Option<Vec<Value>>,
    default: Option<Value>,
}

#[derive(Clone, Debug)]
enum Kind {
    Object(Vec<Property>),
    Array { items: Box<Node>, length: RangeInclusive<usize> },
    String { length: RangeInclusive<usize> },
    Number { integer: bool, range: RangeInclusive<f64> },
    Boolean,
    Null,
    SecretReference,
}

#[derive(Clone, Debug)]
struct Property {
    name: String,
    node: Node,
    required: bool,
}

impl DataSchema {
    pub fn parse(field: &Field) -> Result<DataSchema> {
        let shape = field.shape(&["schemaVersion", "schema"])?;
        shape.get("schemaVersion").ensure(field.value.get("schemaVersion").as_f64() == Some(1.0), "must be 1")?;
        let schema = DataSchema::parse_node(&shape.get("schema"))?;
        field.fits(parse::MAX_BYTES)?;
        Ok(schema)
    }

    /// A root node with no envelope.
    pub fn parse_node(field: &Field) -> Result<DataSchema> {
        let root = parse::node(field, 0, &mut 0)?;
        field.fits(parse::MAX_BYTES)?;
        Ok(DataSchema(root))
    }

    /// Checks a command's input, and fills in its defaults.
    pub fn input(&self, value: &Value) -> Result<Checked> {
        self.fill("/input", self.default_value().filter(|_| value.is_undefined()).unwrap_or(value))
    }

    /// Checks a command's result. No default is filled in.
    pub fn output(&self, value: &Value) -> Result<Value> {
        Ok(check::value(&self.0, value, "/output", check::Defaults::Ignore)?.value)
    }

    /// Checks a value whose path is `root`, and fills in the defaults of its fields.
    pub fn fill(&self, root: &str, value: &Value) -> Result<Checked> {
        check::value(&self.0, value, root, check::Defaults::Fill)
    }

    pub fn default_value(&self) -> Option<&Value> {
        self.0.default.as_ref()
    }
}

/// The ID in a `{kind: 'dds-secret-reference', id}`.
pub fn secret_reference<'a>(field: &Field<'a>) -> Result<&'a str> {
    // The usual mistake is to pass the secret itself, so the message shows nothing of what was passed.
    let id = field.shape(&["kind", "id"]).ok().and_then(|shape| {
        shape.get("kind").one_of(&[SECRET_REFERENCE]).ok()?;
        shape.get("id").uuid().ok()
    });
    id.ok_or_else(|| field.invalid(format!("must be a secret reference: {{kind: '{SECRET_REFERENCE}', id: UUID}}")))
}
