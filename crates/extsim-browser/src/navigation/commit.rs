//! How what has loaded becomes a frame's document, and how a document moves within itself.

use super::history::Item;
use super::{Arrival, Load, Milestone, Step, Transition, is_same_page};
use crate::api::Change;
use crate::contexts::Context;
use crate::documents::{Content, Document};
use crate::frames::{FrameId, FrameNotice, HistoryState, Origin, Replaced, Sandbox};
use crate::protocol::{DocumentSource, Downstream};
use crate::{Browser, DocumentId, Owner, Place};
use extsim_kernel::Event;
use url::Url;

impl Browser {
    pub(crate) fn commit(&mut self, frame: FrameId, load: &Load, arrival: Arrival) {
        let (address, title) = (arrival.address.clone(), arrival.title.clone());
        let transition = Transition::of(frame, load, arrival.is_redirected);
        let error = if let Content::ErrorPage(error) = &arrival.content { Some(error.clone()) } else { None };
        let previous = self.shown_in(frame).map(|it| (it.id, it.is_initial));
        self.log(frame.name(), Event::Navigation { url: arrival.url.to_string() });
        if frame.is_top() {
            self.review_active_tab(frame.place, &arrival.url);
        }

        let (id, mut source) = self.place_document(frame, load, arrival, true);
        self.finish_page_request(frame, id);
        let step = if previous.is_some_and(|(_, is_initial)| is_initial) { Step::Replace } else { load.step };
        let is_new_url = self.record_commit(id, address, step, load.item.is_some(), false) || previous.is_none();
        source.framing.position = self.history_mut(frame.place).map(|it| it.position()).unwrap_or_default();
        source.framing.replaces = previous.map(|(left, _)| {
            let owner = Owner::Document(left);
            Replaced { owner, is_cached: self.entered_back_forward_cache(owner) }
        });
        self.send(Owner::Document(id).main_world(), Downstream::OpenDocument(Box::new(source)));
        if let Some((previous, _)) = previous {
            self.close_document(previous);
        }
        self.frames.by_id.entry(frame).and_modify(|frame| frame.owes_load = true);

        self.document_mut(id).load_error.clone_from(&error);
        let milestone = error.map_or(Milestone::Committed(transition), Milestone::Failed);
        self.announce(Change::Navigation { document: id, milestone });
        if let (Place::Tab(tab), true) = (frame.place, frame.is_top()) {
            self.announce(Change::Committed(id));
            self.announce(Change::TabNavigated { tab, is_new_url });
            if let Some(title) = title {
                self.set_tab_title(tab, &title);
            }
        }
    }

    /// The `about:blank` that a new frame has at once. Only one that stays there is a load, with content scripts.
    pub(crate) fn show_initial_document(
        &mut self,
        frame: FrameId,
        creator: DocumentId,
        stays_blank: bool,
    ) -> (Owner, DocumentSource) {
        let url = Url::parse("about:blank").expect("a valid URL");
        let initiator = self.document(creator).map(Document::as_initiator);
        let load = Load { initiator, ..Load::by_browser(url.clone(), Step::Replace) };
        let arrival = Arrival::of(url.clone(), Content::Html("".into()));
        let (id, source) = self.place_document(frame, &load, arrival, stays_blank);
        let document = self.document_mut(id);
        (document.is_initial, document.is_loaded) = (true, !stays_blank);
        if stays_blank {
            if !frame.is_top() {
                self.announce(Change::NavigationStarted { frame, url: url.clone() });
            }
            self.record_commit(id, url, Step::Replace, false, false);
            let milestone = Milestone::Committed(Transition::of(frame, &load, false));
            self.announce(Change::Navigation { document: id, milestone });
        }
        (Owner::Document(id), source)
    }

