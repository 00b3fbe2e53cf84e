//! JSON Schemas of the files that users keep. The committed copies are in `schemas/`.

use crate::manifest::PluginManifest;
use crate::trace::Trace;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub fn manifest() -> Value {
    generate::<PluginManifest>()
}

pub fn trace() -> Value {
    generate::<Trace>()
}

fn generate<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(tidy));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// An optional field may be absent but never null. And strict validators refuse formats such as `uint32`.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some([value, null]) = schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && *null == json!({ "type": "null" })
    {
        *schema = value.clone().try_into().expect("an alternative is a schema");
    }
}
