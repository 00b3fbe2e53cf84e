//! `Touch` and `TouchList`, for the touch events that scripts make.

use super::{EVENT_TARGET, Type, field};
use crate::dom::{same_object, spreadable};
use crate::idl::Arg;
use extsim_realm::{Call, Interface, Member, Properties, to_number};
use rquickjs::{Array, Result, Value};
use std::collections::BTreeMap;
use std::rc::Rc;

type Numbers = BTreeMap<&'static str, f64>;

macro_rules! touch_with {
    ($($name:ident)*) => {
        const NUMBERS: &[&str] = &[$(stringify!($name)),*];

        pub static TOUCH: Interface = Interface::new("Touch").constructor(1, construct).members(&[
            $(Member::getter(stringify!($name), |call| call.returns(call.this_as::<Numbers>()?[stringify!($name)])),)*
            Member::getter("target", |call| Ok(call.host()?.slot(0))),
        ]);
    };
}

touch_with!(clientX clientY force identifier pageX pageY radiusX radiusY rotationAngle screenX screenY);

pub static TOUCH_LIST: Interface = Interface::new("TouchList")
    .members(&[
        Member::getter("length", |call| call.returns(touches(call)?.len())),
        Member::method("item", 1, |call| item(call).and_then(|it| if it.is_object() { Ok(it) } else { call.null() })),
    ])
    .properties(&Properties::indexed(item, |call| call.returns((0..touches(call)?.len()).collect::<Vec<_>>())))
    .finish(spreadable);

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let init = Arg::of(call, 0).dictionary("TouchInit")?;
    let number = |name| Ok((name, init.value(name)?.as_ref().map_or(Ok(0.0), to_number)?));
    let numbers = NUMBERS.iter().copied().map(number).collect::<Result<Numbers>>()?;
    init.required("identifier")?;
    let given = init.required("target")?;
    let target = given.instance(&EVENT_TARGET);
    let touch = call.construct_host(Rc::new(numbers))?;
    touch.set_slot(0, target.ok_or_else(|| given.type_error("Failed to convert value to 'EventTarget'."))?);
    Ok(touch.into_value())
}

fn touches<'js>(call: &Call<'js>) -> Result<Array<'js>> {
    call.host()?.slot(0).get()
}

fn item<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    touches(call)?.get(call.int32(0)? as u32 as usize)
}

/// The getter of one of a `TouchEvent`'s lists.
pub(super) fn touch_list<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    same_object(&call.host()?, name, || {
        let list = TOUCH_LIST.create(call.ctx(), Rc::new(()))?;
        list.set_slot(0, field(call, name, Type::List)?);
        Ok(list)
    })
}
