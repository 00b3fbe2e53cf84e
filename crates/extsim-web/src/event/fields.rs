//! The fields that a class of event adds, and how each world reads them.

use super::base::{construct_as, this};
use super::target::spot_value;
use super::{COPIES, EVENT_TARGET, EventData, Spot, Target, VALUES};
use crate::clone::Serialized;
use crate::dom::Agent;
use crate::idl::Arg;
use crate::page::Page;
use crate::scope::Scope;
use extsim_dom::NodeId;
use extsim_package::World;
use extsim_realm::{Call, Host as Instance, Interface, to_boolean, to_number};
use rquickjs::{Array, Coerced, Ctx, Object, Result, Value};
use std::rc::Rc;

/// Declares a class of event. Each field is a member of its init dictionary and a getter. An option is only the first.
///
/// ```text
/// event_class!(TOGGLE_EVENT = "ToggleEvent" { newState: Text, oldState: Text });
/// event_class!(FOCUS_EVENT = "FocusEvent" extends UI_EVENT { relatedTarget: Target } members { .. });
/// ```
macro_rules! event_class {
    (
        $class:ident = $name:literal $(extends $parent:ident)? { $($field:ident: $kind:expr),* $(,)? }
        $(options $options:ident)? $(requires $required:literal)? $(members { $($member:expr),* $(,)? })?
    ) => {
        pub static $class: $crate::event::Class = {
            #[allow(unused_imports)]
            use $crate::event::Type::*;
            $crate::event::Class {
                interface: extsim_realm::Interface::new($name)
                    .parent(&$crate::event::EVENT)
                    $(.parent(&$parent.interface))?
                    .constructor(1 $(+ !$required.is_empty() as u8)?, |call| $class.construct(call))
                    .members(&[
                        $(extsim_realm::Member::getter(stringify!($field), |call| {
                            $crate::event::field(call, stringify!($field), $kind)
                        }),)*
                        $($($member,)*)?
                    ]),
                dictionary: concat!($name, "Init"),
                parents: &[$(&$parent)?],
                fields: &[$($options,)? &[$((stringify!($field), $kind)),*]],
                required: &[$($required)?],
            }
        };
    };
}
pub(crate) use event_class;

pub struct Class {
    pub interface: Interface,
    pub dictionary: &'static str,
    /// One, unless it is `Event`.
    pub parents: &'static [&'static Class],
    pub fields: &'static [&'static [(&'static str, Type)]],
    pub required: &'static [&'static str],
}

/// The type of a field, which also gives its default.
#[derive(Clone, Copy)]
pub enum Type {
    Flag,
    Short,
    Long,
    Unsigned,
    /// With its default.
    Double(f64),
    Text,
    OptionalText,
    /// Another world gets a structured clone, or `null` if there can be none.
    Any,
    /// As `Any`, but `undefined` by default.
    Thrown,
    /// A node, a window or another event target.
    Target,
    /// An instance of the named interface, or `null`.
    Instance(&'static str),
    List,
}

type Make = dyn for<'js> Fn(&Ctx<'js>) -> Result<Value<'js>>;

/// The value of a field.
#[derive(Clone)]
pub enum Field {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Node(NodeId),
    /// With its document.
    Window(NodeId),
    /// Each world makes its own, on the first read.
    Lazy(Rc<Make>),
    /// A value of this world, which is in the event's [`VALUES`].
    Script(World),
}

macro_rules! fields_from {
    ($($kind:ty => $convert:expr),* $(,)?) => {$(
        impl From<$kind> for Field {
            fn from(value: $kind) -> Field {
                $convert(value)
            }
        }
    )*};
}

fields_from! {
    bool => Field::Flag,
    f64 => Field::Number,
    i32 => |it: i32| Field::Number(it.into()),
    String => Field::Text,
    &str => |it: &str| Field::Text(it.into()),
    NodeId => Field::Node,
    &Page => |it: &Page| Field::Window(it.document()),
    Serialized => |it: Serialized| Field::Lazy(Rc::new(move |ctx| it.restore(ctx))),
}

impl<T: Into<Field>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Field {
        value.map_or(Field::Null, Into::into)
    }
}

impl EventData {
    pub(super) fn set(&self, ctx: &Ctx<'_>, name: &'static str, field: Field) {
        if let Field::Node(node) | Field::Window(node) = field {
            self.pins.borrow_mut().push(Agent::of(ctx).dom_mut().pin(node));
        }
        self.fields.borrow_mut().insert(name, field);
    }

    pub(super) fn get(&self, name: &str) -> Option<Field> {
        self.fields.borrow().get(name).cloned()
    }

    pub(super) fn number(&self, name: &str) -> f64 {
        if let Some(Field::Number(number)) = self.get(name) { number } else { 0.0 }
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Field::Flag(true)))
    }
}

impl Class {
    pub fn construct<'js>(&'static self, call: &Call<'js>) -> Result<Value<'js>> {
        let (event, given) = construct_as(call, &self.interface, self.dictionary)?;
        let lineage: Vec<_> = std::iter::successors(Some(self), |class| class.parents.first().copied()).collect();
        for class in lineage.into_iter().rev() {
            for &(name, kind) in class.fields.iter().copied().flatten() {
                let given = given.named(class.dictionary);
                let arg = if class.required.contains(&name) { Some(given.required(name)?) } else { given.get(name)? };
                arg.map_or(Ok(()), |arg| store(&event, name, kind, &arg))?;
            }
        }
        Ok(event.into_value())
    }
}

