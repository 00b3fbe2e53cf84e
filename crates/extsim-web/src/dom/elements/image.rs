//! `<img>`. An image is fetched and measured, but its pixels are never decoded.

use super::html;
use super::reflect::{flag, integer, keyword, nullable_keyword, set_integer, text, url};
use crate::dom::{Agent, read, this};
use crate::event::NewEvent;
use crate::exception::dom_exception;
use crate::host;
use crate::promise::Pending;
use extsim_browser::net::{Request, RequestKind, Response, parse_url};
use extsim_dom::{Change, Document, Dom, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Ctx, Result, Value};

/// The width and the height.
type Size = [usize; 2];

#[derive(Default)]
struct Image {
    /// The address that was last asked for, as it is written.
    source: Option<String>,
    /// Counts the requests, so that only the last has an effect.
    request: u64,
    is_loading: bool,
    size: Option<Size>,
    decodes: Vec<Pending>,
}

#[rustfmt::skip]
pub static IMAGE: Interface = html("HTMLImageElement", &[
    text("align"), text("alt"), text("border"), nullable_keyword("crossOrigin"), keyword("decoding"),
    keyword("fetchPriority"), integer("hspace"), flag("isMap"), keyword("loading"), url("longDesc"), url("lowsrc"),
    text("name"), keyword("referrerPolicy"), text("sizes"), url("src"), text("srcset"), text("useMap"),
    integer("vspace"),
    Member::getter("complete", |call| call.returns(!state(call, |image| image.is_loading)?)),
    Member::getter("currentSrc", |call| {
        read(call, |dom, image| address(dom, image).map(String::from).unwrap_or_default())
    }),
    Member::method("decode", 0, decode).promise(),
    Member::accessor("height", |call| dimension(call, 1), set_integer),
    Member::getter("naturalHeight", |call| call.returns(natural(call, 1)?)),
    Member::getter("naturalWidth", |call| call.returns(natural(call, 0)?)),
    Member::accessor("width", |call| dimension(call, 0), set_integer),
]);

/// Its `src`, or else the first address in its `srcset`.
fn source(dom: &Dom, image: NodeId) -> Option<&str> {
    let candidate = || Some(dom.attribute(image, "srcset")?.split_ascii_whitespace().next()?.trim_end_matches(','));
    dom.attribute(image, "src").or_else(candidate)
}

fn address(dom: &Dom, image: NodeId) -> Option<::url::Url> {
    parse_url(source(dom, image).filter(|it| !it.is_empty())?, Some(&dom.base_url(image)))
}

/// An image that was parsed before the page had any script starts to load when one first looks at it.
fn state<T>(call: &Call<'_>, answer: impl FnOnce(&mut Image) -> T) -> Result<T> {
    load(call.ctx(), this(call)?, false);
    Ok(answer(Agent::of(call.ctx()).dom_mut().node_state_mut(this(call)?)))
}

fn natural(call: &Call<'_>, axis: usize) -> Result<usize> {
    state(call, |image| image.size.map_or(0, |size| size[axis]))
}

fn dimension<'js>(call: &Call<'js>, axis: usize) -> Result<Value<'js>> {
    let natural = natural(call, axis)?;
    read(call, |dom, image| dom.integer(image, call.member().1).and_then(|it| it.try_into().ok()).unwrap_or(natural))
}

fn decode<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (promise, pending) = Pending::new(call.ctx())?;
    match state(call, |image| (image.is_loading, image.size))? {
        (true, _) => state(call, |image| image.decodes.push(pending))?,
        (false, size) => settle(call.ctx(), &pending, size)?,
    }
    Ok(promise)
}

fn settle(ctx: &Ctx<'_>, decode: &Pending, size: Option<Size>) -> Result<()> {
    let broken = || dom_exception(ctx, "EncodingError", "The source image cannot be decoded.");
    decode.settle(ctx, size.map(|_| Value::new_undefined(ctx.clone())).ok_or_else(broken))
}

pub fn load_images(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    for change in changes {
        match *change {
            Change::Attribute { element, ref name, .. } if matches!(&*name.local, "src" | "srcset") => {
                load(ctx, element, true)
            }
            Change::Inserted { node, .. } => {
                let images: Vec<_> =
                    agent.dom().composed_subtree(node).filter(|&it| agent.dom().html_name(it) == "img").collect();
                images.into_iter().for_each(|image| load(ctx, image, false));
            }
            _ => {}
        }
    }
    Ok(())
}

fn load(ctx: &Ctx<'_>, element: NodeId, even_again: bool) {
    let agent = Agent::of(ctx);
    let Some(page) = agent.page_of(element).filter(|_| agent.dom().html_name(element) == "img") else { return };
    let mut dom = agent.dom_mut();
    let written = source(&dom, element).map(String::from);
    let image = dom.node_state_mut::<Image>(element);
    if image.source == written && !even_again {
        return;
    }
    image.request += 1;
    (image.is_loading, image.size, image.source) =
        (written.as_ref().is_some_and(|it| !it.is_empty()), None, written.clone());
    let (request, Some(_)) = (image.request, written) else { return };
    let url = address(&dom, element);
    let (pin, initiator) = (dom.pin(element), dom.document(element).url.clone());
    drop(dom);
    let Some(url) = url else { return super::later(ctx, element, move |ctx, it| finish(ctx, it, request, None)) };
    let delay = page.delay_load();
    host(ctx).fetch(
        Request::new(RequestKind::Image, url, Some(initiator)),
        Box::new(move |ctx, response| {
            let _until_told = delay;
            finish(ctx, pin.node(), request, response.ok().and_then(measure))
        }),
    );
}

fn finish(ctx: &Ctx<'_>, element: NodeId, request: u64, size: Option<Size>) -> Result<()> {
    let decodes = match Agent::of(ctx).dom_mut().node_state_mut::<Image>(element) {
        image if image.request != request => return Ok(()),
        image => {
            (image.is_loading, image.size) = (false, size);
            std::mem::take(&mut image.decodes)
        }
    };
    decodes.iter().try_for_each(|decode| settle(ctx, decode, size))?;
    NewEvent::new(if size.is_some() { "load" } else { "error" }).fire(ctx, element).map(drop)
}

fn measure(response: Response) -> Option<Size> {
    if let Ok(size) = imagesize::blob_size(&response.body) {
        return Some([size.width, size.height]);
    }
    let mut dom = Dom::default();
    let drawing = dom.parse_xml(Document::blank("image/svg+xml"), &String::from_utf8_lossy(&response.body));
    let root = dom.document_element(drawing).filter(|&root| dom.node_name(root) == "svg")?;
    Some(
        [("width", 300), ("height", 150)]
            .map(|(name, default)| dom.integer(root, name).map_or(default, |it| it.max(0) as usize)),
    )
}
