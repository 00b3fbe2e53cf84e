//! Naming pages, and acting on them at once.

use super::{Control, DriverError, InputError, Locator};
use crate::Simulation;
use extsim_browser::frames::FrameId;
use extsim_browser::{Owner, Place, TabId};
use extsim_web::{Page, PageElement};
use serde::{Deserialize, Serialize};
use std::fmt;
use url::Position::AfterPath;

/// Where a page is shown. It names whatever document is there at the time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum PageId {
    Popup,
    SidePanel,
    Offscreen,
    /// The first tab that shows the options page.
    Options,
    Tab(i32),
    /// A frame at any depth of a page, by the `frameId` that extensions see.
    Frame {
        page: Box<PageId>,
        id: i32,
    },
}

impl PageId {
    pub(super) fn of(frame: FrameId) -> Option<PageId> {
        let top = match frame.place {
            Place::Tab(TabId(id)) => PageId::Tab(id),
            Place::Popup => PageId::Popup,
            Place::SidePanel => PageId::SidePanel,
            Place::Offscreen => PageId::Offscreen,
            _ => return None,
        };
        Some(if frame.is_top() { top } else { PageId::Frame { page: top.into(), id: frame.number } })
    }
}

impl fmt::Display for PageId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PageId::Popup => formatter.write_str("the popup"),
            PageId::SidePanel => formatter.write_str("the side panel"),
            PageId::Offscreen => formatter.write_str("the offscreen document"),
            PageId::Options => formatter.write_str("the options page"),
            PageId::Tab(id) => write!(formatter, "tab {id}"),
            PageId::Frame { page, id } => write!(formatter, "frame {id} of {page}"),
        }
    }
}

/// What a user can do to an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ElementAction {
    Click,
    DoubleClick,
    Hover,
    Focus,
    /// Replaces the text of a field in one edit.
    Fill(String),
    /// Focuses it, and types key by key.
    Type(String),
    /// Focuses it, and presses a key such as `Enter` or `Control+A`.
    Press(String),
    SetChecked(bool),
    /// By value or label.
    SelectOption(String),
}

impl ElementAction {
    fn apply(&self, element: &PageElement) -> Result<(), InputError> {
        // Keys may be sent to any element, and go to where the focus is if it cannot take it.
        let try_focus =
            || element.focus().or_else(|it| if let InputError::WrongKind(_) = it { Ok(()) } else { Err(it) });
        match self {
            ElementAction::Click => element.click(),
            ElementAction::DoubleClick => element.double_click(),
            ElementAction::Hover => element.hover(),
            ElementAction::Focus => element.focus(),
            ElementAction::Fill(text) => element.fill(text),
            ElementAction::Type(text) => try_focus().and_then(|()| element.page().type_text(text)),
            ElementAction::Press(key) => try_focus().and_then(|()| element.page().press(key)),
            ElementAction::SetChecked(is_checked) => element.set_checked(*is_checked),
            ElementAction::SelectOption(option) => element.select_option(option),
        }
    }
}

/// These neither wait nor run the simulation. The page's listeners run at once, and what they start is left queued.
impl Simulation {
    /// The pages and frames that are open, in the order in which their documents came.
    pub fn pages(&self) -> Vec<PageId> {
        self.documents().iter().filter_map(|(_, page)| PageId::of(page.frame().id())).collect()
    }

    /// The visible, enabled controls of a page. A page that is not open has none.
    pub fn controls(&self, page: &PageId) -> Vec<Control> {
        self.document(page).map_or(Vec::new(), |(_, page)| page.controls())
    }

    /// Acts on the one element that a locator finds.
    pub fn act_on(&mut self, page: &PageId, locator: &Locator, action: &ElementAction) -> Result<(), DriverError> {
        let element = self.element(page, locator)?;
        Ok(self.as_task_of(self.owner_of(element.page()), || action.apply(&element))?)
    }

    /// Presses and releases a key where the page's focus is, such as `a`, `Enter` or `Control+Shift+K`.
    pub fn press(&mut self, page: &PageId, key: &str) -> Result<(), DriverError> {
        let (_, page) = self.document(page)?;
        Ok(self.as_task_of(self.owner_of(&page), || page.press(key))?)
    }

    /// Types where the page's focus is, key by key.
    pub fn type_text(&mut self, page: &PageId, text: &str) -> Result<(), DriverError> {
        let (_, page) = self.document(page)?;
        Ok(self.as_task_of(self.owner_of(&page), || page.type_text(text))?)
    }

    pub(super) fn element(&self, page: &PageId, locator: &Locator) -> Result<PageElement, DriverError> {
        let mut found = self.document(page)?.1.locate(locator)?;
        if found.len() > 1 {
            let found = found.iter().map(PageElement::excerpt).collect();
            return Err(DriverError::Ambiguous { locator: locator.clone(), found });
        }
        found.pop().ok_or_else(|| DriverError::NotFound(locator.clone()))
    }

    pub(crate) fn document(&self, id: &PageId) -> Result<(Owner, Page), DriverError> {
        let frame = self.frame_of(id);
        let found = self.documents().into_iter().find(|(_, page)| Some(page.frame().id()) == frame);
        found.ok_or_else(|| DriverError::PageClosed(id.clone()))
    }

    pub(super) fn frame_of(&self, id: &PageId) -> Option<FrameId> {
        Some(FrameId::top(match id {
            PageId::Frame { page, id } => return Some(FrameId { number: *id, ..self.frame_of(page)? }),
            PageId::Offscreen => Place::Offscreen,
            PageId::Options => {
                let extension = self.hub.extension();
                let url = extension.url(&extension.manifest().options_page.as_ref()?.page);
                Place::Tab(self.tabs().into_iter().find(|tab| tab.url[..AfterPath] == url[..AfterPath])?.id)
            }
            PageId::Popup => Place::Popup,
            PageId::SidePanel => Place::SidePanel,
            PageId::Tab(id) => Place::Tab(TabId(*id)),
        }))
    }

    pub(super) fn owner_of(&self, page: &Page) -> Option<Owner> {
        self.documents().into_iter().find(|it| it.1 == *page).map(|it| it.0)
    }

    fn documents(&self) -> Vec<(Owner, Page)> {
        let runners = self.hub.runners.borrow();
        let pages = runners.iter().filter_map(|(owner, runner)| Some((*owner, runner.page()?.clone())));
        pages.filter(|(_, page)| !page.is_closed()).collect()
    }

    /// Runs an owner's code from outside the scheduler, with all that goes before and after one of its tasks.
    pub(super) fn as_task_of<T>(&mut self, owner: Option<Owner>, work: impl FnOnce() -> T) -> T {
        self.hub.pace.pause();
        self.hub.pace.start_task(self.now());
        let result = work();
        if let Some(owner) = owner {
            self.with_runner(owner, |runner| runner.run_outside_worlds(Box::new(|| {})));
        }
        result
    }
}
