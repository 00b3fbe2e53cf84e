//! Messages and ports: who is part of each channel, what reaches whom, and when it ends.

mod routing;

use super::{Change, Namespace};
use crate::channel::{ChannelId, Notice, Payload, Purpose, Request, Target};
use crate::protocol::Downstream;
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

const NO_RECEIVER: &str = "Could not establish connection. Receiving end does not exist.";
const BROKEN_PROMISE: &str = "A listener indicated an asynchronous response by returning true, \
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
    is_one_time: bool,
    /// Those who were offered the channel and have not left.
    receivers: Vec<ContextId>,
    was_accepted: bool,
    answer_is_promised: bool,
    keep_alive: Option<KeepAlive>,
}

impl Channel {
    /// What the opener is told when the last receiver has gone.
    fn abandonment(&self) -> Option<&'static str> {
        if self.was_accepted { self.answer_is_promised.then_some(BROKEN_PROMISE) } else { Some(NO_RECEIVER) }
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    let Change::Closed(owner) = *change else { return };
    let error = routing::entered_back_forward_cache(browser, owner).then_some(CACHED_PAGE);
    let Channels { open, waiting } = browser.state();
    let opened: Vec<_> = open.keys().chain(&*waiting).copied().filter(|id| id.opener.owner == owner).collect();
    let is_receiver = |channel: &Channel| channel.receivers.iter().any(|it| it.owner == owner);
    let received: Vec<_> = open.iter().filter(|(_, channel)| is_receiver(channel)).map(|(id, _)| *id).collect();
    for id in opened {
        browser.on_channel_request(id.opener, id, Request::Close { error: error.map(String::from) });
    }
    for id in received {
        browser.leave_channel(id, owner, error);
    }
}

impl Browser {
    pub(crate) fn on_channel_request(&mut self, from: ContextId, id: ChannelId, request: Request) {
        if self.state::<Channels>().waiting.contains(&id) {
            return self.with_worker(move |browser, _| browser.on_channel_request(from, id, request));
        }
        if let Request::Open(target, purpose) = request {
            return self.open_channel(id, &target, purpose);
        }
        let Some(channel) = self.state::<Channels>().open.get_mut(&id) else { return };
        if from != id.opener && !channel.receivers.contains(&from) {
            return;
        }
        match request {
            Request::Open(..) => {}
            Request::Accept => channel.was_accepted = true,
            Request::WillAnswer => channel.answer_is_promised = true,
            Request::Leave => self.leave_channel(id, from.owner, None),
            Request::Post(payload) => self.post(from, id, payload),
            Request::Close { error } => self.close_channel(id, Some(from), error.filter(|error| !error.is_empty())),
        }
    }

    fn open_channel(&mut self, id: ChannelId, target: &Target, purpose: Purpose) {
        let route = match Route::new(self, id.opener, target, &purpose) {
            Ok(route) => route,
            Err(error) => return self.notify(id.opener, id, Notice::Closed { error: Some(error.into()) }),
        };
        if !route.reaches_worker {
            return self.offer_channel(id, route, purpose, None);
        }
        self.state::<Channels>().waiting.insert(id);
        self.with_worker(move |browser, worker| {
            browser.state::<Channels>().waiting.remove(&id);
            browser.offer_channel(id, route, purpose, worker);
        });
    }

    fn offer_channel(&mut self, id: ChannelId, route: Route, purpose: Purpose, worker: Option<ContextId>) {
        let receivers: Vec<_> = worker.into_iter().chain(route.pages(self, id.opener)).collect();
        if receivers.is_empty() {
            return self.notify(id.opener, id, Notice::Closed { error: Some(NO_RECEIVER.into()) });
        }
        for receiver in &receivers {
            let offer = Notice::Offer { event: route.event, sender: route.sender.clone(), purpose: purpose.clone() };
            self.notify(*receiver, id, offer);
        }
        self.note_worker_activity();
        let is_one_time = matches!(purpose, Purpose::Message(_));
        let keep_alive = is_one_time.then(|| self.keep_worker_alive());
        let channel = Channel { is_one_time, receivers, was_accepted: false, answer_is_promised: false, keep_alive };
        self.state::<Channels>().open.insert(id, channel);
    }

    fn post(&mut self, from: ContextId, id: ChannelId, payload: Payload) {
        let channel = &self.state::<Channels>().open[&id];
        let is_answer = channel.is_one_time;
        let audience = if from == id.opener { channel.receivers.clone() } else { vec![id.opener] };
        self.note_worker_activity();
        for to in audience {
            self.notify(to, id, Notice::Message(payload.clone()));
        }
        if is_answer {
            self.remove_channel(id);
        }
    }

    fn leave_channel(&mut self, id: ChannelId, leaver: Owner, error: Option<&str>) {
        let Some(channel) = self.state::<Channels>().open.get_mut(&id) else { return };
        channel.receivers.retain(|receiver| receiver.owner != leaver);
        if channel.receivers.is_empty() {
            let error = error.filter(|_| channel.was_accepted).or(channel.abandonment());
            self.close_channel(id, None, error.map(String::from));
        }
    }

    /// Tells the other side. Receivers do not hear of each other, and a one-time receiver has nothing to hear.
    fn close_channel(&mut self, id: ChannelId, closer: Option<ContextId>, error: Option<String>) {
        let Some(channel) = self.remove_channel(id) else { return };
        if closer != Some(id.opener) {
            self.notify(id.opener, id, Notice::Closed { error });
        } else if !channel.is_one_time {
            for receiver in channel.receivers {
                self.notify(receiver, id, Notice::Closed { error: error.clone() });
            }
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
            self.send(to, Downstream::Channel(id, notice));
        }
    }
}
