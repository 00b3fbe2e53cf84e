//! The manifest's forms, from which its JSON Schema is derived. They use the parser's own lists and patterns.
#![expect(dead_code, reason = "only their schema is read")]

use super::{ENTRY, EXTENSIONS, LICENSE_NAME, SEMVER, UI_PERMISSIONS, V1_HOSTS, V1_PERMISSIONS, capabilities, license};
use crate::constants::{HOSTS, PERMISSIONS, PROTOCOL_VERSION};
use schemars::JsonSchema;
use serde_json::{Value, json};

const ID: &str = "^[a-z][a-z0-9]*([._-][a-z0-9]+)*$";
const KEY: &str = "^(?!(constructor|prototype)$)[A-Za-z][A-Za-z0-9_.-]*$";
const LICENSE_FILE: &str = r"^(\./)?(?!\.\.?(/|$))[^/\\:\x00-\x1f\x7f]+(/(?!\.\.?(/|$))[^/\\:\x00-\x1f\x7f]+)*$";
const REPOSITORY: &str = "^https://[^/@?#]+(/[^?#]*)?$";
/// A pattern cannot count parentheses, so only `parseManifest` checks that they balance.
const EXPRESSION: &str = concat!(
    r"^[(\s]*[A-Za-z0-9][A-Za-z0-9.:-]*\+?",
    r"([)\s]+(AND|OR|WITH)[(\s]+[A-Za-z0-9][A-Za-z0-9.:-]*\+?)*[)\s]*$",
);

/// An editor plugin's manifest.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub enum PluginManifest {
    Version2(Box<ManifestV2>),
    Version1(Box<ManifestV1>),
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields, extend("allOf" = rules_between_fields()))]
pub struct ManifestV2 {
    #[schemars(extend("const" = 2))]
    manifest_version: f64,
    #[schemars(flatten)]
    identity: Identity,
    /// What the plugin may register.
    #[schemars(length(min = 1), extend("uniqueItems" = true, "items" = { "enum": capabilities() }))]
    capabilities: Vec<String>,
    /// The grants that the plugin requests. It holds those that the host also gives.
    #[schemars(extend("uniqueItems" = true, "items" = { "enum": PERMISSIONS }))]
    permissions: Vec<String>,
    #[schemars(length(min = 1), extend("uniqueItems" = true, "items" = { "enum": HOSTS }))]
    supported_hosts: Vec<String>,
    /// An SPDX expression.
    #[schemars(length(max = license::MAX_LENGTH), pattern(EXPRESSION))]
    license: String,
    #[schemars(extend("enum" = ["workspace", "ui"]))]
    runtime: String,
    source: Source,
    display: Option<Display>,
}

/// A plugin that only provides diagnostics.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
pub struct ManifestV1 {
    #[schemars(extend("const" = 1))]
    manifest_version: f64,
    #[schemars(flatten)]
    identity: Identity,
    #[schemars(extend("const" = ["diagnostics"]))]
    capabilities: Vec<String>,
    #[schemars(extend("uniqueItems" = true, "items" = { "enum": V1_PERMISSIONS }))]
    permissions: Vec<String>,
    #[schemars(extend("const" = V1_HOSTS))]
    supported_hosts: Vec<String>,
    /// One license name.
    #[schemars(length(max = 128), pattern(LICENSE_NAME))]
    license: String,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Identity {
    id: Id,
    publisher: Id,
    #[schemars(length(min = 1, max = 128))]
    name: String,
    /// A semantic version.
    #[schemars(length(max = 64), pattern(SEMVER))]
    version: String,
    #[schemars(extend("const" = PROTOCOL_VERSION))]
    protocol_version: f64,
    /// The plugin's module, such as `./dist/plugin.mjs`.
    #[schemars(length(max = 256), pattern(ENTRY))]
    entry: String,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
struct Source {
    #[schemars(extend("enum" = ["open", "closed"]))]
    visibility: String,
    #[schemars(length(max = 1024), pattern(LICENSE_FILE))]
    license_file: String,
    /// An HTTPS URL with no credentials, query or fragment.
    #[schemars(length(max = 2048), pattern(REPOSITORY))]
    repository: Option<String>,
}

/// Hints for a user interface.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
struct Display {
    label: Option<Label>,
    help: Option<Help>,
    #[schemars(range(min = -1_000_000, max = 1_000_000))]
    order: Option<i32>,
    label_key: Option<Key>,
    help_key: Option<Key>,
    accessibility: Option<Accessibility>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
struct Accessibility {
    name: Option<Label>,
    description: Option<Help>,
    name_key: Option<Key>,
    description_key: Option<Key>,
    #[schemars(length(min = 1, max = 128))]
    shortcut: Option<String>,
}

#[derive(JsonSchema)]
struct Id(#[schemars(length(max = 128), pattern(ID))] String);

#[derive(JsonSchema)]
struct Key(#[schemars(length(max = 128), pattern(KEY))] String);

#[derive(JsonSchema)]
struct Label(#[schemars(length(min = 1, max = 256))] String);

#[derive(JsonSchema)]
struct Help(#[schemars(length(min = 1, max = 2048))] String);

fn rules_between_fields() -> Vec<Value> {
    let field = |name: &str, schema: Value| json!({ "properties": { name: schema } });
    let declares = |name| field("capabilities", json!({ "type": "array", "contains": { "const": name } }));
    let ui_permissions = field("permissions", json!({ "type": "array", "items": { "enum": UI_PERMISSIONS } }));
    let ui = json!({ "if": field("runtime", json!({ "const": "ui" })), "then": ui_permissions });
    let extensions = EXTENSIONS.map(|(extension, kind)| json!({ "if": declares(extension), "then": declares(kind) }));
    [ui].into_iter().chain(extensions).collect()
}
