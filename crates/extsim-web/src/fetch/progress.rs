//! What `XMLHttpRequest` and `FileReader` share: progress events, and the decoding of text.

use crate::event::{NewEvent, PROGRESS_EVENT, get_handler, set_handler};
use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8};
use extsim_realm::{Host, Member};
use rquickjs::Result;

macro_rules! handlers {
    ($($kind:literal),*) => {
        &[$(Member::accessor(concat!("on", $kind), |call| get_handler(call, $kind), |call| set_handler(call, $kind))),*]
    };
}

pub(super) const HANDLERS: &[Member] = handlers!("loadstart", "progress", "abort", "error", "load", "loadend");
pub(super) const ON_TIMEOUT: &[Member] = handlers!("timeout");
pub(super) const ON_READY_STATE_CHANGE: &[Member] = handlers!("readystatechange");

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub loaded: usize,
    pub total: Option<usize>,
}

impl Progress {
    pub fn fire(self, target: &Host<'_>, kind: &str) -> Result<()> {
        let event = NewEvent::of(&PROGRESS_EVENT, kind).with("lengthComputable", self.total.is_some());
        let event = event.with("loaded", self.loaded as f64).with("total", self.total.unwrap_or(0) as f64);
        event.fire(target.object().ctx(), target).map(drop)
    }
}

pub(super) fn charset(content_type: &str) -> Option<&'static Encoding> {
    Encoding::for_label(content_type.parse::<Mime>().ok()?.get_parameter("charset")?.as_bytes())
}

/// A byte-order mark overrides `encoding`.
pub(super) fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    encoding.unwrap_or(UTF_8).decode(bytes).0.into_owned()
}
