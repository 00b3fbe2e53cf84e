//! Gives each connected `<iframe>` a frame, and loads what its attributes name.

use super::{Frame, Page};
use crate::dom::Agent;
use crate::event::NewEvent;
use extsim_browser::frames::{Cause, Destination, FrameId, FrameRequest, Sandbox};
use extsim_browser::net::parse_url;
use extsim_dom::{Change, Dom, NodeId};
use rquickjs::{Ctx, Result};
use std::collections::BTreeSet;
use url::Url;

pub fn react(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    let mut inserted = BTreeSet::new();
    for change in changes {
        match *change {
            Change::Inserted { node, parent, is_connected: true } => {
                // The walk of its parent has seen it.
                let is_seen = inserted.contains(&parent);
                inserted.insert(node);
                if let Some(page) = agent.page_of(node).filter(|_| !is_seen) {
                    page.on_inserted(node);
                }
            }
            Change::Removed { node, parent, was_connected: true, .. } => {
                inserted.clear();
                agent.page_of(parent).inspect(|page| page.on_removed(node));
            }
            Change::Attribute { element, ref name, .. }
                if matches!(&*name.local, "src" | "srcdoc" | "sandbox" | "name") =>
            {
                agent.page_of(element).inspect(|page| page.on_attribute(element, &name.local));
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_frame_element(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.html_name(node), "iframe" | "frame")
}

impl Page {
    pub(crate) fn frame_of(&self, element: NodeId) -> Option<Frame> {
        let has_it = |frame: &&Frame| frame.0.container.as_ref().is_some_and(|(_, it)| *it == element);
        self.framed().children.borrow().iter().find(has_it).cloned()
    }

    fn on_inserted(&self, root: NodeId) {
        let dom = self.agent().dom();
        let all = dom.composed_subtree(root).inspect(|&node| self.note_name(&dom, node));
        let elements: Vec<_> = all.filter(|&node| is_frame_element(&dom, node)).collect();
        drop(dom);
        for element in elements {
            let is_here =
                self.agent().dom().is_connected(element) && self.agent().page_of(element).as_ref() == Some(self);
            if is_here && self.frame_of(element).is_none() {
                self.attach(element);
            }
        }
    }

    fn on_removed(&self, root: NodeId) {
        for frame in self.frame().children() {
            let Some((_, element)) = frame.container() else { continue };
            let dom = self.agent().dom();
            if !dom.is_connected(element) || dom.composed_lineage(element).any(|node| node == root) {
                drop(dom);
                self.framed().children.borrow_mut().retain(|child| *child != frame);
                frame.remove_from(self);
                self.request(FrameRequest::Remove(frame.id()));
            }
        }
    }

    fn on_attribute(&self, element: NodeId, name: &str) {
        self.note_name(&self.agent().dom(), element);
        let Some(frame) = self.frame_of(element) else { return };
        match name {
            "name" => {}
            "sandbox" => self.request(FrameRequest::SetSandbox(frame.id(), self.sandbox_of(element))),
            "src" if self.agent().dom().has_attribute(element, "srcdoc") => {}
            _ => self.load_child(&frame, self.destination_of(element)),
        }
    }

    fn attach(&self, element: NodeId) {
        let Some(embedder) = self.embedder().filter(|_| !self.framed().is_leaving.get()) else { return };
        let to = self.destination_of(element);
        let stays_blank = to.url.as_str() == "about:blank" || to.url.scheme() == "javascript";
        let Some(mut document) = embedder.attach_frame(self.sandbox_of(element), stays_blank) else { return };
        document.1.framing.base = Some(self.base_url());
        document.1.framing.position = self.frame().top().0.position.get();
        let frame = Frame::build(document.1.framing.frame, self.frame().family(), Some((self.downgrade(), element)));
        frame.0.name.replace(self.agent().dom().attribute(element, "name").unwrap_or_default().into());
        self.framed().children.borrow_mut().push(frame.clone());
        embedder.open_initial(&frame, document, stays_blank);
        if to.url.scheme() != "about" || !stays_blank {
            self.load_child(&frame, to);
        }
        if stays_blank && !frame.is_closed() {
            self.fire_at(element, NewEvent::new("load"));
        }
    }

    fn sandbox_of(&self, element: NodeId) -> Sandbox {
        self.agent().dom().attribute(element, "sandbox").map(Sandbox::parse).unwrap_or_default()
    }

    fn destination_of(&self, element: NodeId) -> Destination {
        let dom = self.agent().dom();
        let srcdoc = dom.attribute(element, "srcdoc");
        let src = dom.attribute(element, "src").filter(|src| srcdoc.is_none() && !src.trim_ascii().is_empty());
        let url = src.and_then(|src| parse_url(src, Some(&dom.base_url(element)))).unwrap_or_else(|| {
            Url::parse(if srcdoc.is_some() { "about:srcdoc" } else { "about:blank" }).expect("a valid URL")
        });
        let mut to = Destination::new(url, Cause::Script);
        to.srcdoc = srcdoc.map(Into::into);
        to.hides_referrer = dom.attribute(element, "referrerpolicy") == Some("no-referrer");
        to
    }

    fn load_child(&self, frame: &Frame, mut to: Destination) {
        let ticket = frame.0.ticket.get() + 1;
        to.cause = Cause::Element(ticket);
        if self.send_frame_to(frame, to) && !frame.is_closed() {
            frame.0.ticket.set(ticket);
            frame.0.loading.replace(Some(self.delay_load()));
        }
    }

    pub(super) fn on_child_loaded(&self, id: FrameId, ticket: u32, has_new_document: bool) {
        let is_it = |child: &Frame| child.id() == id && child.0.ticket.get() == ticket;
        let Some(frame) = self.frame().children().into_iter().find(is_it) else { return };
        let (page, _delay) = (frame.page(), frame.0.loading.take());
        if let Some((_, element)) = frame.container().filter(|_| has_new_document) {
            self.fire_at(element, NewEvent::new("load"));
            page.inspect(|page| page.framed().has_loaded.set(true));
        }
    }
}
