//! A host's part: grants, the current document, request IDs, and what a caller may do with a result.

use super::completion;
use super::kind::Kind;
use super::provider::{Extra, Owner};
use super::registry::Registry;
use super::request::Request;
use crate::constants::{LANGUAGE_DISPLAY_LIMITS, LANGUAGE_FEATURES, LANGUAGE_LIMITS, PROTOCOL_VERSION};
use crate::data::{Field, Value};
use crate::host::Host;
use crate::model::{Args, Context, State, unknown};
use crate::{Code, Error, Result, object};

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = Host::of(state)?;
    let (options, ticket) = (args.get(0, "options"), args.get(0, "ticket"));
    let registry = &mut host.language;
    match name {
        "registerDiagnostics" => register(host, Ok(Kind::Diagnostics), args, cx).map_err(Error::raised),
        "registerLanguage" => register(host, Kind::language(&args.get(3, "kind")), args, cx).map_err(Error::raised),
        "setDocument" => registry.set_document(cx, &args.get(0, "document")),
        "requestDiagnostics" => request(host, Kind::Diagnostics, args, cx),
        "requestLanguage" => request(host, Kind::language(&args.get(2, "kind"))?, args, cx),
        "resolveCompletion" => registry.resolve(cx, Kind::Completion, &args.get(1, "token"), &options),
        "resolveCodeAction" => registry.resolve(cx, Kind::CodeActions, &args.get(1, "token"), &options),
        "validate" => expect(registry, &ticket, &Kind::ALL[..LANGUAGE_FEATURES.len()]),
        "validateFormatting" => expect(registry, &ticket, &[Kind::FormatDocument, Kind::FormatRange]),
        "prepareCompletion" => {
            expect(registry, &ticket, &[Kind::Completion])?;
            completion::prepare(&chosen(args)?, &Request::parse(Kind::Completion, &args.get(3, "request"))?)
        }
        "prepareCodeAction" => {
            expect(registry, &ticket, &[Kind::CodeActions])?;
            action_edit(&chosen(args)?)
        }
        "release" => {
            registry.release(&ticket);
            Ok(Value::Undefined)
        }
        "capabilities" => Ok(object! {
            "protocolVersion": PROTOCOL_VERSION,
            "features": Value::array(LANGUAGE_FEATURES.iter().copied()),
            "completionResolve": true,
            "codeActionResolve": true,
            "semanticTokensDelta": true,
            "snippets": true,
            "positions": "utf16-zero-based",
            "limits": LANGUAGE_LIMITS.to_value(),
            "displayLimits": LANGUAGE_DISPLAY_LIMITS.to_value(),
        }),
        _ => Err(unknown(name)),
    }
}

fn register(host: &mut Host, kind: Result<Kind>, args: &Args, cx: &mut Context) -> Result<Value> {
    let activation = args.id(2)?;
    let plugin = host.activation(activation)?;
    let kind = kind?;
    let what = format!("the {} provider", kind.name());
    plugin.require_capability(kind.name(), &what)?;
    plugin.require_grant("document.read", &what)?;
    plugin.require_grant(if kind == Kind::Diagnostics { "diagnostics.publish" } else { "language.provide" }, &what)?;

    let is_declared =
        |extra: &Extra| extra.capability(kind).is_some_and(|it| plugin.manifest.capabilities.contains(&it));
    let declared = Extra::ALL.into_iter().filter(is_declared).collect();
    let owner = Owner { plugin: plugin.id().to_owned(), activation: Some(activation), declared };
    let id = host.register(activation, &what, cx)?;
    host.language.register(cx, id, kind, owner, args).inspect_err(|_| host.unregister(id, cx))
}

fn request(host: &mut Host, kind: Kind, args: &Args, cx: &mut Context) -> Result<Value> {
    let registry = &mut host.language;
    let Some(document) = registry.document.clone() else {
        return Err(Error::invalid(format!("a {} request needs a document: call setDocument first", kind.name())));
    };
    let latest = &registry.latest;
    let diagnostics = || object! { "revision": latest.revision, "diagnostics": latest.items.clone() };
    let added = object! {
        "requestId": format!("request-{}", registry.requests + 1),
        "scope": &host.scope,
        "diagnosticContext": (kind == Kind::CodeActions).then(diagnostics),
    };
    let request = Request::build(kind, document, added, &args.get(1, "input"))?;
    registry.requests += 1;
    registry.request(cx, request, &args.get(0, "options"))
}

/// Checks that a result is still good, and of one of these kinds.
fn expect(registry: &mut Registry, ticket: &Field, kinds: &[Kind]) -> Result<Value> {
    let kind = registry.check_ticket(ticket)?;
    let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
    Field::new("result", &Value::Undefined).ensure(
        kinds.contains(&kind),
        format_args!("is for {}, and must be for {}", kind.name(), names.join(" or ")),
    )?;
    Ok(Value::Undefined)
}

/// The item that `index` names.
fn chosen<'a>(args: &Args<'a>) -> Result<Field<'a>> {
    let data = args.get(1, "result.data");
    let mut items = data.array(0..=usize::MAX)?;
    data.ensure(!items.is_empty(), "has no item to prepare")?;
    let index = args.get(2, "index").integer(0..=items.len() - 1)?;
    Ok(items.swap_remove(index))
}

fn action_edit(action: &Field) -> Result<Value> {
    let why = match action.value.get("edit") {
        Value::Undefined if action.value.get("disabled").is_undefined() => "pass its token to resolveCodeAction first",
        Value::Undefined => "it is disabled",
        edit => return Ok(edit.clone()),
    };
    Err(Code::CapabilityUnavailable.error(format!("{action} has no edit: {why}")))
}
