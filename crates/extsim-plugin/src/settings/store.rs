//! `createSettingsStore`: reads, atomic updates, subscriptions and migrations.

use super::definition::{Definition, MAX_SETTINGS, SCOPES};
use super::layers::{Layers, workspace_id};
use crate::data::{Field, MAX_SAFE_INTEGER, Text, Value};
use crate::model::{Args, CallOptions, Context, Id, Operation, Pool, State, Thrower, unknown};
use crate::{Code, Error, Result, object};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_SUBSCRIPTIONS: usize = 64;
const MIGRATIONS: Pool = Pool { name: "settings migrations", slots: 1 };

struct Store {
    definition: Rc<Definition>,
    layers: Layers,
    revision: u64,
    subscriptions: BTreeMap<Id, Subscription>,
    disposed: bool,
}

struct Subscription {
    workspace: Text,
    /// The source line that opened it.
    site: Option<String>,
    /// A delivery is on its way, and will show any further change too.
    due: bool,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        return state.set(Store::new(&args.get(0, "definition"), &args.get(1, "options"))?);
    }
    let store = state.get::<Store>()?;
    match name {
        "inspect" => Ok(store.inspect(cx)),
        "leaks" => Ok(store.leaks(cx)),
        "unsubscribe" => Ok(store.subscriptions.remove(&args.id(0)?).is_some().into()),
        "deliver" => Ok(store.deliver(args.id(0)?).into()),
        "dispose" => {
            store.disposed = true;
            store.subscriptions.clear();
            cx.abort_where(&Code::Disposed.error("the store was disposed"), |_| true);
            Ok(Value::Undefined)
        }
        _ if store.disposed => Err(Code::Disposed.error(format!("{} is disposed", store.label()))),
        "read" => Ok(store.read(workspace_id(&args.get(0, "workspaceId"))?)),
        "update" => store.update(&args.get(0, "update"), cx),
        "exportState" => Ok(store.export()),
        "subscribe" => store.subscribe(args, cx),
        "migrate" => store.migrate(args, cx),
        _ => Err(unknown(name)),
    }
}

fn revision(field: &Field) -> Result<u64> {
    field.integer(0..=MAX_SAFE_INTEGER)
}

impl Store {
    fn new(definition: &Field, options: &Field) -> Result<Store> {
        let definition = Definition::parse(definition)?;
        let restored = options.options(&["state", "runtime"])?.maybe("state", |state| {
            let state =
                state.shape(&["schemaVersion", "pluginId", "definitionVersion", "revision", "user", "workspaces"])?;
            state.get("schemaVersion").integer(1..=1)?;
            let (plugin, version) = (state.get("pluginId"), state.get("definitionVersion"));
            plugin.ensure(plugin.id()? == definition.plugin_id, format!("must be {:?}", definition.plugin_id))?;
            let advice = "open the state with its own definition, then migrate";
            let wanted = definition.version;
            version.ensure(revision(&version)? == wanted, format!("must be {wanted}: {advice}"))?;
            Ok((revision(&state.get("revision"))?, Layers::parse(&state, &definition)?))
        })?;
        let (revision, layers) = restored.unwrap_or_default();
        Ok(Store { definition: definition.into(), layers, revision, subscriptions: BTreeMap::new(), disposed: false })
    }

    fn label(&self) -> String {
        format!("the settings store of plugin {:?}", self.definition.plugin_id)
    }

    fn header(&self, workspace: Option<&Text>) -> Value {
        object! {
            "schemaVersion": 1,
            "pluginId": &self.definition.plugin_id,
            "workspaceId": workspace,
            "definitionVersion": self.definition.version,
            "revision": self.revision,
        }
    }

    fn read(&self, workspace: &Text) -> Value {
        self.header(Some(workspace)).merge(self.layers.resolve(&self.definition, workspace))
    }

    fn export(&self) -> Value {
        self.header(None).merge(self.layers.to_value())
    }

    fn expect_revision(&self, expected: u64) -> Result<()> {
        if expected != self.revision {
            let (label, revision) = (self.label(), self.revision);
            return Err(Code::Conflict.error(format!("{label} is at revision {revision}, not the expected {expected}")));
        }
        Ok(())
    }

