//! `chrome.tts`, with one voice that makes no sound but takes its time.

use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::protocol::{ApiError, Downstream, Subject};
use crate::{Browser, ContextId, Due, WakeupId};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::time::Duration;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("tts.getVoices", Handler::Async(get_voices)),
        ("tts.isSpeaking", Handler::Async(|browser, _| Ok(json!(browser.state::<Speech>().current.is_some()).into()))),
        ("tts.pause", Handler::Async(pause)),
        ("tts.resume", Handler::Async(resume)),
        ("tts.speak", Handler::Async(speak)),
        ("tts.stop", Handler::Async(|browser, _| Ok(stop(browser)))),
    ],
    events: &[],
    observe: Some(observe),
};

/// Goes to the context that asked for an utterance, with the `srcId` that its bindings put in the options.
pub const ON_SPEECH_EVENT: &str = "tts.onEvent";

const MAX_UTTERANCE_BYTES: usize = 32768;
/// At the normal rate, which is 200 words a minute.
const WORD_TIME: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Speech {
    current: Option<Utterance>,
    queue: VecDeque<Utterance>,
    is_paused: bool,
    next_word: Option<WakeupId>,
}

struct Utterance {
    from: ContextId,
    options: Value,
    /// The start and the length of each word that is yet to be said, in UTF-16 units.
    words: VecDeque<(usize, usize)>,
    length: usize,
    position: usize,
}

fn get_voices(_: &mut Browser, _: &Call) -> Reply {
    let events = ["start", "end", "word", "interrupted", "cancelled", "pause", "resume"];
    Ok(json!([{ "eventTypes": events, "lang": "en-US", "remote": false, "voiceName": "extsim voice" }]).into())
}

fn is_language(tag: &str) -> bool {
    let mut parts = tag.split(['-', '_']);
    parts.next().is_some_and(|first| (1..=3).contains(&first.len()) && first.chars().all(|it| it.is_ascii_alphabetic()))
        && parts.all(|part| part.len() <= 8 && part.chars().all(|it| it.is_ascii_alphanumeric()))
}

fn speak(browser: &mut Browser, call: &Call) -> Reply {
    let (text, options): (&str, _) = (call.parse(0)?, call.arg(1).clone());
    let refuse = |message: &str| Err(ApiError::from(message).beside(Vec::new()));
    if text.len() > MAX_UTTERANCE_BYTES {
        return refuse("Utterance length is too long.");
    }
    if options["lang"].as_str().is_some_and(|tag| !tag.is_empty() && !is_language(tag)) {
        return refuse("Invalid lang.");
    }
    let (mut words, mut length) = (VecDeque::new(), 0);
    for piece in text.split_inclusive(char::is_whitespace) {
        words.extend(Some((length, piece.trim_end().encode_utf16().count())).filter(|(_, size)| *size > 0));
        length += piece.encode_utf16().count();
    }
    let is_paused = browser.state::<Speech>().is_paused;
    if options["enqueue"] != true {
        stop(browser);
    }
    let speech = browser.state::<Speech>();
    speech.is_paused = is_paused;
    speech.queue.push_back(Utterance { from: call.from, options, words, length, position: 0 });
    go_on(browser);
    Ok(Answer::NOTHING)
}

impl Utterance {
    fn tell(&self, browser: &mut Browser, kind: &str, position: Option<usize>, length: Option<usize>) {
        let desired = self.options["desiredEventTypes"].as_array().filter(|kinds| !kinds.is_empty());
        let is_wanted = self.options["srcId"].is_number() && desired.is_none_or(|all| all.iter().any(|it| it == kind));
        if is_wanted && browser.is_open(self.from.owner) {
            let event = json!({
                "charIndex": position,
                "isFinalEvent": matches!(kind, "cancelled" | "end" | "interrupted"),
                "length": length,
                "srcId": self.options["srcId"],
                "type": kind,
            });
            let event = Downstream::Event { name: ON_SPEECH_EVENT, args: vec![event], subject: Subject::default() };
            browser.send(self.from, event);
        }
    }
}

/// Says the next word, unless one is being said or speech is paused.
fn go_on(browser: &mut Browser) {
    let mut speech = std::mem::take(browser.state::<Speech>());
    while !speech.is_paused && speech.next_word.is_none() {
        let is_new = speech.current.is_none();
        let Some(mut utterance) = speech.current.take().or_else(|| speech.queue.pop_front()) else { break };
        if is_new {
            utterance.tell(browser, "start", Some(0), None);
        }
        let Some((position, length)) = utterance.words.pop_front() else {
            utterance.tell(browser, "end", Some(utterance.length), None);
            continue;
        };
        utterance.position = position;
        utterance.tell(browser, "word", Some(position), Some(length));
        let time = WORD_TIME.div_f64(utterance.options["rate"].as_f64().unwrap_or(1.0));
        speech.current = Some(utterance);
        speech.next_word = Some(browser.later(Due::At(browser.now + time), "tts", "word", |browser| {
            browser.state::<Speech>().next_word = None;
            go_on(browser);
        }));
    }
    *browser.state() = speech;
}

fn stop(browser: &mut Browser) -> Answer {
    let Speech { current, queue, next_word, .. } = std::mem::take(browser.state());
    next_word.into_iter().for_each(|wakeup| browser.cancel(wakeup));
    current.into_iter().for_each(|utterance| utterance.tell(browser, "interrupted", None, None));
    queue.into_iter().for_each(|utterance| utterance.tell(browser, "cancelled", None, None));
    Answer::NOTHING
}

fn pause(browser: &mut Browser, _: &Call) -> Reply {
    set_paused(browser, true, "pause")
}

fn resume(browser: &mut Browser, _: &Call) -> Reply {
    set_paused(browser, false, "resume")
}

fn set_paused(browser: &mut Browser, is_paused: bool, event: &str) -> Reply {
    let speech = browser.state::<Speech>();
    let has_changed = std::mem::replace(&mut speech.is_paused, is_paused) != is_paused;
    if let Some(utterance) = speech.current.take_if(|_| has_changed) {
        utterance.tell(browser, event, Some(utterance.position), None);
        browser.state::<Speech>().current = Some(utterance);
    }
    go_on(browser);
    Ok(Answer::NOTHING)
}

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(_) = change {
        stop(browser);
    }
}
