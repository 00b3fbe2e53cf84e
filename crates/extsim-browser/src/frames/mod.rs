//! The frames that show documents, one after another: a place's top frame, and the frames of `<iframe>` elements.

mod origin;
mod protocol;
mod views;

pub use origin::{Origin, Sandbox};
pub use protocol::{Cause, Destination, FrameNotice, FrameRequest, Framing, HistoryPosition, HistoryState, Replaced};

use crate::api::Change;
use crate::documents::{Document, TOP_FRAME};
use crate::navigation::{History, Navigation};
use crate::protocol::{DocumentSource, Downstream};
use crate::{Browser, DocumentId, Owner, Place, WindowId};
use extsim_kernel::{Event, Time};
use std::collections::BTreeMap;

/// The most child frames that one tab or other place can have.
pub const MAX_FRAMES: usize = 200;
/// How deep frames can nest.
pub const MAX_FRAME_DEPTH: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameId {
    pub place: Place,
    /// The `frameId` that extensions see.
    pub number: i32,
}

impl FrameId {
    pub const fn top(place: Place) -> FrameId {
        FrameId { place, number: TOP_FRAME }
    }

    pub fn is_top(self) -> bool {
        self.number == TOP_FRAME
    }

    /// Its name in the timeline, which its lanes are named after.
    pub(crate) fn name(self) -> String {
        if self.number > TOP_FRAME { format!("{} frame {}", self.place.name(), self.number) } else { self.place.name() }
    }
}

/// A frame other than the top one of a tab, whose state is the tab's.
#[derive(Default)]
pub(crate) struct Frame {
    pub parent: Option<DocumentId>,
    pub document: Option<DocumentId>,
    pub pending: Option<Navigation>,
    /// Of a top frame.
    pub history: History,
    pub window: Option<WindowId>,
    pub sandbox: Sandbox,
    /// Of the latest [`Cause::Element`].
    pub ticket: u32,
    /// Whether it has a document whose load the parent is yet to hear of.
    pub owes_load: bool,
}

#[derive(Default)]
pub(crate) struct Frames {
    pub by_id: BTreeMap<FrameId, Frame>,
    last_number: i32,
}

impl Browser {
    /// Gives a document a child frame that shows `about:blank`, at once, as inserting an `<iframe>` does. The caller
    /// opens the document. Unless it `stays_blank`, a navigation follows. `None` past a limit.
    pub fn attach_frame(
        &mut self,
        now: Time,
        parent: DocumentId,
        sandbox: Sandbox,
        stays_blank: bool,
    ) -> Option<(Owner, DocumentSource)> {
        self.now = now;
        let place = self.document(parent).filter(|parent| parent.is_open)?.place;
        let count = self.frames.by_id.keys().filter(|frame| frame.place == place && !frame.is_top()).count();
        if count >= MAX_FRAMES || self.lineage(parent).count() > MAX_FRAME_DEPTH {
            let message = format!(
                "An iframe was not loaded: extsim allows {MAX_FRAMES} frames in a page, nested {MAX_FRAME_DEPTH} deep."
            );
            self.log(place.name(), Event::Warning { message });
            return None;
        }
        self.frames.last_number += 1;
        let frame = FrameId { place, number: self.frames.last_number };
        self.frames.by_id.insert(frame, Frame { parent: Some(parent), sandbox, ..Frame::default() });
        Some(self.show_initial_document(frame, parent, stays_blank))
    }

    /// A document and those that it is inside, from the innermost out.
    pub(crate) fn lineage(&self, id: DocumentId) -> impl Iterator<Item = &Document> {
        std::iter::successors(self.document(id), |document| self.document(document.parent?))
    }

    pub(crate) fn has_frame(&self, frame: FrameId) -> bool {
        match frame.place {
            Place::Tab(tab) if frame.is_top() => self.strip.tabs.contains_key(&tab),
            _ => self.frames.by_id.contains_key(&frame),
        }
    }

