//! What a window has of style: the viewport, `matchMedia` and `CSS`.

use super::geometry::scroll;
use super::{declaration, document, frame};
use crate::dom::Agent;
use crate::event::{EVENT_TARGET, get_handler, set_handler};
use crate::singleton::singleton;
use crate::surface;
use extsim_dom::style::{
    VIEWPORT_HEIGHT, VIEWPORT_WIDTH, escape, media_matches, media_queries, supports, supports_condition,
};
use extsim_realm::{Attributes, Call, Interface, Member, Native, define, define_lazy, define_members};
use rquickjs::function::This;
use rquickjs::{Ctx, Function, IntoJs, Object, Result, Value};
use std::rc::Rc;

const WIDTH: Native = |call| call.returns(VIEWPORT_WIDTH);
const HEIGHT: Native = |call| call.returns(VIEWPORT_HEIGHT);
const ZERO: Native = |call| call.returns(0);

const METHODS: &[(&str, u8, Native)] = &[
    ("cancelAnimationFrame", 1, frame::cancel),
    ("getComputedStyle", 1, declaration::get_computed_style),
    ("matchMedia", 1, |call| {
        Ok(MEDIA_QUERY_LIST.create(call.ctx(), Rc::new(media_queries(&call.string(0)?).join(", ")))?.into_value())
    }),
    ("requestAnimationFrame", 1, frame::request),
    ("scroll", 0, |call| scroll(call, document(call.ctx()), false)),
    ("scrollBy", 0, |call| scroll(call, document(call.ctx()), true)),
    ("scrollTo", 0, |call| scroll(call, document(call.ctx()), false)),
];

const NUMBERS: [(&str, f64); 9] = [
    ("devicePixelRatio", 1.0),
    ("innerHeight", VIEWPORT_HEIGHT),
    ("innerWidth", VIEWPORT_WIDTH),
    ("outerHeight", VIEWPORT_HEIGHT),
    ("outerWidth", VIEWPORT_WIDTH),
    ("screenLeft", 0.0),
    ("screenTop", 0.0),
    ("screenX", 0.0),
    ("screenY", 0.0),
];

const SCROLLED: &[Member] = &[
    Member::accessor("pageXOffset", scrolled::<0>, |call| replace(call, "pageXOffset")),
    Member::accessor("pageYOffset", scrolled::<1>, |call| replace(call, "pageYOffset")),
    Member::accessor("scrollX", scrolled::<0>, |call| replace(call, "scrollX")),
    Member::accessor("scrollY", scrolled::<1>, |call| replace(call, "scrollY")),
];

const CSS: &[Member] = &[
    Member::method("escape", 1, |call| call.returns(escape(&call.string(0)?))),
    Member::method("supports", 1, |call| {
        let first = call.string(0)?;
        call.returns(if call.args().len() > 1 {
            supports(&first, &call.string(1)?)
        } else {
            supports_condition(&first)
        })
    }),
];

pub static MEDIA_QUERY_LIST: Interface = Interface::new("MediaQueryList").parent(&EVENT_TARGET).members(&[
    Member::getter("media", |call| call.returns(call.this_as::<String>()?.as_str())),
    Member::getter("matches", |call| call.returns(media_matches(&call.this_as::<String>()?))),
    Member::accessor("onchange", |call| get_handler(call, "change"), |call| set_handler(call, "change")),
    Member::method("addListener", 1, |call| listen(call, "addEventListener")),
    Member::method("removeListener", 1, |call| listen(call, "removeEventListener")),
]);

pub static SCREEN: Interface = Interface::new("Screen")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("availHeight", HEIGHT),
        Member::getter("availLeft", ZERO),
        Member::getter("availTop", ZERO),
        Member::getter("availWidth", WIDTH),
        Member::getter("colorDepth", |call| call.returns(24)),
        Member::getter("height", HEIGHT),
        Member::getter("pixelDepth", |call| call.returns(24)),
        Member::getter("width", WIDTH),
    ])
    .finish(surface::complete);

pub static VISUAL_VIEWPORT: Interface = Interface::new("VisualViewport")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("height", HEIGHT),
        Member::getter("offsetLeft", ZERO),
        Member::getter("offsetTop", ZERO),
        Member::getter("pageLeft", scrolled::<0>),
        Member::getter("pageTop", scrolled::<1>),
        Member::getter("scale", |call| call.returns(1)),
        Member::getter("width", WIDTH),
    ])
    .finish(surface::complete);

pub fn install(ctx: &Ctx<'_>) -> Result<()> {
    let window = ctx.globals();
    for &(name, required, native) in METHODS {
        define_lazy(&window, name, Attributes::PLAIN, move |ctx| {
            holder(ctx, "Window", &[Member::method(name, required, native)])?.get(name)
        })?;
    }
    NUMBERS.into_iter().try_for_each(|(name, value)| define(&window, name, value.into_js(ctx)?, Attributes::PLAIN))?;
    define_lazy(&window, "CSS", Attributes::HIDDEN, |ctx| holder(ctx, "CSS", CSS).map(Object::into_value))?;
    define_lazy(&window, "screen", Attributes::PLAIN, |ctx| singleton(ctx, &SCREEN))?;
    define_lazy(&window, "visualViewport", Attributes::PLAIN, |ctx| singleton(ctx, &VISUAL_VIEWPORT))?;
    define_members(&window, "Window", SCROLLED)
}

fn holder<'js>(ctx: &Ctx<'js>, owner: &'static str, members: &[Member]) -> Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    define_members(&object, owner, members).map(|()| object)
}

fn scrolled<'js, const AXIS: usize>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(Agent::of(call.ctx()).dom().scroll_position(document(call.ctx()))[AXIS])
}

fn replace<'js>(call: &Call<'js>, name: &'static str) -> Result<Value<'js>> {
    define(&call.ctx().globals(), name, call.arg(0), Attributes::PLAIN)?;
    call.undefined()
}

fn listen<'js>(call: &Call<'js>, method: &str) -> Result<Value<'js>> {
    EVENT_TARGET.prototype(call.ctx())?.get::<_, Function>(method)?.call((
        This(call.this().clone()),
        "change",
        call.arg(0),
    ))
}
