//! The lines around the timeline.

use super::places::Places;
use super::tally::{Folded, Tally};
use crate::settings::Settings;
use crate::status::Status;
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use extsim::Length;
use extsim::Time;

const MOST_LISTED: usize = 20;

pub fn heading(title: &str, settings: &Settings) -> String {
    let mut facts = vec![format!("seed {}", settings.seed)];
    facts.extend(settings.shuffle.then(|| "shuffled".into()));
    facts.extend(settings.config_file.as_ref().map(|file| format!("using {}", file.display())));
    format!("{} {}\n\n", paint(BOLD, plain(title)), paint(DIM, format!("({})", plain(&facts.join(", ")))))
}

pub fn closing(tally: &Tally, places: &Places, end: Time) -> String {
    let mut text = String::from("\n");
    text += &section("Errors", &tally.errors, places, Counts::Shown);
    text += &section("Accepted errors", &tally.accepted, places, Counts::Shown);
    // A context reports an unsupported name once, however often it is used.
    text += &section("Not simulated", &tally.unsupported, places, Counts::Hidden);
    for unused in tally.unused_accepts() {
        text += &format!("No error matched \"{}\" in `accept`.\n\n", plain(unused));
    }

    let verdict = match tally.status() {
        Status::Clean => paint(GREEN, "Passed"),
        Status::Unsupported | Status::Interrupted | Status::BadInput => paint(YELLOW.bold(), "Incomplete"),
        Status::Failed => paint(RED, "Failed"),
    };
    let others = [
        (tally.accepted.total(), "accepted error"),
        (tally.unsupported.iter().len() as u64, "unsupported feature"),
        (tally.warnings, "warning"),
        (tally.page_errors.total(), "page error"),
    ];
    let counts = [(tally.errors.total(), "error")].into_iter().chain(others.into_iter().filter(|(n, _)| *n > 0));
    let counts: Vec<_> = counts.map(|(n, noun)| count(n, noun)).collect();
    text + &format!("{verdict}: {} in {} of virtual time\n", counts.join(", "), Length(end - Time::ZERO))
}

pub fn count(n: u64, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

#[derive(PartialEq)]
enum Counts {
    Shown,
    Hidden,
}

fn section(title: &str, list: &Folded, places: &Places, counts: Counts) -> String {
    let Some(highest) = list.iter().map(|(_, fold)| fold.count).max() else {
        return String::new();
    };
    let digits = highest.to_string().len();
    let mut text = paint(BOLD, title) + "\n";
    for (message, fold) in list.iter().take(MOST_LISTED) {
        let place = fold.location.as_ref().map(|location| paint(DIM, format!("  {}", places.name(location))));
        let message = plain(message.lines().next().unwrap_or_default());
        let count = if counts == Counts::Shown { format!("{:digits$}× ", fold.count) } else { String::new() };
        text += &format!("  {count}{message}{}\n", place.unwrap_or_default());
    }
    if list.iter().len() > MOST_LISTED {
        text += &format!("  and {} more\n", list.iter().len() - MOST_LISTED);
    }
    text + "\n"
}
