//! What a user can do to a page.

use super::controls::{self, announce_choice};
use super::editing::{self, Edit};
use super::focus::focus;
use super::keyboard::{self, key_target, options_of};
use super::keys::Chord;
use super::mouse::Mouse;
use super::user_activation::activate;
use crate::page::Page;
use extsim_dom::{Dom, NodeId, Pin, Selectors};
use extsim_package::World;
use rquickjs::Ctx;

/// An element, from [`Page::elements`]. It is not freed while this is held.
#[derive(Clone)]
pub struct PageElement {
    pub(crate) page: Page,
    pub(crate) node: Pin,
}

/// Why the user could not do something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    #[error("{0:?} is not a valid selector")]
    BadSelector(String),
    #[error("{0:?} is not an ARIA role")]
    BadRole(String),
    #[error("{0} is not a valid regular expression")]
    BadPattern(String),
    #[error("{0:?} is not a key; use a name such as \"a\", \"Enter\" or \"Control+Shift+K\"")]
    UnknownKey(String),
    #[error("the element is not in the page")]
    Detached,
    #[error("the element is hidden or inert")]
    Hidden,
    #[error("the element is disabled")]
    Disabled,
    /// With what it would have to be.
    #[error("the element is not {0}")]
    WrongKind(&'static str),
    #[error("the element has no enabled option whose value or label is {0:?}")]
    NoSuchOption(String),
    #[error("clicking the element did not change its state")]
    Unchanged,
    /// The page has closed, gone past a limit or needed something unsupported. Its host's log says which.
    #[error("the page could not take the input")]
    Interrupted,
}

type Outcome<T = ()> = Result<T, InputError>;

/// The user's input. Each action is one task, so call these between tasks. Its events are trusted.
impl Page {
    /// The elements that match, in the document and in all its shadow trees, open or closed.
    pub fn elements(&self, selector: &str) -> Outcome<Vec<PageElement>> {
        let selectors = Selectors::parse(selector).map_err(|_| InputError::BadSelector(selector.into()))?;
        let dom = &mut *self.agent().dom_mut();
        let all = dom.composed_subtree(self.document());
        let found: Vec<_> = all.filter(|&it| dom.is_element(it) && dom.matches(it, &selectors)).collect();
        Ok(found.into_iter().map(|node| PageElement { page: self.clone(), node: dom.pin(node) }).collect())
    }

    /// Presses and releases a key where the focus is, such as `a`, `Enter` or `Control+Shift+K`.
    pub fn press(&self, chord: &str) -> Outcome {
        let chord = Chord::parse(chord).ok_or_else(|| InputError::UnknownKey(chord.into()))?;
        self.input(|ctx| keyboard::press(ctx, self, &chord))
    }

    /// Types where the focus is, key by key. A character that a US keyboard lacks is inserted with no key events.
    pub fn type_text(&self, text: &str) -> Outcome {
        text.replace("\r\n", "\n").split_inclusive(|_| true).try_for_each(|character| {
            let name = match character {
                "\n" | "\r" => "Enter",
                "\t" => "Tab",
                other => other,
            };
            self.input(|ctx| match Chord::parse(name) {
                Some(chord) => keyboard::press(ctx, self, &chord),
                None => editing::edit(ctx, key_target(self), Edit::Insert(character)),
            })
        })
    }

    fn input<T>(&self, action: impl for<'js> FnOnce(&Ctx<'js>) -> rquickjs::Result<T>) -> Outcome<T> {
        let world = self.any_world().or_else(|| self.world(World::Main));
        world.and_then(|world| world.run(action)).ok_or(InputError::Interrupted)
    }
}

impl PageElement {
    /// Moves the mouse onto it.
    pub fn hover(&self) -> Outcome {
        let (page, element) = (&self.page, self.within_reach()?);
        page.input(|ctx| Mouse { ctx, page, element }.arrive())
    }

    pub fn click(&self) -> Outcome {
        self.click_times(1)
    }

    pub fn double_click(&self) -> Outcome {
        self.click_times(2)
    }

    /// Gives it the focus without a click.
    pub fn focus(&self) -> Outcome {
        let element = self.usable_as("focusable", |dom, it| dom.focus_target(it).is_some())?;
        self.page.input(|ctx| focus(ctx, element))
    }

    /// Focuses a text field or a `contenteditable` region, and replaces its text in one edit.
    pub fn fill(&self, text: &str) -> Outcome {
        let element = self.usable_as("editable", editing::is_editable)?;
        let host = Some(self.page.agent().dom()).filter(|dom| !dom.is_text_field(element));
        let element = host.and_then(|dom| dom.editing_host(element)).unwrap_or(element);
        self.page.input(|ctx| {
            activate(ctx, &self.page);
            focus(ctx, element)?;
            editing::select_all(ctx, element)?;
            editing::edit(ctx, element, if text.is_empty() { Edit::DeleteForward } else { Edit::Insert(text) })
        })
    }

    /// Clicks a checkbox or a radio button, unless it is already as wanted.
    pub fn set_checked(&self, wanted: bool) -> Outcome {
        self.usable_as("a checkbox or a radio button", |_, _| self.is_checked().is_some())?;
        if self.is_checked() != Some(wanted) {
            self.click()?;
        }
        if self.is_checked() == Some(wanted) { Ok(()) } else { Err(InputError::Unchanged) }
    }

    /// Chooses an option of a `<select>`, by its value or its label.
    pub fn select_option(&self, wanted: &str) -> Outcome {
        let select = self.usable_as("a <select>", |dom, it| dom.html_name(it) == "select")?;
        let options = options_of(&self.page.agent().dom(), select);
        let chosen = self.page.input(|ctx| {
            for name in ["value", "label"] {
                for (index, &(option, is_enabled)) in options.iter().enumerate() {
                    if is_enabled && controls::get::<String>(ctx, option, name)? == wanted {
                        return Ok(Some(index));
                    }
                }
            }
            Ok(None)
        })?;
        let index = chosen.ok_or_else(|| InputError::NoSuchOption(wanted.into()))?;
        self.page.input(|ctx| {
            activate(ctx, &self.page);
            focus(ctx, select)?;
            controls::set(ctx, select, "selectedIndex", index)?;
            announce_choice(ctx, select)
        })
    }

    fn click_times(&self, times: i32) -> Outcome {
        let (page, element) = (&self.page, self.usable_as("", |_, _| true)?);
        self.hover()?;
        (1..=times).try_for_each(|count| page.input(|ctx| Mouse { ctx, page, element }.click(count)))
    }

    fn within_reach(&self) -> Outcome<NodeId> {
        let (dom, element) = (self.page.agent().dom(), self.node.node());
        if self.page.is_closed() || !dom.is_connected(element) || dom.document_of(element) != self.page.document() {
            return Err(InputError::Detached);
        }
        if dom.is_within_reach(element) && dom.is_shown(element) { Ok(element) } else { Err(InputError::Hidden) }
    }

    fn usable_as(&self, kind: &'static str, is_of_kind: impl FnOnce(&Dom, NodeId) -> bool) -> Outcome<NodeId> {
        let (element, dom) = (self.within_reach()?, self.page.agent().dom());
        if dom.flat_lineage(element).any(|it| dom.is_disabled_control(it)) {
            return Err(InputError::Disabled);
        }
        if is_of_kind(&dom, element) { Ok(element) } else { Err(InputError::WrongKind(kind)) }
    }
}
