//! `<audio>` and `<video>`, which keep their settings and never play.

use super::reflect::{flag, integer, keyword, nullable_keyword, url};
use super::{HTML_ELEMENT, html};
use crate::dom::{read, update, write};
use crate::surface;
use extsim_dom::{Dom, DomError, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

#[derive(Clone, Copy, Default)]
struct Settings {
    is_muted: Option<bool>,
    volume: Option<f64>,
    rate: Option<f64>,
}

pub static MEDIA: Interface = Interface::new("HTMLMediaElement")
    .parent(&HTML_ELEMENT)
    .members(&[
        flag("autoplay"),
        flag("controls"),
        nullable_keyword("crossOrigin"),
        flag("defaultMuted"),
        flag("disableRemotePlayback"),
        Member::getter("ended", |call| call.returns(false)),
        flag("loop"),
        Member::accessor(
            "muted",
            |call| read(call, |dom, it| settings(dom, it).is_muted.unwrap_or_else(|| dom.has_attribute(it, "muted"))),
            |call| update(call, |dom, it| dom.node_state_mut::<Settings>(it).is_muted = Some(call.boolean(0))),
        ),
        // It is paused already.
        Member::method("pause", 0, |call| call.undefined()),
        Member::getter("paused", |call| call.returns(true)),
        Member::accessor(
            "playbackRate",
            |call| read(call, |dom, media| settings(dom, media).rate.unwrap_or(1.0)),
            |call| {
                let rate = super::reflect::finite(call)?;
                update(call, |dom, media| dom.node_state_mut::<Settings>(media).rate = Some(rate))
            },
        ),
        keyword("preload"),
        url("src"),
        Member::accessor("volume", |call| read(call, |dom, it| settings(dom, it).volume.unwrap_or(1.0)), set_volume),
    ])
    .finish(surface::complete);

pub static AUDIO: Interface = html("HTMLAudioElement", &[]).parent(&MEDIA);

pub static VIDEO: Interface = html(
    "HTMLVideoElement",
    &[flag("disablePictureInPicture"), integer("height"), flag("playsInline"), url("poster"), integer("width")],
)
.parent(&MEDIA);

fn settings(dom: &Dom, media: NodeId) -> Settings {
    dom.node_state(media).copied().unwrap_or_default()
}

fn set_volume<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let volume = super::reflect::finite(call)?;
    write(call, |dom, media| {
        if !(0.0..=1.0).contains(&volume) {
            let message = format!("The volume provided ({volume}) is outside the range [0, 1].");
            return Err(DomError::new("IndexSizeError", message));
        }
        dom.node_state_mut::<Settings>(media).volume = Some(volume);
        Ok(())
    })
}
