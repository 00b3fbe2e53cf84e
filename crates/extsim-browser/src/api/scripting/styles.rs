//! `scripting.insertCSS` and `scripting.removeCSS`.

use super::Target;
use super::files::{self, FileKind};
use super::injections::{self, Work};
use crate::api::{Call, Reply};
use crate::protocol::ApiError;
use crate::{Browser, DocumentId};
use serde::Deserialize;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum StyleOrigin {
    #[default]
    Author,
    User,
}

/// A style sheet that the extension has put in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StyleSheet {
    pub origin: StyleOrigin,
    /// Its path in the extension, unless it was given as text.
    pub file: Option<String>,
    pub text: Arc<str>,
}

impl StyleSheet {
    /// One of a content script's `css` files.
    pub fn of_content_script(file: &str, text: &str) -> StyleSheet {
        StyleSheet { origin: StyleOrigin::Author, file: Some(file.into()), text: text.into() }
    }

    /// A sheet is removed by what it was inserted by: its file or its text.
    pub(super) fn is_same_as(&self, other: &StyleSheet) -> bool {
        self.origin == other.origin && self.file == other.file && (self.file.is_some() || self.text == other.text)
    }
}

impl Browser {
    /// What `scripting.insertCSS` has put in a document, oldest first.
    pub fn style_sheets(&self, document: DocumentId) -> &[StyleSheet] {
        self.document(document).map_or(&[], |document| &document.style_sheets)
    }
}

#[derive(Deserialize)]
struct CssInjection {
    target: Target,
    css: Option<String>,
    files: Option<Vec<String>>,
    origin: Option<StyleOrigin>,
}

/// The sheets that come from files are not read yet.
fn parse(call: &Call) -> Result<(Target, Vec<StyleSheet>), ApiError> {
    let CssInjection { target, css, files, origin } = call.parse(0)?;
    let sheet = |file, text: &str| StyleSheet { origin: origin.unwrap_or_default(), file, text: text.into() };
    let sheets = match (css, files) {
        (Some(text), None) => vec![sheet(None, &text)],
        (None, Some(files)) => {
            files::resolve(&files, FileKind::StyleSheet)?.into_iter().map(|path| sheet(Some(path), "")).collect()
        }
        _ => return Err("Exactly one of 'css' and 'files' must be specified.".into()),
    };
    Ok((target, sheets))
}

pub(super) fn insert(browser: &mut Browser, call: &Call) -> Reply {
    let (target, mut sheets) = parse(call)?;
    for sheet in &mut sheets {
        if let Some(path) = &sheet.file {
            sheet.text = browser.extension.messages().localize(&files::load(browser, path)?).into();
        }
    }
    injections::start(browser, call, target, Work::InsertCss(sheets))
}

pub(super) fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let (target, sheets) = parse(call)?;
    injections::start(browser, call, target, Work::RemoveCss(sheets))
}
