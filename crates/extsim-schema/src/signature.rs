//! Matches the arguments of a call to a function's parameters.

use serde::Deserialize;
use serde_json::Value;

use crate::convert::{Converted, Converter};
use crate::spec::Spec;
use crate::{GuestValue, Refusal, Shape, special};

/// A name and a type.
pub(crate) type Parameter = (&'static str, Spec);

/// How a function hands over its asynchronous result.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    /// It has none.
    #[default]
    None,
    /// To a callback if there is one, and otherwise as a promise.
    Promise,
    /// To a callback, which is required.
    Callback,
    /// To a callback if there is one.
    OptionalCallback,
}

/// An API function's signature.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Function {
    #[serde(skip)]
    pub(crate) path: &'static str,
    /// What errors call it, where that is not its path.
    label: Option<&'static str>,
    parameters: Vec<Parameter>,
    reply: Reply,
    /// The type of the value that a setting's `set` takes.
    pub(crate) setting: Option<Box<Spec>>,
}

/// The accepted arguments of a call.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<V> {
    /// One for each parameter but the callback, in the schema's order. An omitted one is null, and so is the
    /// message of a messaging function, which has a codec of its own.
    pub args: Vec<Value>,
    /// The same arguments as the script passed them.
    pub originals: Vec<Option<V>>,
    /// The callback.
    pub callback: Option<V>,
}

impl Function {
    /// The dotted name, such as `storage.local.get`.
    pub fn path(&self) -> &'static str {
        self.path
    }

    /// What errors call it, such as `storage.get`.
    pub fn label(&self) -> &'static str {
        self.label.unwrap_or(self.path)
    }

    /// How it hands over an asynchronous result.
    pub fn reply(&self) -> Reply {
        self.reply
    }

    /// The class that `this` must have, for a method that cannot be detached from its object.
    pub fn receiver(&self) -> Option<&'static str> {
        let class = self.label?.rsplit('.').nth(1)?;
        Some(if class == "storage" { "StorageArea" } else { class })
    }

    /// The signature as errors spell it, such as `tabs.get(integer tabId, optional function callback)`.
    pub fn usage(&self) -> String {
        let spell = |(name, spec): &Parameter| {
            format!("{}{} {name}", if spec.optional { "optional " } else { "" }, spec.type_name())
        };
        let callback = match self.reply {
            Reply::None => None,
            Reply::Callback => Some("function callback".to_owned()),
            Reply::Promise | Reply::OptionalCallback => Some("optional function callback".to_owned()),
        };
        let parameters: Vec<_> = self.parameters.iter().map(spell).chain(callback).collect();
        format!("{}({})", self.label(), parameters.join(", "))
    }

    /// The message of the `TypeError` for a call that has this `problem`.
    pub fn invocation_error(&self, problem: &str) -> String {
        format!("Error in invocation of {}: {problem}", self.usage())
    }

    /// Checks a call and converts its arguments.
    pub fn parse<V: GuestValue>(&self, args: &[V]) -> Result<Call<V>, Refusal<V::Error>> {
        special::begin(self, args)?;
        let mut call = self.parse_by_schema(args).map_err(|refusal| match refusal {
            Refusal::Invalid(_) if special::is_rules_method(self.path) => Refusal::Invalid("Invalid invocation".into()),
            Refusal::Invalid(problem) => Refusal::Invalid(self.invocation_error(&problem)),
            other => other,
        })?;
        special::finish(self, &mut call)?;
        Ok(call)
    }

    fn parse_by_schema<V: GuestValue>(&self, args: &[V]) -> Converted<Call<V>, V> {
        let args = special::arrange(self.path, args);
        let (originals, callback) = assign(&self.parameters, self.reply, &args).ok_or_else(no_match)?;
        let args = convert(&self.parameters, &originals, special::keeps_untyped_argument(self.path))?;
        Ok(Call { args, originals, callback })
    }
}

/// Checks the parameters of something that has no name in errors.
pub(crate) fn parse_unnamed<V: GuestValue>(parameters: &[Parameter], args: &[V]) -> Converted<Vec<Value>, V> {
    let args: Vec<_> = args.iter().map(Some).collect();
    let (originals, _) = assign(parameters, Reply::None, &args).ok_or_else(no_match)?;
    convert(parameters, &originals, false)
}

fn no_match<E>() -> Refusal<E> {
    Refusal::Invalid("No matching signature.".into())
}

/// Gives each parameter its argument, and finds the callback. An argument goes to the first parameter that admits
/// it, provided that the rest still fit.
fn assign<V: GuestValue>(
    parameters: &[Parameter],
    reply: Reply,
    args: &[Option<&V>],
) -> Option<(Vec<Option<V>>, Option<V>)> {
    let first = args.first().map(|&arg| (arg, arg.map_or(Shape::Null, V::shape)));
    let Some(((_, spec), later)) = parameters.split_first() else {
        return match (first, reply) {
            _ if args.len() > usize::from(reply != Reply::None) => None,
            (Some((callback, Shape::Function)), _) => Some((Vec::new(), callback.cloned())),
            (_, Reply::Callback) => None,
            _ => first.is_none_or(|(_, shape)| shape.is_nullish()).then(|| (Vec::new(), None)),
        };
    };
    let take = |taken: Option<&V>, rest| {
        let (mut assigned, callback) = assign(later, reply, rest)?;
        assigned.insert(0, taken.cloned());
        Some((assigned, callback))
    };
    let matched = match first {
        Some((_, shape)) if spec.optional && shape.is_nullish() => take(None, &args[1..]),
        Some((arg, shape)) if spec.admits(shape) => take(arg, &args[1..]),
        _ => None,
    };
    matched.or_else(|| if spec.optional { take(None, args) } else { None })
}

fn convert<V: GuestValue>(
    parameters: &[Parameter],
    args: &[Option<V>],
    keep_untyped: bool,
) -> Converted<Vec<Value>, V> {
    let mut converter = Converter::new();
    let parse = |((name, spec), arg): (&Parameter, &Option<V>)| match arg {
        Some(arg) if !(keep_untyped && spec.is_any()) => spec
            .parse(arg, &mut converter)
            .map_err(|refusal| refusal.within(format_args!("Error at parameter '{name}'"))),
        _ => Ok(Value::Null),
    };
    parameters.iter().zip(args).map(parse).collect()
}
