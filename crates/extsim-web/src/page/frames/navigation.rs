//! Where a page sends a frame.

use super::history::current_state;
use super::{Frame, Page};
use crate::event::{HASH_CHANGE_EVENT, NewEvent, POP_STATE_EVENT};
use crate::{host, unsupported};
use extsim_browser::frames::{Cause, Destination, FrameRequest, HistoryPosition, HistoryState, Sandbox};
use extsim_kernel::Event;
use extsim_package::World;
use percent_encoding::percent_decode_str;
use rquickjs::{Ctx, Result};
use std::rc::Rc;
use url::{Position, Url};

/// Chromium's longest history.
const MAX_ENTRIES: usize = 50;

/// What a navigation's new window is like, if it needs one.
#[derive(Clone, Copy, Default)]
pub(crate) struct NewWindow {
    pub has_opener: bool,
    pub is_popup: bool,
    /// The navigation names no URL, so a window that exists stays as it is.
    pub only_finds: bool,
}

impl Page {
    /// Goes to a URL in a target such as `""`, `_top`, `_blank` or a frame's name, as links, forms and `window.open`
    /// do. Gives the frame, unless it is refused or is a new window with no opener.
    pub(crate) fn navigate(
        &self,
        ctx: &Ctx<'_>,
        to: Destination,
        target: &str,
        new: NewWindow,
    ) -> Result<Option<Frame>> {
        let Some(frame) = self.find_target(target) else { return self.open_window(ctx, to, target, new) };
        if !new.only_finds {
            self.navigate_frame(ctx, &frame, to)?;
        }
        Ok(Some(frame))
    }

    pub(super) fn navigate_frame(&self, ctx: &Ctx<'_>, frame: &Frame, to: Destination) -> Result<()> {
        if self.is_alone() && !frame.page().is_some_and(|page| page.stays_for(&to)) {
            return Err(unsupported(ctx, "navigating a page that is in no browser"));
        }
        let is_inside = frame.lineage().any(|it| it == *self.frame());
        let is_own_top = *frame == self.frame().top() && self.allows(Sandbox::TOP_NAVIGATION);
        if is_inside
            || is_own_top
            || self.framed().sandbox == Sandbox::default()
            || frame.opener().as_ref() == Some(self.frame())
        {
            self.send_frame_to(frame, to);
        } else {
            warn(ctx, format!("A sandboxed frame may not send another frame to {}", to.url));
        }
        Ok(())
    }

    /// Says whether it has asked the browser.
    pub(super) fn send_frame_to(&self, frame: &Frame, mut to: Destination) -> bool {
        let shown = frame.page().filter(|page| !page.is_closed());
        if self.is_closed() || frame.is_closed() || shown.as_ref().is_some_and(|page| page.framed().is_leaving.get()) {
            return false;
        }
        let is_early = shown.as_ref().is_some_and(|page| !page.framed().has_loaded.get());
        to.replaces |= is_early && to.cause != Cause::Link;
        match shown.filter(|page| page.group() == self.group()) {
            page if to.url.scheme() == "javascript" => {
                page.filter(|page| self.reach(page)).inspect(|page| page.run_url(to.url));
            }
            Some(page) if page.stays_for(&to) => {
                let replaces = to.replaces || to.url == page.location();
                page.note_move(&to.url, None, replaces, true);
                page.arrive_within(to.url, None);
            }
            _ => {
                frame.ask_to_leave(self);
                to.base = Some(self.base_url());
                self.request(FrameRequest::Navigate(frame.id(), Box::new(to)));
                return true;
            }
        }
        false
    }

    /// Whether going there only moves to a fragment.
    fn stays_for(&self, to: &Destination) -> bool {
        let is_here = to.url[..Position::AfterQuery] == self.location()[..Position::AfterQuery];
        is_here && to.url.fragment().is_some() && to.body.is_none() && to.cause != Cause::Reload
    }

