//! What `getComputedStyle` gives.

use super::color::is_color;
use super::computed::Computed;
use super::properties::Property;
use super::tokens::{COMMA, Part, number, parts, text};
use crate::{Dom, NodeId};

impl Dom {
    /// The value of any property, for an element or one of its pseudo-elements, such as `before`. It is `None` for
    /// an element that is not in a document.
    pub fn computed_value(&self, element: NodeId, pseudo: &str, name: &str) -> Option<String> {
        let style = self.computed_for(element, pseudo)?;
        let Some(property) = Property::named(&name.to_ascii_lowercase()) else {
            return Some(style.variables.get(name).map(|it| it.to_string()).unwrap_or_default());
        };
        let longhand = |it: &'static Property| self.resolve(element, pseudo, &style, it.physical().name);
        let color = || style.get("color");
        let longhands = property.longhands();
        Some(match property.name {
            _ if longhands.is_empty() => longhand(property),
            "border" => ["width", "style", "color"]
                .map(|kind| self.resolve(element, pseudo, &style, &format!("border-top-{kind}")))
                .join(" "),
            "border-top" | "border-right" | "border-bottom" | "border-left" | "outline" | "flex-flow"
            | "list-style" => longhands.into_iter().map(longhand).collect::<Vec<_>>().join(" "),
            "background" => {
                let [color, image, repeat, attachment, position, size, origin, clip] =
                    ["color", "image", "repeat", "attachment", "position", "size", "origin", "clip"].map(|it| {
                        self.computed_value(element, pseudo, &format!("background-{it}")).unwrap_or_default()
                    });
                format!("{color} {image} {repeat} {attachment} {position} / {size} {origin} {clip}")
            }
            _ if longhands.iter().all(|it| style.declared(it.physical().name).is_none())
                && !is_measured(longhands[0].physical().name)
                && property.name != "font" =>
            {
                property.initial.replace("currentcolor", color())
            }
            "text-decoration" => {
                let given = longhands.iter().filter(|it| style.get(it.name) != it.initial);
                Some(given.map(|it| longhand(it)).collect::<Vec<_>>().join(" "))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("none".into())
            }
            _ => property.join(&longhands.into_iter().map(longhand).collect::<Vec<_>>()).unwrap_or_default(),
        })
    }

    fn resolve(&self, element: NodeId, pseudo: &str, style: &Computed, name: &str) -> String {
        let value = style.get(name);
        let px = |length: f64| number(length) + "px";
        if is_measured(name)
            && pseudo.is_empty()
            && !value.ends_with("px")
            && let Some(length) = self.used_length(element, style, name)
        {
            return px(length);
        }
        if let Some(side) =
            name.strip_prefix("border-").and_then(|it| it.strip_suffix("-width")).filter(|it| *it != "image")
        {
            return px(style.border_width(side));
        }
        match name {
            "content" if value == "normal" && matches!(pseudo, "before" | "after") => "none".into(),
            "content" => {
                let read = |part| match part {
                    Part::Call(name, inner) if name == "attr" => {
                        Part::Text(self.attribute(element, &text(&inner)).unwrap_or_default().into())
                    }
                    other => other,
                };
                text(&parts(value).unwrap_or_default().into_iter().map(read).collect::<Vec<_>>())
            }
            "line-height" => value.parse::<f64>().map_or_else(|_| value.into(), |factor| px(factor * style.basis.em)),
            "opacity" => style.length(name, Some(1.0)).map_or_else(|| value.into(), |it| number(it.clamp(0.0, 1.0))),
            "overflow-x" | "overflow-y" if value == "visible" && style.scrolls() => "auto".into(),
            "transform" => matrix(value).unwrap_or_else(|| value.into()),
            "box-shadow" | "text-shadow" if value != "none" => {
                shadows(value, if name == "box-shadow" { 4 } else { 3 }).replace("currentcolor", style.get("color"))
            }
            _ => value.replace("currentcolor", style.get("color")),
        }
    }
}

/// Whether the layout decides what it resolves to.
fn is_measured(name: &str) -> bool {
    matches!(name, "width" | "height")
        || matches!(
            name.trim_start_matches("margin-").trim_start_matches("padding-"),
            "top" | "right" | "bottom" | "left"
        )
}

/// Each shadow with its colour and all its lengths.
fn shadows(value: &str, lengths: usize) -> String {
    let complete = |shadow: &[Part]| {
        let color = shadow.iter().find(|it| is_color(it)).cloned().unwrap_or(Part::Word("currentcolor".into()));
        let numbers =
            shadow.iter().filter(|it| matches!(it, Part::Number(..))).cloned().chain(std::iter::repeat(Part::px(0.0)));
        let inset = shadow.iter().filter(|it| it.is_word("inset")).cloned();
        text(&[color].into_iter().chain(numbers.take(lengths)).chain(inset).collect::<Vec<_>>())
    };
    parts(value).unwrap_or_default().split(|it| *it == COMMA).map(complete).collect::<Vec<_>>().join(", ")
}

/// A transform in two dimensions that has no percentages, as `matrix()`.
fn matrix(value: &str) -> Option<String> {
    let mut total = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    for part in parts(value)? {
        let Part::Call(name, inner) = part else { return None };
        let numbers = inner.iter().filter(|it| **it != COMMA).map(|it| match it {
            Part::Number(value, unit) if unit != "%" => Some(*value),
            _ => None,
        });
        let [a, b, c, d, e, f] = match (name.as_str(), &numbers.collect::<Option<Vec<_>>>()?[..]) {
            ("matrix", &[a, b, c, d, e, f]) => [a, b, c, d, e, f],
            ("translate" | "translatex", &[x]) => [1.0, 0.0, 0.0, 1.0, x, 0.0],
            ("translate", &[x, y]) | ("translate3d", &[x, y, 0.0]) => [1.0, 0.0, 0.0, 1.0, x, y],
            ("translatey", &[y]) => [1.0, 0.0, 0.0, 1.0, 0.0, y],
            ("scale", &[both]) => [both, 0.0, 0.0, both, 0.0, 0.0],
            ("scale", &[x, y]) => [x, 0.0, 0.0, y, 0.0, 0.0],
            ("scalex", &[x]) => [x, 0.0, 0.0, 1.0, 0.0, 0.0],
            ("scaley", &[y]) => [1.0, 0.0, 0.0, y, 0.0, 0.0],
            ("rotate", &[degrees]) => {
                let (sin, cos) = degrees.to_radians().sin_cos();
                [cos, sin, -sin, cos, 0.0, 0.0].map(|it| (it * 1e12).round() / 1e12)
            }
            _ => return None,
        };
        let [p, q, r, s, x, y] = total;
        total = [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, p * e + r * f + x, q * e + s * f + y];
    }
    Some(format!("matrix({})", total.map(number).join(", ")))
}
