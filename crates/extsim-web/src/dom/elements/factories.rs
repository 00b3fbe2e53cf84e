//! `Image`, `Option` and `Audio`.

use super::{image, media, select};
use crate::dom::native::{Output, mutate};
use crate::page::Page;
use extsim_dom::{Dom, NodeId, names};
use extsim_realm::{Attributes, Call, Interface, Native, define, function};
use rquickjs::{Ctx, Result, Value};

pub fn image<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    factory(ctx, "Image", &image::IMAGE, |call| {
        create(call, "img", &[("width", call.optional_string(0)?), ("height", call.optional_string(1)?)], |_, _| {})
    })
}

pub fn audio<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    factory(ctx, "Audio", &media::AUDIO, |call| {
        create(call, "audio", &[("preload", Some("auto".into())), ("src", call.optional_string(0)?)], |_, _| {})
    })
}

pub fn option<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    factory(ctx, "Option", &select::OPTION, |call| {
        let text = call.optional_string(0)?.unwrap_or_default();
        let attributes = [("value", call.optional_string(1)?), ("selected", call.boolean(2).then(String::new))];
        create(call, "option", &attributes, |dom, option| {
            dom.set_text_content(option, &text);
            dom.choose(option, call.boolean(3));
        })
    })
}

fn factory<'js>(ctx: &Ctx<'js>, name: &str, interface: &'static Interface, make: Native) -> Result<Value<'js>> {
    let class = function(ctx, name, 0, make)?.with_constructor(true);
    define(&class, "prototype", interface.prototype(ctx)?.into_value(), Attributes::FIXED)?;
    Ok(class.into_value())
}

fn create<'js>(
    call: &Call<'js>,
    name: &str,
    attributes: &[(&str, Option<String>)],
    finish: impl FnOnce(&mut Dom, NodeId),
) -> Result<Value<'js>> {
    let document = Page::of(call.ctx()).expect("only a window has them").document();
    let element = mutate(call, |dom| {
        let element = dom.create_element(document, names::html(name));
        attributes.iter().for_each(|(name, value)| dom.set_attribute(element, name, value.as_deref()));
        finish(dom, element);
        Ok(element)
    });
    element?.output(call.ctx())
}
