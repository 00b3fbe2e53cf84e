//! Messages and ports: who is part of each channel, what reaches whom, and when it ends.

mod routing;
mod seeded;

pub use seeded::PendingMessage;

use super::{Change, Namespace};
use crate::channel::{ChannelId, Notice, Payload, Purpose, Request, Target};
use crate::protocol::{ApiError, Downstream};
use crate::worker::KeepAlive;
use crate::{Browser, ContextId, Owner};
use routing::Route;
use std::collections::{BTreeMap, BTreeSet};

/// The functions are not listed because they make no call: the bindings turn them into [`Request`]s.
pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[],
    events: &["runtime.onConnect", "runtime.onConnectExternal", "runtime.onMessage", "runtime.onMessageExternal"],
    observe: Some(observe),
};

pub(crate) const NO_RECEIVER: &str = "Could not establish connection. Receiving end does not exist.";
pub(crate) const BROKEN_PROMISE: &str = "A listener indicated an asynchronous response by returning true, \
    but the message channel closed before a response was received";
const CACHED_PAGE: &str =
    "The page keeping the extension port is moved into back/forward cache, so the message channel is closed.";

#[derive(Default)]
struct Channels {
    open: BTreeMap<ChannelId, Channel>,
    /// These wait for the worker's script to run, and so does all that their openers do with them.
    waiting: BTreeSet<ChannelId>,
}

struct Channel {
    kind: Kind,
    /// Those who were offered the channel and have not left.
    receivers: Vec<ContextId>,
    was_accepted: bool,
    answer_is_promised: bool,
    /// Chromium keeps the worker alive for any unanswered message, even one between two pages.
    keep_alive: Option<KeepAlive>,
}

