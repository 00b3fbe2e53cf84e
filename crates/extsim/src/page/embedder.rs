//! What a page asks of the simulation.

use super::PageRunner;
use crate::context::Context;
use crate::simulation::Runner;
use crate::task::Task;
use extsim_browser::frames::{Destination, Sandbox};
use extsim_browser::protocol::{DocumentReport, Upstream};
use extsim_browser::{ContextId, Due};
use extsim_package::World;
use extsim_web::{Embedder, Frame, Guest, InitialDocument, Page, Scope};
use serde_json::Value;

impl Embedder for PageRunner {
    fn make_world(&self, page: &Page, world: World) -> Option<Guest> {
        let context = Context::new(&self.hub, ContextId { owner: self.owner, world }, page.origin().source().clone());
        self.contexts.borrow_mut().insert(world, context.clone());
        let scope = context.restrict(Scope::window(page, world));
        let guest = context.adopt(Guest::new(page.group().engine(), context.clone(), scope))?;
        // An orphan has reached into this frame from another.
        if matches!(world, World::Isolated | World::Renewed(_)) && world != self.present(World::Isolated) {
            guest.run(extsim_web::chrome::invalidate);
        }
        Some(guest)
    }

    fn resume_loading(&self) {
        self.schedule_loading();
    }

    fn report(&self, report: DocumentReport) {
        self.hub.send(self.owner.main_world(), Upstream::Document(report));
    }

    fn post(&self, work: Box<dyn FnOnce()>) {
        if let Some(connection) = self.hub.connection(self.owner) {
            let lane = format!("{} window", connection.place);
            self.hub.schedule(Due::At(self.hub.now()), &lane, "task", Task::Page { owner: self.owner, work });
        }
    }

    fn attach_frame(&self, sandbox: Sandbox, stays_blank: bool) -> Option<InitialDocument> {
        let parent = self.owner.main_world().document()?;
        self.hub.ask_browser(|browser, now| browser.attach_frame(now, parent, sandbox, stays_blank))
    }

    fn open_window(&self, to: Destination, is_popup: bool, has_opener: bool) -> Option<InitialDocument> {
        let opener = self.owner.main_world().document()?;
        self.hub.ask_browser(|browser, now| browser.open_window_for_page(now, opener, to, is_popup, has_opener))
    }

    fn open_initial(&self, frame: &Frame, (owner, source): InitialDocument, stays_blank: bool) {
        self.hub.frames.add(frame);
        PageRunner::create(&self.hub, owner, frame.clone(), source).load_at_once(stays_blank);
    }

    fn disconnect(&self) {
        self.hub.close(self.owner);
    }

    fn views(&self, filter: &Value) -> Vec<Frame> {
        self.hub.browser.borrow().views(filter).into_iter().filter_map(|id| self.hub.frames.get(id)).collect()
    }
}
