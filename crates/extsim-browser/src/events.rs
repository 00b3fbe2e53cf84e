//! Who listens to which event, and how an event reaches them.

use crate::protocol::{Downstream, Role, Subject};
use crate::{Browser, ContextId, Owner};
use extsim_kernel::{Event, HazardKind, Location};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[derive(PartialEq)]
struct Listener {
    /// `None` stands for the worker in all its lives: what it listens to is remembered, so that an event can wake it.
    page: Option<ContextId>,
    filter: Option<Value>,
}

impl Listener {
    fn new(context: ContextId, filter: Option<Value>) -> Listener {
        Listener { page: Some(context).filter(|context| !context.is_worker()), filter }
    }
}

#[derive(Default)]
pub(crate) struct Listeners(BTreeMap<&'static str, Vec<Listener>>);

impl Listeners {
    pub fn add(&mut self, context: ContextId, event: &'static str, filter: Option<Value>) {
        let (listener, listeners) = (Listener::new(context, filter), self.0.entry(event).or_default());
        if !listeners.contains(&listener) {
            listeners.push(listener);
        }
    }

    pub fn remove(&mut self, context: ContextId, event: &'static str, filter: Option<Value>) {
        let listener = Listener::new(context, filter);
        self.0.entry(event).or_default().retain(|it| *it != listener);
    }

    pub fn forget(&mut self, owner: Owner) {
        for listeners in self.0.values_mut() {
            listeners.retain(|it| it.page.is_none_or(|page| page.owner != owner));
        }
    }

    pub fn forget_worker(&mut self) {
        for listeners in self.0.values_mut() {
            listeners.retain(|it| it.page.is_some());
        }
    }

    pub fn has_any(&self, event: &str) -> bool {
        self.0.get(event).is_some_and(|listeners| !listeners.is_empty())
    }

    /// The filters that an event's listeners have, each once.
    pub fn filters(&self, event: &str) -> Vec<Value> {
        let mut filters = Vec::new();
        for filter in self.0.get(event).into_iter().flatten().filter_map(|it| it.filter.as_ref()) {
            if !filters.contains(filter) {
                filters.push(filter.clone());
            }
        }
        filters
    }

    fn audience(&self, event: &str, subject: &Subject) -> Vec<Option<ContextId>> {
        let listeners = self.0.get(event).into_iter().flatten();
        let mut audience: Vec<_> =
            listeners.filter(|it| subject.passes(it.filter.as_ref())).map(|it| it.page).collect();
        audience.sort();
        audience.dedup();
        audience
    }
}

/// These come once, so a listener that is added afterwards was meant for the one that has passed.
const START_UP_EVENTS: [&str; 2] = ["runtime.onInstalled", "runtime.onStartup"];

/// The start-up events for which the worker had no listener.
#[derive(Default)]
struct Unheard(BTreeSet<&'static str>);

/// The hazard of a worker that adds its first listener for an event after the event has come.
pub fn late_listener(event: &str, location: Option<&Location>) -> Event {
    let what = format!("chrome.{event} was lost: it came before the worker added its listener");
    Event::hazard(HazardKind::LateListener, &what, location)
}

impl Browser {
    pub(crate) fn listen(&mut self, from: ContextId, event: &'static str, filter: Option<Value>) {
        if from.is_worker() && self.state::<Unheard>().0.remove(event) {
            self.log("worker", late_listener(event, None));
        }
        self.listeners.add(from, event, filter);
    }

    /// Whether the extension listens to any event of a namespace, such as `tabs`.
    pub fn listens_in(&self, namespace: &str) -> bool {
        self.listeners.0.iter().any(|(event, all)| !all.is_empty() && event.split('.').next() == Some(namespace))
    }

    /// Sends an event to every context that listens, and wakes the worker if it is one of them.
    pub(crate) fn emit(&mut self, name: &'static str, args: Vec<Value>) {
        self.emit_to(name, args, Subject::default(), |_| true);
    }

    /// Like [`Browser::emit`], for an event that gives its listeners a user gesture.
    pub(crate) fn emit_for_user(&mut self, name: &'static str, args: Vec<Value>) {
        self.send_to_listeners(name, args, Subject::default(), |_| true, true);
    }

    /// Like [`Browser::emit`], for an event that listeners can filter or that only some roles may hear.
    pub(crate) fn emit_to(
        &mut self,
        name: &'static str,
        args: Vec<Value>,
        subject: Subject,
        may_hear: impl Fn(Role) -> bool,
    ) {
        self.send_to_listeners(name, args, subject, may_hear, false);
    }

    fn send_to_listeners(
        &mut self,
        name: &'static str,
        args: Vec<Value>,
        subject: Subject,
        may_hear: impl Fn(Role) -> bool,
        has_gesture: bool,
    ) {
        if !self.is_enabled() {
            return;
        }
        let audience = if self.worker.is_embedder() { vec![None] } else { self.listeners.audience(name, &subject) };
        if START_UP_EVENTS.contains(&name) && !audience.contains(&None) {
            self.state::<Unheard>().0.insert(name);
        }
        for page in audience {
            let event = Downstream::Event { name, args: args.clone(), subject: subject.clone() };
            let deliver = move |browser: &mut Browser, to| {
                if has_gesture {
                    browser.pass_gesture(to);
                }
                browser.send(to, event);
            };
            match page {
                Some(page) if self.is_open(page.owner) && may_hear(self.role(page)) => deliver(self, page),
                None if may_hear(Role::Worker) => self.with_worker(|browser, worker| {
                    if let Some(worker) = worker {
                        deliver(browser, worker);
                    }
                }),
                _ => {}
            }
        }
    }

    /// Whether the owner has not been told to close. One that has may still have messages on their way.
    pub(crate) fn is_open(&self, owner: Owner) -> bool {
        match owner {
            Owner::Seeded(_) => self.open_contexts().any(|context| context.id.owner == owner),
            Owner::Worker(_) => self.live_worker() == Some(owner.main_world()),
            Owner::Document(id) => self.document(id).is_some_and(|document| document.is_open),
        }
    }
}
