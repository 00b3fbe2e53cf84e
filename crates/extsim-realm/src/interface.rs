//! WebIDL interfaces as static tables.

use crate::call::{Call, Native, Site, named};
use crate::convert::caught;
use crate::lazy::define_lazy;
use crate::raw::{self, Attributes, Host};
use crate::state::state;
use crate::{Kept, Properties};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, Function, IntoJs, Object, Result, Value};
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// One row of an interface's table.
#[derive(Clone, Copy)]
pub struct Member {
    name: &'static str,
    kind: Kind,
    required: u8,
    promise: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Method(Native),
    Accessor(Native, Option<Native>),
    Constant(f64),
}

impl Member {
    const fn new(name: &'static str, kind: Kind, required: u8) -> Member {
        Member { name, kind, required, promise: false }
    }

    /// `required` is its `length`. A call with fewer arguments throws Chromium's `TypeError`.
    pub const fn method(name: &'static str, required: u8, native: Native) -> Member {
        Member::new(name, Kind::Method(native), required)
    }

    pub const fn getter(name: &'static str, get: Native) -> Member {
        Member::new(name, Kind::Accessor(get, None), 0)
    }

    pub const fn accessor(name: &'static str, get: Native, set: Native) -> Member {
        Member::new(name, Kind::Accessor(get, Some(set)), 0)
    }

    /// Among an interface's members, it is on both the prototype and the constructor.
    pub const fn constant(name: &'static str, value: f64) -> Member {
        Member::new(name, Kind::Constant(value), 0)
    }

    /// Marks a member that returns a promise: what it throws becomes a rejection.
    #[must_use]
    pub const fn promise(self) -> Member {
        Member { promise: true, ..self }
    }

    fn define(self, object: &Object<'_>, owner: &'static str, brand: Option<&'static Interface>) -> Result<()> {
        let (ctx, name) = (object.ctx(), self.name);
        let make = |site, prefix: &str, length: u8, native: Native| {
            let body = raw::body(move |call| {
                let result = check(call, brand, self.required).and_then(|()| native(call));
                if self.promise { result.or_else(|error| rejected(call.ctx(), error)) } else { result }
            });
            let function = raw::new_function(ctx, site, &[], body)?;
            raw::name_function(&function, prefix, name, length).map(|()| function)
        };
        match self.kind {
            Kind::Method(native) => {
                let method = make(Site::Method(owner, name), "", self.required, native)?;
                raw::define(object, name, method.into_value(), Attributes::PLAIN)
            }
            Kind::Accessor(get, set) => {
                let get = make(Site::Getter(owner, name), "get ", 0, get)?;
                let set = set.map(|set| make(Site::Setter(owner, name), "set ", 1, set)).transpose()?;
                raw::define_accessor(object, name, &get, set.as_ref(), Attributes::PLAIN)
            }
            Kind::Constant(value) => {
                raw::define(object, name, Value::new_number(ctx.clone(), value), Attributes::CONSTANT)
            }
        }
    }
}

fn check(call: &Call<'_>, brand: Option<&'static Interface>, required: u8) -> Result<()> {
    if let Some(interface) = brand
        && !call.host()?.is(interface)
    {
        return Err(call.illegal_invocation());
    }
    call.require(required.into())
}

fn rejected<'js>(ctx: &Ctx<'js>, error: rquickjs::Error) -> Result<Value<'js>> {
    let reason = caught(ctx, error);
    let (promise, _, reject) = ctx.promise()?;
    reject.call::<_, ()>((reason,))?;
    Ok(promise.into_value())
}

/// Puts `members` on a global or a namespace object, with no check of `this`. Error messages name it `owner`.
pub fn define_members(object: &Object<'_>, owner: &'static str, members: &[Member]) -> Result<()> {
    members.iter().try_for_each(|member| member.define(object, owner, None))
}

