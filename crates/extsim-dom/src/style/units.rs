//! Units, and the arithmetic of `calc()` and its kin.

use super::tokens::{COMMA, Part};
use super::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

pub const DEFAULT_FONT_SIZE: f64 = 16.0;

/// What relative lengths are relative to, in pixels.
#[derive(Clone, Copy)]
pub struct Basis {
    pub em: f64,
    pub rem: f64,
    /// What 100% is, if that is known.
    pub whole: Option<f64>,
}

impl Basis {
    pub const DEFAULT: Basis = Basis { em: DEFAULT_FONT_SIZE, rem: DEFAULT_FONT_SIZE, whole: None };

    /// How many pixels a unit of length is.
    pub fn pixels(&self, unit: &str) -> Option<f64> {
        let viewport = unit.strip_prefix("cq").or(unit.trim_start_matches(['d', 's', 'l']).strip_prefix('v'));
        Some(match (unit, viewport) {
            (_, Some("w" | "i" | "max")) => VIEWPORT_WIDTH / 100.0,
            (_, Some("h" | "b" | "min")) => VIEWPORT_HEIGHT / 100.0,
            ("px", _) => 1.0,
            ("em" | "ic" | "cap" | "lh", _) => self.em,
            ("rem" | "rlh", _) => self.rem,
            ("ex" | "ch", _) => self.em / 2.0,
            ("in", _) => 96.0,
            ("cm", _) => 96.0 / 2.54,
            ("mm", _) => 96.0 / 25.4,
            ("q", _) => 96.0 / 101.6,
            ("pt", _) => 96.0 / 72.0,
            ("pc", _) => 16.0,
            ("%", _) => self.whole? / 100.0,
            _ => return None,
        })
    }

    /// A number or a calculation in its canonical unit: `px`, `s`, `deg` or none.
    pub fn evaluate(&self, part: &Part) -> Option<(f64, &'static str)> {
        let result = match part {
            Part::Number(value, unit) => match unit.as_str() {
                "" => (*value, ""),
                "s" => (*value, "s"),
                "ms" => (value / 1000.0, "s"),
                _ => self.pixels(unit).map(|it| (value * it, "px")).or(degrees(*value, unit).map(|it| (it, "deg")))?,
            },
            Part::Call(name, inner) if name.is_empty() || is_math(name) => {
                let values: Vec<_> = inner.split(|it| *it == COMMA).map(|it| self.sum(it)).collect::<Option<_>>()?;
                let numbers = values.iter().map(|it| it.0);
                let value = match (name.as_str(), &values[..]) {
                    ("" | "calc" | "-webkit-calc", [only]) => only.0,
                    ("min", _) => numbers.reduce(f64::min)?,
                    ("max", _) => numbers.reduce(f64::max)?,
                    ("clamp", [least, wanted, most]) => wanted.0.min(most.0).max(least.0),
                    _ => return None,
                };
                (value, values[0].1)
            }
            _ => return None,
        };
        result.0.is_finite().then_some(result)
    }

    fn sum(&self, parts: &[Part]) -> Option<(f64, &'static str)> {
        let (mut total, (mut term, mut unit)) = (0.0, self.evaluate(parts.first()?)?);
        for pair in parts[1..].chunks(2) {
            let [Part::Sign(sign), operand] = pair else { return None };
            let (value, own_unit) = self.evaluate(operand)?;
            (total, term) = match sign {
                '+' => (total + term, value),
                '-' => (total + term, -value),
                '*' => (total, term * value),
                '/' => (total, term / value),
                _ => return None,
            };
            unit = if unit.is_empty() { own_unit } else { unit };
        }
        Some((total + term, unit))
    }
}

pub fn is_math(function: &str) -> bool {
    matches!(
        function,
        "calc" | "-webkit-calc" | "min" | "max" | "clamp" | "round" | "mod" | "rem" | "abs" | "pow" | "sqrt"
    )
}

pub fn degrees(value: f64, unit: &str) -> Option<f64> {
    match unit {
        "deg" => Some(value),
        "grad" => Some(value * 0.9),
        "rad" => Some(value.to_degrees()),
        "turn" => Some(value * 360.0),
        _ => None,
    }
}
