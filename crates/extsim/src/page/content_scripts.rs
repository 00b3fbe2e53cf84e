//! The extension's scripts in a page: declared, registered and injected.

use super::PageRunner;
use crate::Event;
use crate::context::Context;
use crate::simulation::Runner;
use extsim_browser::InjectionId;
use extsim_browser::api::StyleSheet;
use extsim_browser::protocol::{DocumentReport, Script, Upstream};
use extsim_package::{RunAt, World};
use extsim_web::Host;
use extsim_web::chrome::Link;
use std::sync::Arc;
use url::Url;

impl PageRunner {
    pub(super) fn run_content_scripts(&self, moment: RunAt) {
        if moment == RunAt::DocumentStart {
            self.read_declared_sheets();
        }
        let mut due = Vec::<(World, Vec<Script>)>::new();
        for script in self.content_scripts.borrow_mut().extract_if(.., |script| script.run_at == moment) {
            due.push((script.world, script.js.into_iter().map(Script::File).collect()));
        }
        due.extend(
            self.user_scripts.borrow_mut().extract_if(.., |it| it.run_at == moment).map(|it| (it.world, it.scripts)),
        );
        for (world, scripts) in due.into_iter().filter(|(_, scripts)| !scripts.is_empty()) {
            let Some((context, guest)) = self.world(world) else { return };
            for (url, source) in self.read(&context, scripts) {
                guest.run_script(&url, &source);
            }
        }
    }

    /// Cuts the running content scripts off from the extension, and drops those that have yet to run.
    pub(super) fn orphan_content_scripts(&self) {
        self.content_scripts.take();
        self.user_scripts.take();
        self.waiting_for_idle.take();
        let mut worlds: Vec<_> = self.contexts.borrow().keys().copied().collect();
        worlds.retain(|world| world.is_for_user_scripts() || *world == self.present(World::Isolated));
        for guest in worlds.into_iter().filter_map(|world| self.page.existing_world(world)) {
            guest.run(extsim_web::chrome::invalidate);
        }
        self.unloads.update(|count| count + 1);
        self.hub.send(self.owner.main_world(), Upstream::Orphaned);
    }

    /// A content script's CSS applies from the start, whenever its scripts run.
    fn read_declared_sheets(&self) {
        let extension = self.hub.extension();
        let read = |path: &String| {
            let text = extension.messages().localize(&extension.files().text(path).ok()?);
            Some(StyleSheet::of_content_script(path, &text))
        };
        self.declared_sheets
            .replace(self.content_scripts.borrow().iter().flat_map(|it| &it.css).filter_map(read).collect());
        self.apply_sheets(&[]);
    }

    pub(super) fn apply_sheets(&self, inserted: &[StyleSheet]) {
        self.page.set_injected_sheets(&[&self.declared_sheets.borrow()[..], inserted].concat());
    }

    pub(super) fn inject(&self, world: World, id: InjectionId, scripts: Vec<Script>) {
        let Some((context, guest)) = self.world(world) else { return };
        let scripts = self.read(&context, scripts);
        guest.inject(&scripts, move |result| context.send(Upstream::Document(DocumentReport::Injected(id, result))));
    }

    /// The browser reads content scripts itself, so they need not be accessible to the page.
    fn read(&self, context: &Context, scripts: Vec<Script>) -> Vec<(Url, Arc<str>)> {
        let extension = self.hub.extension();
        let read = |script| match script {
            Script::Text(text) => Some((self.hub.sources.name_injected(&extension, &text), text)),
            Script::File(path) => {
                let (url, text) = (extension.url(&path), extension.files().text(&path));
                let text = text.map_err(|error| context.log(Event::Warning { message: error.to_string() })).ok()?;
                let text = self.hub.admit_script(&url, text);
                Some((url, text))
            }
        };
        scripts.into_iter().filter_map(read).collect()
    }
}