impl<'js> Host<'js> {
    /// Uses a member as its interface's table has it, whatever scripts have done to the object and its prototypes. An
    /// accessor is read if there is no argument, and set if there is one. `None` if there is no such member.
    pub fn use_member(&self, name: &str, args: Vec<Value<'js>>) -> Option<Result<Value<'js>>> {
        let (owner, member) = std::iter::successors(self.interface(), |it| it.parent).find_map(|interface| {
            let mut members = interface.members.iter().chain(interface.mixins.iter().copied().flatten());
            Some((interface.name, members.rfind(|member| member.name == name)?))
        })?;
        let (site, native) = match member.kind {
            Kind::Method(native) => (Site::Method(owner, member.name), native),
            Kind::Accessor(get, _) if args.is_empty() => (Site::Getter(owner, member.name), get),
            Kind::Accessor(_, set) => (Site::Setter(owner, member.name), set?),
            Kind::Constant(_) => return None,
        };
        let (ctx, this) = (self.object().ctx().clone(), self.clone().into_value());
        let callee = Value::new_undefined(ctx.clone());
        Some(native(&Call { ctx, caller: None, callee, this, new_target: None, args, captured: Vec::new(), site }))
    }
}

type Finish = for<'js> fn(&Ctx<'js>, &Object<'js>) -> Result<()>;

/// A class, declared as a `static`. Each realm builds its constructor and prototype on first use.
///
/// Its members throw "Illegal invocation" unless `this` is a [`Host`] of it or of a descendant.
pub struct Interface {
    name: &'static str,
    parent: Option<&'static Interface>,
    constructor: Option<(u8, Native)>,
    members: &'static [Member],
    mixins: &'static [&'static [Member]],
    statics: &'static [Member],
    properties: Option<&'static Properties>,
    finish: Option<Finish>,
}

/// The constructor and prototype of each interface that a realm has built, by its address.
#[derive(Default)]
struct Built(RefCell<BTreeMap<*const Interface, (Kept, Kept)>>);

#[derive(Default)]
struct Traps(RefCell<BTreeMap<*const Properties, Kept>>);

impl Interface {
    /// An interface with no members, whose constructor throws "Illegal constructor".
    pub const fn new(name: &'static str) -> Interface {
        Interface {
            name,
            parent: None,
            constructor: None,
            members: &[],
            mixins: &[],
            statics: &[],
            properties: None,
            finish: None,
        }
    }

    #[must_use]
    pub const fn parent(self, parent: &'static Interface) -> Interface {
        Interface { parent: Some(parent), ..self }
    }

    /// `native` makes the object with [`Call::construct`].
    #[must_use]
    pub const fn constructor(self, required: u8, native: Native) -> Interface {
        Interface { constructor: Some((required, native)), ..self }
    }

    #[must_use]
    pub const fn members(self, members: &'static [Member]) -> Interface {
        Interface { members, ..self }
    }

