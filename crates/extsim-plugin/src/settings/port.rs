//! `context.settings`: one plugin's view of its settings port.

use super::definition::MAX_SETTINGS;
use super::workspace_id;
use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::host::{Activation, Host, OPERATIONS};
use crate::model::{Args, CallOptions, Context, Operation, State, Thrower, unknown};
use crate::{Code, Result, object};

/// The first argument of a plugin's call is its activation.
pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = Host::of(state)?;
    match name {
        "checkMap" => args.get(0, "options.settings").open_shape().map(|_| Value::Undefined),
        "mount" => {
            let plugin_id = args.get(0, "a key of options.settings").id()?;
            let name = format!("options.settings[{plugin_id:?}]");
            let port = args.get(1, &name).open_shape()?;
            port.get("read").function()?;
            host.settings.insert(plugin_id.to_owned(), port.maybe("subscribe", Field::function)?.is_some());
            Ok(Value::Undefined)
        }
        "read" => {
            let plugin = host.settings_reader(args, "read")?;
            let (label, owners) = (plugin.label("settings.read"), vec![plugin.activation]);
            let options = CallOptions::parse(&args.get(1, "options"))?;
            let operation = Operation { pool: OPERATIONS, label, thrower: Thrower::Port, options, owners };
            let owner = host.settings_owner(plugin);
            let answer = owner.clone();
            let id = cx.begin(operation, move |_, _, result| {
                snapshot(&Field::new("settings.read: result", result?), &owner)
            })?;
            Ok(answer.with("id", id))
        }
        "subscribe" => {
            let plugin = host.settings_reader(args, "subscribe")?;
            args.get(1, "callback").function()?;
            let (activation, owner) = (plugin.activation, host.settings_owner(plugin));
            Ok(owner.with("id", host.register(activation, "a settings subscription", cx)?))
        }
        "deliver" => {
            let (owner, id) = (host.settings_owner(host.activation(args.id(0)?)?), args.id(1)?);
            snapshot(&args.get(2, "snapshot"), &owner).inspect_err(|_| host.unregister(id, cx))
        }
        "subscribed" => {
            let (id, subscription) = (args.id(0)?, args.get(1, "the settings port's subscribe: result"));
            let checked = subscription.open_shape().and_then(|subscription| subscription.get("dispose").function());
            checked.map(Value::from).inspect_err(|_| host.unregister(id, cx))
        }
        "subscribeThrew" => {
            host.unregister(args.id(0)?, cx);
            Err(Thrower::Port.map(args.get(1, "error").value, "the settings port's subscribe"))
        }
        _ => Err(unknown(name)),
    }
}

impl Host {
    fn settings_reader(&self, args: &Args, method: &str) -> Result<&Activation> {
        let (plugin, purpose) = (self.activation(args.id(0)?)?, format!("settings.{method}"));
        plugin.require_capability("settings", &purpose)?;
        plugin.require_grant("settings.read", &purpose)?;
        match self.settings.get(plugin.id()) {
            Some(can_subscribe) if *can_subscribe || method == "read" => Ok(plugin),
            _ => {
                let message = format!("the host has no settings port with {method} for plugin {:?}", plugin.id());
                Err(Code::CapabilityUnavailable.error(message))
            }
        }
    }

    fn settings_owner(&self, plugin: &Activation) -> Value {
        object! { "pluginId": plugin.id(), "workspaceId": self.scope.get("projectId") }
    }
}

/// Checks a port's snapshot, which must be for `owner`.
fn snapshot(field: &Field, owner: &Value) -> Result<Value> {
    let keys = ["schemaVersion", "pluginId", "workspaceId", "definitionVersion", "revision", "values", "sources"];
    let shape = field.shape(&keys)?;
    shape.get("schemaVersion").integer(1..=1)?;
    shape.get("pluginId").id()?;
    workspace_id(&shape.get("workspaceId"))?;
    shape.get("definitionVersion").integer(1..=MAX_SAFE_INTEGER)?;
    shape.get("revision").integer(0..=MAX_SAFE_INTEGER)?;
    let values = shape.get("values").entries_within(MAX_SETTINGS)?;
    let sources = shape.get("sources").shape(&values.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>())?;
    for (key, value) in values {
        value.holding(&key.into()).key()?;
        value.json()?;
        sources.get(key).one_of(&["default", "user", "workspace"])?;
    }
    match ["pluginId", "workspaceId"].into_iter().find(|key| field.value.get(key) != owner.get(key)) {
        Some(key) => {
            Err(Code::PermissionDenied.error(format!("{} must be {}", shape.get(key), owner.get(key).to_json())))
        }
        None => Ok(field.copy()),
    }
}
