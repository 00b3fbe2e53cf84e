//! What the user does to the browser, and waiting for the pages that it loads.

use super::job::{Attempt, Job};
use super::{DriverError, PageId, Result};
use crate::{Refusal, Simulation, TabId, Url, UserAction};
use extsim_browser::LoadState;
use serde_json::{Value, json};
use std::time::Duration;

pub(super) fn resolve(base: &Url, text: &str) -> Result<Url> {
    match base.join(text) {
        // `localhost:3000` parses too, with `localhost` as its scheme.
        Ok(url) if matches!(url.scheme(), "about" | "chrome" | "chrome-extension" | "data" | "http" | "https") => {
            Ok(url)
        }
        Ok(_) => Err(DriverError::Invalid(format!("{text:?} cannot be opened; serve files with the option `sites`"))),
        Err(error) => Err(DriverError::Invalid(format!("{text:?} is not a URL ({error})"))),
    }
}

pub(super) fn act(simulation: &mut Simulation, action: UserAction, timeout: Duration) -> Result<Job> {
    use UserAction::*;
    let views = [PageId::Popup, PageId::SidePanel];
    let closed_views: Vec<_> = views.into_iter().filter(|view| !simulation.is_open(view)).collect();
    match simulation.act(action.clone()) {
        // What was asked for is so already.
        Ok(()) | Err(Refusal::AlreadyOpen(_) | Refusal::WorkerNotRunning) => {}
        Err(refusal) => return Err(refusal.into()),
    }
    let loading = match action {
        OpenPopup => Some(PageId::Popup),
        OpenSidePanel => Some(PageId::SidePanel),
        OpenTab { .. } | OpenOptions => {
            simulation.tabs().iter().find(|tab| tab.is_active).map(|tab| PageId::Tab(tab.id.0))
        }
        NavigateTab { tab, .. } | ReloadTab { tab } | GoBack { tab } | GoForward { tab } => Some(PageId::Tab(tab.0)),
        _ => closed_views.into_iter().find(|view| simulation.is_open(view)),
    };
    Ok(loading.map_or_else(|| Job::done(()), |page| wait_for_load(page, timeout)))
}

pub(super) fn goto(simulation: &mut Simulation, page: PageId, url: &str, timeout: Duration) -> Result<Job> {
    let base = simulation.url(&page)?;
    let url = resolve(&base, url)?;
    match simulation.tab_of(&page) {
        Some(tab) => act(simulation, UserAction::NavigateTab { tab, url }, timeout),
        None => by_script(simulation, page, format!("location.assign({})", json!(url)), timeout),
    }
}

pub(super) fn traverse(simulation: &mut Simulation, page: PageId, offset: i32, timeout: Duration) -> Result<Job> {
    simulation.url(&page)?;
    match (simulation.tab_of(&page), offset) {
        (Some(tab), 0) => act(simulation, UserAction::ReloadTab { tab }, timeout),
        (Some(tab), -1) => act(simulation, UserAction::GoBack { tab }, timeout),
        (Some(tab), 1) => act(simulation, UserAction::GoForward { tab }, timeout),
        (None, 0) => by_script(simulation, page, "location.reload()".into(), timeout),
        _ => by_script(simulation, page, format!("history.go({offset})"), timeout),
    }
}

/// The user has no address bar for a frame or a popup, so the page goes by itself.
fn by_script(simulation: &mut Simulation, page: PageId, source: String, timeout: Duration) -> Result<Job> {
    let (owner, document) = simulation.document(&page)?;
    let url = simulation.hub.sources.name_injected(&simulation.hub.extension(), &source);
    simulation
        .as_task_of(Some(owner), || document.world(extsim_package::World::Main).map(|it| it.run_script(&url, &source)));
    Ok(wait_for_load(page, timeout))
}

pub(super) fn close(simulation: &mut Simulation, page: &PageId) -> Result {
    let action = match (page, simulation.tab_of(page)) {
        _ if !simulation.is_open(page) => return Ok(()),
        (_, Some(tab)) => UserAction::CloseTab { tab },
        (PageId::Popup, _) => UserAction::ClosePopup,
        (PageId::SidePanel, _) => UserAction::CloseSidePanel,
        _ => return Err(DriverError::Invalid(format!("the user cannot close {page}"))),
    };
    Ok(simulation.act(action)?)
}

/// A page that closes itself as it loads, as many popups do, has loaded.
pub(super) fn wait_for_load(page: PageId, timeout: Duration) -> Job {
    Job::new(format!("{page} to load"), timeout, move |simulation| match simulation.load_state(&page) {
        LoadState::Loading(url) => Ok(Attempt::not_yet(format!("{url} is still loading"))),
        LoadState::Failed { url, error } => Err(DriverError::LoadFailed { url: url.into(), error }),
        _ => Ok(Attempt::Done(serde_json::to_value(&page).unwrap_or(Value::Null))),
    })
}

impl Simulation {
    /// Whether a page is there, though it may not have a document yet.
    pub fn is_open(&self, page: &PageId) -> bool {
        self.load_state(page) != LoadState::Closed
    }

    /// What a page shows, or else what it is loading.
    pub fn url(&self, page: &PageId) -> Result<Url> {
        match (self.load_state(page), self.document(page)) {
            (LoadState::Closed, _) => Err(DriverError::PageClosed(page.clone())),
            (LoadState::Failed { url, .. }, _) | (LoadState::Loading(url), Err(_)) => Ok(url),
            (_, document) => Ok(document?.1.href()),
        }
    }

    fn load_state(&self, page: &PageId) -> LoadState {
        self.frame_of(page).map_or(LoadState::Closed, |frame| self.hub.browser.borrow().load_state(frame))
    }

    fn tab_of(&self, page: &PageId) -> Option<TabId> {
        if let Some(PageId::Tab(id)) = self.frame_of(page).and_then(PageId::of) { Some(TabId(id)) } else { None }
    }
}
