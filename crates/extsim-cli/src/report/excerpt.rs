//! A few lines of source with a caret under one place.

use crate::terminal::{DIM, RED, paint, plain};
use unicode_width::UnicodeWidthStr;

/// A minified line is cut to this many characters, around the caret.
const WINDOW: usize = 80;
const LINES_BEFORE: usize = 1;

pub fn lines(source: &str, line: u32, column: u32) -> Vec<String> {
    let (line, offset) = (line as usize, column.saturating_sub(1) as usize);
    let numbered = (1..).zip(source.lines());
    let nearby: Vec<(usize, &str)> = numbered.take(line).skip(line.saturating_sub(LINES_BEFORE + 1)).collect();
    let Some((&(_, text), before)) = nearby.split_last().filter(|((number, _), _)| *number == line) else {
        return Vec::new();
    };

    let length = text.chars().count();
    let caret = char::decode_utf16(text.encode_utf16().take(offset)).count();
    let start = caret.saturating_sub(WINDOW / 2).min(length.saturating_sub(WINDOW));
    let digits = line.to_string().len();
    let row = |number: &str, text: &str| format!("{} {text}", paint(DIM, format!("{number:>digits$} |")));

    let context = before.iter().filter(|(_, text)| start == 0 && !text.trim().is_empty());
    let mut rows: Vec<_> = context.map(|(number, text)| row(&number.to_string(), &window(text, 0))).collect();
    rows.push(row(&line.to_string(), &window(text, start)));
    let indent = cut(text, start, caret - start).width();
    rows.push(row("", &format!("{:indent$}{}", "", paint(RED, "^"))));
    rows
}

fn window(text: &str, start: usize) -> String {
    let more = text.chars().nth(start + WINDOW).is_some();
    cut(text, start, WINDOW) + if more { "…" } else { "" }
}

fn cut(text: &str, start: usize, length: usize) -> String {
    let part: String = text.chars().skip(start).take(length).collect();
    format!("{}{}", if start > 0 { "…" } else { "" }, plain(&part))
}
