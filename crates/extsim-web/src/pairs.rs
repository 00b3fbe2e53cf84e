//! WebIDL's `iterable<K, V>`: `entries`, `keys`, `values` and `forEach` over a list that may change meanwhile.

use extsim_realm::{Call, Host, Interface, Member, define_members, original};
use rquickjs::atom::PredefinedAtom;
use rquickjs::convert::List;
use rquickjs::function::This;
use rquickjs::object::Property;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use std::cell::Cell;
use std::rc::Rc;

pub(crate) type Pair<'js> = (String, Value<'js>);

/// The payload of an interface that lists names with values.
pub(crate) trait Pairs: 'static {
    /// The interface, and its [`iterator`].
    fn interfaces() -> (&'static Interface, &'static Interface)
    where
        Self: Sized;

    fn pair<'js>(&self, ctx: &Ctx<'js>, index: usize) -> Result<Option<Pair<'js>>>;
}

/// Gives the first entry of a name this value and removes the others, or adds an entry.
pub(crate) fn set<T>(entries: &mut Vec<(String, T)>, name: String, value: T) {
    let first = entries.iter().position(|(key, _)| *key == name).unwrap_or(entries.len());
    entries.retain(|(key, _)| *key != name);
    entries.insert(first, (name, value));
}

pub(crate) const fn iterator(name: &'static str) -> Interface {
    const MEMBERS: &[Member] = &[Member::method("next", 0, next)];
    Interface::new(name).members(MEMBERS).finish(|ctx, prototype| {
        prototype.remove("constructor")?;
        prototype.set_prototype(Some(&original(ctx, "Iterator.prototype")?))
    })
}

/// For [`Interface::finish`].
pub(crate) fn install<'js, T: Pairs>(_: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    let members = [
        Member::method("entries", 0, |call| start::<T>(call, Part::Both)),
        Member::method("forEach", 1, |call| for_each(call, &*call.this_as::<T>()?)),
        Member::method("keys", 0, |call| start::<T>(call, Part::Name)),
        Member::method("values", 0, |call| start::<T>(call, Part::Value)),
    ];
    define_members(prototype, T::interfaces().0.name(), &members)?;
    let entries: Value = prototype.get("entries")?;
    prototype.prop(PredefinedAtom::SymbolIterator, Property::from(entries).writable().configurable())
}

enum Part {
    Name,
    Value,
    Both,
}

struct Cursor {
    pairs: Rc<dyn Pairs>,
    part: Part,
    index: Cell<usize>,
}

fn start<'js, T: Pairs>(call: &Call<'js>, part: Part) -> Result<Value<'js>> {
    let cursor = Cursor { pairs: call.this_as::<T>()?, part, index: Cell::new(0) };
    T::interfaces().1.create(call.ctx(), Rc::new(cursor)).map(Host::into_value)
}

fn next<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, cursor) = (call.ctx(), call.this_as::<Cursor>()?);
    let pair = cursor.pairs.pair(ctx, cursor.index.get())?;
    let done = pair.is_none();
    cursor.index.update(|index| index + usize::from(!done));
    let value = match (pair, &cursor.part) {
        (None, _) => call.undefined()?,
        (Some((name, _)), Part::Name) => name.into_js(ctx)?,
        (Some((_, value)), Part::Value) => value,
        (Some(pair), Part::Both) => List(pair).into_js(ctx)?,
    };
    let step = Object::new(ctx.clone())?;
    step.set("value", value)?;
    step.set("done", done)?;
    call.returns(step)
}

fn for_each<'js>(call: &Call<'js>, pairs: &dyn Pairs) -> Result<Value<'js>> {
    let (callback, mut index) = (call.callback(0)?, 0);
    while let Some((name, value)) = pairs.pair(call.ctx(), index)? {
        callback.call::<_, ()>((This(call.arg(1)), value, name, call.this()))?;
        index += 1;
    }
    call.undefined()
}
