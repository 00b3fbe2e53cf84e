//! The `chrome.*` namespaces.
//!
//! To add one, write a module with a `NAMESPACE` like the one in `runtime.rs`, list it in `NAMESPACES`, and record its
//! cases from Chromium. Whatever no namespace lists is `unsupported`. The bindings have checked a call's arguments
//! against Chromium's schema before it arrives here.
//!
//! A namespace keeps its state in a type of its own (`browser.state::<T>()`), sends events with `browser.emit`, does
//! things later with `browser.later`, and hears what happens elsewhere through its `observe` function. Its
//! state outlasts a restart and an update, unless it drops it on [`Change::Unloaded`].

mod action;
mod alarms;
mod bookmarks;
mod browsing_data;
mod call;
mod commands;
mod content_settings;
mod context_menus;
mod cookies;
mod declarative_content;
mod downloads;
mod extension;
mod history;
mod i18n;
mod identity;
mod idle;
mod images;
mod machine;
mod management;
mod messaging;
mod net_request;
mod notifications;
mod offscreen;
mod omnibox;
mod permissions;
mod reading_list;
mod runtime;
mod scripting;
mod search;
mod sessions;
mod settings;
mod side_panel;
mod storage;
mod system;
mod tab_groups;
mod tabs;
mod tts;
mod web_navigation;
mod web_request;
mod windows;
mod words;

pub use action::ActionState;
pub(crate) use alarms::too_many_alarms;
pub(crate) use call::{Answer, Call, PendingReply, Reply};
pub use context_menus::identify_menu_item;
pub use downloads::{DETERMINE_FILENAME, ON_DETERMINING_FILENAME};
pub use messaging::PendingMessage;
pub(crate) use messaging::{BROKEN_PROMISE, NO_RECEIVER};
pub(crate) use net_request::{Decision, Match, RequestPolicy};
pub use offscreen::{NO_OFFSCREEN_DOCUMENT, OFFSCREEN_DOCUMENT_EXISTS};
pub use scripting::user_scripts::WorldRules;
pub use scripting::{Frame, StyleOrigin, StyleSheet, Target, TargetError};
pub use storage::InitialStorage;
pub use system::{MEMORY_GIB, PROCESSORS};
pub use tts::ON_SPEECH_EVENT;
pub(crate) use web_navigation::passes_url_filter;

use crate::frames::FrameId;
use crate::navigation::Milestone;
use crate::protocol::ApiError;
use crate::strip::WindowKind;
use crate::{Browser, DocumentId, InjectionId, Owner, TabId, WindowId};
use serde_json::Value;
use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use url::Url;

#[rustfmt::skip]
const NAMESPACES: &[&Namespace] = &[
    &action::NAMESPACE,
    &alarms::NAMESPACE,
    &bookmarks::NAMESPACE,
    &browsing_data::NAMESPACE,
    &commands::NAMESPACE,
    &content_settings::NAMESPACE,
    &context_menus::NAMESPACE,
    &cookies::NAMESPACE,
    &declarative_content::NAMESPACE,
    &downloads::NAMESPACE,
    &extension::NAMESPACE,
    &history::NAMESPACE,
    &i18n::NAMESPACE,
    &identity::NAMESPACE,
    &idle::NAMESPACE,
    &machine::NAMESPACE,
    &management::NAMESPACE,
    &messaging::NAMESPACE,
    &net_request::NAMESPACE,
    &notifications::NAMESPACE,
    &offscreen::NAMESPACE,
    &omnibox::NAMESPACE,
    &permissions::NAMESPACE,
    &reading_list::NAMESPACE,
    &runtime::NAMESPACE,
    &scripting::NAMESPACE,
    &scripting::user_scripts::NAMESPACE,
    &search::NAMESPACE,
    &sessions::NAMESPACE,
    &settings::NAMESPACE,
    &settings::fonts::NAMESPACE,
    &side_panel::NAMESPACE,
    &storage::NAMESPACE,
    &system::NAMESPACE,
    &tabs::NAMESPACE,
    &tab_groups::NAMESPACE,
    &tts::NAMESPACE,
    &web_navigation::NAMESPACE,
    &web_request::NAMESPACE,
    &windows::NAMESPACE,
];

pub(crate) struct Namespace {
    /// By full name, such as `storage.local.get`.
    pub functions: &'static [(&'static str, Handler)],
    /// The events that the model can send.
    pub events: &'static [&'static str],
    pub observe: Option<fn(&mut Browser, &Change)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Handler {
    /// Runs in the browser, after a hop.
    Async(fn(&mut Browser, &Call) -> Reply),
    /// Answers at once, as `runtime.getURL` does. `None` is `undefined`.
    Sync(fn(&Browser, &Call) -> Result<Option<Value>, ApiError>),
}