impl Channel {
    /// Who hears what `speaker` says. Receivers never hear of each other.
    fn opposite(&self, id: ChannelId, speaker: ContextId) -> Vec<ContextId> {
        if speaker == id.opener { self.receivers.clone() } else { vec![id.opener] }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    OneTime { function: &'static str },
    Port,
}

impl Kind {
    /// Tells one side that the other has gone.
    fn farewell(self, error: Option<&'static str>) -> Notice {
        match self {
            Kind::OneTime { function } => {
                Notice::Answer { function, result: error.map_or(Ok(None), |it| Err(it.into())) }
            }
            Kind::Port => Notice::Disconnected { error },
        }
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        Change::Closed(owner) => part_from(browser, owner),
        // The worker and the extension's pages are closed by now. Content scripts and web pages hear that they left.
        Change::Unloaded(_) => {
            for (id, channel) in std::mem::take(&mut browser.state::<Channels>().open) {
                let broken_promise = channel.answer_is_promised.then_some(BROKEN_PROMISE);
                browser.notify(id.opener, id, channel.kind.farewell(broken_promise));
                for to in channel.receivers.into_iter().filter(|_| channel.kind == Kind::Port) {
                    browser.notify(to, id, channel.kind.farewell(None));
                }
            }
        }
        _ => {}
    }
}

fn part_from(browser: &mut Browser, owner: Owner) {
    let error = browser.entered_back_forward_cache(owner).then_some(CACHED_PAGE);
    let Channels { open, waiting } = browser.state();
    let opened: Vec<_> = open.keys().chain(&*waiting).copied().filter(|id| id.opener.owner == owner).collect();
    let is_receiver = |channel: &Channel| channel.receivers.iter().any(|it| it.owner == owner);
    let received: Vec<_> = open.iter().filter(|(_, channel)| is_receiver(channel)).map(|(id, _)| *id).collect();
    for id in opened {
        browser.once_offered(id, move |browser| browser.close_channel(id, id.opener, error));
    }
    for id in received {
        browser.leave_channel(id, |receiver| receiver.owner == owner, error);
    }
}

impl Browser {
    pub(crate) fn on_channel_request(&mut self, from: ContextId, id: ChannelId, request: Request) {
        let has_gesture = self.has_gesture(from);
        self.once_offered(id, move |browser| browser.apply_to_channel(from, id, request, has_gesture));
    }

    fn once_offered(&mut self, id: ChannelId, work: impl FnOnce(&mut Browser) + 'static) {
        if self.state::<Channels>().waiting.contains(&id) {
            self.with_worker(|browser, _| work(browser));
        } else {
            work(self);
        }
    }

    fn apply_to_channel(&mut self, from: ContextId, id: ChannelId, request: Request, has_gesture: bool) {
        let function = request.operation();
        let channel = self.state::<Channels>().open.get_mut(&id);
        match (request, channel.filter(|channel| from == id.opener || channel.receivers.contains(&from))) {
            (Request::Open(target, purpose), _) => self.open_channel(id, function, &target, purpose),
            (_, None) => {}
            (Request::Accept, Some(channel)) => channel.was_accepted = true,
            (Request::WillAnswer, Some(channel)) => channel.answer_is_promised = true,
            (Request::Leave, _) => self.leave_channel(id, |receiver| receiver == from, None),
            (Request::Answer(answer), _) => self.answer_message(id, answer),
            (Request::Disconnect, _) => self.close_channel(id, from, None),
            (Request::Post(payload), Some(channel)) => {
                for to in channel.opposite(id, from) {
                    if has_gesture {
                        self.pass_gesture(to);
                    }
                    self.notify(to, id, Notice::Message(payload.clone()));
                }
                self.note_worker_activity();
            }
        }
    }

    fn open_channel(&mut self, id: ChannelId, function: &'static str, target: &Target, purpose: Purpose) {
        let kind = if let Purpose::Message(_) = purpose { Kind::OneTime { function } } else { Kind::Port };
        let route = match Route::new(self, id.opener, target, purpose) {
            Ok(route) => route,
            Err(error) => return self.notify(id.opener, id, kind.farewell(Some(error))),
        };
        if !route.reaches_worker {
            return self.offer_channel(id, kind, &route, None);
        }
        // Chromium starts the worker even if it has never listened.
        self.state::<Channels>().waiting.insert(id);
        self.with_worker(move |browser, worker| {
            browser.state::<Channels>().waiting.remove(&id);
            browser.offer_channel(id, kind, &route, worker);
        });
    }

    fn offer_channel(&mut self, id: ChannelId, kind: Kind, route: &Route, worker: Option<ContextId>) {
        let receivers: Vec<_> = worker.into_iter().chain(route.pages(self, id.opener)).collect();
        if receivers.is_empty() {
            return self.notify(id.opener, id, kind.farewell(Some(NO_RECEIVER)));
        }
        for receiver in &receivers {
            if route.has_gesture {
                self.pass_gesture(*receiver);
            }
            self.notify(*receiver, id, route.offer.clone());
        }
        self.note_worker_activity();
        let keep_alive = (kind != Kind::Port).then(|| self.keep_worker_alive());
        let channel = Channel { kind, receivers, was_accepted: false, answer_is_promised: false, keep_alive };
        self.state::<Channels>().open.insert(id, channel);
    }

    fn answer_message(&mut self, id: ChannelId, answer: Result<Payload, ApiError>) {
        let Some(Channel { kind: Kind::OneTime { function }, .. }) = self.remove_channel(id) else { return };
        let result = match answer {
            // To Chromium, an error with no message is no error.
            Err(ApiError::Failed(message)) if message.is_empty() => Ok(None),
            answer => answer.map(Some),
        };
        self.notify(id.opener, id, Notice::Answer { function, result });
    }

    fn leave_channel(&mut self, id: ChannelId, leaves: impl Fn(ContextId) -> bool, error: Option<&'static str>) {
        let Some(channel) = self.state::<Channels>().open.get_mut(&id) else { return };
        channel.receivers.retain(|receiver| !leaves(*receiver));
        if channel.receivers.is_empty() {
            let broken_promise = channel.answer_is_promised.then_some(BROKEN_PROMISE);
            let error = if channel.was_accepted { error.or(broken_promise) } else { Some(NO_RECEIVER) };
            let farewell = channel.kind.farewell(error);
            self.remove_channel(id);
            self.notify(id.opener, id, farewell);
        }
    }

    fn close_channel(&mut self, id: ChannelId, closer: ContextId, error: Option<&'static str>) {
        let Some(channel) = self.remove_channel(id) else { return };
        // The listeners of a one-time message cannot tell that its sender has gone.
        for to in channel.opposite(id, closer).into_iter().filter(|to| channel.kind == Kind::Port || *to == id.opener) {
            self.notify(to, id, channel.kind.farewell(error));
        }
    }

    fn remove_channel(&mut self, id: ChannelId) -> Option<Channel> {
        let channel = self.state::<Channels>().open.remove(&id)?;
        if let Some(keep_alive) = channel.keep_alive {
            self.release_worker(keep_alive);
        }
        Some(channel)
    }

    fn notify(&mut self, to: ContextId, id: ChannelId, notice: Notice) {
        if self.is_open(to.owner) {
            self.send(to, Downstream::Channel(id.port(to), notice));
        }
    }
}
