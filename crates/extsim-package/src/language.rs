//! The language of the browser that an extension is loaded in.

use std::str::FromStr;
use std::sync::Arc;

/// The languages of Chromium's interface that are written from right to left.
const RIGHT_TO_LEFT: [&str; 4] = ["ar", "fa", "he", "ur"];

/// A language and perhaps a region. It parses from a tag such as `de` or `pt-BR`, and the default is `en-US`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language(Arc<str>);

impl Default for Language {
    fn default() -> Language {
        Language("en-US".into())
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(tag: &str) -> Result<Language, String> {
        if !tag.is_ascii() || !crate::locale::is_locale(&tag.replace('-', "_")) {
            return Err(format!("{tag:?} is not a locale, such as \"de\" or \"pt-BR\""));
        }
        Ok(Language(tag.replace('_', "-").into()))
    }
}

impl Language {
    pub fn tag(&self) -> &str {
        &self.0
    }

    /// The tag, and then each wider one.
    pub fn accepted(&self) -> Vec<&str> {
        std::iter::successors(Some(self.tag()), |tag| Some(tag.rsplit_once('-')?.0)).collect()
    }

    /// The folders of `_locales` that it reads, the closest first.
    pub(crate) fn folders(&self) -> Vec<String> {
        self.accepted().iter().map(|tag| tag.replace('-', "_")).collect()
    }

    /// The messages that Chromium defines, apart from the extension's ID.
    pub(crate) fn predefined_messages(&self) -> [(&'static str, String); 5] {
        let (mut directions, mut edges) = (["ltr", "rtl"], ["left", "right"]);
        if self.accepted().iter().any(|tag| RIGHT_TO_LEFT.contains(tag)) {
            directions.reverse();
            edges.reverse();
        }
        [
            ("@@ui_locale", self.0.replace('-', "_")),
            ("@@bidi_dir", directions[0].into()),
            ("@@bidi_reversed_dir", directions[1].into()),
            ("@@bidi_start_edge", edges[0].into()),
            ("@@bidi_end_edge", edges[1].into()),
        ]
    }
}
