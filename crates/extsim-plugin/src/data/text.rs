use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

/// A JavaScript string, which may hold lone surrogates.
///
/// As a `str`, each lone surrogate reads as U+FFFD, which has the same length in bytes, code points and UTF-16 units.
/// Equality, order and JSON use the exact units.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Text {
    lossy: String,
    ill_formed: Option<Box<[u16]>>,
}

impl Text {
    pub fn from_utf16(units: &[u16]) -> Text {
        match String::from_utf16(units) {
            Ok(text) => text.into(),
            Err(_) => Text { lossy: String::from_utf16_lossy(units), ill_formed: Some(units.into()) },
        }
    }

    pub fn as_str(&self) -> &str {
        &self.lossy
    }

    pub fn is_well_formed(&self) -> bool {
        self.ill_formed.is_none()
    }

    pub fn to_utf16(&self) -> Vec<u16> {
        self.ill_formed.as_deref().map_or_else(|| self.lossy.encode_utf16().collect(), <[u16]>::to_vec)
    }

    /// JavaScript's `length`.
    pub fn len_utf16(&self) -> usize {
        if self.lossy.is_ascii() { self.lossy.len() } else { self.lossy.encode_utf16().count() }
    }

    pub fn code_points(&self) -> usize {
        self.lossy.chars().count()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.lossy
    }
}

impl From<String> for Text {
    fn from(lossy: String) -> Text {
        Text { lossy, ill_formed: None }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        text.to_owned().into()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.lossy == other && self.is_well_formed()
    }
}

/// By UTF-16 code unit, as JavaScript's `<` compares.
impl Ord for Text {
    fn cmp(&self, other: &Text) -> Ordering {
        if self.is_ascii() && other.is_ascii() {
            return self.lossy.cmp(&other.lossy);
        }
        self.to_utf16().cmp(&other.to_utf16())
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lossy)
    }
}

/// Quoted, escaped and cut short, for messages.
impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lossy.char_indices().nth(128) {
            Some((end, _)) => write!(f, "{:?}…", &self.lossy[..end]),
            None => write!(f, "{:?}", self.lossy),
        }
    }
}
