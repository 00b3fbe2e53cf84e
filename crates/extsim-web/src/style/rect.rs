//! `DOMRect` and its list.

use super::{indices, or_null};
use crate::dom::native::{Output, unsigned};
use crate::dom::spreadable;
use extsim_dom::style::Rect;
use extsim_realm::{Call, Interface, Member, Properties, to_number};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::Cell;
use std::rc::Rc;

const NAMES: [&str; 8] = ["x", "y", "width", "height", "top", "right", "bottom", "left"];

pub static READ_ONLY: Interface = Interface::new("DOMRectReadOnly")
    .constructor(0, construct)
    .members(&[
        Member::getter("x", get::<0>),
        Member::getter("y", get::<1>),
        Member::getter("width", get::<2>),
        Member::getter("height", get::<3>),
        Member::getter("top", get::<4>),
        Member::getter("right", get::<5>),
        Member::getter("bottom", get::<6>),
        Member::getter("left", get::<7>),
        Member::method("toJSON", 0, |call| {
            let json = Object::new(call.ctx().clone())?;
            NAMES.into_iter().zip(numbers(call)?).try_for_each(|(name, value)| json.set(name, value))?;
            call.returns(json)
        }),
    ])
    .statics(&[Member::method("fromRect", 0, |call| from_rect(call, &READ_ONLY))]);

pub static RECT: Interface = Interface::new("DOMRect")
    .parent(&READ_ONLY)
    .constructor(0, construct)
    .members(&[
        Member::accessor("x", get::<0>, set::<0>),
        Member::accessor("y", get::<1>, set::<1>),
        Member::accessor("width", get::<2>, set::<2>),
        Member::accessor("height", get::<3>, set::<3>),
    ])
    .statics(&[Member::method("fromRect", 0, |call| from_rect(call, &RECT))]);

pub static LIST: Interface = Interface::new("DOMRectList")
    .members(&[
        Member::getter("length", |call| call.returns(call.this_as::<Rects>()?.0.len())),
        Member::method("item", 1, |call| or_null(call, item(call))),
    ])
    .properties(&Properties::indexed(item, |call| indices(call, call.this_as::<Rects>()?.0.len())))
    .finish(spreadable);

pub(super) struct Rects(pub Vec<Rect>);

impl Output for Rects {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(LIST.create(ctx, Rc::new(self))?.into_value())
    }
}

impl Output for Rect {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(RECT.create(ctx, Rc::new(Cell::new([self.x, self.y, self.width, self.height])))?.into_value())
    }
}

fn item<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(call.this_as::<Rects>()?.0.get(unsigned(call, 0)?).map(|it| it.output(call.ctx())).transpose()?)
}

fn gather<'js>(read: impl Fn(usize) -> Result<Option<Value<'js>>>) -> Result<Rc<Cell<[f64; 4]>>> {
    let number = |index| read(index)?.map_or(Ok(0.0), |it| to_number(&it));
    Ok(Rc::new(Cell::new([number(0)?, number(1)?, number(2)?, number(3)?])))
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.construct(gather(|index| Ok(call.optional(index).cloned()))?)
}

fn from_rect<'js>(call: &Call<'js>, interface: &'static Interface) -> Result<Value<'js>> {
    let other = crate::idl::Arg::of(call, 0).dictionary("DOMRectInit")?;
    Ok(interface.create(call.ctx(), gather(|index| other.value(NAMES[index]))?)?.into_value())
}

fn numbers(call: &Call<'_>) -> Result<[f64; 8]> {
    let [x, y, width, height] = call.this_as::<Cell<[f64; 4]>>()?.get();
    Ok([x, y, width, height, y.min(y + height), x.max(x + width), y.max(y + height), x.min(x + width)])
}

fn get<'js, const INDEX: usize>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(numbers(call)?[INDEX])
}

fn set<'js, const INDEX: usize>(call: &Call<'js>) -> Result<Value<'js>> {
    let (value, cell) = (call.number(0)?, call.this_as::<Cell<[f64; 4]>>()?);
    cell.set(std::array::from_fn(|index| if index == INDEX { value } else { cell.get()[index] }));
    call.undefined()
}
