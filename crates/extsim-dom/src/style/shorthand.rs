//! From a shorthand's value to those of its longhands, and back.

use super::properties::{ANY_WORD, COLOR, Property, TIME};
use super::tokens::{COMMA, Part, SLASH, parts, text};
use super::value::wide_keyword;

type Value = Vec<Part>;

fn value(text: &str) -> Value {
    parts(text).unwrap_or_default()
}

impl Property {
    /// Whether its longhands are alike and given by position, as the sides of `margin` are.
    fn is_positional(&self, longhands: &[&Property]) -> bool {
        let is_alike = longhands.iter().all(|it| it.takes_the_same_as(longhands[0]));
        matches!(longhands.len(), 2 | 4)
            && !self.name.starts_with("grid")
            && (is_alike || self.name.starts_with("place-"))
    }

    /// A value for each of its longhands, or `None` if it is invalid. One that is not worked out is empty.
    pub(super) fn expand(&self, whole: &[Part]) -> Option<Vec<Value>> {
        let longhands = self.longhands();
        if let Some(word) = wide_keyword(whole) {
            return Some(vec![value(word); longhands.len()]);
        }
        self.specified(whole)?;
        let unknown = || Some(vec![Value::new(); longhands.len()]);
        match self.name {
            "flex" => flex(&longhands, whole),
            "font" if whole.len() > 1 => font(&longhands, whole),
            "grid-area" | "grid-row" | "grid-column" => Some(grid_lines(longhands.len(), whole)),
            "white-space" => white_space(whole).or_else(|| self.in_any_order(&longhands, whole)),
            "background-position" => layered(whole, |layer| position(layer).map(Vec::from)),
            "background" => layered(whole, |layer| background(&longhands, layer)).map(|mut values| {
                // Only the last layer has a colour.
                for (_, color) in longhands.iter().zip(&mut values).filter(|(it, _)| it.has(COLOR)) {
                    color.drain(..color.len() - 1);
                }
                values
            }),
            "animation" | "transition" => layered(whole, |layer| self.in_any_order(&longhands, layer)),
            "border-radius" if whole.contains(&SLASH) => {
                let halves: Vec<_> =
                    whole.split(|it| *it == SLASH).map(|it| by_position(&longhands, it)).collect::<Option<_>>()?;
                Some((0..4).map(|corner| halves.iter().flat_map(|half| half[corner].clone()).collect()).collect())
            }
            _ if self.is_positional(&longhands) => by_position(&longhands, whole),
            name if name.starts_with("border") && name != "border-image" || name == "outline" => {
                self.in_any_order(&longhands, whole)
            }
            _ => self.in_any_order(&longhands, whole).or_else(unknown),
        }
    }

    /// Gives each part to the first longhand that takes it. In `border`, that is one for each side.
    fn in_any_order(&self, longhands: &[&Property], whole: &[Part]) -> Option<Vec<Value>> {
        let mut values: Vec<Option<Value>> = vec![None; longhands.len()];
        let is_border = self.name.starts_with("border") && self.name != "border-image";
        for part in whole {
            let is_free =
                |&index: &usize| values[index].is_none() && !(is_border && longhands[index].name.contains("image"));
            let mut takers: Vec<_> =
                (0..longhands.len()).filter(is_free).filter(|&it| longhands[it].takes(part)).collect();
            let rank = |it: &Property| (it.has(ANY_WORD), self.name == "animation" && part.is_word("none"));
            takers.sort_by_key(|&index| rank(longhands[index]));
            takers.first()?;
            for &index in takers.iter().take(if is_border { usize::MAX } else { 1 }) {
                values[index] = longhands[index].specified(std::slice::from_ref(part));
            }
        }
        Some(longhands.iter().zip(values).map(|(it, given)| given.unwrap_or_else(|| self.omitted(it))).collect())
    }

    /// What a longhand is set to when the shorthand leaves it out.
    fn omitted(&self, longhand: &Property) -> Value {
        let is_border = self.name.starts_with("border");
        value(match longhand.name {
            name if is_border && name.ends_with("width") && !name.contains("image") => "medium",
            "animation-duration" => "auto",
            _ if is_border || matches!(self.name, "animation" | "transition" | "font" | "white-space") => {
                longhand.initial
            }
            _ => "initial",
        })
    }

