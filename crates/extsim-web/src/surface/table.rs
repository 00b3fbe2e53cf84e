//! Reads `chromium.txt`, the record of what Chromium's global scopes hold.
//!
//! Each line is one object: its path, `<`, the path of the object it inherits from, and its members.
//!
//! | Member | Meaning |
//! | --- | --- |
//! | `name()` | a function |
//! | `name{}` | a class, with lines of its own for `name` and `name.prototype` |
//! | `name:path` | one lasting object, whose members are on the line `path` |
//! | `name=1` | a constant |
//! | `name!` | an event handler attribute |
//! | `name` | any other value |
//!
//! A member that only some scopes have ends in `@` and their letters: `w` for a service worker, `s` for a secure page
//! and `i` for an insecure one.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

#[derive(Clone, Copy, PartialEq)]
pub enum Member {
    Function,
    Class,
    Object(&'static str),
    Constant(f64),
    Handler,
    Value,
}

impl Member {
    pub fn is_object(self) -> bool {
        matches!(self, Member::Function | Member::Class | Member::Object(_))
    }
}

/// An object with members: the global, a class, its prototype or a namespace.
pub struct Holder {
    pub path: &'static str,
    pub parent: &'static str,
    line: &'static str,
    members: OnceLock<Members>,
}

/// A name may mean different things in different scopes. No letters stands for every scope.
type Members = BTreeMap<&'static str, Vec<(Member, &'static str)>>;

static HOLDERS: LazyLock<BTreeMap<&'static str, Holder>> = LazyLock::new(|| {
    let lines = include_str!("chromium.txt").lines().filter_map(|line| line.split_once('<'));
    let holders = lines.map(|(path, rest)| {
        let (parent, line) = rest.split_once(' ').unwrap_or((rest, ""));
        (path, Holder { path, parent, line, members: OnceLock::new() })
    });
    holders.collect()
});

impl Holder {
    /// An object with no members and no parent has no line.
    pub fn at(path: &str) -> Option<&'static Holder> {
        HOLDERS.get(path)
    }

    /// The object at `path`, and all that it inherits from.
    pub fn with_ancestors(path: &str) -> impl Iterator<Item = &'static Holder> + use<> {
        std::iter::successors(Holder::at(path), |holder| Holder::at(holder.parent))
    }

    fn members(&self) -> &Members {
        self.members.get_or_init(|| {
            let mut members = Members::new();
            for word in self.line.split_whitespace() {
                let (word, scopes) = word.split_once('@').unwrap_or((word, ""));
                let (name, member) = parse_member(word);
                members.entry(name).or_default().push((member, scopes));
            }
            members
        })
    }

    pub fn all_in(&self, scope: char) -> impl Iterator<Item = (&'static str, Member)> {
        self.members().iter().filter_map(move |(name, meanings)| Some((*name, meaning_in(scope, meanings)?)))
    }

    pub fn member(&self, name: &str, scope: char) -> Option<(&'static str, Member)> {
        let (name, meanings) = self.members().get_key_value(name)?;
        Some((name, meaning_in(scope, meanings)?))
    }
}

fn meaning_in(scope: char, meanings: &[(Member, &str)]) -> Option<Member> {
    meanings.iter().find(|(_, scopes)| scopes.is_empty() || scopes.contains(scope)).map(|(member, _)| *member)
}

fn parse_member(word: &'static str) -> (&'static str, Member) {
    let (name, suffix) = word.split_at(word.find(['(', '{', ':', '=', '!']).unwrap_or(word.len()));
    let member = match suffix.split_at_checked(1) {
        Some(("(", _)) => Member::Function,
        Some(("{", _)) => Member::Class,
        Some((":", path)) => Member::Object(path),
        Some(("=", number)) => number.parse().map_or(Member::Value, Member::Constant),
        Some(("!", _)) => Member::Handler,
        _ => Member::Value,
    };
    (name, member)
}
