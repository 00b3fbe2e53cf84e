//! `DOMException`.

use extsim_realm::{Attributes, Call, ErrorKind, Interface, Member, current_stack, define, new_error};
use rquickjs::{Ctx, Error, IntoJs, Object, Result, Value};
use std::rc::Rc;

pub static DOM_EXCEPTION: Interface = Interface::new("DOMException")
    .constructor(0, construct)
    .members(&[
        Member::getter("code", |call| call.returns(code(&call.this_as::<DomException>()?.name))),
        Member::getter("name", |call| call.returns(call.this_as::<DomException>()?.name.as_str())),
        Member::getter("message", |call| call.returns(call.this_as::<DomException>()?.message.as_str())),
    ])
    .finish(finish);

/// The payload of a `DOMException`.
pub struct DomException {
    pub name: String,
    pub message: String,
}

/// The names that have a legacy code, from 1 up. The gaps are codes that no name has any more.
const CODES: [&str; 25] = [
    "IndexSizeError",
    "",
    "HierarchyRequestError",
    "WrongDocumentError",
    "InvalidCharacterError",
    "",
    "NoModificationAllowedError",
    "NotFoundError",
    "NotSupportedError",
    "InUseAttributeError",
    "InvalidStateError",
    "SyntaxError",
    "InvalidModificationError",
    "NamespaceError",
    "InvalidAccessError",
    "",
    "TypeMismatchError",
    "SecurityError",
    "NetworkError",
    "AbortError",
    "URLMismatchError",
    "QuotaExceededError",
    "TimeoutError",
    "InvalidNodeTypeError",
    "DataCloneError",
];

fn code(name: &str) -> usize {
    CODES.iter().position(|known| !known.is_empty() && *known == name).map_or(0, |index| index + 1)
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let message = call.optional_string(0)?.unwrap_or_default();
    let name = call.optional_string(1)?.unwrap_or_else(|| "Error".into());
    let stack = stack(call.ctx(), &name, &message)?;
    let exception = call.construct_host(Rc::new(DomException { name, message }))?;
    define(exception.object(), "stack", stack, Attributes::HIDDEN)?;
    Ok(exception.into_value())
}

fn stack<'js>(ctx: &Ctx<'js>, name: &str, message: &str) -> Result<Value<'js>> {
    current_stack(ctx, &format!("{name}: {message}")).into_js(ctx)
}

fn finish<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    crate::surface::complete(ctx, prototype)?;
    prototype.set_prototype(new_error(ctx, ErrorKind::Error, "")?.get_prototype().as_ref())
}

/// A `DOMException` as a value, such as the reason of a rejection.
pub fn new_dom_exception<'js>(ctx: &Ctx<'js>, name: &str, message: &str) -> Result<Value<'js>> {
    let exception = DOM_EXCEPTION.create(ctx, Rc::new(DomException { name: name.into(), message: message.into() }))?;
    define(exception.object(), "stack", stack(ctx, name, message)?, Attributes::HIDDEN)?;
    Ok(exception.into_value())
}

/// Throws a `DOMException`: `return Err(dom_exception(ctx, "NetworkError", &call.failed("...")))`.
pub fn dom_exception(ctx: &Ctx<'_>, name: &str, message: &str) -> Error {
    new_dom_exception(ctx, name, message).map_or_else(|error| error, |exception| ctx.throw(exception))
}
