//! How the extension comes and goes: installation, updates, being disabled, and restarts of the browser.
//!
//! Each is one step of the model. The code that it ends hears of it a hop later, so what that code sends in the
//! meantime is dropped. It gets no reply, and thus no error.

use crate::api::{Change, Interruption};
use crate::documents::Document;
use crate::frames::FrameId;
use crate::navigation::NEW_TAB_URL;
use crate::protocol::{Downstream, Role, Upstream};
use crate::{Browser, ContextId, Owner, Place, Refusal};
use extsim_kernel::{Event, Time};
use extsim_package::Extension;
use std::collections::BTreeMap;
use std::sync::Arc;
use url::Url;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Absent,
    Enabled,
    Disabled,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    status: Status,
    /// The version before the latest update.
    pub previous_version: Option<String>,
    unloads: u32,
    /// The owners that were there when the extension was unloaded, and how many unloads each has yet to hear of.
    cut_off: BTreeMap<Owner, u32>,
}

impl Lifecycle {
    pub fn enabled() -> Lifecycle {
        Lifecycle { status: Status::Enabled, ..Lifecycle::default() }
    }

    pub fn on_orphaned(&mut self, owner: Owner) {
        self.cut_off.entry(owner).and_modify(|unheard| *unheard -= 1);
        self.cut_off.retain(|_, unheard| *unheard > 0);
    }

    pub fn forget(&mut self, owner: Owner) {
        self.cut_off.remove(&owner);
    }
}

impl Browser {
    pub fn is_installed(&self) -> bool {
        self.lifecycle.status != Status::Absent
    }

    /// False from an unload until the extension is back. Before it is installed, pages load as if it were there.
    pub fn is_enabled(&self) -> bool {
        self.lifecycle.status != Status::Disabled
    }

    /// Whether an unload has ended this owner. The driver runs no more of its tasks, and only lets it close.
    pub fn is_retired(&self, owner: Owner) -> bool {
        self.lifecycle.cut_off.contains_key(&owner) && !self.is_open(owner)
    }

    /// How many times the extension had been unloaded when a document that has yet to open was made.
    pub fn unloads_before(&self, owner: Owner) -> u32 {
        self.lifecycle.unloads - self.lifecycle.cut_off.get(&owner).unwrap_or(&0)
    }

    /// Updates the extension to another build. The caller then [takes the effects](Browser::take_effects).
    pub fn update(&mut self, now: Time, build: Arc<Extension>) -> Result<(), Refusal> {
        match self.lifecycle.status {
            Status::Absent => return Err(Refusal::NotInstalled),
            Status::Disabled => return Err(Refusal::Disabled),
            Status::Enabled if build.id() != self.extension.id() => {
                return Err(Refusal::AnotherExtension(build.id().into()));
            }
            Status::Enabled => self.now = now,
        }
        self.update_to(build);
        Ok(())
    }

    /// Whether a message comes from code that belongs to the extension as it was before an unload.
    pub(crate) fn is_stale(&self, from: ContextId, message: &Upstream) -> bool {
        self.lifecycle.cut_off.contains_key(&from.owner)
            && match message {
                Upstream::Closed | Upstream::Orphaned => false,
                _ if !self.is_open(from.owner) => true,
                Upstream::Document(_) => false,
                _ => self.role(from) != Role::WebPage,
            }
    }

    pub(crate) fn install(&mut self) {
        self.lifecycle.status = Status::Enabled;
        self.log_manifest_warnings();
        self.announce(Change::Installed);
        self.register_worker();
    }

    /// The user is taken to accept whatever more the new build requires.
    pub(crate) fn update_to(&mut self, build: Arc<Extension>) {
        self.unload(Interruption::Update);
        self.grants = Arc::new(self.grants.carried_over_to(build.manifest()));
        let previous = std::mem::replace(&mut self.extension, build);
        self.lifecycle.previous_version = Some(previous.manifest().version.clone());
        self.log_manifest_warnings();
        self.load_again(Interruption::Update);
    }

    pub(crate) fn enable(&mut self) {
        self.load_again(Interruption::Disable);
        self.announce(Change::Enabled);
    }

    pub(crate) fn restart(&mut self, restores_tabs: bool) {
        let (status, session) = (self.lifecycle.status, self.save_session());
        self.unload(Interruption::Restart);
        match status {
            Status::Enabled => self.load_again(Interruption::Restart),
            status => self.lifecycle.status = status,
        }
        self.open_session(session.filter(|_| restores_tabs));
    }

    pub(crate) fn unload(&mut self, cause: Interruption) {
        self.lifecycle.status = Status::Disabled;
        self.lifecycle.unloads += 1;
        let owners: Vec<_> = self.documents().map(Document::owner).collect();
        for owner in
            owners.iter().copied().chain(self.closing_documents()).chain(self.present_worker()).collect::<Vec<_>>()
        {
            *self.lifecycle.cut_off.entry(owner).or_default() += 1;
            self.listeners.forget(owner);
        }
        self.unload_worker(cause);
        [Place::Popup, Place::SidePanel].into_iter().for_each(|place| self.close_place(place));
        self.announce(Change::OffscreenLost);
        if cause == Interruption::Restart {
            self.strip.front_to_back().collect::<Vec<_>>().into_iter().for_each(|window| self.close_window(window));
        } else {
            self.close_own_pages();
        }
        self.give_up_worker_errands();
        self.end_active_tab_grants();
        self.announce(Change::Unloaded(cause));
        // Content scripts see their ports close first, while `runtime.id` is still there.
        for owner in owners {
            if self.is_open(owner) {
                self.send(owner.main_world(), Downstream::Orphan);
            }
        }
    }

    pub(crate) fn load_again(&mut self, cause: Interruption) {
        self.lifecycle.status = Status::Enabled;
        self.register_worker();
        self.announce(Change::Reloaded(cause));
    }

    /// A tab closes with the extension's page, unless it is its window's last one or the page stood in for one of
    /// the browser's. An `<iframe>` is left with an error page.
    fn close_own_pages(&mut self) {
        let is_own =
            |browser: &Browser, frame| browser.shown_in(frame).is_some_and(|it| browser.is_extension_url(&it.url));
        let tops = self.strip.tabs.keys().map(|tab| FrameId::top(Place::Tab(*tab)));
        for frame in tops.chain(self.frames.by_id.keys().copied()).collect::<Vec<_>>() {
            let pending = self.frame_mut(frame).and_then(|(_, pending)| Some(pending.as_ref()?.url.clone()));
            let awaits_own = pending.is_some_and(|url| self.is_extension_url(&url) || self.is_overridden(&url));
            if !awaits_own && !is_own(self, frame) {
                continue;
            }
            match frame.place {
                _ if !frame.is_top() => self.show_at_once(frame, self.extension.url("")),
                Place::Tab(tab) if self.shown_in(frame).is_some() && !is_own(self, frame) => {
                    self.cancel_navigation(frame);
                    self.announce_if_complete(tab);
                }
                Place::Tab(tab) => {
                    let shown = &self.strip.tabs[&tab];
                    let is_stand_in = shown.history.current().is_some_and(|entry| entry.url.scheme() == "chrome");
                    if is_stand_in || self.strip.windows[&shown.window].tabs.len() == 1 {
                        self.show_at_once(frame, Url::parse(NEW_TAB_URL).expect("a valid URL"));
                    } else {
                        self.close_tab(tab);
                    }
                }
                _ => {}
            }
        }
    }

    fn log_manifest_warnings(&mut self) {
        for message in self.extension.clone().warnings() {
            self.log("browser", Event::Warning { message: message.to_string() });
        }
    }
}
