//! Registering and running commands.

use super::{Host, OPERATIONS};
use crate::command::Definition;
use crate::constants::LIMITS;
use crate::data::{Field, Value};
use crate::data_schema::Checked;
use crate::model::{Args, CallOptions, Context, Id, Operation, State, Thrower, unknown};
use crate::{Code, Error, Result, object};
use std::rc::Rc;

#[derive(Clone)]
pub struct Command {
    pub registration: Id,
    pub activation: Id,
    /// `command "save" of plugin "notes"`.
    pub label: String,
    pub definition: Rc<Definition>,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = Host::of(state)?;
    match name {
        "register" => {
            let (definition, handler) = (args.get(1, "command"), args.get(2, "handler"));
            Ok(host.register_command(args.id(0)?, &definition, &handler, cx).map_err(Error::raised)?.into())
        }
        "list" => Ok(Value::array(host.active_plugins().flat_map(|plugin| {
            let commands = host.commands.iter().filter(|command| command.activation == plugin.activation);
            commands.map(|command| object! { "pluginId": plugin.id() }.merge(command.definition.value.clone()))
        }))),
        "execute" => {
            let command = host.command(&args.get(0, "pluginId"), &args.get(1, "commandId"))?.clone();
            let input = command.definition.check_input(&args.get(2, "input"))?;
            host.execute(command, input, CallOptions::parse(&args.get(3, "options"))?, cx)
        }
        _ => Err(unknown(name)),
    }
}

impl Host {
    /// `disposed` unless the plugin is fully active, then `capability_unavailable` unless it has the command.
    pub fn command(&self, plugin_id: &Field, command_id: &Field) -> Result<&Command> {
        let plugin = self.active_plugin(plugin_id)?;
        let id = command_id.string()?;
        let own = || self.commands.iter().filter(|command| command.activation == plugin.activation);
        own().find(|command| command.definition.id == id.as_str()).ok_or_else(|| {
            let known: Vec<_> = own().map(|command| &command.definition.id).collect();
            let message = format!("plugin {:?} has no command {id:?}; its commands are {known:?}", plugin.id());
            Code::CapabilityUnavailable.error(message).raised()
        })
    }

    fn register_command(
        &mut self,
        activation: Id,
        definition: &Field,
        handler: &Field,
        cx: &mut Context,
    ) -> Result<Id> {
        let plugin = self.activation(activation)?;
        plugin.require_capability("commands", "registerCommand")?;
        let definition = Rc::new(Definition::parse(definition)?);
        handler.function()?;
        let what = format!("command {:?}", definition.id);
        let label = plugin.label(&what);
        if self.commands.iter().any(|other| other.activation == activation && other.definition.id == definition.id) {
            return Err(Error::invalid(format!("{label} is already registered")));
        }
        if self.commands.len() >= LIMITS.max_commands {
            return Err(Error::budget(format!("{label} does not fit: a host holds {} commands", LIMITS.max_commands)));
        }
        let registration = self.register(activation, &what, cx)?;
        self.commands.push(Command { registration, activation, label, definition });
        Ok(registration)
    }

    fn execute(&mut self, command: Command, input: Checked, options: CallOptions, cx: &mut Context) -> Result<Value> {
        let Command { registration, activation, label, definition } = command.clone();
        let owners = vec![activation, registration];
        let operation = Operation { pool: OPERATIONS, label, thrower: Thrower::Handler, options, owners };
        cx.admit(&operation)?;
        let secrets = self.open_secrets(&command, input.secrets, cx)?;
        let id = cx.begin(operation, move |state, cx, output| {
            state.get::<Host>()?.close_secrets(secrets, cx);
            definition.check_output(output?)
        })?;
        Ok(object! { "id": id, "registration": registration, "input": input.value, "secrets": secrets })
    }
}
