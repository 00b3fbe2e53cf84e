//! What stands in for each kind of member that is not simulated.

use super::Members;
use super::table::{Holder, Member};
use crate::event::{get_handler, set_handler};
use crate::globals;
use crate::unsupported::unsupported;
use extsim_realm::{Attributes, Call, Kept, closure, define, define_lazy, state, to_string, unnamed_closure};
use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::proxy::ProxyHandler;
use rquickjs::{Ctx, Function, Object, Proxy, Result, Symbol, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Defines one member. None is enumerable, so copying or printing an object uses none of them.
pub fn define_member(
    object: &Object<'_>,
    holder: &Holder,
    name: &'static str,
    member: Member,
    label: String,
) -> Result<()> {
    let ctx = object.ctx();
    let value = match member {
        Member::Function => refusal(ctx, name, label)?.into_value(),
        Member::Class if holder.path == "globalThis" => class(ctx, name, name, label)?,
        Member::Class => class(ctx, name, &format!("{}.{name}", holder.path), label)?,
        Member::Object(path) => {
            return define_lazy(object, name, Attributes::HIDDEN, move |ctx| instance(ctx, path, &label));
        }
        Member::Constant(number) => Value::new_number(ctx.clone(), number),
        Member::Handler => return define_accessor(object, name, move |call| handler(call, &name[2..], &label)),
        Member::Value => return define_accessor(object, name, move |call| attribute(call, name, &label)),
    };
    define(object, name, value, Attributes::HIDDEN)
}

/// `access` is both the getter and, when it has an argument, the setter.
fn define_accessor(
    object: &Object<'_>,
    name: &str,
    access: impl for<'js> Fn(&Call<'js>) -> Result<Value<'js>> + 'static,
) -> Result<()> {
    object.prop(name, BothWays(unnamed_closure(object.ctx(), access)?))
}

struct BothWays<'js>(Function<'js>);

impl<'js> rquickjs::object::AsProperty<'js, ()> for BothWays<'js> {
    fn config(self, ctx: &Ctx<'js>) -> Result<(rquickjs::object::PropertyFlags, Value<'js>, Value<'js>, Value<'js>)> {
        use rquickjs::qjs::{JS_PROP_CONFIGURABLE, JS_PROP_HAS_CONFIGURABLE, JS_PROP_HAS_GET, JS_PROP_HAS_SET};
        let flags = JS_PROP_HAS_GET | JS_PROP_HAS_SET | JS_PROP_HAS_CONFIGURABLE | JS_PROP_CONFIGURABLE;
        Ok((flags as _, Value::new_undefined(ctx.clone()), self.0.clone().into_value(), self.0.into_value()))
    }
}

/// An `on*` attribute works on whatever is simulated as an event target.
fn handler<'js>(call: &Call<'js>, kind: &str, label: &str) -> Result<Value<'js>> {
    if !extsim_realm::Host::of(call.this()).is_some_and(|target| target.is(&crate::event::EVENT_TARGET)) {
        return Err(unsupported(call.ctx(), label));
    }
    if call.args().is_empty() { get_handler(call, kind) } else { set_handler(call, kind) }
}

/// Any value would be made up. Only a global can be replaced, since setting `document.cookie` is a use of it.
fn attribute<'js>(call: &Call<'js>, name: &str, label: &str) -> Result<Value<'js>> {
    let global = call.ctx().globals();
    if call.args().is_empty() || *call.this() != *global.as_value() {
        return Err(unsupported(call.ctx(), label));
    }
    define(&global, name, call.arg(0), Attributes::PLAIN)?;
    call.undefined()
}

fn refusal<'js>(ctx: &Ctx<'js>, name: &str, label: String) -> Result<Function<'js>> {
    closure(ctx, name, 0, move |call| Err(unsupported(call.ctx(), &label)))
}

/// It can be extended, and `instanceof` rightly finds no instance of it.
fn class<'js>(ctx: &Ctx<'js>, name: &str, path: &str, label: String) -> Result<Value<'js>> {
    let (statics, prototype) =
        (Members::new(ctx, &label, Holder::at(path)), prototype(ctx, &format!("{path}.prototype"))?);
    let class = refusal(ctx, name, label)?.with_constructor(true);
    define(&prototype, "constructor", class.clone().into_value(), Attributes::HIDDEN)?;
    define(&class, "prototype", prototype.into_value(), Attributes::FIXED)?;
    statics.add_to(&class)?;
    Ok(class.into_value())
}

#[derive(Default)]
struct Prototypes(RefCell<BTreeMap<String, Kept>>);

/// The realm's object at `path`, or `Object.prototype` if that is not the path of a prototype.
fn prototype<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Object<'js>> {
    let Some(name) = path.strip_suffix(".prototype") else {
        return Ok(Object::new(ctx.clone())?.get_prototype().expect("a plain object has a prototype"));
    };
    if let Some(simulated) = globals::class(name) {
        return simulated.prototype(ctx);
    }
    let made = state::<Prototypes>(ctx);
    if let Some(known) = made.0.borrow().get(path) {
        return known.get(ctx);
    }
    let holder = Holder::at(path);
    let parent = prototype(ctx, holder.map_or("", |holder| holder.parent))?;
    let object = Members::new(ctx, path, holder).into_object(ctx, Some(&parent))?;
    object.prop(PredefinedAtom::SymbolToStringTag, Property::from(name).configurable())?;
    made.0.borrow_mut().insert(path.into(), Kept::new(ctx, object.clone()));
    Ok(object)
}

/// One lasting object, such as `indexedDB` or `Intl`.
fn instance<'js>(ctx: &Ctx<'js>, path: &str, label: &str) -> Result<Value<'js>> {
    let members = Members::new(ctx, label, Holder::with_ancestors(path));
    let is_collection = members.find("length").or(members.find("size")).is_some();
    let object = members.into_object(ctx, Some(&prototype(ctx, path)?))?;
    if is_collection { collection(object, label) } else { Ok(object.into_value()) }
}

/// In an object such as `localStorage` any key may be an item, so only its declared members can be looked at.
fn collection<'js>(object: Object<'js>, label: &str) -> Result<Value<'js>> {
    let ctx = object.ctx().clone();
    let traps = Object::new_proto(ctx.clone(), None)?;
    for trap in ["get", "has"] {
        let label = label.to_owned();
        let look = closure(&ctx, trap, 2, move |call| {
            let (object, key): (Object, _) = (call.arg(0).get()?, call.arg(1));
            let is_item = match key.as_symbol() {
                Some(symbol) => *symbol == Symbol::iterator(call.ctx().clone()),
                None => !object.contains_key(key.clone())? && to_string(&key)? != "then",
            };
            match trap {
                _ if is_item => Err(unsupported(call.ctx(), &label)),
                "get" => object.get(key),
                _ => call.returns(object.contains_key(key)?),
            }
        })?;
        traps.set(trap, look)?;
    }
    for trap in ["defineProperty", "deleteProperty", "getOwnPropertyDescriptor", "ownKeys", "set"] {
        traps.set(trap, refusal(&ctx, trap, label.into())?)?;
    }
    Ok(Proxy::new(ctx, object, ProxyHandler::from_object(traps)?)?.into_value())
}
