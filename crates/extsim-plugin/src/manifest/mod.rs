//! A plugin's manifest.

mod license;
mod schema;

pub use license::expression as license_expression;
pub(crate) use schema::PluginManifest;

use crate::constants::{HOSTS, LANGUAGE_CAPABILITIES, LIMITS, PERMISSIONS, PROTOCOL_VERSION};
use crate::data::{Field, Shape, Value};
use crate::{Code, Result};
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

const ENTRY: &str = r"^\./([A-Za-z0-9_-]+/)*[A-Za-z0-9_-][A-Za-z0-9_.-]*\.mjs$";
const LICENSE_NAME: &str = r"^[A-Za-z0-9][A-Za-z0-9.+-]*$";
const SEMVER: &str = concat!(
    r"^(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)",
    r"(-(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)(\.(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*))*)?",
    r"(\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$",
);

/// Capabilities that extend a kind of provider, each with that kind.
const EXTENSIONS: [(&str, &str); 4] = [
    ("completion-resolve", "completion"),
    ("completion-snippets", "completion"),
    ("code-action-resolve", "code-actions"),
    ("semantic-tokens-delta", "semantic-tokens"),
];
const V1_PERMISSIONS: &[&str] = PERMISSIONS.split_at(2).0;
const UI_PERMISSIONS: &[&str] = PERMISSIONS.split_at(4).0;
const V1_HOSTS: &[&str] = HOSTS.split_at(1).0;

#[derive(Clone, Debug)]
pub struct Manifest {
    pub id: String,
    pub capabilities: Vec<&'static str>,
    pub permissions: Vec<&'static str>,
    pub supported_hosts: Vec<&'static str>,
    /// The checked copy.
    pub value: Value,
}

impl Manifest {
    /// Takes what `valueOrText` made of an object or JSON text.
    pub fn parse(input: &Field) -> Result<Manifest> {
        const COMMON: &str = "manifestVersion id publisher name version protocolVersion entry capabilities permissions \
            supportedHosts license";
        let field = input.value_or_text(LIMITS.manifest_bytes)?;
        let is_v1 = field.open_shape()?.get("manifestVersion").integer(1..=2)? == 1;
        let added: &[&str] = if is_v1 { &[] } else { &["runtime", "source", "display"] };
        let shape = field.shape(&COMMON.split(' ').chain(added.iter().copied()).collect::<Vec<_>>())?;
        protocol_version(&shape.get("protocolVersion"))?;
        identity(&shape)?;

        let (capabilities, permissions, hosts) =
            if is_v1 { (vec!["diagnostics"], V1_PERMISSIONS, V1_HOSTS) } else { (capabilities(), PERMISSIONS, HOSTS) };
        let mut manifest = Manifest {
            id: shape.get("id").id()?.to_owned(),
            capabilities: names(&shape.get("capabilities"), 1, &capabilities)?,
            permissions: names(&shape.get("permissions"), 0, permissions)?,
            supported_hosts: names(&shape.get("supportedHosts"), 1, hosts)?,
            value: field.copy(),
        };
        if is_v1 {
            static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(LICENSE_NAME));
            matching(&shape.get("license"), 128, &PATTERN, "one license name, such as MIT")?;
        } else {
            manifest.check_version_2(&shape)?;
            manifest.value = manifest.value.with("source", source(&shape.get("source"))?);
        }
        field.fits(LIMITS.manifest_bytes)?;
        Ok(manifest)
    }

    fn check_version_2(&self, shape: &Shape) -> Result<()> {
        license_expression(&shape.get("license"))?;
        shape.maybe("display", display)?;
        let is_ui = shape.get("runtime").one_of(&["workspace", "ui"])? == "ui";
        if let Some(permission) = self.permissions.iter().find(|name| is_ui && !UI_PERMISSIONS.contains(name)) {
            return Err(shape
                .get("permissions")
                .invalid(format!("has {permission}, which the ui runtime may not request")));
        }
        for (extension, kind) in EXTENSIONS {
            if self.capabilities.contains(&extension) && !self.capabilities.contains(&kind) {
                return Err(shape.get("capabilities").invalid(format!("has {extension}, which also needs {kind}")));
            }
        }
        Ok(())
    }
}

fn capabilities() -> Vec<&'static str> {
    [&["diagnostics", "commands", "settings"], LANGUAGE_CAPABILITIES].concat()
}

/// A list of distinct names out of `known`.
pub fn names(field: &Field, at_least: usize, known: &[&'static str]) -> Result<Vec<&'static str>> {
    field.unique(at_least..=usize::MAX, |name| name.one_of(known))
}

/// `version_mismatch` for any value but the supported one.
pub fn protocol_version(field: &Field) -> Result<()> {
    match field.value {
        version if *version == PROTOCOL_VERSION.into() => Ok(()),
        Value::Undefined => Err(field.expected("1")),
        _ => {
            Err(Code::VersionMismatch.error(format!("{field} must be {PROTOCOL_VERSION}, the only supported version")))
        }
    }
}

fn identity(shape: &Shape) -> Result<()> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| [SEMVER, ENTRY].map(compile));
    shape.get("publisher").id()?;
    shape.get("name").text(1..=128)?;
    matching(&shape.get("version"), 64, &PATTERNS[0], "a semantic version, such as 1.0.0")?;
    matching(&shape.get("entry"), 256, &PATTERNS[1], "a relative .mjs file, such as ./dist/plugin.mjs")
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn matching(field: &Field, max_length: usize, pattern: &Regex, what: &str) -> Result<()> {
    let text = field.text(1..=max_length)?;
    field.ensure(pattern.is_match(text), format_args!("is {text:?}, and must be {what}"))
}

/// The checked copy, whose `licenseFile` has no leading `./`.
fn source(field: &Field) -> Result<Value> {
    let shape = field.shape(&["visibility", "licenseFile", "repository"])?;
    shape.get("visibility").one_of(&["open", "closed"])?;
    if let Some(repository) = shape.optional("repository") {
        let is_plain = Url::parse(repository.text(1..=2048)?).is_ok_and(|url| {
            url.scheme() == "https"
                && url.username().is_empty()
                && url.password().or(url.query()).or(url.fragment()).is_none()
        });
        repository.ensure(is_plain, "must be an HTTPS URL with no credentials, query or fragment")?;
    }
    let file = shape.get("licenseFile");
    let path = file.string()?.strip_prefix("./").map_or_else(|| file.value.clone(), Value::from);
    file.holding(&path).path()?;
    Ok(field.copy().with("licenseFile", path))
}

/// The `display` of a manifest, a command, a setting or a schema node.
pub fn display(field: &Field) -> Result<()> {
    let shape = field.shape(&["label", "help", "order", "labelKey", "helpKey", "accessibility"])?;
    texts(&shape, ["label", "help", "labelKey", "helpKey"])?;
    shape.maybe("order", |order| order.integer(-1_000_000..=1_000_000))?;
    if let Some(accessibility) = shape.optional("accessibility") {
        let shape = accessibility.shape(&["name", "description", "nameKey", "descriptionKey", "shortcut"])?;
        texts(&shape, ["name", "description", "nameKey", "descriptionKey"])?;
        shape.maybe("shortcut", |shortcut| shortcut.text(1..=128))?;
    }
    Ok(())
}

fn texts(shape: &Shape, [short, long, short_key, long_key]: [&'static str; 4]) -> Result<()> {
    shape.maybe(short, |text| text.text(1..=256))?;
    shape.maybe(long, |text| text.text(1..=2048))?;
    shape.maybe(short_key, Field::key)?;
    shape.maybe(long_key, Field::key)?;
    Ok(())
}