    /// Makes a document and puts it in its frame. One that is not `for_good` gets none of the extension's code.
    fn place_document(
        &mut self,
        frame: FrameId,
        load: &Load,
        Arrival { url, content, sandbox, script_directives, status, .. }: Arrival,
        for_good: bool,
    ) -> (DocumentId, DocumentSource) {
        let (html, is_error_page) = if let Content::Html(html) = content { (html, false) } else { ("".into(), true) };
        let parent = self.parent_of(frame);
        let inherited = parent.map(|it| it.sandbox).unwrap_or_default().and(self.sandbox_of_frame(frame));
        let sandbox = if is_error_page { Sandbox::SAME_ORIGIN } else { sandbox.and(inherited) };
        let is_blocked =
            parent.is_none() && url.has_host() && self.content_setting("javascript", &url, &url) == "block";
        let sandbox = if is_blocked { sandbox.and(Sandbox::SCRIPTS) } else { sandbox };
        let initiator = load.initiator.as_ref().map(|(origin, _)| origin);
        let creator = initiator.or(load.item.as_ref().map(|item| &item.origin)).cloned();
        let (parent, parent_frame) = (parent.map(|it| it.id), parent.map(|it| it.frame));
        let window = self.window_of_view(frame.place);

        let (id, mut source) = self.add_document(frame, url.clone(), html);
        let framing = &mut source.framing;
        framing.origin = Origin::new(id, &url, creator.as_ref(), sandbox);
        framing.referrer = load.referrer_for(&url);
        framing.script_directives = script_directives;
        framing.base = load.to.base.clone().filter(|_| url.scheme() == "about");
        framing.state = load.item.as_ref().and_then(|item| item.state.clone());
        (framing.sandbox, framing.is_visible) = (sandbox, self.is_visible(frame.place));

        let document = self.document_mut(id);
        (document.parent, document.parent_frame, document.window) = (parent, parent_frame, window);
        (document.origin, document.sandbox) = (framing.origin.clone(), sandbox);
        document.status = status;
        (document.is_error_page, document.is_visible) = (is_error_page, framing.is_visible);
        document.item = match &load.item {
            Some(item) => Item { url, ..item.clone() },
            None => Item { srcdoc: load.to.srcdoc.clone(), ..Item::first(id, framing, url) },
        };
        if let Some((shown, _)) = self.frame_mut(frame) {
            *shown = Some(id);
        }
        let document = self.document(id).expect("it was just added");
        if for_good && !is_error_page {
            source.content_scripts = self.content_scripts_for(document);
            source.user_scripts = self.user_scripts_for(document);
            if self.is_own_page(document) {
                self.contexts.push(Context::of_page(id, frame.place));
            }
        }
        (id, source)
    }

    /// A window that a sandboxed page opens is sandboxed too.
    fn sandbox_of_frame(&self, frame: FrameId) -> Sandbox {
        match frame.place {
            Place::Tab(tab) if frame.is_top() => self.strip.tabs.get(&tab).map(|tab| tab.sandbox),
            _ => self.frames.by_id.get(&frame).map(|frame| frame.sandbox),
        }
        .unwrap_or_default()
    }

    /// Moves a document to a fragment or to another of its entries, and tells it so.
    pub(super) fn commit_within(&mut self, frame: FrameId, id: DocumentId, load: Load) {
        // A limit may have ended the document in the meantime.
        let Some(document) = self.document(id) else { return self.start_load(frame, load) };
        let (url, transition) = (load.to.url.clone(), Transition::of(frame, &load, false));
        let is_fragment = url != document.url && is_same_page(&url, &document.url);
        let item = load.item.clone().unwrap_or_else(|| document.item.next(url.clone(), None));
        let step = if load.step == Step::Push && url == document.url { Step::Replace } else { load.step };
        let state = item.state.clone();
        self.move_within(id, item, step, load.item.is_some(), is_fragment, transition);
        let position = self.history_mut(frame.place).map(|it| it.position()).unwrap_or_default();
        self.tell_page(id, FrameNotice::Moved { url, state, position });
        self.settle_frame(frame);
    }

    pub(crate) fn on_moved(
        &mut self,
        id: DocumentId,
        url: Url,
        state: HistoryState,
        replaces: bool,
        is_fragment: bool,
    ) {
        let Some(document) = self.document(id).filter(|document| document.is_open) else { return };
        let step = if replaces { Step::Replace } else { Step::Push };
        let load = Load::by_browser(url.clone(), step);
        let transition = Transition::of(document.frame_id(), &load, false);
        self.move_within(id, document.item.next(url, state), step, false, is_fragment, transition);
    }

    fn move_within(
        &mut self,
        id: DocumentId,
        item: Item,
        step: Step,
        returns: bool,
        is_fragment: bool,
        how: Transition,
    ) {
        let document = self.document_mut(id);
        let (frame, url) = (document.frame_id(), item.url.clone());
        (document.url, document.item) = (url.clone(), item);
        let is_new_url = self.record_commit(id, url, step, returns, true);
        let milestone = if is_fragment { Milestone::FragmentUpdated(how) } else { Milestone::StateUpdated(how) };
        self.announce(Change::Navigation { document: id, milestone });
        if let (Place::Tab(tab), true) = (frame.place, frame.is_top()) {
            self.announce(Change::TabNavigated { tab, is_new_url });
            self.announce_if_complete(tab);
        }
    }

    /// Puts a document in its place's history, and says whether the address has changed. A child frame that `returns`
    /// to an entry only follows the history, which has moved already.
    fn record_commit(&mut self, id: DocumentId, address: Url, step: Step, returns: bool, is_within: bool) -> bool {
        let document = self.document_mut(id);
        let (frame, item) = (document.frame_id(), document.item.clone());
        let Some(history) = self.history_mut(frame.place).filter(|_| frame.is_top() || !returns) else { return false };
        let left = history.current().cloned();
        if frame.is_top() && !is_within {
            history.commit(step, address.clone());
        } else {
            history.commit_within(step, frame.is_top().then(|| address.clone()));
        }
        history.set_item(frame.number, item, step == Step::Replace);
        left.is_none_or(|entry| entry.url != address)
    }
}
