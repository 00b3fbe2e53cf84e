//! The wording of what is still open.

use crate::data::Value;
use crate::model::Args;
use extsim_kernel::Resource;
use std::fmt::{Display, Write};

const MAX_LINES: usize = 10;

/// The source line that JavaScript found for a call, if any.
pub fn site(args: &Args, index: usize) -> Option<String> {
    args.get(index, "site").value.as_str().map(String::from)
}

/// What a fixture answers to `describeOpen`: a line for each resource.
pub fn describe<'a>(open: impl Iterator<Item = &'a Resource>) -> Value {
    Value::array(open.map(Resource::to_string))
}

/// The first few items, each on a new line. Like items are counted and not repeated.
pub fn list(items: impl Iterator<Item = impl Display>, indent: &str) -> String {
    let mut lines: Vec<(String, usize)> = Vec::new();
    let mut more = 0;
    for item in items.map(|item| item.to_string()) {
        match lines.iter().position(|(line, _)| *line == item) {
            Some(index) => lines[index].1 += 1,
            None if lines.len() < MAX_LINES => lines.push((item, 1)),
            None => more += 1,
        }
    }
    lines.extend((more > 0).then(|| (format!("and {more} more"), 1)));
    lines.iter().fold(String::new(), |mut text, (line, count)| {
        let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
        write!(text, "\n{indent}- {line}{times}").expect("a string grows");
        text
    })
}