    /// More members, from tables that other modules keep or that several interfaces share.
    #[must_use]
    pub const fn mixins(self, mixins: &'static [&'static [Member]]) -> Interface {
        Interface { mixins, ..self }
    }

    /// Gives its instances, and those of its descendants, indexed or named properties.
    #[must_use]
    pub const fn properties(self, properties: &'static Properties) -> Interface {
        Interface { properties: Some(properties), ..self }
    }

    #[must_use]
    pub const fn statics(self, statics: &'static [Member]) -> Interface {
        Interface { statics, ..self }
    }

    /// Runs once on the new prototype, for what a table cannot say, such as `Symbol.iterator`.
    #[must_use]
    pub const fn finish(self, finish: Finish) -> Interface {
        Interface { finish: Some(finish), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is `ancestor`, or descends from it.
    pub fn inherits(&self, ancestor: &Interface) -> bool {
        std::ptr::eq(self, ancestor) || self.parent.is_some_and(|parent| parent.inherits(ancestor))
    }

    pub(crate) fn own_or_inherited_properties(&self) -> Option<&'static Properties> {
        self.properties.or_else(|| self.parent?.own_or_inherited_properties())
    }

    pub(crate) fn trap<'js>(&self, ctx: &Ctx<'js>) -> Result<Option<Value<'js>>> {
        let Some(properties) = self.own_or_inherited_properties() else { return Ok(None) };
        let (traps, key) = (state::<Traps>(ctx), std::ptr::from_ref(properties));
        if !traps.0.borrow().contains_key(&key) {
            let trap = Kept::new(ctx, properties.trap(ctx)?);
            traps.0.borrow_mut().insert(key, trap);
        }
        traps.0.borrow()[&key].value(ctx).map(Some)
    }

    /// Makes it a lazy global.
    pub fn expose(&'static self, ctx: &Ctx<'_>) -> Result<()> {
        define_lazy(&ctx.globals(), self.name, Attributes::HIDDEN, |ctx| Ok(self.class(ctx)?.into_value()))
    }

    /// The realm's constructor function.
    pub fn class<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Function<'js>> {
        self.built(ctx)?.0.get(ctx)
    }

    pub fn prototype<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Object<'js>> {
        self.built(ctx)?.1.get(ctx)
    }

    /// A new instance, made without running the constructor.
    pub fn create<'js>(&'static self, ctx: &Ctx<'js>, payload: Rc<dyn Any>) -> Result<Host<'js>> {
        Host::new(ctx, Some(&self.prototype(ctx)?), Some(self), payload)
    }

    /// Turns an existing object, such as the global object or an `Error`, into an instance.
    pub fn adopt<'js>(&'static self, object: &Object<'js>, payload: Rc<dyn Any>) -> Result<Host<'js>> {
        object.set_prototype(Some(&self.prototype(object.ctx())?))?;
        Host::attach(object, self, payload)
    }

    fn built(&'static self, ctx: &Ctx<'_>) -> Result<(Kept, Kept)> {
        let built = state::<Built>(ctx);
        if let Some(pair) = built.0.borrow().get(&std::ptr::from_ref(self)) {
            return Ok(pair.clone());
        }
        let (class, prototype) = self.build(ctx)?;
        let pair = (Kept::new(ctx, class), Kept::new(ctx, prototype.clone()));
        built.0.borrow_mut().insert(self, pair.clone());
        self.finish.map_or(Ok(()), |finish| finish(ctx, &prototype))?;
        Ok(pair)
    }

    fn build<'js>(&'static self, ctx: &Ctx<'js>) -> Result<(Function<'js>, Object<'js>)> {
        let class = raw::new_function(ctx, Site::Constructor(self), &[], raw::body(|call| self.construct(call)))?;
        let class = named(class, self.name, self.constructor.map_or(0, |(required, _)| required))?;
        class.set_constructor(true);
        let prototype = Object::new(ctx.clone())?;
        if let Some(parent) = self.parent {
            class.set_prototype(Some(&*parent.class(ctx)?))?;
            prototype.set_prototype(Some(&parent.prototype(ctx)?))?;
        }
        raw::define(&class, "prototype", prototype.clone().into_value(), Attributes::FIXED)?;
        for member in self.members.iter().chain(self.mixins.iter().copied().flatten()) {
            member.define(&prototype, self.name, Some(self))?;
            if matches!(member.kind, Kind::Constant(_)) {
                member.define(&class, self.name, None)?;
            }
        }
        define_members(&class, self.name, self.statics)?;
        raw::define(&prototype, "constructor", class.clone().into_value(), Attributes::HIDDEN)?;
        raw::define_tag(&prototype, PredefinedAtom::SymbolToStringTag, self.name.into_js(ctx)?)?;
        Ok((class, prototype))
    }

    fn construct<'js>(&self, call: &Call<'js>) -> Result<Value<'js>> {
        match (self.constructor, call.new_target()) {
            (None, None) => Err(crate::throw(call.ctx(), crate::ErrorKind::Type, "Illegal constructor")),
            (None, Some(_)) => Err(call.type_error("Illegal constructor")),
            (Some(_), None) => Err(call.type_error(
                "Please use the 'new' operator, this DOM object constructor cannot be called as a function.",
            )),
            (Some((required, native)), Some(_)) => call.require(required.into()).and_then(|()| native(call)),
        }
    }
}
