//! Which values a property takes, and how it writes them.

use super::color::{as_rgb, is_color};
use super::properties::*;
use super::tokens::{COMMA, Part};
use super::units::{Basis, degrees, is_math};

/// The keywords that every property takes.
pub fn wide_keyword(value: &[Part]) -> Option<&'static str> {
    let [only] = value else { return None };
    ["initial", "inherit", "unset", "revert", "revert-layer"].into_iter().find(|word| only.is_word(word))
}

fn kind_of_unit(unit: &str) -> Option<char> {
    match unit {
        "%" => Some(PERCENTAGE),
        "s" | "ms" => Some(TIME),
        "fr" => Some(FRACTION),
        _ => degrees(0.0, unit).map(|_| ANGLE).or(Basis::DEFAULT.pixels(unit).map(|_| LENGTH)),
    }
}

/// Whether it may stand somewhere in a longer value. This is what refuses `NaNpx` and `undefined`.
fn is_plausible(part: &Part) -> bool {
    match part {
        Part::Number(_, unit) => matches!(unit.as_str(), "" | "x" | "dppx") || kind_of_unit(unit).is_some(),
        Part::Word(word) => !word.starts_with("NaN") && !word.starts_with("undefined"),
        Part::Hash(_) => is_color(part),
        Part::Call(_, inner) => inner.iter().all(is_plausible),
        Part::Sign(sign) => ",/+-*".contains(*sign),
        _ => true,
    }
}

impl Property {
    /// Whether `part` is a whole value.
    pub(super) fn takes(&self, part: &Part) -> bool {
        match part {
            Part::Word(word) => {
                self.has_keyword(&word.to_ascii_lowercase())
                    || self.has(if word.starts_with("--") { DASHED_WORD } else { ANY_WORD })
                    || (self.has(COLOR) && is_color(part))
            }
            Part::Number(value, _) if *value < 0.0 && !self.has(NEGATIVE) => false,
            Part::Number(value, unit) if unit.is_empty() && *value == 0.0 => self.has(ZERO),
            Part::Number(value, unit) if unit.is_empty() => {
                self.has(if value.fract() == 0.0 { INTEGER } else { NUMBER })
            }
            Part::Number(_, unit) => kind_of_unit(unit).is_some_and(|kind| self.has(kind)),
            Part::Text(_) => self.has(STRING),
            Part::Url(_) => self.has(URL),
            _ if is_color(part) => self.has(COLOR),
            Part::Call(..) if !is_plausible(part) => false,
            Part::Call(name, _) if is_math(name) => match Basis::DEFAULT.evaluate(part) {
                Some((_, unit)) => self.has(kind_of_unit(unit).unwrap_or(INTEGER)),
                None => [LENGTH, PERCENTAGE, NUMBER].into_iter().any(|kind| self.has(kind)),
            },
            Part::Call(name, _) if name.ends_with("gradient") || name.ends_with("image-set") => self.has(URL),
            Part::Call(name, _) if name.starts_with("anchor") => self.has(LENGTH) && self.has_keyword("auto"),
            Part::Call(name, _) => self.has(FUNCTION) && !name.is_empty(),
            _ => false,
        }
    }

    /// The value as Chromium keeps it, or `None` if it is invalid. The order of a longer value is not checked.
    pub(super) fn specified(&self, value: &[Part]) -> Option<Vec<Part>> {
        let is_valid = match value {
            [] => false,
            [only] => self.takes(only),
            _ => (self.has(SEVERAL) || self.is_shorthand()) && value.iter().all(is_plausible),
        };
        if !is_valid {
            return None;
        }
        let is_shadow = self.name.ends_with("-shadow");
        let zero_is_length = is_shadow || (self.has(LENGTH) && !self.has(INTEGER));
        let mut value: Vec<_> = value.iter().map(|part| self.normalize(part, zero_is_length)).collect();
        if is_shadow {
            let rank = |part: &Part| (!is_color(part), part.is_word("inset"));
            value.split_mut(|it| *it == COMMA).for_each(|shadow| shadow.sort_by_key(rank));
        }
        Some(value)
    }

    fn normalize(&self, part: &Part, zero_is_length: bool) -> Part {
        let is_name = |word: &str| self.has(ANY_WORD) || word.starts_with("--");
        match (as_rgb(part), part) {
            (Some(color), _) => color,
            (_, Part::Word(word)) if !is_name(word) => Part::Word(word.to_ascii_lowercase()),
            (_, Part::Number(0.0, unit)) if unit.is_empty() && zero_is_length => Part::px(0.0),
            (_, Part::Text(family))
                if self.name == "font-family"
                    && family.bytes().all(|it| it.is_ascii_alphabetic())
                    && !family.is_empty() =>
            {
                Part::Word(family.clone())
            }
            (_, Part::Call(name, inner)) => {
                let takes_lengths =
                    name.starts_with("translate") || matches!(name.as_str(), "blur" | "rect" | "inset" | "minmax");
                let inner = inner.iter().map(|it| self.normalize(it, takes_lengths)).collect();
                let has_axis = ["translate", "scale", "rotate", "skew"]
                    .iter()
                    .any(|it| matches!(name.strip_prefix(it), Some("x" | "y" | "z")));
                let (stem, axis) = name.split_at(name.len() - usize::from(has_axis));
                Part::Call(stem.to_owned() + &axis.to_ascii_uppercase(), inner)
            }
            _ => part.clone(),
        }
    }
}
