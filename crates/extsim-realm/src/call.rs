//! Native functions, and what they are called with.

use crate::convert::{self, ErrorKind};
use crate::interface::Interface;
use crate::raw::{self, Host};
use rquickjs::{Ctx, Error, Function, IntoJs, Result, Value};
use std::any::Any;
use std::rc::Rc;

/// A function written in Rust. It runs in the realm that made it.
pub type Native = for<'js> fn(&Call<'js>) -> Result<Value<'js>>;

/// What is being called, for Chromium's "Failed to ..." messages.
#[derive(Clone, Copy)]
pub(crate) enum Site {
    Function,
    Constructor(&'static Interface),
    Method(&'static str, &'static str),
    Getter(&'static str, &'static str),
    Setter(&'static str, &'static str),
}

/// One call of a native function. A missing argument reads as `undefined`.
pub struct Call<'js> {
    pub(crate) ctx: Ctx<'js>,
    /// If it differs from `ctx`.
    pub(crate) caller: Option<Ctx<'js>>,
    pub(crate) callee: Value<'js>,
    pub(crate) this: Value<'js>,
    pub(crate) new_target: Option<Value<'js>>,
    pub(crate) args: Vec<Value<'js>>,
    pub(crate) captured: Vec<Value<'js>>,
    pub(crate) site: Site,
}

impl<'js> Call<'js> {
    pub fn ctx(&self) -> &Ctx<'js> {
        &self.ctx
    }

    /// The realm of the code that makes the call. It may have been closed.
    pub fn caller(&self) -> &Ctx<'js> {
        self.caller.as_ref().unwrap_or(&self.ctx)
    }

    pub fn this(&self) -> &Value<'js> {
        &self.this
    }

    /// The names of the interface and the member that is called, so that several members can share one function.
    pub fn member(&self) -> (&'static str, &'static str) {
        match self.site {
            Site::Method(owner, name) | Site::Getter(owner, name) | Site::Setter(owner, name) => (owner, name),
            Site::Function | Site::Constructor(_) => ("", ""),
        }
    }

    /// `None` unless called with `new`.
    pub fn new_target(&self) -> Option<&Value<'js>> {
        self.new_target.as_ref()
    }

    pub fn args(&self) -> &[Value<'js>] {
        &self.args
    }

    pub fn arg(&self, index: usize) -> Value<'js> {
        self.args.get(index).cloned().unwrap_or_else(|| Value::new_undefined(self.ctx.clone()))
    }

    /// The argument, unless it is missing or `undefined`.
    pub fn optional(&self, index: usize) -> Option<&Value<'js>> {
        self.args.get(index).filter(|value| !value.is_undefined())
    }

    /// The values given to [`closure_with`].
    pub fn captured(&self) -> &[Value<'js>] {
        &self.captured
    }

    /// A `USVString`.
    pub fn string(&self, index: usize) -> Result<String> {
        let value = self.arg(index);
        if value.is_symbol() {
            return Err(self.type_error("Cannot convert a Symbol value to a string"));
        }
        convert::to_string(&value)
    }

    pub fn optional_string(&self, index: usize) -> Result<Option<String>> {
        self.optional(index).map(|_| self.string(index)).transpose()
    }

    /// An `unrestricted double`.
    pub fn number(&self, index: usize) -> Result<f64> {
        convert::to_number(&self.arg(index))
    }

    /// A `long`, which wraps around. Cast it for an `unsigned long` or a `short`.
    pub fn int32(&self, index: usize) -> Result<i32> {
        Ok(self.arg(index).get::<rquickjs::Coerced<i32>>()?.0)
    }

    pub fn boolean(&self, index: usize) -> bool {
        self.args.get(index).is_some_and(convert::to_boolean)
    }

    /// A copy of the bytes of a `BufferSource`.
    pub fn bytes(&self, index: usize) -> Result<Vec<u8>> {
        raw::buffer_bytes(&self.arg(index))
            .ok_or_else(|| self.type_error("The provided value is not of type '(ArrayBuffer or ArrayBufferView)'."))
    }

    pub fn callback(&self, index: usize) -> Result<Function<'js>> {
        self.arg(index).into_function().ok_or_else(|| self.wrong_type(index, "Function"))
    }

    /// An argument that must be an instance of `interface`.
    pub fn instance(&self, index: usize, interface: &'static Interface) -> Result<Host<'js>> {
        let host = Host::of(&self.arg(index)).filter(|host| host.is(interface));
        host.ok_or_else(|| self.wrong_type(index, interface.name()))
    }

    /// The host object behind `this`, or behind the global object in a bare call. Throws "Illegal invocation".
    pub fn host(&self) -> Result<Host<'js>> {
        let bare = self.this.is_undefined() || self.this.is_null();
        let host = if bare { Host::of(&self.ctx.globals()) } else { Host::of(&self.this) };
        host.or_else(|| crate::StandIn::host_behind(&self.this)).ok_or_else(|| self.illegal_invocation())
    }

    /// The payload of [`host`](Call::host). Throws "Illegal invocation".
    pub fn this_as<T: 'static>(&self) -> Result<Rc<T>> {
        self.host()?.payload().ok_or_else(|| self.illegal_invocation())
    }

    /// In an interface's constructor, the new object. Its prototype is that of `new.target`, so subclasses work.
    pub fn construct(&self, payload: Rc<dyn Any>) -> Result<Value<'js>> {
        Ok(self.construct_host(payload)?.into_value())
    }

    /// As [`construct`](Call::construct), for a constructor that fills slots.
    pub fn construct_host(&self, payload: Rc<dyn Any>) -> Result<Host<'js>> {
        let (Site::Constructor(interface), Some(target)) = (self.site, self.new_target().and_then(Value::as_object))
        else {
            return Err(self.illegal_invocation());
        };
        let prototype = target.get::<_, Value>("prototype")?.into_object();
        let prototype = prototype.map_or_else(|| interface.prototype(&self.ctx), Ok)?;
        Host::new(&self.ctx, Some(&prototype), Some(interface), payload)
    }

    pub fn returns(&self, value: impl IntoJs<'js>) -> Result<Value<'js>> {
        value.into_js(&self.ctx)
    }

    pub fn undefined(&self) -> Result<Value<'js>> {
        Ok(Value::new_undefined(self.ctx.clone()))
    }

    pub fn null(&self) -> Result<Value<'js>> {
        Ok(Value::new_null(self.ctx.clone()))
    }

    /// `detail` as Chromium words it for this member: "Failed to execute 'get' on 'Headers': ...".
    pub fn failed(&self, detail: &str) -> String {
        match self.site {
            Site::Function => detail.to_owned(),
            Site::Constructor(interface) => format!("Failed to construct '{}': {detail}", interface.name()),
            Site::Method(owner, name) => format!("Failed to execute '{name}' on '{owner}': {detail}"),
            Site::Getter(owner, name) => format!("Failed to read the '{name}' property from '{owner}': {detail}"),
            Site::Setter(owner, name) => format!("Failed to set the '{name}' property on '{owner}': {detail}"),
        }
    }

    /// Throws a `TypeError` whose message is [`failed`](Call::failed).
    pub fn type_error(&self, detail: &str) -> Error {
        convert::throw(&self.ctx, ErrorKind::Type, &self.failed(detail))
    }

    /// Throws unless there are `count` arguments.
    pub fn require(&self, count: usize) -> Result<()> {
        let (present, plural) = (self.args.len(), if count == 1 { "" } else { "s" });
        if present >= count {
            return Ok(());
        }
        Err(self.type_error(&format!("{count} argument{plural} required, but only {present} present.")))
    }

    fn wrong_type(&self, index: usize, name: &str) -> Error {
        self.type_error(&format!("parameter {} is not of type '{name}'.", index + 1))
    }

    pub(crate) fn illegal_invocation(&self) -> Error {
        convert::throw(&self.ctx, ErrorKind::Type, "Illegal invocation")
    }
}

