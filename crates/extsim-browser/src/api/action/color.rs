//! Badge colours. Chromium takes far less here than CSS does: lower-case names, hex, and the comma forms of `rgb()`
//! and `hsl()`.

use cssparser::color::{parse_hash_color, parse_named_color};

pub(super) fn parse(text: &str) -> Option<[u8; 4]> {
    if let Some(digits) = text.strip_prefix('#') {
        let (red, green, blue, alpha) = parse_hash_color(digits.as_bytes()).ok()?;
        return Some([red, green, blue, (alpha * 255.0).round() as u8]);
    }
    let Some((function, arguments)) = text.split_once('(') else {
        let is_known = text != "rebeccapurple" && text.bytes().all(|byte| byte.is_ascii_lowercase());
        return parse_named_color(text).ok().filter(|_| is_known).map(|(red, green, blue)| [red, green, blue, 255]);
    };

    let (first, rest) = arguments.strip_suffix(')')?.split_once(',')?;
    let rest: Vec<_> = rest.split(',').map(str::trim_start).collect();
    let (second, third, alpha) = match (function, &rest[..]) {
        ("rgb" | "hsl", [second, third]) => (second, third, 1.0),
        ("rgba" | "hsla", [second, third, alpha]) => (second, third, number(alpha).filter(|alpha| *alpha <= 1.0)?),
        _ => return None,
    };
    let [red, green, blue] = if function.starts_with("rgb") {
        [first.parse().ok()?, second.parse().ok()?, third.parse().ok()?]
    } else {
        let hue = first.strip_prefix('-').map_or_else(|| number(first), |size| Some(-number(size)?))?;
        from_hsl(hue.trunc().rem_euclid(360.0) / 360.0, percentage(second)?, percentage(third)?)
    };
    Some([red, green, blue, (alpha * 255.0) as u8])
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

fn percentage(text: &str) -> Option<f32> {
    Some(number(text.strip_suffix('%')?)?.min(100.0) / 100.0)
}

fn from_hsl(hue: f32, saturation: f32, lightness: f32) -> [u8; 3] {
    let high = lightness + saturation * lightness.min(1.0 - lightness);
    let low = 2.0 * lightness - high;
    [hue + 1.0 / 3.0, hue, hue - 1.0 / 3.0].map(|turn| {
        let turn = turn.rem_euclid(1.0);
        let share = (turn.min(2.0 / 3.0 - turn) * 6.0).clamp(0.0, 1.0);
        ((low + (high - low) * share) * 255.0).round() as u8
    })
}
