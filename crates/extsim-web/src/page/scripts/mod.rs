//! A document's parser, and the order of its scripts.

mod run;
mod write;

pub(crate) use run::{allows_inline, page_directives};
pub(crate) use write::OF_DOCUMENT;

use super::Page;
use crate::dom::{self, Agent};
use extsim_browser::csp::ScriptDirective;
use extsim_dom::{Change, Dom, NodeId, Parser, Pause, ScriptState};
use extsim_package::World;
use rquickjs::{Ctx, Result};
use run::Script;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Scripts {
    /// `None` once the markup has ended.
    parser: RefCell<Option<Rc<Parser>>>,
    /// Whether the parser waits for a script, or `document.open` has made it, so that `document.write` adds to it.
    accepts_writes: Cell<bool>,
    was_opened: Cell<bool>,
    /// What the parser has stopped for, and runs in its next task.
    blocking: RefCell<Option<Script>>,
    deferred: RefCell<VecDeque<Script>>,
    /// From the response's headers.
    directives: Vec<ScriptDirective>,
    current: Cell<Option<NodeId>>,
}

impl Scripts {
    pub fn new(dom: &mut Dom, document: NodeId, html: &str, directives: Vec<ScriptDirective>) -> Scripts {
        Scripts {
            parser: RefCell::new(Some(Parser::at_root(dom, document, html).into())),
            directives,
            ..Scripts::default()
        }
    }
}

impl Page {
    pub(crate) fn is_parsing(&self) -> bool {
        self.parser().is_some()
    }

    /// Parses up to the next script and runs it, as one task. The deferred ones and the modules come after the end of
    /// the markup, at which the document becomes `interactive`. Gives `false` once there is no more to do.
    pub fn parse_further(&self) -> bool {
        let scripts = &self.0.scripts;
        if let Some(script) = scripts.blocking.take() {
            self.run_while_parsing(script);
            return true;
        }
        let Some(parser) = self.parser().filter(|_| !scripts.was_opened.get()) else {
            let next = scripts.deferred.borrow_mut().pop_front();
            return next.map(|script| script.run(self)).is_some();
        };
        let pause = parser.resume(&mut self.agent().dom_mut());
        match pause {
            Pause::Script { element, line } => self.reach_script(element, line),
            Pause::OutOfInput => {
                self.end_parser();
                self.set_ready_state("interactive");
            }
        }
        true
    }

    fn parser(&self) -> Option<Rc<Parser>> {
        self.0.scripts.parser.borrow().clone()
    }

    fn end_parser(&self) {
        if let Some(parser) = self.0.scripts.parser.take() {
            parser.finish(&mut self.agent().dom_mut());
            self.react();
        }
    }

    fn reach_script(&self, element: NodeId, line: u64) {
        self.react();
        let scripts = &self.0.scripts;
        let Some(script) = Script::prepare(self, element, Some(line)) else { return };
        let Some(script) = self.world(World::Main).and_then(|main| main.run(|ctx| script.admit(ctx, self))?) else {
            return;
        };
        let has = |name| script.is_external() && self.agent().dom().has_attribute(element, name);
        if has("async") {
            script.run_later(self);
        } else if (script.is_module() || has("defer")) && !scripts.was_opened.get() {
            scripts.deferred.borrow_mut().push_back(script);
        } else if script.is_on_its_way && !scripts.accepts_writes.get() {
            scripts.blocking.replace(Some(script));
        } else {
            self.run_while_parsing(script);
        }
    }

    fn run_while_parsing(&self, script: Script) {
        let before = self.0.scripts.accepts_writes.replace(true);
        script.run(self);
        self.0.scripts.accepts_writes.set(before);
    }

    /// Frames and style sheets begin to load from here, so a page that has any needs a world.
    fn react(&self) {
        let dom = self.agent().dom();
        let loads = |node| matches!(dom.html_name(node), "iframe" | "link" | "img" | "style");
        let needs_world = self.any_world().is_none() && dom.descendants(self.document()).any(loads);
        drop(dom);
        match if needs_world { self.world(World::Main) } else { self.any_world() } {
            Some(world) => drop(world.run(dom::react)),
            None => drop(self.agent().dom_mut().take_changes()),
        }
    }
}

/// Runs the scripts that a script has put in a document. The policy of the world that did so applies to them.
pub(crate) fn react(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    let dom = agent.dom();
    let mut candidates = Vec::new();
    for change in changes {
        match *change {
            Change::Inserted { node, parent, is_connected: true } => {
                candidates
                    .extend([parent].into_iter().chain(dom.composed_subtree(node)).filter(|&it| dom.is_script(it)));
            }
            Change::Attribute { element, ref name, .. } if &*name.local == "src" && dom.is_script(element) => {
                candidates.push(element)
            }
            _ => {}
        }
    }
    drop(dom);
    for element in candidates {
        let page = agent.page_of(element).filter(|_| agent.dom().script_state(element) == ScriptState::Waiting);
        let Some((script, page)) = page.and_then(|page| Some((Script::prepare(&page, element, None)?, page))) else {
            continue;
        };
        match script.admit(ctx, &page)? {
            Some(script) if script.is_external() || script.is_module() => script.run_later(&page),
            Some(script) => script.run(&page),
            None => {}
        }
    }
    Ok(())
}