pub fn function<'js>(ctx: &Ctx<'js>, name: &str, length: u8, native: Native) -> Result<Function<'js>> {
    closure(ctx, name, length, native)
}

/// A function that captures Rust data.
pub fn closure<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    length: u8,
    body: impl for<'a> Fn(&Call<'a>) -> Result<Value<'a>> + 'static,
) -> Result<Function<'js>> {
    closure_with(ctx, name, length, &[], body)
}

/// A function with no `name` or `length` of its own, which is much cheaper to make.
pub fn unnamed_closure<'js>(
    ctx: &Ctx<'js>,
    body: impl for<'a> Fn(&Call<'a>) -> Result<Value<'a>> + 'static,
) -> Result<Function<'js>> {
    raw::new_function(ctx, Site::Function, &[], Box::new(body))
}

/// A function that also captures JavaScript values, which the collector traces. See [`Call::captured`].
pub fn closure_with<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    length: u8,
    captured: &[Value<'js>],
    body: impl for<'a> Fn(&Call<'a>) -> Result<Value<'a>> + 'static,
) -> Result<Function<'js>> {
    named(raw::new_function(ctx, Site::Function, captured, Box::new(body))?, name, length)
}

pub(crate) fn named<'js>(function: Function<'js>, name: &str, length: u8) -> Result<Function<'js>> {
    raw::name_function(&function, "", name, length).map(|()| function)
}
