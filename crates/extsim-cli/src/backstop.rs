//! Ends the process when a script is stuck inside a built-in function, where no limit can interrupt it.

use crate::report::json_line;
use crate::status::Status;
use crate::terminal::{self, Output};
use extsim::Length;
use extsim_kernel::pulse;
use serde_json::json;
use std::time::Duration;

/// How many looks in a row must find the same task. An engine gets most of them to end it more gently.
const LOOKS: u32 = 15;
const LOOKS_FOR_THE_ENGINE: u32 = 10;

/// `limit` is the real time after which an engine ends a task by itself.
pub fn watch(limit: Duration, is_json: bool) {
    let interval = limit / LOOKS_FOR_THE_ENGINE;
    let mut suspects: Vec<_> = pulse::take().into_iter().map(|beat| (beat, 0)).collect();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(interval);
            // A reader such as a pager may hold up a task that prints.
            let running = if terminal::is_writing() { Vec::new() } else { pulse::take() };
            let looks =
                |beat: &_| suspects.iter().find(|(earlier, _)| earlier == beat).map_or(0, |(_, looks)| looks + 1);
            suspects = running.into_iter().map(|beat| (beat.clone(), looks(&beat))).collect();
            if let Some((beat, _)) = suspects.iter().find(|(_, looks)| *looks >= LOOKS) {
                give_up(&beat.url, limit, is_json);
            }
        }
    });
}

fn give_up(url: &str, limit: Duration, is_json: bool) -> ! {
    let message = format!(
        "One task of {url} ran for more than {} of real time in built-in functions that cannot be interrupted, so \
         extsim has stopped. If it needs that long, raise --backstop.",
        Length(limit)
    );
    if is_json {
        let error =
            json!({ "type": "error", "kind": "limit-exceeded", "message": message, "time": 0, "context": "browser" });
        Output::new().print(&json_line(&error));
    }
    terminal::complain(&message);
    std::process::exit(Status::Failed as i32)
}
