//! A scenario's own rules: what it mounts, its current grants, and what counts as a leak.

use super::leaks;
use crate::constants::LIMITS;
use crate::data::{Field, Value};
use crate::model::{Args, Context, State, unknown};
use crate::{Code, Result, host, object};
use std::fmt::Write;

const MAX_SETTINGS: usize = 32;

/// The counts of each part's `inspect()` that are data or history, and so no leak. Any other number is one.
#[rustfmt::skip]
const NOT_LEAKS: &[&str] = &[
    "retainedJobs", "resolveTokens", "semanticEntries", "now", "queued", "files", "bytes", "revision",
    "definitionVersion", "workspaces", "references",
];

struct Grants(Vec<&'static str>);

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    Ok(match name {
        "new" => {
            let (grants, plan) = plan(&args.get(0, "options"))?;
            state.set(grants)?;
            plan
        }
        "replaceGrants" => state.set(Grants(host::grants(&args.get(0, "grants"))?))?,
        "isGranted" => state.get::<Grants>()?.0.contains(&args.get(0, "grant").string()?.as_str()).into(),
        "assertClean" => assert_clean(args.get(0, "parts").value.as_array().unwrap_or_default())?.into(),
        _ => return Err(unknown(name)),
    })
}

/// Checks the options that no part checks, and gives `{hostId, scope, backends, capabilities}`.
fn plan(options: &Field) -> Result<(Grants, Value)> {
    #[rustfmt::skip]
    let options = options.options(&[
        "seed", "start", "hostId", "scope", "grants", "files", "backends", "settings", "secrets", "jobs",
        "binaryArtifacts", "jobStorage",
    ])?;
    let backends = options.maybe("backends", |map| map.entries_within(LIMITS.max_registrations))?.unwrap_or_default();
    for (_, answer) in &backends {
        answer.json()?;
    }
    let plugin_id = |definition: &Field| definition.open_shape()?.get("pluginId").id().map(String::from);
    let settings = options.maybe("settings", |list| list.unique(0..=MAX_SETTINGS, plugin_id))?.unwrap_or_default();
    for (key, secret) in options.maybe("secrets", Field::entries)?.unwrap_or_default() {
        Field::new("a key of options.secrets", &key.into()).key()?;
        secret.bytes()?;
    }
    let flag = |key| options.maybe(key, Field::boolean).map(Option::unwrap_or_default);
    let given_or = |key, default: Value| options.optional(key).map_or(default, |field| field.copy());
    let plan = object! {
        "hostId": given_or("hostId", "workspace-host".into()),
        "scope": given_or("scope", object! { "projectId": "synthetic-project", "sessionId": "synthetic-session" }),
        "backends": given_or("backends", Value::Object(Default::default())),
        "capabilities": object! {
            "workspace": options.optional("files").is_some(),
            "backends": Value::array(backends.iter().map(|(name, _)| *name)),
            "settings": Value::array(settings),
            "secrets": options.optional("secrets").is_some(),
            "jobs": flag("jobs")?,
            "binaryArtifacts": flag("binaryArtifacts")?,
        },
    };
    Ok((Grants(options.maybe("grants", host::grants)?.unwrap_or_default()), plan))
}

/// Each part is `{name, counts, open}`: its `inspect()`, and a line about each thing that it holds open.
fn assert_clean(parts: &[Value]) -> Result<()> {
    let mut report = String::new();
    for part in parts {
        let counts = part.get("counts").as_object().into_iter().flat_map(|counts| counts.iter());
        let leaked: Vec<_> = counts
            .filter(|(key, count)| !NOT_LEAKS.contains(&key.as_str()) && count.as_f64().is_some_and(|it| it != 0.0))
            .map(|(key, count)| format!("{key}: {}", count.to_json()))
            .collect();
        if !leaked.is_empty() {
            let name = part.get("name").as_str().unwrap_or_default();
            let open = part.get("open").as_array().unwrap_or_default().iter().filter_map(Value::as_str);
            write!(report, "\n  {name} ({}){}", leaked.join(", "), leaks::list(open, "    ")).expect("a string grows");
        }
    }
    if report.is_empty() { Ok(()) } else { Err(Code::Conflict.error(format!("the scenario is not clean:{report}"))) }
}