    fn update(&mut self, update: &Field, cx: &mut Context) -> Result<Value> {
        let update = update.shape(&["workspaceId", "scope", "expectedRevision", "values", "reset"])?;
        let workspace = workspace_id(&update.get("workspaceId"))?;
        let scope = update.get("scope").one_of(&SCOPES)?;
        let values = update.maybe("values", Field::entries)?.unwrap_or_default();
        let reset = update.maybe("reset", |keys| keys.unique(0..=MAX_SETTINGS, Field::key))?.unwrap_or_default();
        self.expect_revision(revision(&update.get("expectedRevision"))?)?;

        let owner = (scope == "workspace").then_some(workspace);
        let before = self.layers.layer(owner).cloned().unwrap_or_default();
        let mut after = before.clone();
        for key in &reset {
            self.definition.writable(key, scope, Code::PermissionDenied)?;
            after.remove(key);
        }
        for (key, field) in values {
            let setting = self.definition.writable(key, scope, Code::PermissionDenied)?;
            field.ensure(!reset.contains(&key.as_str()), "is also listed in reset")?;
            after.insert(key.clone(), setting.schema.fill(&format!("/values/{key}"), field.value)?.value);
        }
        if after != before {
            self.layers.replace(owner, after)?;
            self.changed(cx);
        }
        Ok(self.read(workspace))
    }

    /// Tells every subscriber, since the revision in each one's read has changed.
    fn changed(&mut self, cx: &mut Context) {
        self.revision += 1;
        for (id, subscription) in &mut self.subscriptions {
            if !std::mem::replace(&mut subscription.due, true) {
                cx.emit("due", *id);
            }
        }
    }

    fn subscribe(&mut self, args: &Args, cx: &mut Context) -> Result<Value> {
        let workspace = workspace_id(&args.get(0, "workspaceId"))?.clone();
        args.get(1, "callback").function()?;
        if self.subscriptions.len() >= MAX_SUBSCRIPTIONS {
            let label = self.label();
            return Err(Error::budget(format!("{label} has {MAX_SUBSCRIPTIONS} subscriptions, which is the limit")));
        }
        let (id, site) = (cx.next_id(), args.get(2, "site").value.as_str().map(String::from));
        self.subscriptions.insert(id, Subscription { workspace, site, due: false });
        Ok(id.into())
    }

    /// The read for a subscriber, unless it has left since the change.
    fn deliver(&mut self, id: Id) -> Option<Value> {
        self.subscriptions.get_mut(&id)?.due = false;
        Some(self.read(&self.subscriptions[&id].workspace))
    }

    fn migrate(&mut self, args: &Args, cx: &mut Context) -> Result<Value> {
        let next = Rc::new(Definition::parse(&args.get(0, "nextDefinition"))?);
        args.get(1, "migration").function()?;
        let options = args.get(2, "options").shape(&["expectedRevision", "signal", "timeoutMs"])?;
        let expected = revision(&options.get("expectedRevision"))?;
        let options = CallOptions::from_shape(&options)?;

        let label = format!("the migration of {} to version {}", self.label(), next.version);
        if next.plugin_id != self.definition.plugin_id {
            let other = &next.plugin_id;
            return Err(Code::VersionMismatch.error(format!("{label} was given a definition of plugin {other:?}")));
        }
        if next.version <= self.definition.version {
            let current = self.definition.version;
            return Err(Code::VersionMismatch.error(format!("{label} needs a version above {current}")));
        }
        self.expect_revision(expected)?;

        let answer = object! { "state": self.export(), "definition": &next.value };
        let operation = Operation { pool: MIGRATIONS, label, thrower: Thrower::Provider, options, owners: Vec::new() };
        let id = cx.begin(operation, move |state, cx, result| {
            let (store, result) = (state.get::<Store>()?, result?);
            store.expect_revision(expected)?;
            let result = Field::new("migration result", result).shape(&["user", "workspaces"])?;
            store.layers = Layers::parse(&result, &next)?;
            store.definition = next.clone();
            store.changed(cx);
            Ok(store.export())
        })?;
        Ok(answer.with("id", id))
    }

    fn inspect(&self, cx: &Context) -> Value {
        object! {
            "revision": self.revision,
            "definitionVersion": self.definition.version,
            "workspaces": self.layers.workspace_count(),
            "subscriptions": self.subscriptions.len(),
            "pendingMigrations": cx.pending(MIGRATIONS),
        }
    }

    fn leaks(&self, cx: &Context) -> Value {
        let describe = |Subscription { workspace, site, .. }: &Subscription| {
            let opened = site.as_ref().map(|site| format!(", opened at {site}")).unwrap_or_default();
            format!("a subscription to workspace {workspace:?} in {}{opened}", self.label())
        };
        Value::array(self.subscriptions.values().map(describe).chain(cx.describe_operations()))
    }
}
