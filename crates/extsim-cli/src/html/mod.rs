//! A run as one page, with no script and no request. All text from outside goes through [`text`].

mod chart;
mod rows;

use crate::report::{Places, headline};
use crate::terminal::plain;
use anyhow::{Context, Result};
use extsim::{Entry, Event, Failure};
use rows::Rows;
use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

/// A longer run shows the part that leads up to its first failure, or else its end.
const MOST_ENTRIES: usize = 5000;
const ENTRIES_AFTER_FAILURE: usize = 500;
const MOST_FINDINGS: usize = 10;

#[derive(Default)]
pub struct Page {
    pub title: String,
    /// The numbered story, without its numbers.
    story: Vec<String>,
    /// Each with whether it is an error that `accept` excuses.
    entries: VecDeque<(Entry, bool)>,
    left_out_before: usize,
    left_out_after: usize,
    since_failure: Option<usize>,
}

impl Page {
    /// Takes the next entry of a verbose run.
    pub fn add(&mut self, entry: Entry, is_accepted: bool) {
        if let Event::Step { text, .. } = &entry.event {
            self.story.push(text.clone());
        }
        let is_failure = matches!(entry.event, Event::Error(_)) && !is_accepted;
        self.since_failure = self.since_failure.map(|count| count + 1).or(is_failure.then_some(0));
        if self.entries.len() == MOST_ENTRIES {
            if self.since_failure.is_some_and(|count| count > ENTRIES_AFTER_FAILURE) {
                self.left_out_after += 1;
                return;
            }
            self.entries.pop_front();
            self.left_out_before += 1;
        }
        self.entries.push_back((entry, is_accepted));
    }

    pub fn save(&self, file: &Path, places: &Places) -> Result<()> {
        extsim::write_atomically(file, &self.render(places)).with_context(|| format!("cannot write {}", file.display()))
    }

    fn render(&self, places: &Places) -> String {
        let rows = Rows::of(&self.entries, self.left_out_before, self.left_out_after);
        let (class, verdict) =
            if self.since_failure.is_some() { ("failed", "Failed") } else { ("passed", "No errors") };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title} · extsim</title>\n<style>\n{style}</style>\n\
             <header><h1>{title}</h1><span class=\"verdict {class}\">{verdict}</span></header>\n\
             <div class=\"summary\">{story}<div class=\"findings\">{findings}</div></div>\n{chart}</html>\n",
            title = text(&self.title),
            style = include_str!("style.css"),
            story = self.story(),
            findings = findings(&rows, places),
            chart = chart::draw(&rows),
        )
    }

    fn story(&self) -> String {
        let item = |(number, line): (usize, &String)| format!("<li><a href=\"#step-{number}\">{}</a></li>", text(line));
        let items: String = (1..).zip(&self.story).map(item).collect();
        if items.is_empty() {
            items
        } else {
            format!("<section class=\"story\"><h2>Story</h2><ol>{items}</ol></section>")
        }
    }
}

/// A card for each distinct failure, and then for each hazard.
fn findings(rows: &Rows, places: &Places) -> String {
    let (mut seen, mut failures, mut hazards) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (index, entry, is_accepted) in rows.entries() {
        let card = |class: &str, heading: &str, message: &str, evidence: &str| {
            let (context, time) = (text(&entry.context), rows.clock(entry.time));
            let message: Vec<_> = message.lines().map(text).collect();
            format!(
                "<section class=\"{class}\"><h2>{heading} <a href=\"#row-{index}\">in {context} at {time}</a></h2>\
                 <p>{}</p>{evidence}</section>\n",
                message.join("<br>"),
            )
        };
        match &entry.event {
            Event::Error(failure)
                if !is_accepted && failures.len() < MOST_FINDINGS && seen.insert(&failure.message) =>
            {
                failures.push(card("failure", "Error", &headline(failure), &excerpt(failure, places)));
            }
            Event::Hazard { message, .. } if hazards.len() < MOST_FINDINGS => {
                hazards.push(card("hazard", "Warning", message, ""))
            }
            _ => {}
        }
    }
    failures.concat() + &hazards.concat()
}

fn excerpt(failure: &Failure, places: &Places) -> String {
    let Some(location) = &failure.location else { return String::new() };
    let lines: Vec<_> =
        places.excerpt(location).iter().map(|line| text(&anstream::adapter::strip_str(line).to_string())).collect();
    let source = match lines.split_last() {
        Some((caret, source)) => format!("\n{}\n{}", source.join("\n"), caret.replace('^', "<b>^</b>")),
        None => String::new(),
    };
    format!("<pre><cite>{}</cite>{source}</pre>", text(&places.name(location)))
}

/// One line of text, safe in an element and in a quoted attribute.
fn text(line: &str) -> String {
    quick_xml::escape::escape(plain(line)).into_owned()
}
