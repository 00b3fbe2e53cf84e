//! Runs one document: its loading, its own scripts, and the content scripts in its worlds.

use crate::Event;
use crate::context::Context;
use crate::hub::{Hub, Task};
use crate::simulation::Runner;
use extsim_browser::protocol::{DocumentReport, DocumentSource, Downstream, InjectedCode, Upstream};
use extsim_browser::{ContextId, Due, InjectionId, Owner};
use extsim_package::{ContentScript, RunAt, World};
use extsim_realm::Engine;
use extsim_web::chrome::Link;
use extsim_web::{Guest, GuestTask, Host, Page, PageScript, Scope};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Parsing,
    Parsed,
    Loaded,
    Idle,
}

pub struct PageRunner {
    hub: Rc<Hub>,
    owner: Owner,
    page: Page,
    stage: Stage,
    content_scripts: Vec<ContentScript>,
    waiting_for_idle: Vec<(World, InjectionId, InjectedCode)>,
    reported_title: String,
    /// The engine and each world are made on first use, so a page without scripts costs almost nothing.
    engine: OnceCell<Engine>,
    worlds: BTreeMap<World, (Rc<Context>, Guest)>,
}

impl PageRunner {
    pub fn open(
        hub: &Rc<Hub>,
        owner: Owner,
        DocumentSource { url, html, content_scripts }: DocumentSource,
    ) -> PageRunner {
        hub.sources.remember(&url, &html);
        let mut runner = PageRunner {
            hub: hub.clone(),
            owner,
            page: Page::new(url, &html),
            stage: Stage::Parsing,
            content_scripts,
            waiting_for_idle: Vec::new(),
            reported_title: String::new(),
            engine: OnceCell::new(),
            worlds: BTreeMap::new(),
        };
        runner.run_content_scripts(RunAt::DocumentStart);
        runner.schedule_loading();
        runner
    }

    /// `None` if a limit has ended the page's code.
    fn world(&mut self, world: World) -> Option<(Rc<Context>, Guest)> {
        if !self.worlds.contains_key(&world) && !self.is_dead() {
            let context = Context::new(&self.hub, ContextId { owner: self.owner, world }, self.page.url().clone());
            let engine = self.engine.get_or_init(|| Engine::new(self.hub.limits));
            let scope = context.restrict(Scope::window(&self.page, world));
            let guest = context.adopt(Guest::new(engine, context.clone(), scope))?;
            self.worlds.insert(world, (context, guest));
        }
        self.worlds.get(&world).cloned()
    }

    fn report(&self, report: DocumentReport) {
        self.hub.send(self.owner.main_world(), Upstream::Document(report));
    }

    fn report_title(&mut self) {
        let title = self.page.title();
        if title != self.reported_title {
            self.reported_title.clone_from(&title);
            self.report(DocumentReport::Title(title));
        }
    }

    fn schedule_loading(&self) {
        if let Some(connection) = self.hub.connection(self.owner) {
            let lane = format!("{} parser", connection.place);
            self.hub.schedule(Due::At(self.hub.now()), &lane, "load", Task::Load(self.owner));
        }
    }

    fn run_page_script(&mut self, PageScript { url, inline, is_module, .. }: PageScript) {
        let Some((context, guest)) = self.world(World::Main) else { return };
        let source = match (&inline, context.script_directive()) {
            (Some(_), Some(directive)) => {
                Err(format!("the content security policy ({directive}) refuses inline scripts"))
            }
            (Some(text), None) => Ok(text.as_str().into()),
            (None, _) => context.load_script(&url, is_module),
        };
        match source {
            Ok(source) if !is_module => guest.run_script(&url, &source),
            Ok(source) if inline.is_some() => guest.run_inline_module(&url, &source),
            Ok(_) => guest.run_module(&url),
            Err(reason) => {
                context.report_unloaded_script(&url, &reason);
                false
            }
        };
    }

    fn run_content_scripts(&mut self, moment: RunAt) {
        let due: Vec<_> = self.content_scripts.extract_if(.., |script| script.run_at == moment).collect();
        for script in due.iter().filter(|script| !script.js.is_empty()) {
            let Some((context, guest)) = self.world(script.world) else { return };
            for (url, source) in self.read_files(&context, &script.js) {
                guest.run_script(&url, &source);
            }
        }
    }

    fn inject(&mut self, world: World, id: InjectionId, code: InjectedCode) {
        let Some((context, guest)) = self.world(world) else { return };
        let scripts = match code {
            InjectedCode::Files(paths) => self.read_files(&context, &paths),
            InjectedCode::Expression(source) => {
                let source = Arc::from(source);
                vec![(self.hub.sources.name_injected(&self.hub.extension, &source), source)]
            }
        };
        guest.inject(&scripts, move |result| context.send(Upstream::Document(DocumentReport::Injected(id, result))));
    }

    /// The browser reads content scripts itself, so they need not be accessible to the page.
    fn read_files(&self, context: &Context, paths: &[String]) -> Vec<(Url, Arc<str>)> {
        let read = |path: &String| {
            let url = self.hub.extension.url(path);
            let text = self.hub.extension.files().text(path);
            let text = text.map_err(|error| context.log(Event::Warning { message: error.to_string() })).ok()?;
            self.hub.sources.remember(&url, &text);
            Some((url, text))
        };
        paths.iter().filter_map(read).collect()
    }
}

impl Runner for PageRunner {
    fn receive(&mut self, world: World, message: Downstream) {
        match message {
            Downstream::Inject(id, injection) if injection.is_immediate || self.stage == Stage::Idle => {
                self.inject(world, id, injection.code);
            }
            Downstream::Inject(id, injection) => self.waiting_for_idle.push((world, id, injection.code)),
            Downstream::SetUrl(url) => self.page.set_location(url),
            message => match (self.worlds.get(&world), message.bounce()) {
                (Some((context, guest)), _) => context.deliver(guest, message),
                (None, Some(answer)) => self.hub.send(ContextId { owner: self.owner, world }, answer),
                (None, None) => {}
            },
        }
        self.report_title();
    }

    fn run(&mut self, world: World, task: GuestTask) {
        if let Some((_, guest)) = self.worlds.get(&world) {
            guest.run(task);
        }
        self.page.tidy();
        self.report_title();
    }

    fn continue_loading(&mut self) {
        match self.stage {
            Stage::Parsing => match self.page.next_script() {
                Some(script) => self.run_page_script(script),
                None => {
                    self.page.fire_dom_content_loaded();
                    self.run_content_scripts(RunAt::DocumentEnd);
                    self.report_title();
                    self.report(DocumentReport::Parsed { has_child_frames: self.page.has_child_frames() });
                    self.stage = Stage::Parsed;
                }
            },
            Stage::Parsed => {
                self.page.fire_load();
                self.stage = Stage::Loaded;
            }
            // The browser hears of the load only now, so that a tab that is `complete` has its content scripts.
            Stage::Loaded | Stage::Idle => {
                self.stage = Stage::Idle;
                for (world, id, code) in std::mem::take(&mut self.waiting_for_idle) {
                    self.inject(world, id, code);
                }
                self.run_content_scripts(RunAt::DocumentIdle);
                self.report_title();
                return self.report(DocumentReport::Loaded);
            }
        }
        self.report_title();
        self.schedule_loading();
    }

    fn is_dead(&self) -> bool {
        self.engine.get().is_some_and(|engine| engine.death().is_some())
    }
}