    /// Its text, from that of each longhand. `None` if it cannot stand for them.
    pub(super) fn join(&self, values: &[String]) -> Option<String> {
        let longhands = self.longhands();
        let is_wide = |it: &String| wide_keyword(&value(it)).is_some();
        if values.iter().all(|it| *it == values[0]) && is_wide(&values[0]) {
            return Some(values[0].clone());
        }
        if values.iter().any(|it| it.is_empty() || (is_wide(it) && it != "initial")) {
            return None;
        }
        let of = |suffix: &str| -> Vec<&str> {
            let named = longhands
                .iter()
                .zip(values)
                .filter(|(it, _)| it.name.ends_with(suffix) && !it.name.starts_with("border-image"));
            named.map(|(_, value)| value.as_str()).collect()
        };
        let is_given =
            |(longhand, value): &(&&Property, &String)| *value != "initial" && **value != text(&self.omitted(longhand));
        match self.name {
            "flex" | "background-position" => Some(values.join(" ")),
            "white-space" => {
                WHITE_SPACE.iter().find(|it| it[1..] == *values).map(|it| it[0].into()).or(Some(values.join(" ")))
            }
            "grid-area" | "grid-row" | "grid-column" => {
                let count = values.iter().rposition(|it| it != "auto").unwrap_or(0) + 1;
                Some(values[..count].join(" / "))
            }
            "font" => {
                let [style, weight, size, height, family] =
                    ["font-style", "-weight", "font-size", "-height", "-family"].map(|it| of(it).concat());
                let height = if height == "normal" { height } else { format!("/ {height}") };
                let weight = if weight == "400" { "normal".into() } else { weight };
                Some(
                    [style, weight, size, height, family]
                        .into_iter()
                        .filter(|it| it != "normal")
                        .collect::<Vec<_>>()
                        .join(" "),
                )
            }
            "border-radius" if values.iter().any(|it| value(it).len() > 1) => None,
            _ if self.is_positional(&longhands) => {
                let mut count = values.len();
                while count > 1 && values[count - 1] == values[count.saturating_sub(3)] {
                    count -= 1;
                }
                (!values.iter().any(is_wide)).then(|| values[..count].join(" "))
            }
            name if name.starts_with("border") && name != "border-image" => {
                let kinds = ["-width", "-style", "-color"].map(of);
                kinds
                    .iter()
                    .all(|sides| sides.first().is_some_and(|first| sides.iter().all(|it| it == first)))
                    .then_some(())?;
                let given = kinds
                    .iter()
                    .map(|it| it[0])
                    .filter(|it| !matches!(*it, "medium" | "none" | "currentcolor" | "initial"));
                Some(given.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
            }
            "background" => {
                let place = [of("-x"), of("-y")].concat().join(" ").replace("initial", "");
                let size = of("-size")
                    .into_iter()
                    .filter(|it| *it != "initial")
                    .map(|it| format!("/ {it}"))
                    .collect::<String>();
                let all = [
                    of("-image"),
                    vec![place.trim(), &size],
                    of("-repeat"),
                    of("-attachment"),
                    of("-origin"),
                    of("-clip"),
                    of("-color"),
                ];
                let is_layered = value(&of("-image").concat()).contains(&COMMA);
                (!is_layered).then(|| {
                    all.concat().into_iter().filter(|it| !matches!(*it, "" | "initial")).collect::<Vec<_>>().join(" ")
                })
            }
            "animation" | "transition" => {
                let lists: Vec<Vec<_>> =
                    values.iter().map(|it| value(it).split(|it| *it == COMMA).map(text).collect()).collect();
                let layer = |index: usize| {
                    let own = longhands.iter().zip(&lists).filter_map(|(it, list)| Some((it, list.get(index)?)));
                    let given: Vec<_> = own
                        .filter(|it| is_given(it) && !(it.0.has(TIME) && it.1 == "0s"))
                        .map(|it| it.1.as_str())
                        .collect();
                    if given.is_empty() {
                        if self.name == "transition" { "all" } else { "none" }.into()
                    } else {
                        given.join(" ")
                    }
                };
                Some((0..lists[0].len()).map(layer).collect::<Vec<String>>().join(", "))
            }
            _ => {
                let given: Vec<_> = longhands.iter().zip(values).filter(is_given).map(|it| it.1.as_str()).collect();
                Some(given.join(" "))
            }
        }
    }
}

const WHITE_SPACE: [[&str; 3]; 6] = [
    ["normal", "collapse", "wrap"],
    ["nowrap", "collapse", "nowrap"],
    ["pre", "preserve", "nowrap"],
    ["pre-wrap", "preserve", "wrap"],
    ["pre-line", "preserve-breaks", "wrap"],
    ["break-spaces", "break-spaces", "wrap"],
];

fn white_space(whole: &[Part]) -> Option<Vec<Value>> {
    let [only] = whole else { return None };
    WHITE_SPACE.iter().find(|it| only.is_word(it[0])).map(|it| vec![value(it[1]), value(it[2])])
}

fn by_position(longhands: &[&Property], whole: &[Part]) -> Option<Vec<Value>> {
    (1..=longhands.len()).contains(&whole.len()).then_some(())?;
    let source =
        |index: usize| [index, index.saturating_sub(2), 0].into_iter().find(|&it| it < whole.len()).unwrap_or(0);
    longhands.iter().enumerate().map(|(index, it)| it.specified(&whole[source(index)..=source(index)])).collect()
}

/// Expands each layer between commas, and gives each longhand its list.
fn layered(whole: &[Part], expand: impl Fn(&[Part]) -> Option<Vec<Value>>) -> Option<Vec<Value>> {
    let layers: Vec<_> = whole.split(|it| *it == COMMA).map(expand).collect::<Option<_>>()?;
    Some(
        (0..layers[0].len())
            .map(|index| layers.iter().map(|it| it[index].clone()).collect::<Vec<_>>().join(&COMMA))
            .collect(),
    )
}

fn position(layer: &[Part]) -> Option<[Value; 2]> {
    let is_vertical = |it: &Part| it.is_word("top") || it.is_word("bottom");
    let second = if layer.len() == 2 {
        1
    } else {
        layer.iter().rposition(|it| matches!(it, Part::Word(_))).filter(|&it| it > 0).unwrap_or(layer.len())
    };
    let center = value("center");
    let (mut x, mut y) = if second == layer.len() { (layer, &center[..]) } else { layer.split_at(second) };
    if is_vertical(x.first()?) || y[0].is_word("left") || y[0].is_word("right") {
        (x, y) = (y, x);
    }
    Some([
        Property::named("background-position-x")?.specified(x)?,
        Property::named("background-position-y")?.specified(y)?,
    ])
}

fn background(longhands: &[&Property], layer: &[Part]) -> Option<Vec<Value>> {
    let index = |suffix: &str| longhands.iter().position(|it| it.name.ends_with(suffix));
    let (x, y, size) = (index("-x")?, index("-y")?, index("-size")?);
    let after_slash = layer.iter().position(|it| *it == SLASH).map_or(layer.len(), |it| it + 1);
    let size_end = after_slash + layer[after_slash..].iter().take_while(|it| longhands[size].takes(it)).count();
    let others = layer[..after_slash].iter().chain(&layer[size_end..]).filter(|it| **it != SLASH).cloned();
    let (place, others): (Value, Value) = others.partition(|it| longhands[x].takes(it) || longhands[y].takes(it));
    let mut values = Property::named("background")?.in_any_order(longhands, &others)?;
    if !place.is_empty() {
        [values[x], values[y]] = position(&place)?;
    }
    if size_end > after_slash {
        values[size] = longhands[size].specified(&layer[after_slash..size_end])?;
    }
    Some(values)
}

fn flex(longhands: &[&Property], whole: &[Part]) -> Option<Vec<Value>> {
    if matches!(whole, [only] if only.is_word("none")) {
        return Some(["0", "0", "auto"].map(value).into());
    }
    let (mut factors, mut basis) = (Vec::new(), None);
    for part in whole.iter().map(std::slice::from_ref) {
        match longhands[0].specified(part) {
            Some(factor) if factors.len() < 2 => factors.push(factor),
            _ if basis.is_none() => basis = Some(longhands[2].specified(part)?),
            _ => return None,
        }
    }
    factors.resize(2, value("1"));
    factors.push(basis.unwrap_or_else(|| value("0%")));
    Some(factors)
}

fn font(longhands: &[&Property], whole: &[Part]) -> Option<Vec<Value>> {
    let index = |name: &str| longhands.iter().position(|it| it.name == name);
    let size = index("font-size")?;
    let at = whole.iter().position(|it| longhands[size].takes(it))?;
    let has_height = whole.get(at + 1) == Some(&SLASH);
    let mut given =
        vec![(size, &whole[at..=at]), (index("font-family")?, whole.get(at + if has_height { 3 } else { 1 }..)?)];
    if has_height {
        given.push((index("line-height")?, &whole[at + 2..at + 3]));
    }
    for part in whole[..at].iter().filter(|it| !it.is_word("normal")) {
        let mut takers =
            ["font-style", "font-variant-caps", "font-weight", "font-stretch"].into_iter().filter_map(index);
        given.push((takers.find(|&it| longhands[it].takes(part))?, std::slice::from_ref(part)));
    }
    let is_normal = |it: &Property| matches!(it.name, "font-weight" | "font-stretch");
    let mut values: Vec<_> =
        longhands.iter().map(|it| value(if is_normal(it) { "normal" } else { it.initial })).collect();
    for (index, parts) in given {
        values[index] = longhands[index].specified(parts)?;
    }
    Some(values)
}

/// A line that is left out repeats the opposite one if that is a name.
fn grid_lines(count: usize, whole: &[Part]) -> Vec<Value> {
    let mut lines: Vec<_> = whole.split(|it| *it == SLASH).take(count).map(<[Part]>::to_vec).collect();
    while lines.len() < count {
        let opposite = &lines[lines.len().saturating_sub(count / 2)];
        lines.push(if matches!(opposite[..], [Part::Word(_)]) { opposite.clone() } else { value("auto") });
    }
    lines
}
