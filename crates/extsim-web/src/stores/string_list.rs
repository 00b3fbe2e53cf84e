//! `DOMStringList`.

use crate::dom::spreadable;
use extsim_realm::{Call, Host, Interface, Member, Properties};
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;

pub(crate) static STRING_LIST: Interface = Interface::new("DOMStringList")
    .members(&[
        Member::getter("length", |call| call.returns(this(call)?.len())),
        Member::method("contains", 1, |call| call.returns(this(call)?.contains(&call.string(0)?))),
        Member::method("item", 1, |call| item(call)?.map_or_else(|| call.null(), |text| call.returns(text))),
    ])
    .properties(&Properties::indexed(
        |call| call.returns(item(call)?),
        |call| call.returns((0..this(call)?.len()).collect::<Vec<_>>()),
    ))
    .finish(spreadable);

fn this(call: &Call<'_>) -> Result<Rc<Vec<String>>> {
    call.this_as()
}

fn item(call: &Call<'_>) -> Result<Option<String>> {
    Ok(this(call)?.get(call.int32(0)? as u32 as usize).cloned())
}

/// A list of these names, sorted by code unit.
pub(crate) fn string_list<'js, 'a>(ctx: &Ctx<'js>, names: impl Iterator<Item = &'a String>) -> Result<Value<'js>> {
    let mut names: Vec<_> = names.cloned().collect();
    names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
    STRING_LIST.create(ctx, Rc::new(names)).map(Host::into_value)
}
