//! Keys, ranges of them, and the paths that find them in a value.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::{Bound, RangeBounds};
use std::rc::Rc;
use std::sync::Arc;

/// Never NaN, so it has an order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(f64);

impl Number {
    pub fn new(value: f64) -> Option<Number> {
        (!value.is_nan()).then_some(Number(value))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

impl Eq for Number {}

impl Ord for Number {
    /// Adding zero makes -0 the same as 0.
    fn cmp(&self, other: &Number) -> Ordering {
        (self.0 + 0.0).total_cmp(&(other.0 + 0.0))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The variants are in the order that keys sort in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(Number),
    Date(Number),
    String(Arc<[u16]>),
    Binary(Arc<[u8]>),
    Array(Arc<[Key]>),
}

#[derive(Clone, Debug)]
pub struct KeyRange {
    pub lower: Bound<Key>,
    pub upper: Bound<Key>,
}

impl KeyRange {
    pub const ALL: KeyRange = KeyRange { lower: Bound::Unbounded, upper: Bound::Unbounded };

    pub fn only(key: Key) -> KeyRange {
        KeyRange { lower: Bound::Included(key.clone()), upper: Bound::Included(key) }
    }

    pub fn includes(&self, key: &Key) -> bool {
        (self.lower.as_ref(), self.upper.as_ref()).contains(key)
    }

    /// Whether its ends are crossed, or meet at a key that one of them leaves out.
    pub fn is_empty(&self) -> bool {
        match (&self.lower, &self.upper) {
            (Bound::Included(lower), Bound::Included(upper)) => lower > upper,
            (lower, upper) => key_of(lower).zip(key_of(upper)).is_some_and(|(lower, upper)| lower >= upper),
        }
    }
}

pub fn key_of(bound: &Bound<Key>) -> Option<&Key> {
    match bound {
        Bound::Included(key) | Bound::Excluded(key) => Some(key),
        Bound::Unbounded => None,
    }
}

/// Why a path gives no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoKey {
    Missing,
    Invalid,
}

/// A structured clone. The model only needs the keys in it. A path is names joined by dots, or empty for the whole.
pub trait Stored: Any + Debug {
    fn key_at(&self, path: &str) -> Result<Key, NoKey>;
    /// The items that are valid keys, if there is an array at `path`.
    fn item_keys_at(&self, path: &str) -> Option<Vec<Key>>;
    /// A copy with a generated key at `path`.
    fn with_key_at(&self, path: &str, key: f64) -> Rc<dyn Stored>;
    /// Roughly its bytes.
    fn size(&self) -> usize;
}

#[derive(Clone, Debug)]
pub enum KeyPath {
    One(String),
    Many(Vec<String>),
}

impl KeyPath {
    pub fn is_valid(&self) -> bool {
        let is_name = |name: &str| {
            name.starts_with(|it| unicode_ident::is_xid_start(it) || "$_".contains(it))
                && name.chars().all(|it| unicode_ident::is_xid_continue(it) || "$\u{200c}\u{200d}".contains(it))
        };
        let is_path = |path: &String| path.is_empty() || path.split('.').all(is_name);
        match self {
            KeyPath::One(path) => is_path(path),
            KeyPath::Many(paths) => !paths.is_empty() && paths.iter().all(is_path),
        }
    }

    pub fn key_in(&self, value: &dyn Stored) -> Result<Key, NoKey> {
        match self {
            KeyPath::One(path) => value.key_at(path),
            KeyPath::Many(paths) => paths.iter().map(|it| value.key_at(it)).collect::<Result<_, _>>().map(Key::Array),
        }
    }
}
