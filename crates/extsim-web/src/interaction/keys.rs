//! A US keyboard.

/// Each key's name, its `keyCode`, and its `code` if that differs from its name.
const NAMED: &[(&str, i32, &str)] = &[
    ("Alt", 18, "AltLeft"),
    ("ArrowDown", 40, ""),
    ("ArrowLeft", 37, ""),
    ("ArrowRight", 39, ""),
    ("ArrowUp", 38, ""),
    ("Backspace", 8, ""),
    ("Control", 17, "ControlLeft"),
    ("Delete", 46, ""),
    ("End", 35, ""),
    ("Enter", 13, ""),
    ("Escape", 27, ""),
    ("Home", 36, ""),
    ("Insert", 45, ""),
    ("Meta", 91, "MetaLeft"),
    ("PageDown", 34, ""),
    ("PageUp", 33, ""),
    ("Shift", 16, "ShiftLeft"),
    ("Tab", 9, ""),
];

/// Each key's characters without and with Shift, its `keyCode` and its `code`.
const PUNCTUATION: &[([char; 2], i32, &str)] = &[
    ([' ', ' '], 32, "Space"),
    ([';', ':'], 186, "Semicolon"),
    (['=', '+'], 187, "Equal"),
    ([',', '<'], 188, "Comma"),
    (['-', '_'], 189, "Minus"),
    (['.', '>'], 190, "Period"),
    (['/', '?'], 191, "Slash"),
    (['`', '~'], 192, "Backquote"),
    (['[', '{'], 219, "BracketLeft"),
    (['\\', '|'], 220, "Backslash"),
    ([']', '}'], 221, "BracketRight"),
    (['\'', '"'], 222, "Quote"),
];

/// With the field of an event that says it is held.
pub const MODIFIERS: [(&str, &str); 4] =
    [("Alt", "altKey"), ("Control", "ctrlKey"), ("Meta", "metaKey"), ("Shift", "shiftKey")];

#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub code: String,
    pub key_code: i32,
    /// What it types.
    pub character: Option<char>,
}

/// A key, and the modifiers that go down before it.
pub struct Chord {
    pub modifiers: Vec<Key>,
    pub key: Key,
    /// Whether the character is one that needs Shift.
    pub is_shifted: bool,
}

fn character_keys() -> impl Iterator<Item = ([char; 2], i32, String)> {
    let letters = ('A'..='Z').map(|it| ([it.to_ascii_lowercase(), it], it as i32, format!("Key{it}")));
    let digits =
        ('0'..='9').zip(")!@#$%^&*(".chars()).map(|(it, upper)| ([it, upper], it as i32, format!("Digit{it}")));
    letters.chain(digits).chain(PUNCTUATION.iter().map(|&(pair, key_code, code)| (pair, key_code, code.into())))
}

fn named(name: &str) -> Option<Key> {
    let function_key = (1..=12).find(|number| name == format!("F{number}")).map(|number| (name, 111 + number, ""));
    let (_, key_code, code) = NAMED.iter().copied().find(|it| it.0 == name).or(function_key)?;
    let code = if code.is_empty() { name } else { code };
    Some(Key { name: name.into(), code: code.into(), key_code, character: (name == "Enter").then_some('\r') })
}

impl Chord {
    /// Reads `a`, `KeyA`, `Enter` or `Control+Shift+K`.
    pub fn parse(mut text: &str) -> Option<Chord> {
        let mut modifiers = Vec::new();
        while let Some((first, rest)) = text.split_once('+').filter(|(first, _)| !first.is_empty()) {
            modifiers.push(named(first).filter(|_| MODIFIERS.iter().any(|it| it.0 == first))?);
            text = rest;
        }
        if let Some(key) = named(text) {
            return Some(Chord { modifiers, key, is_shifted: false });
        }
        let is_it =
            |(pair, _, code): &([char; 2], i32, String)| code == text || pair.iter().any(|it| text.chars().eq([*it]));
        let (pair, key_code, code) = character_keys().find(is_it)?;
        let is_upper = pair[0] != pair[1] && text.chars().eq([pair[1]]);
        let character = pair[usize::from(is_upper || modifiers.iter().any(|it| it.name == "Shift"))];
        let key = Key { name: character.into(), code, key_code, character: Some(character) };
        Some(Chord { is_shifted: is_upper && modifiers.is_empty(), modifiers, key })
    }
}
