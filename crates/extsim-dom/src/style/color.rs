//! Colours in sRGB, which Chromium writes as `rgb()`. Those of other spaces stay as they are written.

use super::properties::named_color;
use super::tokens::{COMMA, Part, SLASH};
use super::units::degrees;

const OTHER_FUNCTIONS: [&str; 8] =
    ["color", "color-mix", "contrast-color", "lab", "lch", "light-dark", "oklab", "oklch"];

pub fn is_color(part: &Part) -> bool {
    match part {
        Part::Word(word) => named_color(&word.to_ascii_lowercase()).is_some(),
        Part::Call(name, inner)
            if is_srgb(name) && inner.iter().any(|it| it.is_word("from") || matches!(it, Part::Call(..))) =>
        {
            true
        }
        Part::Call(name, _) if !is_srgb(name) => OTHER_FUNCTIONS.contains(&name.as_str()),
        _ => as_rgb(part).is_some(),
    }
}

fn is_srgb(function: &str) -> bool {
    matches!(function, "rgb" | "rgba" | "hsl" | "hsla" | "hwb")
}

/// A hash or a function of sRGB, as `rgb()` or `rgba()`.
pub fn as_rgb(part: &Part) -> Option<Part> {
    let (channels, alpha) = match part {
        Part::Hash(digits) => {
            let (red, green, blue, alpha) = cssparser::color::parse_hash_color(digits.as_bytes()).ok()?;
            ([red, green, blue].map(f64::from), f64::from(alpha))
        }
        Part::Call(name, inner) if is_srgb(name) => channels(name, inner)?,
        _ => return None,
    };
    let mut numbers = channels.map(|it| it.clamp(0.0, 255.0).round()).to_vec();
    numbers.extend((alpha < 1.0).then(|| shortest_alpha(alpha.max(0.0))));
    let inner = numbers.iter().flat_map(|&it| [COMMA, Part::Number(it, String::new())]).skip(1);
    Some(Part::Call(if alpha < 1.0 { "rgba" } else { "rgb" }.into(), inner.collect()))
}

/// Alpha is kept in a byte, and written with the fewest digits that give that byte back.
fn shortest_alpha(alpha: f64) -> f64 {
    let byte = (alpha * 255.0).round();
    let two_digits = (byte / 2.55).round() / 100.0;
    if (two_digits * 255.0).round() == byte { two_digits } else { (byte / 0.255).round() / 1000.0 }
}

fn channels(function: &str, inner: &[Part]) -> Option<([f64; 3], f64)> {
    let values: Vec<_> = inner.iter().filter(|&it| *it != COMMA && *it != SLASH).collect();
    let scaled = |index: usize, full: f64| match values.get(index)? {
        Part::Number(value, unit) if unit == "%" => Some(value * full / 100.0),
        Part::Number(value, unit) if unit.is_empty() => Some(*value),
        Part::Number(value, unit) if index == 0 => degrees(*value, unit),
        other => other.is_word("none").then_some(0.0),
    };
    let alpha = if values.len() == 3 { 1.0 } else { scaled(3, 1.0).filter(|_| values.len() == 4)? };
    if function.starts_with("rgb") {
        return Some(([scaled(0, 255.0)?, scaled(1, 255.0)?, scaled(2, 255.0)?], alpha));
    }
    let fraction = |index| Some((scaled(index, 100.0)? / 100.0).clamp(0.0, 1.0));
    let (hue, second, third) = (scaled(0, 360.0)?, fraction(1)?, fraction(2)?);
    let rgb = if function == "hwb" {
        let total = (second + third).max(1.0);
        from_hsl(hue, 1.0, 0.5).map(|it| it * (1.0 - (second + third) / total) + second / total)
    } else {
        from_hsl(hue, second, third)
    };
    Some((rgb.map(|it| it * 255.0), alpha))
}

fn from_hsl(hue: f64, saturation: f64, lightness: f64) -> [f64; 3] {
    [0.0, 8.0, 4.0].map(|offset: f64| {
        let sector = (offset + hue / 30.0).rem_euclid(12.0);
        lightness - saturation * lightness.min(1.0 - lightness) * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    })
}
