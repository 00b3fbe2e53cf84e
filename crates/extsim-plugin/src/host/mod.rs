//! The host: which plugins are active, what they hold, and what they may do.
//!
//! A part of the host, such as commands or jobs, has a file here with its own `dispatch`, a field in [`Host`], and a
//! line in each method of `parts.rs` that concerns it. Its JavaScript is listed in `PARTS` in `host/host.js`.

mod activation;
pub mod commands;
mod parts;
pub mod ports;

pub use activation::Activation;
pub use parts::Counts;

use crate::constants::{HOSTS, LIMITS, PERMISSIONS};
use crate::data::{Field, Value};
use crate::model::{Args, Context, Id, Pool, State, unknown};
use crate::{Code, Result, manifest, object};

/// The slots that commands and port calls share.
pub const OPERATIONS: Pool = Pool { name: "commands and port calls", slots: LIMITS.max_pending_requests };

#[derive(Default)]
pub struct Host {
    pub id: &'static str,
    /// `{projectId, sessionId}`.
    pub scope: Value,
    pub disposed: bool,
    grants: Vec<&'static str>,
    backends: Vec<String>,
    /// In the order in which they began, and including those that have not finished activating.
    plugins: Vec<Activation>,
    registrations: Vec<Registration>,
    commands: Vec<commands::Command>,
    pub(crate) language: crate::language::Registry,
    /// For each plugin that has a settings port, whether the port has `subscribe`.
    pub(crate) settings: std::collections::BTreeMap<String, bool>,
    pub(crate) secrets: crate::secrets::command::CommandSecrets,
    pub(crate) jobs: crate::jobs::Jobs,
}

/// A command, a provider or a subscription. It ends with its activation.
struct Registration {
    id: Id,
    activation: Id,
    label: String,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        return state.set(Host::new(&args.get(0, "options"))?);
    }
    let host = state.get::<Host>()?;
    match name {
        "activate" => return host.activate(&args.get(0, "manifest"), &args.get(1, "plugin.activate"), cx),
        "listPlugins" => return Ok(Value::array(host.live()?.active_plugins().map(|plugin| &plugin.manifest.value))),
        "inspect" => return Ok(host.inspect(cx)),
        "describeOpenWork" => return Ok(Value::array(host.describe_open_work(cx))),
        "deactivate" => {
            let plugin_id = args.get(0, "pluginId").value.as_str();
            host.live()?
                .deactivate_where(cx, |plugin| (Some(plugin.id()) == plugin_id).then(|| "was deactivated".into()));
        }
        "endActivation" => {
            let id = args.id(0)?;
            host.deactivate_where(cx, |plugin| (plugin.activation == id).then(|| "was deactivated".into()));
        }
        "replaceGrants" => {
            let next = grants(&args.get(0, "grants"));
            host.live()?.replace_grants(next?, cx);
        }
        "unregister" => host.unregister(args.id(0)?, cx),
        "dispose" => host.dispose(cx),
        _ => return Err(unknown(name)),
    }
    Ok(Value::Undefined)
}

/// A checked `{projectId, sessionId}`.
pub fn scope(field: &Field) -> Result<Value> {
    let shape = field.shape(&["projectId", "sessionId"])?;
    Ok(
        object! { "projectId": shape.get("projectId").text(1..=128)?, "sessionId": shape.get("sessionId").text(1..=128)? },
    )
}

/// Distinct permission names.
pub fn grants(field: &Field) -> Result<Vec<&'static str>> {
    manifest::names(field, 0, PERMISSIONS)
}

impl Host {
    fn new(options: &Field) -> Result<Host> {
        let options = options.open_shape()?;
        let id = options
            .maybe("hostId", |id| id.one_of(HOSTS))
            .map_err(|error| Code::UnsupportedHost.error(error.message))?;
        let example = || object! { "projectId": "example-project", "sessionId": "example-session" };
        options.maybe("workspace", Field::open_shape)?;
        Ok(Host {
            id: id.unwrap_or(HOSTS[0]),
            scope: options.maybe("scope", scope)?.unwrap_or_else(example),
            grants: options.maybe("grants", grants)?.unwrap_or_default(),
            backends: options.maybe("backends", ports::backend_names)?.unwrap_or_default(),
            ..Host::default()
        })
    }

    /// The host behind a model, or `disposed`.
    pub fn of(state: &mut State) -> Result<&mut Host> {
        state.get::<Host>()?.live()
    }

    fn live(&mut self) -> Result<&mut Host> {
        if self.disposed { Err(Code::Disposed.error("the host has been disposed").raised()) } else { Ok(self) }
    }

    pub fn project_id(&self) -> &str {
        self.scope.get("projectId").as_str().unwrap_or_default()
    }

    /// Records something that a plugin holds, such as `command "save"`. JavaScript passes the ID to `host.keep`.
    pub fn register(&mut self, activation: Id, what: &str, cx: &mut Context) -> Result<Id> {
        let label = self.activation(activation)?.label(what);
        let id = cx.next_id();
        self.registrations.push(Registration { id, activation, label });
        Ok(id)
    }

    /// Ends a registration, and aborts the operations that it owns.
    pub fn unregister(&mut self, id: Id, cx: &mut Context) {
        let Some(index) = self.registrations.iter().position(|registration| registration.id == id) else { return };
        self.registrations.remove(index);
        cx.abort_owned(id, &Code::Disposed.error("its registration was removed"));
        self.on_unregistered(id, cx);
        cx.emit("unregistered", id);
    }

    fn replace_grants(&mut self, next: Vec<&'static str>, cx: &mut Context) {
        self.deactivate_where(cx, |plugin| {
            plugin.grants.iter().find(|grant| !next.contains(grant)).map(|lost| format!("lost the grant {lost}"))
        });
        self.grants = next;
    }

    fn dispose(&mut self, cx: &mut Context) {
        if !std::mem::replace(&mut self.disposed, true) {
            self.deactivate_where(cx, |_| Some("was disposed with its host".into()));
            self.on_disposed(cx);
        }
    }
}
