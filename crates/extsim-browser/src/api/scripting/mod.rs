//! `chrome.scripting`.

mod access;
mod files;
mod injections;
mod registry;
mod styles;
mod target;
pub(super) mod user_scripts;

pub use styles::{StyleOrigin, StyleSheet};
pub use target::{Frame, Target, TargetError};

use super::{Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::{ApiError, Injection, Script};
use extsim_package::World;
use extsim_schema::binary;
use files::FileKind;
use injections::Work;
use serde::Deserialize;
use serde_json::Value;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("scripting.executeScript", Handler::Async(execute_script)),
        ("scripting.getRegisteredContentScripts", Handler::Async(registry::list)),
        ("scripting.insertCSS", Handler::Async(styles::insert)),
        ("scripting.registerContentScripts", Handler::Async(registry::register)),
        ("scripting.removeCSS", Handler::Async(styles::remove)),
        ("scripting.unregisterContentScripts", Handler::Async(registry::unregister)),
        ("scripting.updateContentScripts", Handler::Async(registry::update)),
    ],
    events: &[],
    observe: Some(|browser, change| {
        injections::observe(browser, change);
        registry::observe(browser, change);
    }),
};

/// The bindings have put its source in place of a function.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScriptInjection {
    target: Target,
    func: Option<String>,
    /// The old name of `func`.
    function: Option<String>,
    args: Option<Vec<Value>>,
    files: Option<Vec<String>>,
    world: Option<World>,
    inject_immediately: Option<bool>,
}

fn execute_script(browser: &mut Browser, call: &Call) -> Reply {
    let ScriptInjection { target, func, function, args, files, world, inject_immediately } = call.parse(0)?;
    if func.is_some() && function.is_some() {
        return Err("Both 'func' and 'function' were specified. Only 'func' should be used.".into());
    }
    let scripts = match (func.or(function), files) {
        (Some(source), None) => vec![Script::Text(call_of(&source, &args.unwrap_or_default())?.into())],
        (None, Some(_)) if args.is_some() => return Err("'args' may not be used with file injections.".into()),
        (None, Some(files)) => {
            let paths = files::resolve(&files, FileKind::Script)?;
            paths.iter().try_for_each(|path| files::load(browser, path).map(drop))?;
            paths.into_iter().map(Script::File).collect()
        }
        _ => return Err("Exactly one of 'func' and 'files' must be specified".into()),
    };
    let injection = Injection { scripts, is_immediate: inject_immediately.unwrap_or(false) };
    injections::start(browser, call, target, Work::Script(world.unwrap_or_default(), injection))
}

/// A function reaches the page as text, which is why it loses its closure.
fn call_of(source: &str, args: &[Value]) -> Result<String, ApiError> {
    if args.iter().any(binary::is_within) {
        return Err("Unserializable argument passed.".into());
    }
    let args: Vec<_> = args.iter().map(Value::to_string).collect();
    Ok(format!("({source})({})", args.join(",")))
}
