//! One `<script>`, from its element to its `load` event.

use crate::event::NewEvent;
use crate::page::Page;
use crate::scope::Scope;
use crate::{ScriptPurpose, TaskSource, host, queue_task, unsupported};
use extsim_browser::csp::ScriptDirective;
use extsim_browser::frames::Sandbox;
use extsim_browser::net::parse_url;
use extsim_dom::{NodeId, Pin, ScriptKind, ScriptState};
use extsim_kernel::{Event, Failure, FailureKind, Location};
use extsim_package::World;
use extsim_realm::caller_location;
use rquickjs::{Ctx, Result};
use std::time::Duration;
use url::Url;

pub struct Script {
    element: Pin,
    kind: ScriptKind,
    /// Its `src`, or the document's URL if it is inline.
    url: Url,
    inline: Option<String>,
    /// Where the parser found it. One that a script has made has no line.
    line: Option<u64>,
    /// Whether its text can only be read in a later task.
    pub is_on_its_way: bool,
}

/// The directives that a page has declared for its own scripts.
pub fn page_directives(page: &Page) -> Vec<ScriptDirective> {
    let dom = page.agent().dom();
    let in_markup = dom.declared_policies(page.document()).filter_map(ScriptDirective::of);
    page.0.scripts.directives.iter().cloned().chain(in_markup).collect()
}

/// A content script answers to the policy of its world, and not to the page's.
fn directives(ctx: &Ctx<'_>, page: &Page) -> Vec<ScriptDirective> {
    let scope = Scope::of(ctx);
    let declared = if scope.world() == World::Main { page_directives(page) } else { Vec::new() };
    scope.directive.iter().cloned().chain(declared).collect()
}

/// Whether a realm of `page` may run the text of an inline handler.
pub fn allows_inline(ctx: &Ctx<'_>, page: &Page, text: &str) -> bool {
    page.allows(Sandbox::SCRIPTS) && directives(ctx, page).iter().all(|directive| directive.allows_inline(text, None))
}

impl Script {
    /// Uses up the element's one turn, unless it has nothing to run yet.
    pub fn prepare(page: &Page, element: NodeId, line: Option<u64>) -> Option<Script> {
        let dom = &mut *page.agent().dom_mut();
        dom.set_script_state(element, ScriptState::Waiting);
        let kind = dom.script_kind(element).filter(|_| dom.is_connected(element) && page.allows(Sandbox::SCRIPTS))?;
        let (url, inline) = match dom.attribute(element, "src") {
            Some(src) => (parse_url(src, Some(&dom.base_url(element))).filter(|_| !src.is_empty())?, None),
            None => (page.url().clone(), Some(Some(dom.child_text(element)).filter(|text| !text.is_empty())?)),
        };
        dom.set_script_state(element, ScriptState::Started);
        Some(Script { element: dom.pin(element), kind, url, inline, line, is_on_its_way: false })
    }

    pub fn is_external(&self) -> bool {
        self.inline.is_none()
    }

    pub fn is_module(&self) -> bool {
        self.kind == ScriptKind::Module
    }

    /// Gives the script back if the policies of `ctx` let it run, and otherwise reports it.
    pub fn admit(self, ctx: &Ctx<'_>, page: &Page) -> Result<Option<Script>> {
        let nonce = page.agent().dom().attribute(self.element.node(), "nonce").map(String::from);
        let own = (Scope::of(ctx).world() == World::Main).then(|| page.url());
        let allows = |directive: &ScriptDirective| match &self.inline {
            Some(text) => directive.allows_inline(text, nonce.as_deref()),
            None => directive.allows_url(&self.url, own, nonce.as_deref(), self.line.is_some()),
        };
        match directives(ctx, page).into_iter().find(|directive| !allows(directive)) {
            None if self.kind == ScriptKind::ImportMap => Err(unsupported(ctx, "import maps")),
            None => {
                Ok(Some(Script { is_on_its_way: self.is_external() && host(ctx).announce_script(&self.url), ..self }))
            }
            Some(ScriptDirective(directive)) => {
                self.report(ctx, &format!("it violates the content security policy ({directive})"), true);
                let page = page.clone();
                if self.is_external() {
                    queue_task(ctx, TaskSource::Network, Duration::ZERO, move |_| {
                        page.fire_at(self.element.node(), NewEvent::new("error"));
                        Ok(())
                    });
                }
                Ok(None)
            }
        }
    }

    /// Runs it in a task of its own, which the page's `load` event waits for.
    pub fn run_later(self, page: &Page) {
        let (delay, owner) = (page.delay_load(), page.clone());
        let task = move |_: &Ctx<'_>| {
            self.run(&owner);
            drop(delay);
            Ok(())
        };
        page.world(World::Main)
            .and_then(|main| main.run(|ctx| Ok(queue_task(ctx, TaskSource::Network, Duration::ZERO, task))));
    }

    pub fn run(self, page: &Page) {
        let Some(main) = page.world(World::Main) else { return };
        let element = self.element.node();
        let Some(source) = main.run(|ctx| Ok(self.source(ctx))).flatten() else {
            page.fire_at(element, NewEvent::new("error"));
            return;
        };
        let current = &page.0.scripts.current;
        let is_exposed = !self.is_module() && page.agent().dom().root(element) == page.document();
        let outer = current.replace(is_exposed.then_some(element));
        match (self.is_module(), self.is_external()) {
            (false, _) => main.run_script(&self.url, &source),
            (true, false) => main.run_inline_module(&self.url, &source),
            (true, true) => main.run_module(&self.url),
        };
        current.set(outer);
        if self.is_external() {
            page.fire_at(element, NewEvent::new("load"));
        }
    }

    /// An inline script gets as many line breaks in front as make its line numbers those of the document.
    fn source(&self, ctx: &Ctx<'_>) -> Option<String> {
        if let Some(text) = &self.inline {
            return Some("\n".repeat(self.line.map_or(0, |line| line as usize - 1)) + text);
        }
        let purpose = if self.is_module() { ScriptPurpose::Module } else { ScriptPurpose::Element };
        // A script that is added on the way may be expected to fail, but one in the extension's own markup is not.
        let is_failure = self.line.is_some() && Scope::of(ctx).url().scheme() == "chrome-extension";
        let text = host(ctx).read_script(&self.url, purpose);
        if let (Ok(text), true) = (&text, self.is_module()) {
            crate::modules::note_fetched(ctx, &self.url, text);
        }
        text.inspect_err(|reason| self.report(ctx, reason, is_failure)).ok().map(|text| text.to_string())
    }

    fn report(&self, ctx: &Ctx<'_>, reason: &str, is_failure: bool) {
        let what = if self.is_external() { format!("The script at {}", self.url) } else { "An inline script".into() };
        let message = format!("{what} did not run: {reason}");
        let in_markup =
            self.line.map(|line| Location { url: Scope::of(ctx).url().to_string(), line: line as u32, column: 1 });
        let location = in_markup.or_else(|| caller_location(ctx));
        host(ctx).log(match is_failure {
            true => Event::Error(Failure { kind: FailureKind::ScriptNotLoaded, message, location, stack: None }),
            false => Event::Warning { message },
        });
    }
}
