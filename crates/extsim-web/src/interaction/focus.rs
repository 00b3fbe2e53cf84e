//! Moving the focus, and the events that tell of it.

use crate::dom::{Agent, read, this, update};
use crate::event::{FOCUS_EVENT, NewEvent};
use crate::page::Page;
use extsim_dom::{Change, Dom, NodeId};
use extsim_realm::{Call, Member};
use rquickjs::{Ctx, Result, Value};

/// For HTML, SVG and MathML elements.
pub const FOCUSABLE: &[Member] = &[
    Member::method("blur", 0, blur),
    Member::method("focus", 0, |call| focus(call.ctx(), this(call)?).and_then(|()| call.undefined())),
    Member::accessor(
        "tabIndex",
        |call| read(call, Dom::tab_index),
        |call| {
            let index = call.int32(0)?.to_string();
            update(call, |dom, element| dom.set_attribute(element, "tabindex", Some(&index)))
        },
    ),
];

pub const ACTIVE_ELEMENT: Member = Member::getter("activeElement", |call| read(call, Dom::active_element));

pub const OF_DOCUMENT: &[Member] = &[
    ACTIVE_ELEMENT,
    Member::method("hasFocus", 0, |call| {
        call.returns(Agent::of(call.ctx()).page_of(this(call)?).is_some_and(|page| page.is_visible()))
    }),
];

/// Gives an element the focus, if it can have it.
pub fn focus(ctx: &Ctx<'_>, element: NodeId) -> Result<()> {
    let target = Agent::of(ctx).dom().focus_target(element);
    let Some((page, target)) = Agent::of(ctx).page_of(element).zip(target) else { return Ok(()) };
    move_focus(ctx, &page, Some(target))
}

fn blur<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (agent, element) = (Agent::of(call.ctx()), this(call)?);
    let has_it = agent.dom().active_element(agent.dom().root(element)) == Some(element);
    if let Some(page) = agent.page_of(element).filter(|_| has_it && agent.dom().is_connected(element)) {
        move_focus(call.ctx(), &page, None)?;
    }
    call.undefined()
}

fn focus_event(page: &Page, kind: &str, other: Option<NodeId>) -> NewEvent {
    let event = NewEvent::of(&FOCUS_EVENT, kind).composed().with("view", page).with("relatedTarget", other);
    if matches!(kind, "focusin" | "focusout") { event.bubbles() } else { event }
}

fn container_of(page: &Page) -> Option<(Page, NodeId)> {
    page.frame().container().filter(|(parent, _)| parent.group() == page.group())
}

/// Each `<iframe>` around a page becomes the active element of its own document, and is told nothing.
fn focus_containers(ctx: &Ctx<'_>, page: &Page) -> Result<()> {
    for (parent, element) in std::iter::successors(container_of(page), |(parent, _)| container_of(parent)) {
        if parent.agent().dom().attention(element).focused != Some(element) {
            move_focus(ctx, &parent, None)?;
            let mut dom = parent.agent().dom_mut();
            dom.attention_mut(parent.document()).focused = Some(element).filter(|&it| dom.is_connected(it));
        }
    }
    Ok(())
}

/// A listener that moves the focus somewhere else has the last word.
pub fn move_focus(ctx: &Ctx<'_>, page: &Page, mut new: Option<NodeId>) -> Result<()> {
    let (agent, document) = (page.agent(), page.document());
    let focused = || agent.dom().attention(document).focused;
    if new.is_some() {
        focus_containers(ctx, page)?;
    }
    let old = focused();
    if old == new {
        return Ok(());
    }
    if let Some(old) = old {
        agent.dom_mut().attention_mut(document).focused = None;
        super::editing::commit(ctx, old)?;
        let inner = agent.pages().into_iter().find(|it| container_of(it).is_some_and(|(_, element)| element == old));
        inner.as_ref().map_or(Ok(()), |inner| move_focus(ctx, inner, None))?;
        for kind in ["blur", "focusout"].into_iter().filter(|_| inner.is_none()) {
            focus_event(page, kind, new).fire(ctx, old)?;
            new = new.filter(|_| focused().is_none());
        }
    }
    let is_fit = |&it: &NodeId| agent.dom().document_of(it) == document && agent.dom().is_focusable(it);
    let Some(new) = new.filter(is_fit) else { return Ok(()) };
    agent.dom_mut().attention_mut(document).focused = Some(new);
    for kind in ["focus", "focusin"] {
        if focused() == Some(new) {
            focus_event(page, kind, old).fire(ctx, new)?;
        }
    }
    Ok(())
}

/// Set on a document once `autofocus` has had its one turn.
#[derive(Default)]
struct Autofocused;

impl Page {
    /// Focuses the first element with `autofocus`, unless something has had the focus.
    pub(crate) fn autofocus(&self) {
        let (agent, document) = (self.agent(), self.document());
        if agent.dom().node_state::<Autofocused>(document).is_some() || !self.is_visible() {
            return;
        }
        let first = {
            let dom = agent.dom();
            let mut wanting = dom.composed_subtree(document).filter(|&it| dom.has_attribute(it, "autofocus"));
            wanting.find_map(|it| dom.focus_target(it))
        };
        let Some(first) = first else { return };
        agent.dom_mut().node_state_mut::<Autofocused>(document);
        if agent.dom().attention(document).focused.is_none() {
            match self.any_world() {
                Some(world) => drop(world.run(|ctx| move_focus(ctx, self, Some(first)))),
                None => agent.dom_mut().attention_mut(document).focused = Some(first),
            }
        }
    }
}

/// An element that is removed is told that it has lost the focus. One with `autofocus` gets it soon after its insertion.
pub fn focus_follows_changes(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    let dropped = agent.dom_mut().take_dropped_focus();
    for (element, parent) in dropped {
        let Some(page) = agent.page_of(parent) else { continue };
        let is_back = agent.dom().is_connected(element);
        for event in ["blur", "focusout"].map(|kind| focus_event(&page, kind, None)) {
            if is_back { event } else { event.removed_from(parent) }.fire(ctx, element)?;
        }
    }
    let dom = agent.dom();
    let wanting = changes.iter().find_map(|change| match *change {
        Change::Inserted { node, is_connected: true, .. } => {
            dom.composed_subtree(node).find(|&it| dom.has_attribute(it, "autofocus"))
        }
        _ => None,
    });
    if let Some(page) = wanting.and_then(|it| agent.page_of(it)).map(|page| page.downgrade()) {
        crate::queue_task(ctx, crate::TaskSource::Scope, std::time::Duration::ZERO, move |_| {
            page.upgrade().inspect(Page::autofocus);
            Ok(())
        });
    }
    Ok(())
}