    pub(crate) fn shown_in(&self, frame: FrameId) -> Option<&Document> {
        self.document(match frame.place {
            Place::Tab(tab) if frame.is_top() => self.strip.tabs.get(&tab)?.document?,
            _ => self.frames.by_id.get(&frame)?.document?,
        })
    }

    pub(crate) fn parent_of(&self, frame: FrameId) -> Option<&Document> {
        self.document(self.frames.by_id.get(&frame)?.parent?)
    }

    /// A frame's document, and its load that has not committed.
    pub(crate) fn frame_mut(&mut self, frame: FrameId) -> Option<(&mut Option<DocumentId>, &mut Option<Navigation>)> {
        match frame.place {
            Place::Tab(tab) if frame.is_top() => {
                self.strip.tabs.get_mut(&tab).map(|tab| (&mut tab.document, &mut tab.pending))
            }
            _ => self.frames.by_id.get_mut(&frame).map(|frame| (&mut frame.document, &mut frame.pending)),
        }
    }

    /// The history that all the frames of a place share.
    pub(crate) fn history_mut(&mut self, place: Place) -> Option<&mut History> {
        match place {
            Place::Tab(tab) => self.strip.tabs.get_mut(&tab).map(|tab| &mut tab.history),
            _ => self.frames.by_id.get_mut(&FrameId::top(place)).map(|frame| &mut frame.history),
        }
    }

    /// Ends a frame that is no tab's top one, with all that is in it.
    pub(crate) fn remove_frame(&mut self, frame: FrameId) {
        self.cancel_navigation(frame);
        if let Some(document) = self.frames.by_id.remove(&frame).and_then(|frame| frame.document) {
            self.close_document(document);
        }
    }

    pub(crate) fn remove_frames_of(&mut self, parent: DocumentId) {
        let children = self.frames.by_id.iter().filter(|(_, frame)| frame.parent == Some(parent));
        for child in children.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.remove_frame(child);
        }
    }

    /// Tells a frame's parent if the frame has nothing left to load.
    pub(crate) fn settle_frame(&mut self, id: FrameId) {
        let is_loading = self.shown_in(id).is_some_and(|document| document.is_open && !document.is_loaded);
        if let Some(frame) = self.frames.by_id.get_mut(&id).filter(|frame| frame.pending.is_none() && !is_loading)
            && let Some(parent) = frame.parent
        {
            let (ticket, has_new_document) = (frame.ticket, std::mem::take(&mut frame.owes_load));
            self.tell_page(parent, FrameNotice::ChildLoaded { frame: id, ticket, has_new_document });
        }
    }

    pub(crate) fn tell_page(&mut self, document: DocumentId, notice: FrameNotice) {
        self.send(Owner::Document(document).main_world(), Downstream::Frame(notice));
    }

    pub(crate) fn on_frame_request(&mut self, from: DocumentId, request: FrameRequest) {
        match request {
            FrameRequest::Navigate(frame, destination) => self.navigate_for_page(from, frame, *destination),
            FrameRequest::Moved { url, state, replaces, is_fragment } => {
                self.on_moved(from, url, state, replaces, is_fragment);
            }
            FrameRequest::SetSandbox(frame, sandbox) => {
                self.frames.by_id.entry(frame).and_modify(|frame| frame.sandbox = sandbox);
            }
            FrameRequest::Remove(frame) => self.remove_frame(frame),
            FrameRequest::CloseWindow(place) => self.close_place(place),
            FrameRequest::Focus(Place::Tab(tab)) if self.strip.tabs.contains_key(&tab) => {
                self.activate_tab(tab);
                self.focus_window(self.strip.tabs[&tab].window);
            }
            FrameRequest::Focus(_) => {}
        }
    }

    pub(crate) fn close_place(&mut self, place: Place) {
        match place {
            _ if !self.has_frame(FrameId::top(place)) => {}
            Place::Tab(tab) => self.close_tab(tab),
            Place::Offscreen => self.announce(Change::OffscreenLost),
            _ => self.remove_frame(FrameId::top(place)),
        }
    }
}
