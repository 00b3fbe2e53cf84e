//! A handler's `secrets`: the references in its input, for as long as it runs.

use crate::data::Value;
use crate::data_schema::secret_reference;
use crate::host::Host;
use crate::host::commands::Command;
use crate::model::{Args, CallOptions, Context, Id, Operation, Pool, State, Thrower, unknown};
use crate::{Code, Error, Result, object};
use std::collections::BTreeMap;

/// The resolver limits leases, and sets their deadlines.
const LEASES: Pool = Pool { name: "leases through the host", slots: usize::MAX };

#[derive(Default)]
pub struct CommandSecrets {
    has_resolver: bool,
    /// Each run that has references in its input, until its handler settles.
    runs: BTreeMap<Id, Run>,
}

struct Run {
    label: String,
    references: Vec<String>,
    /// What the resolver is told of the run.
    scope: Value,
    abort: Option<Error>,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let secrets = &mut state.get::<Host>()?.secrets;
    match name {
        "configure" => {
            let resolver = args.get(0, "options.secrets").optional();
            let resolver = resolver.map(|resolver| resolver.open_shape()?.get("withSecret").function());
            secrets.has_resolver = resolver.transpose()?.is_some();
        }
        "abort" => {
            let id = args.id(0)?;
            if let Some(run) = secrets.runs.get_mut(&id) {
                let code = Thrower::Port.map(args.get(1, "reason").value, "").code;
                cx.abort_owned(id, run.abort.insert(code.error(format!("{} was aborted", run.label))));
            }
        }
        "lease" => return secrets.lease(args, cx).map_err(Error::raised),
        _ => return Err(unknown(name)),
    }
    Ok(Value::Undefined)
}

impl CommandSecrets {
    fn lease(&self, args: &Args, cx: &mut Context) -> Result<Value> {
        let id = args.id(0)?;
        let run = self
            .runs
            .get(&id)
            .ok_or_else(|| Code::Disposed.error("secrets is valid only until its handler settles"))?;
        run.abort.clone().map_or(Ok(()), Err)?;
        let reference = args.get(1, "reference");
        let uuid = secret_reference(&reference)?;
        if !run.references.iter().any(|own| own == uuid) {
            let message = format!("the secret reference is not in a secret field of the input of {}", run.label);
            return Err(Code::PermissionDenied.error(message));
        }
        args.get(2, "callback").function()?;
        let CallOptions { timeout_ms, aborted } = CallOptions::parse(&args.get(3, "options"))?;

        let label = format!("secrets.withSecret in {}", run.label);
        let options = CallOptions { timeout_ms: None, aborted };
        let operation = Operation { pool: LEASES, label, thrower: Thrower::Port, options, owners: vec![id] };
        let id = cx.begin(operation, |_, _, result| result.map(|_| Value::Undefined))?;
        Ok(object! { "id": id, "reference": reference.copy(), "scope": &run.scope, "timeoutMs": timeout_ms })
    }
}

impl Host {
    /// For a run that is about to start: `None` if its input has no references. It draws a UUID.
    pub(crate) fn open_secrets(
        &mut self,
        command: &Command,
        references: Vec<String>,
        cx: &mut Context,
    ) -> Result<Option<Id>> {
        if references.is_empty() {
            return Ok(None);
        }
        let plugin = self.activation(command.activation)?;
        let purpose = format!("the secret references in the input of command {:?}", command.definition.id);
        plugin.require_grant("secrets.resolve", &purpose)?;
        if !self.secrets.has_resolver {
            return Err(Code::CapabilityUnavailable
                .error(format!("the host has no secrets option for {purpose}"))
                .raised());
        }
        let scope = object! {
            "pluginId": plugin.id(),
            "workspaceId": self.scope.get("projectId"),
            "commandId": &command.definition.id,
            "executionId": cx.uuid()?,
        };
        let id = cx.next_id();
        self.secrets.runs.insert(id, Run { label: command.label.clone(), references, scope, abort: None });
        Ok(Some(id))
    }

    /// The handler has settled, so any lease that it did not wait for ends too.
    pub(crate) fn close_secrets(&mut self, run: Option<Id>, cx: &mut Context) {
        if let Some(id) = run.filter(|id| self.secrets.runs.remove(id).is_some()) {
            cx.abort_owned(id, &Code::Disposed.error("its handler has settled"));
        }
    }
}