/// Why the extension goes away and comes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    /// The browser quits and starts again.
    Restart,
    /// Another build takes its place.
    Update,
    /// It is turned off and on again, which is also what `runtime.reload` does to a packed extension.
    Disable,
}

/// Something that has happened in the browser, which any namespace may need to know.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// The extension is installed. None of its code has run.
    Installed,
    /// None of the extension's code runs any more, and no event reaches it. Each namespace now drops what Chromium
    /// would lose: see [`Browser::forget`]. What it leaves alone is kept.
    Unloaded(Interruption),
    /// The extension is back, after an update with its new manifest. Events reach it again, but no code has run yet.
    Reloaded(Interruption),
    /// The user has turned the extension on again. This follows [`Change::Reloaded`].
    Enabled,
    /// The worker's script has run for the first time since the extension was installed, updated or enabled.
    WorkerRegistered,
    /// The last message of a worker or a document has arrived.
    Closed(Owner),
    /// A navigation has put this document in its tab.
    Committed(DocumentId),
    /// A frame has begun to load another document.
    NavigationStarted {
        frame: FrameId,
        url: Url,
    },
    NavigationAborted {
        frame: FrameId,
        url: Url,
    },
    Navigation {
        document: DocumentId,
        milestone: Milestone,
    },
    /// A page has opened a tab.
    WindowOpened {
        source: FrameId,
        frame: FrameId,
        url: Url,
    },
    /// An injected script has its result.
    Injected {
        id: InjectionId,
        document: DocumentId,
        result: Result<Value, ApiError>,
    },
    Cookie(crate::web::cookies::CookieChange),
    OffscreenLoaded,
    /// The offscreen document has ended without being told to.
    OffscreenLost,
    TabCreated(TabId),
    /// The tab has a new document, or has moved within the one it had.
    TabNavigated {
        tab: TabId,
        is_new_url: bool,
    },
    /// The tab has another URL, and has loaded nothing.
    TabReaddressed(TabId),
    TabRetitled(TabId),
    /// The tab has nothing left to load.
    TabCompleted(TabId),
    TabActivated(TabId),
    TabsHighlighted(WindowId),
    /// The tab was pinned or unpinned.
    TabPinned(TabId),
    TabRegrouped(TabId),
    TabMoved {
        tab: TabId,
        from: usize,
        to: usize,
    },
    /// The tab has left this place for another window.
    TabDetached {
        tab: TabId,
        window: WindowId,
        index: usize,
    },
    TabAttached(TabId),
    /// The tab is about to be closed on its own, and is still in its window.
    TabClosing(TabId),
    TabRemoved {
        tab: TabId,
        window: WindowId,
        is_window_closing: bool,
    },
    /// The window has no tab yet.
    WindowCreated(WindowId),
    /// The window is about to be closed, and still has its tabs.
    WindowClosing(WindowId),
    WindowRemoved {
        window: WindowId,
        kind: WindowKind,
    },
    FocusChanged,
}

static HANDLERS: LazyLock<BTreeMap<&str, Handler>> =
    LazyLock::new(|| NAMESPACES.iter().flat_map(|namespace| namespace.functions.iter().copied()).collect());

/// Whether a function, named without `chrome.`, has behaviour here.
pub fn simulates_function(name: &str) -> bool {
    HANDLERS.contains_key(name)
}

/// The functions that have behaviour here, in alphabetical order.
pub fn simulated_functions() -> impl Iterator<Item = &'static str> {
    HANDLERS.keys().copied()
}

/// Whether the model can ever send this event.
pub fn simulates_event(name: &str) -> bool {
    NAMESPACES.iter().any(|namespace| namespace.events.contains(&name))
}

/// Whether a function is answered by [`Browser::call_now`] and not by a message.
pub fn is_synchronous(name: &str) -> bool {
    matches!(HANDLERS.get(name), Some(Handler::Sync(_)))
}

/// Chromium leaves out of an object the optional properties that have no value.
fn drop_nulls(json: &mut Value) {
    json.as_object_mut().into_iter().for_each(|object| object.retain(|_, value| !value.is_null()));
}

/// The state of each namespace, by its type.
#[derive(Default)]
pub(crate) struct States(BTreeMap<TypeId, Box<dyn Any>>);

impl Browser {
    /// A namespace's own state, made on first use.
    pub(crate) fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = self.states.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("a state is stored under its own type")
    }

    /// Drops a namespace's state, so that its next use starts from the default.
    pub(crate) fn forget<T: 'static>(&mut self) {
        self.states.0.remove(&TypeId::of::<T>());
    }

    /// A namespace's state, if it has been made.
    pub(crate) fn peek<T: 'static>(&self) -> Option<&T> {
        self.states.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn announce(&mut self, change: Change) {
        self.update_views(&change);
        for observe in NAMESPACES.iter().filter_map(|namespace| namespace.observe) {
            observe(self, &change);
        }
    }
}
