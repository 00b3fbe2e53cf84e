//! The data that a test gives a fresh realm as its globals.

use crate::Error;
use extsim_realm::rquickjs::{self, Ctx, Object, Value};
use extsim_realm::{Attributes, define, to_string};
use extsim_schema::{MAX_DEPTH, MAX_SIZE};
use serde::Deserialize;

/// One value of the test's, in a list whose first is the root. Objects name their members by index, so a cycle shows.
/// Strings and keys are JSON text, which keeps a lone surrogate.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Node {
    /// A string, a boolean, a finite number or null.
    Json(String),
    Array(Vec<usize>),
    Object(Vec<(String, usize)>),
    /// An array or a plain object with a symbol key or an accessor.
    Dynamic,
    /// An object that is not plain.
    Instance,
    /// Anything else, by name: `undefined`, `NaN`, `a function`.
    Other(String),
}

/// Checked JSON text.
#[derive(Clone, Debug)]
pub struct Globals(String);

impl Globals {
    pub fn new(nodes: &[Node]) -> Result<Globals, Error> {
        let mut writer = Writer { nodes, text: String::new(), ancestors: Vec::new(), path: Vec::new() };
        match writer.write(0) {
            Ok(()) => Ok(Globals(writer.text)),
            Err(fault) => {
                let path: String = writer.path.iter().map(|key| format!("[{key}]")).collect();
                Err(Error::new(format_args!(
                    "globals must be a dictionary of only JSON data, {fault} at globals{path}"
                )))
            }
        }
    }

    pub(crate) fn check_dictionary(&self) -> Result<(), Error> {
        if self.0.starts_with('{') { Ok(()) } else { Err(Error::new("globals must be a dictionary")) }
    }

    /// Gives the realm its own copy.
    pub(crate) fn install(&self, ctx: &Ctx<'_>) -> rquickjs::Result<Result<(), Error>> {
        let (global, values): (Object, Object) = (ctx.globals(), ctx.json_parse(self.0.as_str())?.get()?);
        for entry in values.props::<Value, Value>() {
            let (name, value) = entry?;
            let name = to_string(&name)?;
            if global.contains_key(&name)? {
                return Ok(Err(Error::new(format_args!("Cannot replace intrinsic global \"{name}\""))));
            }
            define(&global, &name, value, Attributes::PLAIN)?;
        }
        Ok(Ok(()))
    }
}

struct Writer<'a> {
    nodes: &'a [Node],
    text: String,
    ancestors: Vec<usize>,
    /// Left at the fault, if there is one.
    path: Vec<String>,
}

impl Writer<'_> {
    fn write(&mut self, index: usize) -> Result<(), String> {
        if self.ancestors.contains(&index) {
            return Err("with no cycles, but there is one".into());
        } else if self.ancestors.len() > MAX_DEPTH {
            return Err(format!("within the maximum nesting depth ({MAX_DEPTH}), which is passed"));
        } else if self.text.len() > MAX_SIZE {
            return Err(format!("of up to {} MiB, which is passed", MAX_SIZE >> 20));
        }
        match self.nodes.get(index).ok_or("but a value is missing")? {
            Node::Json(text) => self.text.push_str(text),
            Node::Array(items) => self.members(index, ['[', ']'], items.iter().map(|item| (None, *item)))?,
            Node::Object(fields) => self.members(index, ['{', '}'], fields.iter().map(|(key, it)| (Some(key), *it)))?,
            Node::Dynamic => return Err("with no symbols or accessors, but there is one".into()),
            Node::Instance => return Err("not DOM or class instances, but there is one".into()),
            Node::Other(name) => return Err(format!("but there is {name}")),
        }
        Ok(())
    }

    fn members<'k>(
        &mut self,
        index: usize,
        [open, close]: [char; 2],
        members: impl Iterator<Item = (Option<&'k String>, usize)>,
    ) -> Result<(), String> {
        self.ancestors.push(index);
        self.text.push(open);
        for (position, (key, member)) in members.enumerate() {
            self.text.extend((position > 0).then_some(','));
            self.text.extend(key.into_iter().flat_map(|key| [key, ":"]));
            self.path.push(key.map_or_else(|| position.to_string(), String::clone));
            self.write(member)?;
            self.path.pop();
        }
        self.text.push(close);
        self.ancestors.pop();
        Ok(())
    }
}
