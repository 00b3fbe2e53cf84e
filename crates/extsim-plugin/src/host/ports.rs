//! A plugin's calls to the workspace and to backends.

use super::{Activation, Host, OPERATIONS};
use crate::constants::LIMITS;
use crate::data::{Field, MAX_SAFE_INTEGER, Shape, Text, Value};
use crate::model::{Args, CallOptions, Context, Operation, State, Thrower, unknown};
use crate::{Code, Error, Result, object};
use std::collections::BTreeSet;

const MAX_BACKENDS: usize = 32;

/// A call whose arguments have passed. Whatever fails from here on rejects, and does not throw.
struct PortCall {
    what: String,
    options: Result<CallOptions>,
    /// What JavaScript gives the port, besides the strings that it was passed.
    request: Value,
    check: Check,
}

type Check = Box<dyn Fn(&Field) -> Result<()>>;

/// The arguments are the activation, the port's method (or nothing), and then the plugin's own.
pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = Host::of(state)?;
    let plugin = host.activation(args.id(0)?)?;
    let PortCall { what, options, request, check } = match name {
        "readFile" => read(plugin, args),
        "listFiles" => list(plugin, args),
        "writeFile" => write(plugin, args),
        "invoke" => invoke(host, plugin, args),
        _ => Err(unknown(name)),
    }?;
    let begun = options.and_then(|options| {
        let (label, owners) = (plugin.label(&what), vec![plugin.activation]);
        cx.begin(Operation { pool: OPERATIONS, label, thrower: Thrower::Port, options, owners }, move |_, _, result| {
            let name = format!("{what}: result");
            let result = Field::new(&name, result?);
            check(&result).map(|()| result.copy())
        })
    });
    Ok(match begun {
        Ok(id) => object! { "id": id, "request": request },
        Err(error) => object! { "rejection": error.to_value() },
    })
}

fn read(plugin: &Activation, args: &Args) -> Result<PortCall> {
    plugin.require_grant("workspace.read", "workspace.readFile")?;
    let path = args.get(2, "path").path()?.clone();
    Ok(PortCall {
        what: workspace_call("readFile", &path, args)?,
        options: CallOptions::parse(&args.get(3, "options")),
        request: Value::Undefined,
        check: Box::new(move |result| file(result, &path).map(drop)),
    })
}

fn list(plugin: &Activation, args: &Args) -> Result<PortCall> {
    plugin.require_grant("workspace.read", "workspace.listFiles")?;
    let path = args.get(2, "path").path_or_root()?.clone();
    Ok(PortCall {
        what: workspace_call("listFiles", &path, args)?,
        options: CallOptions::parse(&args.get(3, "options")),
        request: Value::Undefined,
        check: Box::new(move |result| listing(result, &path)),
    })
}

fn write(plugin: &Activation, args: &Args) -> Result<PortCall> {
    plugin.require_grant("workspace.write", "workspace.writeFile")?;
    let path = args.get(2, "path").path()?.clone();
    args.get(3, "content").content(LIMITS.document_bytes)?;
    let options = args.get(4, "options");
    let expected = Field::new("options.expectedRevision", options.value.get("expectedRevision"));
    match expected.value {
        Value::Undefined => {
            return Err(expected.expected("the revision that was read, or null to create the file").raised());
        }
        Value::Null => {}
        _ => drop(revision(&expected)?),
    }
    let shape = options.shape(&["expectedRevision", "signal", "timeoutMs"]).map_err(Error::raised);
    Ok(PortCall {
        what: workspace_call("writeFile", &path, args)?,
        options: shape.and_then(|shape| CallOptions::from_shape(&shape)),
        request: object! { "expectedRevision": expected.value },
        check: Box::new(move |result| saved(&result.shape(&["path", "revision"])?, &path).map(drop)),
    })
}

fn invoke(host: &Host, plugin: &Activation, args: &Args) -> Result<PortCall> {
    let (name, input) = host.backend_call(plugin, &args.get(2, "name"), &args.get(3, "input"))?;
    Ok(PortCall {
        what: format!("backends.invoke({name:?})"),
        options: CallOptions::parse(&args.get(4, "options")),
        request: object! { "input": input, "pluginId": plugin.id(), "scope": &host.scope },
        check: Box::new(|result| result.json().map(drop)),
    })
}

impl Host {
    /// Checks the grant, the arguments and that the backend exists. Returns its name and its input.
    pub fn backend_call<'a>(
        &self,
        plugin: &Activation,
        name: &Field<'a>,
        input: &Field<'a>,
    ) -> Result<(&'a str, &'a Value)> {
        plugin.require_grant("backend.invoke", "invoking a backend")?;
        let (name, input) = (name.id()?, input.json()?);
        if !self.backends.iter().any(|known| known == name) {
            let message = format!("the host has no backend {name:?}; its backends are {:?}", self.backends);
            return Err(Code::CapabilityUnavailable.error(message).raised());
        }
        Ok((name, input))
    }
}

pub(super) fn backend_names(backends: &Field) -> Result<Vec<String>> {
    let check = |(name, backend): (&Text, Field)| {
        backend.function()?;
        Ok(Field::new("a backend's name", &name.into()).id()?.to_owned())
    };
    backends.entries_within(MAX_BACKENDS)?.into_iter().map(check).collect()
}

/// Describes the call, or fails if the port lacks the method.
fn workspace_call(method: &str, path: &Text, args: &Args) -> Result<String> {
    let missing =
        |_| Code::CapabilityUnavailable.error(format!("the host has no workspace port with {method}")).raised();
    args.get(1, method).function().map_err(missing)?;
    Ok(format!("workspace.{method}({path:?})"))
}

/// Checks what a port's `readFile` answered. Returns the content and the revision.
pub fn file<'a>(result: &Field<'a>, path: &Text) -> Result<(&'a str, &'a Text)> {
    let shape = result.shape(&["path", "content", "revision"])?;
    let revision = saved(&shape, path)?;
    Ok((shape.get("content").content(LIMITS.document_bytes)?, revision))
}

fn saved<'a>(result: &Shape<'a>, path: &Text) -> Result<&'a Text> {
    let answered = result.get("path");
    answered.ensure(answered.string()? == path, format_args!("must repeat the requested path {path:?}"))?;
    revision(&result.get("revision"))
}

pub fn revision<'a>(field: &Field<'a>) -> Result<&'a Text> {
    field.text(1..=128)
}

fn listing(result: &Field, directory: &Text) -> Result<()> {
    let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
    let mut seen = BTreeSet::new();
    for entry in result.array(0..=LIMITS.max_files)? {
        let shape = entry.shape(&["path", "kind", "revision", "name", "size"])?;
        let path = shape.get("path").path()?;
        shape
            .get("path")
            .ensure(path.starts_with(&prefix), format_args!("is {path:?}, which is not below {directory:?}"))?;
        shape.get("path").ensure(seen.insert(path), format_args!("repeats {path:?}"))?;
        shape.get("kind").one_of(&["file", "directory"])?;
        shape.maybe("revision", revision)?;
        shape.maybe("size", |size| size.integer(0..=MAX_SAFE_INTEGER))?;
        shape.maybe("name", |name| {
            name.ensure(name.value.as_str() == path.rsplit('/').next(), "must be the last segment of the path")
        })?;
    }
    Ok(())
}
