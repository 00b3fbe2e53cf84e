//! The frames that exist, by the browser's names for them.

use extsim_browser::frames::FrameId;
use extsim_web::Frame;
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Frames(RefCell<BTreeMap<FrameId, Frame>>);

impl Frames {
    pub fn add(&self, frame: &Frame) {
        let mut frames = self.0.borrow_mut();
        frames.retain(|_, frame| !frame.is_closed());
        frames.insert(frame.id(), frame.clone());
    }

    pub fn get(&self, id: FrameId) -> Option<Frame> {
        self.0.borrow().get(&id).filter(|frame| !frame.is_closed()).cloned()
    }

    /// The frame for a new document. A top frame begins with its first one. A child may have been removed meanwhile.
    pub fn for_document(&self, id: FrameId) -> Option<Frame> {
        self.get(id).or_else(|| id.is_top().then(|| Frame::new(id)).inspect(|frame| self.add(frame)))
    }
}
