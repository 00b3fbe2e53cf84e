//! What a test asks about the browser's pages and its worker.

use crate::frames::FrameId;
use crate::{Browser, ContextId, Place};
use url::Url;

/// How far a frame has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadState {
    Closed,
    Loading(Url),
    Loaded,
    /// It shows an error page, for this network error.
    Failed {
        url: Url,
        error: String,
    },
}

impl Browser {
    pub fn load_state(&self, frame: FrameId) -> LoadState {
        let pending = match frame.place {
            Place::Tab(tab) if frame.is_top() => self.strip.tabs.get(&tab).map(|tab| &tab.pending),
            _ => self.frames.by_id.get(&frame).map(|frame| &frame.pending),
        };
        match (pending, self.shown_in(frame)) {
            (Some(Some(navigation)), _) => LoadState::Loading(navigation.url.clone()),
            (Some(None), Some(document)) => match &document.load_error {
                _ if !document.is_loaded => LoadState::Loading(document.url.clone()),
                Some(error) => LoadState::Failed { url: document.url.clone(), error: error.clone() },
                None => LoadState::Loaded,
            },
            // A tab whose first load gave no document is still a tab.
            (Some(None), None) => LoadState::Loaded,
            (None, _) => LoadState::Closed,
        }
    }

    /// Starts the worker as an event would. `then` gets its context once its script has run, or `None` if it cannot.
    pub fn wake_worker(&mut self, then: impl FnOnce(Option<ContextId>) + 'static) {
        self.with_worker(|_, context| then(context));
    }
}
