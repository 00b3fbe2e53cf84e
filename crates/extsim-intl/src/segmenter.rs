//! `Intl.Segmenter`.

use crate::negotiation::Negotiated;
use crate::{Error, Options, Result, Service};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use serde_json::{Value as Json, json};
use std::ops::RangeInclusive;

/// Thai and Lao, Myanmar, Khmer, kana and Han: scripts that put no space between words.
const NEEDS_A_DICTIONARY: [RangeInclusive<char>; 5] = [
    '\u{e00}'..='\u{eff}',
    '\u{1000}'..='\u{109f}',
    '\u{1780}'..='\u{17ff}',
    '\u{3040}'..='\u{30ff}',
    '\u{3400}'..='\u{9fff}',
];

pub struct Segmenter {
    tag: String,
    granularity: &'static str,
}

pub struct Segment {
    pub text: String,
    /// In UTF-16 units.
    pub index: usize,
    /// `None` unless the granularity is `word`.
    pub is_word_like: Option<bool>,
}

impl Service for Segmenter {
    fn new(locales: &[String], options: &Options) -> Result<Segmenter> {
        let tag = Negotiated::new(locales, options, &[])?.tag();
        Ok(Segmenter { tag, granularity: options.choice("granularity", "grapheme word sentence")? })
    }

    fn resolved(&self) -> Json {
        json!({ "locale": self.tag, "granularity": self.granularity })
    }
}

impl Segmenter {
    pub fn segment(&self, text: &str) -> Result<Vec<Segment>> {
        let breaks: Vec<usize> = match self.granularity {
            "grapheme" => GraphemeClusterSegmenter::new().segment_str(text).collect(),
            "sentence" => SentenceSegmenter::new(Default::default()).segment_str(text).collect(),
            _ if text.contains(|letter| NEEDS_A_DICTIONARY.iter().any(|script| script.contains(&letter))) => {
                return Err(Error::Unsupported("Intl.Segmenter for words in a script without spaces".into()));
            }
            _ => WordSegmenter::new_for_non_complex_scripts(Default::default()).segment_str(text).collect(),
        };
        let mut end = 0;
        let segments = breaks.windows(2).map(|ends| &text[ends[0]..ends[1]]).map(|text| {
            let index = end;
            end += text.encode_utf16().count();
            let is_word_like = (self.granularity == "word").then(|| text.contains(char::is_alphanumeric));
            Segment { text: text.into(), index, is_word_like }
        });
        Ok(segments.collect())
    }
}
