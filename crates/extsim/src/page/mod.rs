//! Runs one document: its loading, its own scripts, and the content scripts in its worlds.

mod content_scripts;
mod embedder;
mod frames;
mod groups;
mod loading;

pub use frames::Frames;
pub use groups::Groups;

use crate::context::Context;
use crate::hub::Hub;
use crate::simulation::Runner;
use extsim_browser::frames::Replaced;
use extsim_browser::protocol::Role;
use extsim_browser::protocol::{DocumentReport, DocumentSource, Downstream, Script, UserScript};
use extsim_browser::{ContextId, InjectionId, Owner};
use extsim_package::{ContentScript, RunAt, World};
use extsim_web::{Embedder, Frame, Guest, GuestTask, Page};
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
    /// How many times the extension has been unloaded, as far as this document has heard.
    unloads: Cell<u32>,
    content_scripts: RefCell<Vec<ContentScript>>,
    user_scripts: RefCell<Vec<UserScript>>,
    waiting_for_idle: RefCell<Vec<(World, InjectionId, Vec<Script>)>>,
    /// The CSS of its content scripts.
    declared_sheets: RefCell<Vec<extsim_browser::api::StyleSheet>>,
    reported_title: RefCell<String>,
    /// One for each world that the page has made.
    contexts: RefCell<BTreeMap<World, Rc<Context>>>,
}

impl PageRunner {
    /// Puts a document in its frame, in place of the one before it, and starts its loading.
    pub fn open(hub: &Rc<Hub>, owner: Owner, source: DocumentSource) {
        if let Some(Replaced { owner, is_cached }) = source.framing.replaces {
            hub.runner(owner).inspect(|runner| runner.make_way(is_cached));
            hub.close(owner);
        }
        let Some(frame) = hub.frames.for_document(source.framing.frame) else { return hub.close(owner) };
        let runner = PageRunner::create(hub, owner, frame, source);
        runner.run_content_scripts(RunAt::DocumentStart);
        runner.schedule_loading();
    }

    fn create(hub: &Rc<Hub>, owner: Owner, frame: Frame, mut source: DocumentSource) -> Rc<PageRunner> {
        if !hub.browser.borrow().is_installed() {
            source.content_scripts.clear();
        }
        hub.sources.remember(&hub.extension(), &source.url, &source.html);
        let is_own = hub.browser.borrow().role(owner.main_world()) != Role::WebPage;
        let key = if is_own { GroupKey::Extension } else { GroupKey::Family(frame.family()) };
        let unloads = Cell::new(hub.browser.borrow().unloads_before(owner));
        let runner = Rc::new_cyclic(|runner: &Weak<PageRunner>| PageRunner {
            hub: hub.clone(),
            owner,
            page: Page::open(hub.groups.get(key, hub.limits), runner.clone(), frame, &source),
            stage: Cell::new(Stage::Parsing),
            unloads,
            content_scripts: RefCell::new(source.content_scripts),
            user_scripts: RefCell::new(source.user_scripts),
            waiting_for_idle: RefCell::default(),
            declared_sheets: RefCell::default(),
            reported_title: RefCell::default(),
            contexts: RefCell::default(),
        });
        hub.runners.borrow_mut().insert(owner, runner.clone());
        runner
    }

    /// Makes the world if need be. `None` if a limit has ended the page's code.
    fn world(&self, world: World) -> Option<(Rc<Context>, Guest)> {
        let world = self.present(world);
        self.page.world(world).and_then(|_| self.existing_world(world))
    }

    fn existing_world(&self, world: World) -> Option<(Rc<Context>, Guest)> {
        self.contexts.borrow().get(&world).cloned().zip(self.page.existing_world(world))
    }

    fn report_title(&self) {
        if !self.page.frame().id().is_top() {
            return;
        }
        let title = self.page.title();
        if self.reported_title.replace(title.clone()) != title {
            self.report(DocumentReport::Title(title));
        }
    }
}

impl Runner for PageRunner {
    fn receive(&self, world: World, message: Downstream) {
        match message {
            Downstream::StyleSheets(inserted) => self.apply_sheets(&inserted),
            Downstream::Inject(id, injection) if injection.is_immediate || self.stage.get() == Stage::Idle => {
                self.inject(world, id, injection.scripts);
            }
            Downstream::Inject(id, injection) => {
                self.waiting_for_idle.borrow_mut().push((world, id, injection.scripts))
            }
            Downstream::Web(extsim_browser::web::Notice::Storage(change)) => self.page.fire_storage(change),
            Downstream::Web(extsim_browser::web::Notice::Online(is_online)) => self.page.fire_connection(is_online),
            Downstream::Orphan => self.orphan_content_scripts(),
            Downstream::Frame(notice) => self.page.receive(notice),
            // Web APIs go on working for an orphan.
            Downstream::Web(_) => {
                self.existing_world(world).inspect(|(context, guest)| context.deliver(guest, message));
            }
            message => match (self.existing_world(self.present(world)), message.bounce()) {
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

    fn run_outside_worlds(&self, work: Box<dyn FnOnce()>) {
        work();
        self.report_title();
    }

    fn make_way(&self, is_cached: bool) {
        self.page.make_way(is_cached);
    }

    fn end(&self) {
        self.page.end_with_frame();
    }

    fn page(&self) -> Option<&Page> {
        Some(&self.page)
    }

    fn present(&self, world: World) -> World {
        match (world, self.unloads.get()) {
            (World::Isolated, unloads @ 1..) => World::Renewed(unloads),
            _ => world,
        }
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
