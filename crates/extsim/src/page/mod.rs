//! Runs one document: its loading, its own scripts, and the content scripts in its worlds.

mod content_scripts;
mod groups;
mod loading;

pub use groups::Groups;

use crate::context::Context;
use crate::hub::Hub;
use crate::simulation::Runner;
use extsim_browser::protocol::{DocumentReport, DocumentSource, Downstream, InjectedCode, Upstream};
use extsim_browser::{ContextId, InjectionId, Owner};
use extsim_package::{ContentScript, RunAt, World};
use extsim_web::{Embedder, Guest, GuestTask, Page, Scope};
use groups::GroupKey;
use loading::Stage;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

pub struct PageRunner {
    hub: Rc<Hub>,
    owner: Owner,
    page: Page,
    stage: Cell<Stage>,
    content_scripts: RefCell<Vec<ContentScript>>,
    waiting_for_idle: RefCell<Vec<(World, InjectionId, InjectedCode)>>,
    reported_title: RefCell<String>,
    /// One for each world that the page has made.
    contexts: RefCell<BTreeMap<World, Rc<Context>>>,
}

impl PageRunner {
    pub fn open(hub: &Rc<Hub>, owner: Owner, source: DocumentSource) -> Rc<PageRunner> {
        let DocumentSource { url, html, content_scripts } = source;
        hub.sources.remember(&url, &html);
        let key = match hub.connection(owner) {
            Some(connection) if !hub.browser.borrow().is_extension_url(&url) => GroupKey::Place(connection.place),
            _ => GroupKey::Extension,
        };
        let runner = Rc::new_cyclic(|runner: &Weak<PageRunner>| PageRunner {
            hub: hub.clone(),
            owner,
            page: Page::open(hub.groups.get(key, hub.limits), runner.clone(), url, &html),
            stage: Cell::new(Stage::Parsing),
            content_scripts: RefCell::new(content_scripts),
            waiting_for_idle: RefCell::default(),
            reported_title: RefCell::default(),
            contexts: RefCell::default(),
        });
        runner.run_content_scripts(RunAt::DocumentStart);
        runner.schedule_loading();
        runner
    }

    /// Makes the world if need be. `None` if a limit has ended the page's code.
    fn world(&self, world: World) -> Option<(Rc<Context>, Guest)> {
        self.page.world(world).and_then(|_| self.existing_world(world))
    }

    fn existing_world(&self, world: World) -> Option<(Rc<Context>, Guest)> {
        self.contexts.borrow().get(&world).cloned().zip(self.page.existing_world(world))
    }

    fn report(&self, report: DocumentReport) {
        self.hub.send(self.owner.main_world(), Upstream::Document(report));
    }

    fn report_title(&self) {
        let title = self.page.title();
        if self.reported_title.replace(title.clone()) != title {
            self.report(DocumentReport::Title(title));
        }
    }
}

impl Embedder for PageRunner {
    fn make_world(&self, page: &Page, world: World) -> Option<Guest> {
        let context = Context::new(&self.hub, ContextId { owner: self.owner, world }, page.url().clone());
        self.contexts.borrow_mut().insert(world, context.clone());
        let scope = context.restrict(Scope::window(page, world));
        context.adopt(Guest::new(page.group().engine(), context.clone(), scope))
    }

    fn resume_loading(&self) {
        self.schedule_loading();
    }
}

impl Runner for PageRunner {
    fn receive(&self, world: World, message: Downstream) {
        match message {
            Downstream::Inject(id, injection) if injection.is_immediate || self.stage.get() == Stage::Idle => {
                self.inject(world, id, injection.code);
            }
            Downstream::Inject(id, injection) => self.waiting_for_idle.borrow_mut().push((world, id, injection.code)),
            Downstream::Web(extsim_browser::web::Notice::Storage(change)) => self.page.fire_storage(change),
            Downstream::SetUrl(url) => self.page.set_location(url),
            message => match (self.existing_world(world), message.bounce()) {
                (Some((context, guest)), _) => context.deliver(&guest, message),
                (None, Some(answer)) => self.hub.send(ContextId { owner: self.owner, world }, answer),
                (None, None) => {}
            },
        }
        self.report_title();
    }

    fn run(&self, world: World, task: GuestTask) {
        if let Some(guest) = self.page.existing_world(world) {
            guest.run(task);
        }
        self.page.tidy();
        self.report_title();
    }

    fn continue_loading(&self) {
        self.load_further();
    }

    fn is_dead(&self) -> bool {
        self.page.group().is_dead()
    }
}

impl Drop for PageRunner {
    fn drop(&mut self) {
        self.page.close();
    }
}
