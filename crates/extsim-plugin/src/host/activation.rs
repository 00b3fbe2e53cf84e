//! One plugin's life in a host, and what it was granted.

use super::Host;
use crate::constants::{LIMITS, PROTOCOL_VERSION, SDK_VERSION};
use crate::data::{Field, Value};
use crate::manifest::Manifest;
use crate::model::{CallOptions, Context, Id, Operation, Pool, State, Thrower};
use crate::{Code, Error, Result, object};

pub(super) const ACTIVATIONS: Pool = Pool { name: "activations", slots: LIMITS.max_registrations };

pub struct Activation {
    /// A plugin that is activated again gets a new one, so its old context stays disposed.
    pub activation: Id,
    pub manifest: Manifest,
    /// The host's grants that the manifest requests, as they were at activation.
    pub grants: Vec<&'static str>,
    /// The operation and the deadline of `plugin.activate`, until it has finished.
    starting: Option<(Id, Id)>,
}

impl Activation {
    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// `what` and whose it is: `command "save" of plugin "notes"`.
    pub fn label(&self, what: &str) -> String {
        format!("{what} of plugin {:?}", self.id())
    }

    /// `permission_denied` unless it holds the grant. `purpose` is what needs it, such as `workspace.readFile`.
    pub fn require_grant(&self, grant: &str, purpose: &str) -> Result<()> {
        if self.grants.contains(&grant) {
            return Ok(());
        }
        let why = match self.manifest.permissions.contains(&grant) {
            true => "the host had not granted when the plugin was activated",
            false => "its manifest does not list in permissions",
        };
        Err(self.denied(format!("the grant {grant} for {purpose}, which {why}")))
    }

    /// `permission_denied` unless its manifest declares the capability.
    pub fn require_capability(&self, capability: &str, purpose: &str) -> Result<()> {
        if self.manifest.capabilities.contains(&capability) {
            return Ok(());
        }
        Err(self.denied(format!("the capability {capability} for {purpose}, which its manifest does not declare")))
    }

    fn denied(&self, need: String) -> Error {
        Code::PermissionDenied.error(format!("plugin {:?} needs {need}", self.id())).raised()
    }
}

impl Host {
    /// The activation behind a plugin's context, finished or not, or `disposed`.
    pub fn activation(&self, activation: Id) -> Result<&Activation> {
        let found = self.plugins.iter().find(|plugin| plugin.activation == activation);
        found.ok_or_else(|| Code::Disposed.error("this context belongs to an activation that has ended").raised())
    }

    /// The plugin with this ID, or `disposed` unless it has finished activating.
    pub fn active_plugin(&self, plugin_id: &Field) -> Result<&Activation> {
        let id = plugin_id.string()?;
        let found = self.active_plugins().find(|plugin| plugin.id() == id.as_str());
        found.ok_or_else(|| Code::Disposed.error(format!("plugin {id:?} is not active")).raised())
    }

    pub fn active_plugins(&self) -> impl Iterator<Item = &Activation> {
        self.plugins.iter().filter(|plugin| plugin.starting.is_none())
    }

    pub(super) fn activate(&mut self, manifest: &Field, function: &Field, cx: &mut Context) -> Result<Value> {
        self.live()?;
        let manifest = Manifest::parse(manifest)?;
        function.function()?;
        self.admit(&manifest).map_err(Error::raised)?;

        let activation = cx.next_id();
        let label = format!("the activation of plugin {:?}", manifest.id);
        let timeout = Error::budget(format!("{label} did not finish within {} ms", LIMITS.default_timeout_ms));
        let options = CallOptions::default();
        let operation = Operation { pool: ACTIVATIONS, label, thrower: Thrower::Handler, options, owners: vec![] };
        let operation = cx.begin(operation, move |state, cx, outcome| finish(activation, state, cx, outcome))?;
        let deadline = cx.set_timer(LIMITS.default_timeout_ms as u64, timeout, move |state, cx, reason| {
            cx.abort(operation, reason);
            state.get::<Host>()?.fail(activation, cx);
            Ok(())
        });

        let grants: Vec<_> = self.grants.iter().copied().filter(|grant| manifest.permissions.contains(grant)).collect();
        let context = object! {
            "host": object! { "id": self.id, "version": SDK_VERSION, "protocolVersion": PROTOCOL_VERSION },
            "pluginId": &manifest.id,
            "scope": &self.scope,
            "grants": Value::array(grants.iter().copied()),
        };
        self.plugins.push(Activation { activation, manifest, grants, starting: Some((operation, deadline)) });
        Ok(object! { "id": activation, "operation": operation, "context": context })
    }

    fn admit(&self, Manifest { id, supported_hosts, .. }: &Manifest) -> Result<()> {
        if !supported_hosts.contains(&self.id) {
            let message =
                format!("plugin {id:?} supports {}, and this host is {}", supported_hosts.join(", "), self.id);
            Err(Code::UnsupportedHost.error(message))
        } else if self.plugins.iter().any(|plugin| plugin.id() == id) {
            Err(Error::invalid(format!("plugin {id:?} is already active or activating")))
        } else if self.plugins.len() >= LIMITS.max_registrations {
            Err(Error::budget(format!("plugin {id:?} does not fit: a host holds {} plugins", LIMITS.max_registrations)))
        } else {
            Ok(())
        }
    }

    fn fail(&mut self, activation: Id, cx: &mut Context) {
        self.deactivate_where(cx, |plugin| (plugin.activation == activation).then(|| "failed to activate".into()));
    }

    /// Deactivates each plugin for which `why` gives the end of the sentence "plugin "notes" …".
    pub(super) fn deactivate_where(&mut self, cx: &mut Context, why: impl Fn(&Activation) -> Option<String>) {
        let next =
            |host: &Host| host.plugins.iter().enumerate().find_map(|(index, plugin)| Some((index, why(plugin)?)));
        while let Some((index, why)) = next(self) {
            let plugin = self.plugins.remove(index);
            let reason = Code::Disposed.error(format!("plugin {:?} {why}", plugin.id())).raised();
            if let Some((operation, deadline)) = plugin.starting {
                cx.clear_timer(deadline);
                cx.abort(operation, reason.clone());
            }
            cx.emit("abortActivation", object! { "id": plugin.activation, "error": reason.to_value() });
            cx.abort_owned(plugin.activation, &reason);
            let held = self.registrations.iter().filter(|registration| registration.activation == plugin.activation);
            for id in held.map(|registration| registration.id).collect::<Vec<_>>() {
                self.unregister(id, cx);
            }
            cx.emit("deactivated", plugin.activation);
        }
    }
}

fn finish(activation: Id, state: &mut State, cx: &mut Context, outcome: Result<&Value>) -> Result<Value> {
    let host = state.get::<Host>()?;
    let outcome = outcome.and_then(|result| match (result, result.get("dispose")) {
        (Value::Undefined, _) | (_, Value::Function) => Ok(Value::Undefined),
        _ => Err(Error::invalid("plugin.activate must return undefined or an object with a dispose function")),
    });
    let plugin = host.plugins.iter_mut().find(|plugin| plugin.activation == activation);
    if let Some((_, deadline)) = plugin.and_then(|plugin| plugin.starting.take()) {
        cx.clear_timer(deadline);
    }
    outcome.inspect_err(|_| host.fail(activation, cx))
}
