//! `chrome.offscreen` in two steps, so that a test can hold a change between them. The call's reply says whether the
//! model admits it, and [`Harness::finish_offscreen_change`] makes it.

use crate::{ContextSeed, Error, Harness};
use extsim_browser::ContextKind;
use extsim_browser::api::{NO_OFFSCREEN_DOCUMENT, OFFSCREEN_DOCUMENT_EXISTS};
use extsim_browser::protocol::ApiError;
use serde_json::Value;

pub(crate) enum OffscreenChange {
    Create { url: String },
    Close { context: String },
}

impl Harness {
    /// The reply to a call that would change the offscreen document, or `None` for any other call.
    pub(crate) fn admit_offscreen_change(
        &mut self,
        name: &str,
        args: &[Value],
    ) -> Option<Result<Vec<Value>, ApiError>> {
        let is_busy = self.offscreen_change.is_some();
        let change = match name {
            "offscreen.createDocument" => {
                self.browser.admit_offscreen(&args[0], is_busy).map(|url| OffscreenChange::Create { url: url.into() })
            }
            "offscreen.closeDocument" => match self.browser.offscreen_context().filter(|_| !is_busy) {
                Some(context) => Ok(OffscreenChange::Close { context: context.name.clone() }),
                None => Err(NO_OFFSCREEN_DOCUMENT.into()),
            },
            _ => return None,
        };
        Some(change.map_err(explained).map(|change| {
            self.offscreen_change = Some(change);
            Vec::new()
        }))
    }

    /// Makes the change that was admitted, or drops it.
    pub fn finish_offscreen_change(&mut self, applies: bool) -> Result<(), Error> {
        // The test may have registered or removed an offscreen context in the meantime.
        let current = self.browser.offscreen_context().cloned();
        let refusal = match (self.offscreen_change.take().filter(|_| applies), current) {
            (None, _) => return Ok(()),
            (Some(OffscreenChange::Create { url }), None) => {
                let mut seed = ContextSeed { kind: Some(ContextKind::Offscreen), ..ContextSeed::default() };
                seed.document.url = Some(url);
                return self.create_context(&seed).map(drop);
            }
            (Some(OffscreenChange::Close { context }), Some(current)) if context == current.name => {
                match current.document {
                    Some(document) => self.browser.close_document(document),
                    None => self.remove_context(&context),
                }
                return Ok(());
            }
            (Some(OffscreenChange::Create { .. }), _) => OFFSCREEN_DOCUMENT_EXISTS,
            (Some(OffscreenChange::Close { .. }), _) => NO_OFFSCREEN_DOCUMENT,
        };
        Err(Error(explained(refusal.into()).to_string()))
    }
}

/// Chromium's words come first, because extensions look for them.
fn explained(error: ApiError) -> ApiError {
    let advice = match error.to_string().as_str() {
        OFFSCREEN_DOCUMENT_EXISTS => "Close it first: only a single offscreen document can be open or opening.",
        NO_OFFSCREEN_DOCUMENT => "There is no current offscreen document while one is opening or closing, either.",
        _ => return error,
    };
    format!("{error} {advice}").into()
}
