//! The marks around what coverage puts into a script. A probe holds only ASCII and no line break, and places in a script
//! are counted as if it were not there.

pub const START: &str = "/*<probe*/";
pub const END: &str = "/*probe>*/";

/// The pieces of a text, each with the length of the probe that follows it.
pub fn split(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((before, (probe, after))) = text.split_once(START).and_then(|(a, b)| Some((a, b.split_once(END)?)))
        else {
            return Some((text, 0));
        };
        rest = Some(after);
        Some((before, START.len() + probe.len() + END.len()))
    })
}

/// A script as it was before it got its probes.
pub fn removed_from(text: &str) -> String {
    split(text).map(|(piece, _)| piece).collect()
}
