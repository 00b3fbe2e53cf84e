//! Which frames an injection is for.

use crate::documents::TOP_FRAME;
use crate::{Browser, DocumentId, TabId};
use serde::Deserialize;

/// A `scripting.InjectionTarget`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Target {
    pub tab_id: TabId,
    pub frame_ids: Option<Vec<i32>>,
    pub document_ids: Option<Vec<String>>,
    pub all_frames: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Zero is the top frame.
    pub id: i32,
    /// `None` until the frame's first navigation commits.
    pub document: Option<DocumentId>,
}

/// Why a target names no frames. It displays in Chromium's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    #[error("No tab with id: {}", .0.0)]
    NoTab(TabId),
    #[error("Cannot specify 'allFrames' if either 'frameIds' or 'documentIds' is specified.")]
    AllFramesWithIds,
    #[error("Cannot specify both 'frameIds' and 'documentIds'.")]
    BothKindsOfIds,
    #[error("No frame with id {frame} in tab with id {}", tab.0)]
    NoFrame { tab: TabId, frame: i32 },
    #[error("Invalid document id {0}")]
    InvalidDocumentId(String),
    #[error("No document with id {document} in tab with id {}", tab.0)]
    NoDocument { tab: TabId, document: String },
}

impl Browser {
    /// The frames that a target names, each once and by ascending ID. It does not look at permissions.
    pub fn select_frames(&self, target: &Target) -> Result<Vec<Frame>, TargetError> {
        let tab = target.tab_id;
        let mut frames = self.frames_of(tab).ok_or(TargetError::NoTab(tab))?;
        let by_id = |&frame: &i32| frames.iter().find(|it| it.id == frame).ok_or(TargetError::NoFrame { tab, frame });
        let by_document = |text: &String| {
            let shows_it =
                |it: &&Frame| it.document.and_then(|id| self.document(id)).is_some_and(|it| it.is_named(text));
            frames.iter().find(shows_it).ok_or_else(|| {
                if text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                    TargetError::NoDocument { tab, document: text.clone() }
                } else {
                    TargetError::InvalidDocumentId(text.clone())
                }
            })
        };
        let named: Result<Vec<&Frame>, _> = match (&target.frame_ids, &target.document_ids) {
            (None, None) if target.all_frames == Some(true) => return Ok(frames),
            _ if target.all_frames == Some(true) => Err(TargetError::AllFramesWithIds),
            (Some(_), Some(_)) => Err(TargetError::BothKindsOfIds),
            (Some(ids), None) => ids.iter().map(by_id).collect(),
            (None, Some(ids)) => ids.iter().map(by_document).collect(),
            (None, None) => by_id(&TOP_FRAME).map(|top| vec![top]),
        };
        let named: Vec<_> = named?.iter().map(|frame| frame.id).collect();
        frames.retain(|frame| named.contains(&frame.id));
        Ok(frames)
    }

    fn frames_of(&self, tab: TabId) -> Option<Vec<Frame>> {
        let top = Frame { id: TOP_FRAME, document: self.strip.tabs.get(&tab)?.document };
        // Where no page loads, a top frame that has no document will not get one.
        let top = Some(top).filter(|top| self.settings.policy.loads_pages || top.document.is_some());
        let children = self.documents_in(tab).into_iter().filter(|document| document.frame != TOP_FRAME);
        Some(top.into_iter().chain(children.map(|it| Frame { id: it.frame, document: Some(it.id) })).collect())
    }
}