/// Converts what a script gave for a field.
pub(super) fn store<'js>(event: &Instance<'js>, name: &'static str, kind: Type, arg: &Arg<'_, 'js>) -> Result<()> {
    let (ctx, value) = (event.object().ctx(), &arg.value);
    let integer = || value.get::<Coerced<i32>>().map(|it| it.0);
    let keep = |value: Value<'js>| {
        bag(event, VALUES)?.set(name, value)?;
        Result::Ok(Field::Script(Scope::of(ctx).world()))
    };
    let mismatch = |wanted: &str| arg.type_error(&format!("Failed to convert value to '{wanted}'."));
    let field = match kind {
        Type::Flag => to_boolean(value).into(),
        Type::Short => i32::from(integer()? as i16).into(),
        Type::Long => integer()?.into(),
        Type::Unsigned => f64::from(integer()? as u32).into(),
        Type::Double(_) => match to_number(value)? {
            number if number.is_finite() => number.into(),
            _ => return Err(arg.type_error("The provided double value is non-finite.")),
        },
        Type::Text => arg.string()?.into(),
        Type::List => keep(list(ctx, arg.sequence()?.into_iter().map(|item| item.value))?)?,
        _ if value.is_null() || value.is_undefined() => Field::Null,
        Type::OptionalText => arg.string()?.into(),
        Type::Any | Type::Thrown => keep(value.clone())?,
        Type::Target | Type::Instance(_) => {
            let wanted = if let Type::Instance(name) = kind { name } else { EVENT_TARGET.name() };
            let is_wanted = |it: &Instance<'js>| crate::globals::class(wanted).is_some_and(|class| it.is(class));
            match Target::from(&Instance::of(value).filter(is_wanted).ok_or_else(|| mismatch(wanted))?) {
                Target::Node(node) => Field::Node(node),
                Target::Window(document) => Field::Window(document),
                Target::Object(_) => keep(value.clone())?,
            }
        }
    };
    EventData::of(event).set(ctx, name, field);
    Ok(())
}

fn list<'js>(ctx: &Ctx<'js>, items: impl Iterator<Item = Value<'js>>) -> Result<Value<'js>> {
    let list = Array::new(ctx.clone())?;
    for (index, item) in items.enumerate() {
        list.set(index, item)?;
    }
    Ok(list.into_value())
}

/// The object in one of a wrapper's slots, made on first use.
pub(super) fn bag<'js>(event: &Instance<'js>, slot: usize) -> Result<Object<'js>> {
    if !event.slot(slot).is_object() {
        event.set_slot(slot, Object::new_proto(event.object().ctx().clone(), None)?);
    }
    event.slot(slot).get()
}

/// The getter of a field.
pub fn field<'js>(call: &Call<'js>, name: &str, kind: Type) -> Result<Value<'js>> {
    let (ctx, event) = (call.ctx(), call.host()?);
    let once = |make: &dyn Fn() -> Result<Value<'js>>| {
        let copies = bag(&event, COPIES)?;
        if !copies.contains_key(name)? {
            copies.set(name, make()?)?;
        }
        copies.get(name)
    };
    match (this(call)?.get(name), kind) {
        (Some(Field::Flag(flag)), _) => call.returns(flag),
        (Some(Field::Number(number)), _) | (None, Type::Double(number)) => call.returns(number),
        (Some(Field::Text(text)), _) => call.returns(text),
        (Some(Field::Node(node)), _) => spot_value(ctx, Spot::Node(node)),
        (Some(Field::Window(document)), _) => spot_value(ctx, Spot::Window(document)),
        (Some(Field::Lazy(make)), _) => once(&|| make(ctx)),
        (Some(Field::Script(world)), _) if world == Scope::of(ctx).world() => bag(&event, VALUES)?.get(name),
        (Some(Field::Script(_)), _) => once(&|| cross(call, bag(&event, VALUES)?.get(name)?, kind)),
        (None, Type::Flag) => call.returns(false),
        (None, Type::Short | Type::Long | Type::Unsigned) => call.returns(0),
        (None, Type::Text) => call.returns(""),
        (None, Type::List) => once(&|| list(ctx, std::iter::empty())),
        (None, Type::Thrown) => call.undefined(),
        (Some(Field::Null) | None, _) => call.null(),
    }
}

/// What this world gets for a value of another.
fn cross<'js>(call: &Call<'js>, value: Value<'js>, kind: Type) -> Result<Value<'js>> {
    let ctx = call.ctx();
    match (kind, Instance::of(&value).and_then(|it| Some((it.interface()?, it.any_payload())))) {
        (Type::Instance(_), Some((interface, payload))) => Ok(interface.create(ctx, payload)?.into_value()),
        (Type::List, _) => list(ctx, std::iter::empty()),
        _ => match Serialized::new(call, &value, &[]) {
            Ok(copy) => copy.restore(ctx),
            Err(_) => match ctx.catch() {
                thrown if thrown.is_uncatchable_error() => Err(ctx.throw(thrown)),
                _ => call.null(),
            },
        },
    }
}
