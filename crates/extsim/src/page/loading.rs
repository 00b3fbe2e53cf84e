//! The steps of a document's loading, each of which is a task.

use super::PageRunner;
use crate::task::Task;
use extsim_browser::Due;
use extsim_browser::protocol::DocumentReport;
use extsim_package::RunAt;
use extsim_web::Embedder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Parsing,
    Parsed,
    Loaded,
    Idle,
}

impl PageRunner {
    pub(super) fn schedule_loading(&self) {
        if let Some(connection) = self.hub.connection(self.owner) {
            let lane = format!("{} parser", connection.place);
            self.hub.schedule(Due::At(self.hub.now()), &lane, "load", Task::Load(self.owner));
        }
    }

    pub(super) fn load_further(&self) {
        match self.stage.get() {
            Stage::Parsing if self.page.parse_further() => {}
            Stage::Parsing => self.finish_parsing(),
            Stage::Parsed if self.page.wait_for_load_delays() => return,
            Stage::Parsed => {
                self.page.fire_load();
                self.stage.set(Stage::Loaded);
            }
            Stage::Loaded => return self.finish_loading(),
            Stage::Idle => return,
        }
        self.report_title();
        self.schedule_loading();
    }

    /// For a frame's first `about:blank`. If it `stays_blank`, it becomes idle in a later task.
    pub(super) fn load_at_once(&self, stays_blank: bool) {
        self.run_content_scripts(RunAt::DocumentStart);
        while self.page.parse_further() {}
        self.finish_parsing();
        self.page.fire_load();
        self.stage.set(if stays_blank { Stage::Loaded } else { Stage::Idle });
        self.schedule_loading();
    }

    fn finish_parsing(&self) {
        self.page.fire_dom_content_loaded();
        self.run_content_scripts(RunAt::DocumentEnd);
        self.report_title();
        self.report(DocumentReport::Parsed);
        self.stage.set(Stage::Parsed);
    }

    /// The browser hears of the load only now, so that a tab that is `complete` has its content scripts.
    fn finish_loading(&self) {
        self.stage.set(Stage::Idle);
        for (world, id, code) in self.waiting_for_idle.take() {
            self.inject(world, id, code);
        }
        self.run_content_scripts(RunAt::DocumentIdle);
        self.report_title();
        self.report(DocumentReport::Loaded);
    }
}
