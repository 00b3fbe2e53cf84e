//! Which settings a plugin has, and where each may be set.

use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::data_schema::DataSchema;
use crate::{Code, Error, Result};

pub const MAX_SETTINGS: usize = 64;
pub const SCOPES: [&str; 2] = ["user", "workspace"];

pub struct Definition {
    pub plugin_id: String,
    pub version: u64,
    pub settings: Vec<Setting>,
    /// The checked copy, which a migration is shown.
    pub value: Value,
}

pub struct Setting {
    pub key: String,
    pub schema: DataSchema,
    /// Empty if it is read-only.
    scopes: Vec<&'static str>,
}

impl Definition {
    pub fn parse(field: &Field) -> Result<Definition> {
        let shape = field.shape(&["schemaVersion", "pluginId", "version", "settings"])?;
        shape.get("schemaVersion").integer(1..=1)?;
        let settings = shape.get("settings").entries_within(MAX_SETTINGS)?;
        Ok(Definition {
            plugin_id: shape.get("pluginId").id()?.to_owned(),
            version: shape.get("version").integer(1..=MAX_SAFE_INTEGER)?,
            settings: settings
                .iter()
                .map(|(key, field)| Setting::parse(field.holding(&Value::from(*key)).key()?, field))
                .collect::<Result<_>>()?,
            value: field.copy(),
        })
    }

    /// The setting `key`, if it may be set in `scope`. If it may not, the error has the code `refusal`.
    pub fn writable(&self, key: &str, scope: &str, refusal: Code) -> Result<&Setting> {
        let Some(setting) = self.settings.iter().find(|setting| setting.key == key) else {
            return Err(Error::invalid(format!("plugin {:?} defines no setting {key:?}", self.plugin_id)));
        };
        match setting.scopes[..] {
            [] => Err(refusal.error(format!("the setting {key:?} is read-only"))),
            [only] if only != scope => {
                Err(refusal.error(format!("the setting {key:?} takes the {only} scope, not the {scope} scope")))
            }
            _ => Ok(setting),
        }
    }
}

impl Setting {
    fn parse(key: &str, field: &Field) -> Result<Setting> {
        let shape = field.shape(&["schema", "scopes", "readOnly", "display"])?;
        shape.maybe("display", crate::manifest::display)?;
        let schema = shape.get("schema");
        let is_bare_node = schema.value.get("schemaVersion").is_undefined();
        let schema = if is_bare_node { DataSchema::parse_node(&schema) } else { DataSchema::parse(&schema) }?;

        let scopes = if shape.maybe("readOnly", Field::boolean)? == Some(true) {
            field.ensure(schema.default_value().is_some(), "is read-only, so its schema needs a default")?;
            shape.maybe("scopes", |list| {
                list.ensure(list.value.as_array() == Some(&[]), "must be empty, because the setting is read-only")
            })?;
            Vec::new()
        } else {
            shape.get("scopes").unique(1..=SCOPES.len(), |scope| scope.one_of(&SCOPES))?
        };
        Ok(Setting { key: key.to_owned(), schema, scopes })
    }
}
