//! Every area but `session` is on disk, and Chromium serves those on a thread of their own. Their calls keep their
//! order, but anything else may overtake them. That is why the event that wakes a worker comes before what the worker
//! reads at its start.

use super::super::{Answer, Call, Reply};
use crate::{Browser, Due, MAX_HOP_TIME};
use std::collections::VecDeque;

type Job = Box<dyn FnOnce(&mut Browser)>;

#[derive(Default)]
struct Queue(VecDeque<Job>);

pub(super) fn serve(browser: &mut Browser, call: &Call, handler: fn(&mut Browser, &Call) -> Reply) -> Reply {
    let (pending, name, call) = (browser.defer(call), call.name, call.clone());
    browser.state::<Queue>().0.push_back(Box::new(move |browser| {
        let reply = handler(browser, &call);
        browser.reply(pending, reply);
    }));
    browser.later(Due::Within(MAX_HOP_TIME), "disk", name, |browser| _ = serve_next(browser));
    Ok(Answer::Later)
}

/// What was asked before an unload is written before the extension comes back.
pub(super) fn flush(browser: &mut Browser) {
    while serve_next(browser) {}
}

fn serve_next(browser: &mut Browser) -> bool {
    browser.state::<Queue>().0.pop_front().map(|job| job(browser)).is_some()
}
