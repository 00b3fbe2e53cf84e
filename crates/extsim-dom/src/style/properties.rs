//! Chromium's properties, from `chromium.tsv`.
//!
//! A row is a name, flags, the initial value, the longhands and the keywords. `name =other` is an alias, and
//! `#name rgb()` a named colour. A flag in lower case is a kind of value that the property takes on its own: see the
//! constants. `M` is for one that takes several values, `I` is inherited, and `L` is listed by a computed style.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const LENGTH: char = 'l';
pub const PERCENTAGE: char = 'p';
pub const NUMBER: char = 'n';
pub const INTEGER: char = 'i';
pub const ZERO: char = 'z';
pub const NEGATIVE: char = '-';
pub const TIME: char = 't';
pub const ANGLE: char = 'a';
pub const FRACTION: char = 'r';
pub const COLOR: char = 'c';
pub const URL: char = 'u';
pub const STRING: char = 's';
pub const ANY_WORD: char = 'w';
pub const DASHED_WORD: char = 'd';
pub const FUNCTION: char = 'f';
pub const SEVERAL: char = 'M';
pub const INHERITED: char = 'I';
const LISTED: char = 'L';

#[derive(Debug)]
pub struct Property {
    pub name: &'static str,
    flags: &'static str,
    pub(super) initial: &'static str,
    longhands: &'static str,
    keywords: &'static str,
}

#[derive(Default)]
struct Table {
    properties: BTreeMap<&'static str, Property>,
    aliases: BTreeMap<&'static str, &'static str>,
    colors: BTreeMap<&'static str, &'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for row in include_str!("chromium.tsv").lines().skip(1) {
        let mut cells = row.split('\t');
        let [name, flags, initial, longhands, keywords] = [(); 5].map(|()| cells.next().unwrap_or_default());
        if let Some(name) = name.strip_prefix('#') {
            table.colors.insert(name, flags);
        } else if let Some(target) = flags.strip_prefix('=') {
            table.aliases.insert(name, target);
        } else {
            table.properties.insert(name, Property { name, flags, initial, longhands, keywords });
        }
    }
    table
});

pub fn named_color(name: &str) -> Option<&'static str> {
    TABLE.colors.get(name).copied()
}

impl Property {
    /// By its name or an alias, in lower case.
    pub fn named(name: &str) -> Option<&'static Property> {
        TABLE.properties.get(name).or_else(|| TABLE.properties.get(TABLE.aliases.get(name)?))
    }

    /// By a key of a style object, such as `zIndex`, `z-index` or `webkitTransform`.
    pub fn for_key(key: &str) -> Option<&'static Property> {
        if key.contains('-') || key == "cssFloat" {
            return Property::named(if key == "cssFloat" { "float" } else { key });
        }
        let spell = |it: char| it.is_ascii_uppercase().then_some('-').into_iter().chain([it.to_ascii_lowercase()]);
        Property::named(
            &key.starts_with("webkit")
                .then_some('-')
                .into_iter()
                .chain(key.chars().flat_map(spell))
                .collect::<String>(),
        )
    }

    /// The keys that a style object enumerates.
    pub fn keys() -> impl Iterator<Item = String> {
        TABLE.properties.keys().chain(TABLE.aliases.keys()).map(|name| {
            let mut words = name.trim_start_matches('-').split('-');
            let first = words.next().unwrap_or_default().to_owned();
            words.fold(first, |key, word| key + &word[..1].to_ascii_uppercase() + &word[1..])
        })
    }

    /// What a computed style lists, the prefixed ones last.
    pub fn listed() -> &'static [&'static str] {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let mut names: Vec<_> = TABLE.properties.values().filter(|it| it.has(LISTED)).map(|it| it.name).collect();
            names.sort_by_key(|name| name.starts_with('-'));
            names
        });
        &NAMES
    }

    pub(super) fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    pub(super) fn has_keyword(&self, word: &str) -> bool {
        self.keywords.split(' ').any(|it| it == word)
    }

    pub(super) fn takes_the_same_as(&self, other: &Property) -> bool {
        self.flags == other.flags && self.keywords == other.keywords
    }

    pub(super) fn is_shorthand(&self) -> bool {
        !self.longhands.is_empty()
    }

    pub(super) fn longhands(&self) -> Vec<&'static Property> {
        self.longhands.split_whitespace().filter_map(Property::named).collect()
    }

    /// What `all` sets.
    pub(super) fn every_longhand() -> impl Iterator<Item = &'static Property> {
        let is_set = |it: &&Property| !it.is_shorthand() && !matches!(it.name, "all" | "direction" | "unicode-bidi");
        TABLE.properties.values().filter(is_set)
    }

    /// The shorthands that set it, the widest first.
    pub(super) fn shorthands(&self) -> &'static [&'static Property] {
        static BY_LONGHAND: LazyLock<BTreeMap<&str, Vec<&Property>>> = LazyLock::new(|| {
            let mut shorthands: Vec<_> = TABLE.properties.values().filter(|it| !it.name.starts_with('-')).collect();
            let is_side = |name: &str| ["-top", "-right", "-bottom", "-left"].iter().any(|side| name.ends_with(side));
            shorthands.sort_by_key(|it| std::cmp::Reverse((it.longhands.split(' ').count(), !is_side(it.name))));
            let mut index = BTreeMap::<_, Vec<_>>::new();
            for shorthand in shorthands {
                shorthand.longhands.split_whitespace().for_each(|name| index.entry(name).or_default().push(shorthand));
            }
            index
        });
        BY_LONGHAND.get(self.name).map_or(&[], Vec::as_slice)
    }

    /// What a logical property stands for in horizontal text that runs from left to right.
    pub(super) fn physical(&'static self) -> &'static Property {
        const SIDES: [(&str, &str); 6] = [
            ("inline-start", "left"),
            ("inline-end", "right"),
            ("block-start", "top"),
            ("block-end", "bottom"),
            ("inline-size", "width"),
            ("block-size", "height"),
        ];
        let side = SIDES.iter().find(|(logical, _)| self.name.contains(logical));
        let name = side.map(|(logical, physical)| self.name.replace(logical, physical).replace("inset-", ""));
        name.and_then(|name| Property::named(&name)).unwrap_or(self)
    }
}
