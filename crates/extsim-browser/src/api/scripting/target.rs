//! Which frames an injection is for.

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
    /// The frames that a target names, each once and the top one first. It does not look at permissions.
    pub fn select_frames(&self, target: &Target) -> Result<Vec<Frame>, TargetError> {
        let tab = target.tab_id;
        let mut frames = self.frames_of(tab).ok_or(TargetError::NoTab(tab))?;
        let by_id = |&frame: &i32| frames.iter().find(|it| it.id == frame).ok_or(TargetError::NoFrame { tab, frame });
        let by_document = |text: &String| {
            if text.len() != 32 || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                return Err(TargetError::InvalidDocumentId(text.clone()));
            }
            let shows_it = |frame: &&Frame| frame.document.is_some_and(|id| id.to_string().eq_ignore_ascii_case(text));
            frames.iter().find(shows_it).ok_or_else(|| TargetError::NoDocument { tab, document: text.clone() })
        };
        let named: Result<Vec<&Frame>, _> = match (&target.frame_ids, &target.document_ids) {
            (None, None) if target.all_frames == Some(true) => return Ok(frames),
            _ if target.all_frames == Some(true) => Err(TargetError::AllFramesWithIds),
            (Some(_), Some(_)) => Err(TargetError::BothKindsOfIds),
            (Some(ids), None) => ids.iter().map(by_id).collect(),
            (None, Some(ids)) => ids.iter().map(by_document).collect(),
            (None, None) => Ok(vec![&frames[0]]),
        };
        let named: Vec<_> = named?.iter().map(|frame| frame.id).collect();
        frames.retain(|frame| named.contains(&frame.id));
        Ok(frames)
    }

    fn frames_of(&self, tab: TabId) -> Option<Vec<Frame>> {
        Some(vec![Frame { id: 0, document: self.strip.tabs.get(&tab)?.document }])
    }
}
