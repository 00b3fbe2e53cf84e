use crate::InputError;
use extsim_dom::collapse_space;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a text must be like. White space is collapsed before it is compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TextMatch {
    /// Has this in it, in any case.
    Contains(String),
    Exact(String),
    /// A regular expression of JavaScript.
    Pattern {
        source: String,
        flags: String,
    },
}

pub(super) type TextTest = Box<dyn Fn(&str) -> bool>;

impl TextMatch {
    pub(super) fn compile(&self) -> Result<TextTest, InputError> {
        Ok(match self {
            TextMatch::Contains(wanted) => {
                let wanted = collapse_space(wanted).to_lowercase();
                Box::new(move |text| collapse_space(text).to_lowercase().contains(&wanted))
            }
            TextMatch::Exact(wanted) => {
                let wanted = collapse_space(wanted);
                Box::new(move |text| collapse_space(text) == wanted)
            }
            TextMatch::Pattern { source, flags } => {
                let pattern = regress::Regex::with_flags(source, flags.as_str());
                let pattern = pattern.map_err(|_| InputError::BadPattern(self.to_string()))?;
                Box::new(move |text| pattern.find(&collapse_space(text)).is_some())
            }
        })
    }
}

impl From<&str> for TextMatch {
    fn from(text: &str) -> TextMatch {
        TextMatch::Contains(text.into())
    }
}

impl fmt::Display for TextMatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TextMatch::Contains(text) | TextMatch::Exact(text) => write!(formatter, "{text:?}"),
            TextMatch::Pattern { source, flags } => write!(formatter, "/{source}/{flags}"),
        }
    }
}
