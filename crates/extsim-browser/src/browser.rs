use crate::api::{Change, InitialStorage, States};
use crate::contexts::Context;
use crate::documents::{Documents, Place};
use crate::events::Listeners;
use crate::frames::Frames;
use crate::gesture::Gestures;
use crate::lifecycle::Lifecycle;
use crate::net::Network;
use crate::protocol::{Downstream, Role, Upstream};
use crate::strip::Strip;
use crate::wakeups::Wakeups;
use crate::worker::Worker;
use crate::{ContextId, Due, Grants, Owner, Policy, UserAction, WakeupId};
use extsim_kernel::{Event, Random, Time};
use extsim_package::Extension;
use std::sync::Arc;
use url::Url;

/// The world outside the browser.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    pub network: Network,
    pub seed: u64,
    /// The date at [`Time::ZERO`], in milliseconds since 1970.
    pub epoch_millis: f64,
    pub storage: InitialStorage,
    pub cookies: Vec<crate::InitialCookie>,
    pub policy: Policy,
    /// Whether the extension comes from the store, and was not loaded from a folder.
    pub is_packed: bool,
    /// Whether the user has turned on "Allow User Scripts" for the extension.
    pub allows_user_scripts: bool,
    /// Whether the browser runs with the switches of Chromium's own API tests.
    pub has_test_api: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        const START_OF_2026: f64 = 1_767_225_600_000.0;
        Settings {
            network: Network::default(),
            seed: 0,
            epoch_millis: START_OF_2026,
            storage: InitialStorage::default(),
            cookies: Vec::new(),
            policy: Policy::CHROMIUM,
            is_packed: false,
            allows_user_scripts: false,
            has_test_api: false,
        }
    }
}

pub enum Input {
    Message {
        from: ContextId,
        message: Upstream,
    },
    /// The time that an [`Effect::Schedule`] asked for has come.
    Wake(WakeupId),
    /// One that is refused does nothing. [`Browser::act`] says why.
    User(UserAction),
}

#[derive(Debug)]
pub enum Effect {
    /// Names the place of a new owner, such as `worker` or `tab 2`. Its successors there share the name, and so its
    /// lanes. This comes before any message to the owner.
    Connect {
        owner: Owner,
        place: String,
    },
    Send {
        to: ContextId,
        message: Downstream,
    },
    /// Asks for an [`Input::Wake`].
    Schedule {
        id: WakeupId,
        due: Due,
        lane: String,
        operation: &'static str,
    },
    Cancel(WakeupId),
    /// Asks what the test does with a request. The answer goes to [`Browser::rule`].
    AskRoute {
        id: WakeupId,
        request: Box<crate::net::Request>,
    },
    Log {
        place: String,
        event: Event,
    },
}

/// One browser with one extension. It starts with one window that shows `about:blank`.
pub struct Browser {
    pub(crate) now: Time,
    pub(crate) extension: Arc<Extension>,
    pub(crate) settings: Settings,
    pub(crate) random: Random,
    pub(crate) grants: Arc<Grants>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) wakeups: Wakeups,
    pub(crate) listeners: Listeners,
    pub(crate) lifecycle: Lifecycle,
    pub(crate) gestures: Gestures,
    pub(crate) worker: Worker,
    pub(crate) documents: Documents,
    pub(crate) frames: Frames,
    /// Oldest first, without the worker.
    pub(crate) contexts: Vec<Context>,
    pub(crate) seeded_contexts: u32,
    pub(crate) strip: Strip,
    pub(crate) states: States,
}

impl Browser {
    pub fn new(extension: Arc<Extension>, settings: Settings) -> Browser {
        let mut browser = Browser::empty(extension, settings);
        browser.open_first_window();
        browser
    }

    /// A browser with no window, for an embedder that [seeds](crate::seed) it and stands in for the extension's code.
    /// The extension is installed and has no grants. The embedder calls as [`Browser::EMBEDDER`], hears every event
    /// and is never stopped.
    pub fn embedded(extension: Arc<Extension>, settings: Settings) -> Browser {
        let mut browser = Browser { grants: Arc::default(), ..Browser::empty(extension, settings) };
        browser.lifecycle = Lifecycle::enabled();
        browser.announce(Change::Installed);
        browser.worker = Worker::embedder();
        browser
    }

