//! `createDiagnosticsRegistry` and `createLanguageRegistry`: one kind's dispatch, with no host and no grants.

use super::kind::Kind;
use super::provider::{Extra, Owner};
use super::registry::Registry;
use super::request::Request;
use crate::data::{Field, Value};
use crate::model::{Args, Context, State, unknown};
use crate::{Code, Result, object};

pub struct Standalone {
    pub registry: Registry,
    kind: Kind,
    disposed: bool,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let kind = match name {
        "newDiagnostics" => Kind::Diagnostics,
        "newLanguage" => Kind::language(&args.get(1, "kind"))?,
        _ => return state.get::<Standalone>()?.dispatch(name, args, cx),
    };
    args.get(0, "options").options(&["isCurrent", "runtime"])?.maybe("isCurrent", Field::function)?;
    state.set(Standalone { registry: Registry::default(), kind, disposed: false })
}

impl Standalone {
    fn dispatch(&mut self, name: &str, args: &Args, cx: &mut Context) -> Result<Value> {
        let Standalone { registry, kind, disposed } = self;
        match name {
            "inspect" => {
                let counts = registry.counts(cx);
                return Ok(object! {
                    "disposed": *disposed,
                    "registrations": registry.providers.len(),
                    "providerOperations": counts.provider_operations,
                    "resolveTokens": counts.resolve_tokens,
                    "semanticEntries": counts.semantic_entries,
                    "timers": cx.timer_count(),
                });
            }
            "dispose" => {
                *disposed = true;
                while let Some(first) = registry.providers.first() {
                    registry.unregister(cx, first.id, true);
                }
            }
            "unregister" => registry.unregister(cx, args.id(0)?, false),
            "outdated" => {
                cx.abort(args.id(0)?, Code::StaleSnapshot.error("isCurrent() says that the request is out of date"));
            }
            _ if *disposed => return Err(Code::Disposed.error(format!("the {} registry is disposed", kind.name()))),
            "register" => {
                let plugin = args.get(2, "pluginId").id()?.to_owned();
                let owner = Owner { plugin, activation: None, declared: declared(&args.get(3, "options"))? };
                let id = cx.next_id();
                return registry.register(cx, id, *kind, owner, args);
            }
            "request" => {
                let request = Request::parse(*kind, &args.get(1, "request"))?;
                return registry.request(cx, request, &args.get(0, "options"));
            }
            "resolve" => return registry.resolve(cx, *kind, &args.get(1, "token"), &args.get(0, "options")),
            "invalidate" => {
                registry.baselines.forget(|_| true);
                registry.invalidate(cx, &[*kind], "the registry was invalidated");
            }
            _ => return Err(unknown(name)),
        }
        Ok(Value::Undefined)
    }
}

fn declared(options: &Field) -> Result<Vec<Extra>> {
    let options = options.options(&Extra::ALL.map(Extra::option))?;
    let mut declared = Vec::new();
    for extra in Extra::ALL {
        if options.maybe(extra.option(), Field::boolean)? == Some(true) {
            declared.push(extra);
        }
    }
    Ok(declared)
}