    /// Runs a `javascript:` URL. A string that it gives does not become the document.
    fn run_url(&self, url: Url) {
        self.post(move |page| {
            let source = percent_decode_str(&url[Position::BeforePath..]).decode_utf8_lossy();
            let Some(world) = page.world(World::Main).filter(|_| page.allows(Sandbox::SCRIPTS)) else { return };
            if world.run(|ctx| Ok(crate::Scope::of(ctx).eval_refusal.is_none())) == Some(true) {
                world.run_script(page.url(), &source);
            }
        });
    }

    /// Tells the browser of a new URL or state, and counts the entry at once, as `history.length` does.
    pub(super) fn note_move(&self, url: &Url, state: HistoryState, replaces: bool, is_fragment: bool) {
        if !replaces {
            self.frame().top().0.position.update(|position| {
                let index = (position.index + 1).min(MAX_ENTRIES - 1);
                HistoryPosition { index, length: index + 1 }
            });
        }
        self.request(FrameRequest::Moved { url: url.clone(), state, replaces, is_fragment });
    }

    /// Gives the URL that it had.
    pub(super) fn set_entry(&self, url: Url, state: HistoryState) -> Url {
        self.framed().state.replace(state);
        std::mem::replace(&mut self.agent().dom_mut().document_mut(self.document()).url, url)
    }

    pub(super) fn arrive_within(&self, url: Url, state: HistoryState) {
        let left = self.set_entry(url.clone(), state);
        self.fire_at_window(NewEvent::of(&POP_STATE_EVENT, "popstate").with_lazy("state", current_state));
        if left.fragment() != url.fragment() && left[..Position::AfterQuery] == url[..Position::AfterQuery] {
            let change = NewEvent::of(&HASH_CHANGE_EVENT, "hashchange");
            let change = change.with("oldURL", left.as_str()).with("newURL", url.as_str());
            self.post(|page| _ = page.fire_at_window(change));
        }
    }

    fn find_target(&self, target: &str) -> Option<Frame> {
        let own = self.frame();
        match &*target.to_ascii_lowercase() {
            "" | "_self" => Some(own.clone()),
            "_parent" => Some(own.parent().unwrap_or_else(|| own.clone())),
            "_top" => Some(own.top()),
            "_blank" => None,
            _ => {
                let top = own.top();
                let opened: Vec<_> = top.0.opened.borrow().iter().filter_map(|it| it.upgrade()).map(Frame).collect();
                let roots = [own.clone(), top.clone()].into_iter().chain(opened).chain(top.opener().map(|it| it.top()));
                let open = roots.filter(|root| !root.is_closed() && !root.0.is_closing.get());
                open.flat_map(|root| root.subtree()).find(|frame| frame.is_named(target))
            }
        }
    }

    fn open_window(&self, ctx: &Ctx<'_>, mut to: Destination, name: &str, new: NewWindow) -> Result<Option<Frame>> {
        if self.is_alone() {
            return Err(unsupported(ctx, "opening a window from a page that is in no browser"));
        }
        let is_trusted = self.origin().source().scheme().ends_with("-extension");
        if !self.allows(Sandbox::POPUPS) || !(is_trusted || self.has_user_activation(host(ctx).now())) {
            let reason = if self.allows(Sandbox::POPUPS) { "the user has not acted on it" } else { "it is sandboxed" };
            warn(ctx, format!("The page may not open a window for {}, because {reason}", to.url));
            return Ok(None);
        }
        let Some(embedder) = self.embedder() else { return Ok(None) };
        let stays_blank = to.url.as_str() == "about:blank";
        to.base = Some(self.base_url());
        let Some(mut document) = embedder.open_window(to, new.is_popup, new.has_opener) else { return Ok(None) };
        document.1.framing.base = Some(self.base_url());
        let frame = Frame::build(document.1.framing.frame, self.frame().family(), None);
        frame.0.opener.replace(Rc::downgrade(&self.frame().0));
        if !name.eq_ignore_ascii_case("_blank") {
            frame.0.name.replace(name.into());
        }
        self.frame().top().0.opened.borrow_mut().push(Rc::downgrade(&frame.0));
        embedder.open_initial(&frame, document, stays_blank);
        Ok(Some(frame))
    }
}

pub(super) fn warn(ctx: &Ctx<'_>, message: String) {
    host(ctx).log(Event::Warning { message });
}
