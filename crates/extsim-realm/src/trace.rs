//! Stack traces: read in QuickJS's format or V8's, written in V8's.

use crate::code::BUILT_IN;
use crate::engine::Core;
use extsim_kernel::Location;
use rquickjs::Ctx;
use std::fmt::Write;

pub(crate) const FRAME: &str = "    at ";

pub(crate) struct Frame {
    function: Option<String>,
    location: Option<Location>,
}

/// The frames of a stack's text, without those of built-in chunks.
pub(crate) fn frames(stack: &str) -> Vec<Frame> {
    let all = stack.lines().filter_map(|line| line.strip_prefix(FRAME)).map(frame);
    all.filter(|frame| !frame.location.as_ref().is_some_and(|location| location.url.starts_with(BUILT_IN))).collect()
}

/// As [`frames`], for a stack that QuickJS wrote, whose columns count bytes.
pub(crate) fn engine_frames(core: &Core, stack: &str) -> Vec<Frame> {
    let mut frames = frames(stack);
    for Location { url, line, column } in frames.iter_mut().filter_map(|frame| frame.location.as_mut()) {
        if let Some(columns) = core.columns.borrow().get(url) {
            *column = columns.in_utf16(*line, *column);
        }
    }
    frames
}

fn frame(text: &str) -> Frame {
    let (function, place) = text.strip_suffix(')').and_then(|text| text.split_once(" (")).unwrap_or(("", text));
    let function = (!matches!(function, "" | "<anonymous>" | "<eval>")).then(|| function.to_owned());
    Frame { function, location: Location::parse(place) }
}

/// The innermost place in a script. Code from `eval` has no script, so its caller stands for it.
pub(crate) fn location(frames: &[Frame]) -> Option<Location> {
    frames.iter().filter_map(|frame| frame.location.as_ref()).find(|location| location.url != "<input>").cloned()
}

/// As `Error.prototype.toString` joins them.
pub(crate) fn headline(name: &str, message: &str) -> String {
    let separator = if name.is_empty() || message.is_empty() { "" } else { ": " };
    format!("{name}{separator}{message}")
}

pub(crate) fn format(headline: &str, frames: &[Frame]) -> String {
    let mut text = headline.to_owned();
    for Frame { function, location } in frames {
        let place = location.as_ref().map_or("<anonymous>".to_owned(), |Location { url, line, column }| {
            format!("{}:{line}:{column}", if url == "<input>" { "<anonymous>" } else { url })
        });
        let _ = match function {
            Some(function) => write!(text, "\n{FRAME}{function} ({place})"),
            None => write!(text, "\n{FRAME}{place}"),
        };
    }
    text
}

fn current_frames(ctx: &Ctx<'_>) -> Vec<Frame> {
    let core = Core::of(ctx);
    engine_frames(&core, &core.runtime.current_stack(ctx).unwrap_or_default())
}

/// Where the running script is, whatever it has done to `Error`.
pub fn caller_location(ctx: &Ctx<'_>) -> Option<Location> {
    location(&current_frames(ctx))
}

/// The running script's stack in V8's format, under `headline`.
pub fn current_stack(ctx: &Ctx<'_>, headline: &str) -> String {
    format(headline, &current_frames(ctx))
}
