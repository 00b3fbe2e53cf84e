//! The values that override the defaults: one layer for the user, and one for each workspace.

use super::definition::{Definition, MAX_SETTINGS};
use crate::data::{Field, Object, Shape, Text, Value};
use crate::{Code, Error, Result, object};

const MAX_WORKSPACES: usize = 32;

pub fn workspace_id<'a>(field: &Field<'a>) -> Result<&'a Text> {
    field.text(1..=128)
}

#[derive(Default)]
pub struct Layers {
    user: Object,
    /// Only the workspaces that override something.
    workspaces: Vec<(Text, Object)>,
}

impl Layers {
    /// From the `user` and `workspaces` of an exported state or of a migration's result.
    pub fn parse(shape: &Shape, definition: &Definition) -> Result<Layers> {
        let layer = |field: &Field, scope, root: &str| {
            let mut layer = Object::default();
            for (key, value) in field.entries_within(MAX_SETTINGS)? {
                let setting = definition.writable(key, scope, Code::InvalidContract)?;
                layer.insert(key.clone(), setting.schema.fill(&format!("{root}/{key}"), value.json()?)?.value);
            }
            Ok::<_, Error>(layer)
        };
        let mut layers = Layers { user: layer(&shape.get("user"), "user", "/user")?, workspaces: Vec::new() };
        for (id, field) in shape.get("workspaces").entries_within(MAX_WORKSPACES)? {
            workspace_id(&field.holding(&id.into()))?;
            layers.replace(Some(id), layer(&field, "workspace", &format!("/workspaces/{id}"))?)?;
        }
        Ok(layers)
    }

    /// A workspace's layer, or the user's for `None`.
    pub fn layer(&self, workspace: Option<&Text>) -> Option<&Object> {
        let Some(workspace) = workspace else { return Some(&self.user) };
        self.workspaces.iter().find(|(id, _)| id == workspace).map(|(_, layer)| layer)
    }

    pub fn replace(&mut self, workspace: Option<&Text>, layer: Object) -> Result<()> {
        let Some(workspace) = workspace else {
            self.user = layer;
            return Ok(());
        };
        match self.workspaces.iter().position(|(id, _)| id == workspace) {
            Some(index) if layer.is_empty() => drop(self.workspaces.remove(index)),
            Some(index) => self.workspaces[index].1 = layer,
            None if layer.is_empty() => {}
            None if self.workspaces.len() < MAX_WORKSPACES => self.workspaces.push((workspace.clone(), layer)),
            None => {
                let limit = format!("{MAX_WORKSPACES} workspaces have settings already, which is the limit");
                return Err(Error::budget(format!("cannot add workspace {workspace:?}: {limit}")));
            }
        }
        Ok(())
    }

    pub fn workspace_count(&self) -> usize {
        self.workspaces.len()
    }

    /// `{values, sources}` as one workspace sees them.
    pub fn resolve(&self, definition: &Definition, workspace: &Text) -> Value {
        let (mut values, mut sources) = (Object::default(), Object::default());
        for setting in &definition.settings {
            let candidates = [
                ("workspace", self.layer(Some(workspace)).and_then(|layer| layer.get(&setting.key))),
                ("user", self.user.get(&setting.key)),
                ("default", setting.schema.default_value()),
            ];
            if let Some((source, value)) = candidates.into_iter().find_map(|(source, value)| Some((source, value?))) {
                values.insert(setting.key.as_str(), value);
                sources.insert(setting.key.as_str(), source);
            }
        }
        object! { "values": values, "sources": sources }
    }

    /// `{user, workspaces}`.
    pub fn to_value(&self) -> Value {
        let workspaces = self.workspaces.iter().map(|(id, layer)| (id.clone(), layer.clone().into()));
        object! { "user": self.user.clone(), "workspaces": Value::object(workspaces) }
    }
}
