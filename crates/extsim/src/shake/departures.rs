//! Puts a departure from the calm schedule into words.

use crate::intercept::FETCH;
use crate::{Decision, Departure, Key, Length};
use std::time::Duration;

/// Such as `the load of tab 3 takes 2s`.
pub fn describe_departure(Departure { key, answer }: &Departure) -> String {
    let (subject, delay) = (subject_of(key), Length(Duration::from_millis(*answer)));
    match key.decision {
        Decision::Rank => format!("{subject} is overtaken"),
        Decision::Latency => format!("{subject} takes {delay}"),
        Decision::Haste => "the user does not wait for the input's effects".into(),
        Decision::Pause => "the user takes a break, in which the worker stops".into(),
        Decision::Fault if key.operation == FETCH => format!("a request by {} fails", with_article(&key.lane)),
        _ => format!("\"{}\" from {} finds the storage full", key.operation, with_article(&key.lane)),
    }
}

fn subject_of(Key { lane, operation, .. }: &Key) -> String {
    if lane == "disk" {
        format!("the disk access of \"{operation}\"")
    } else if let Some(place) = lane.strip_suffix(" load") {
        format!("the load of {}", with_article(place))
    } else if let Some((place, _)) = lane.split_once(" request ") {
        format!("a request by {}", with_article(place))
    } else if let Some((direction @ ("from" | "to"), place)) = lane.split_once(' ') {
        let is_reply = direction == "to"
            && operation.contains('.')
            && !operation.contains(".on")
            && !operation.contains("Message");
        format!("{}\"{operation}\" {direction} {}", if is_reply { "the reply of " } else { "" }, with_article(place))
    } else {
        format!("the {lane}'s task")
    }
}

fn with_article(place: &str) -> String {
    if place.starts_with("tab ") { place.into() } else { format!("the {place}") }
}