    /// The context of whoever made an [embedded](Browser::embedded) browser.
    pub const EMBEDDER: ContextId = Owner::Worker(0).main_world();

    fn empty(extension: Arc<Extension>, settings: Settings) -> Browser {
        let mut browser = Browser {
            now: Time::ZERO,
            random: Random::new(settings.seed, "browser"),
            grants: Arc::new(Grants::required_by(extension.manifest())),
            extension,
            settings,
            effects: Vec::new(),
            wakeups: Wakeups::default(),
            listeners: Listeners::default(),
            lifecycle: Lifecycle::default(),
            gestures: Gestures::default(),
            worker: Worker::default(),
            documents: Documents::default(),
            frames: Frames::default(),
            contexts: Vec::new(),
            seeded_contexts: 0,
            strip: Strip::default(),
            states: States::default(),
        };
        browser.fill_jar();
        browser
    }

    /// Applies one input, and returns what must happen because of it, in order.
    pub fn handle(&mut self, now: Time, input: Input) -> Vec<Effect> {
        self.now = now;
        match input {
            Input::Message { from, message } => self.receive(from, message),
            Input::Wake(id) => self.wake(id),
            Input::User(action) => drop(self.act(now, action)),
        }
        self.take_effects()
    }

    /// As [`Browser::handle`], for a call of one of the methods in [`web`](crate::web).
    pub fn handle_with(&mut self, now: Time, work: impl FnOnce(&mut Browser)) -> Vec<Effect> {
        self.now = now;
        work(self);
        self.take_effects()
    }

    /// What must happen because of changes that were made directly, and not through [`Browser::handle`].
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Puts another build of the extension in the place of this one, and keeps all state.
    pub fn replace_extension(&mut self, extension: Arc<Extension>) {
        self.extension = extension;
    }

    pub fn extension(&self) -> &Arc<Extension> {
        &self.extension
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn is_extension_url(&self, url: &Url) -> bool {
        url.scheme() == self.extension.scheme() && url.host_str() == Some(self.extension.id())
    }

    pub fn role(&self, context: ContextId) -> Role {
        let document = context.document().and_then(|id| self.document(id));
        match Role::of(context.owner, context.world, document.is_some_and(|it| self.is_own_page(it))) {
            Role::ExtensionPage if document.is_some_and(|it| it.place == Place::Offscreen) => Role::Offscreen,
            role => role,
        }
    }

    /// What `Date.now()` gives, with its fraction.
    pub(crate) fn date(&self) -> f64 {
        self.settings.epoch_millis + self.now.as_millis_f64()
    }

    /// The instant at which `Date.now()` gives `date`.
    pub(crate) fn time_of(&self, date: f64) -> Time {
        Time::from_millis_f64(date - self.settings.epoch_millis)
    }

    pub(crate) fn send(&mut self, to: ContextId, message: Downstream) {
        self.effects.push(Effect::Send { to, message });
    }

    pub(crate) fn log(&mut self, place: impl Into<String>, event: Event) {
        self.effects.push(Effect::Log { place: place.into(), event });
    }

    pub(crate) fn receive(&mut self, from: ContextId, message: Upstream) {
        self.gestures.note(from, &message);
        match message {
            _ if self.is_stale(from, &message) => {}
            Upstream::Gesture => {}
            Upstream::Call { id, name, args } => self.call(from, id, name, args),
            Upstream::Listen { event, filter } if !self.admits_listener(from, event, filter.as_ref()) => {}
            Upstream::Listen { event, filter } => self.listen(from, event, filter),
            Upstream::Unlisten { event, filter } => self.listeners.remove(from, event, filter),
            Upstream::Channel(port, request) => self.on_channel_request(from, port.channel(from), request),
            Upstream::Worker(report) => self.on_worker_report(report),
            Upstream::Document(report) => self.on_document_report(from.owner, report),
            Upstream::Orphaned => self.lifecycle.on_orphaned(from.owner),
            Upstream::Closed => self.on_closed(from.owner),
        }
    }

    fn on_closed(&mut self, owner: Owner) {
        self.listeners.forget(owner);
        self.lifecycle.forget(owner);
        match owner {
            Owner::Worker(_) => self.on_worker_closed(owner),
            Owner::Document(id) => self.on_document_closed(id),
            Owner::Seeded(_) => self.remove_contexts(|context| context.id.owner == owner),
        }
        self.release_web_state(owner);
    }
}
