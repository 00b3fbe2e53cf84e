//! A document's parser, and the order of its scripts.

use super::Page;
use crate::dom;
use extsim_browser::net::parse_url;
use extsim_dom::{Dom, NodeId, Parser, Pause};
use std::cell::RefCell;
use std::collections::VecDeque;
use url::Url;

pub(super) struct Scripts {
    /// `None` once the markup has ended.
    parser: RefCell<Option<Parser>>,
    deferred: RefCell<VecDeque<PageScript>>,
}

impl Scripts {
    pub fn new(dom: &Dom, document: NodeId, html: &str) -> Scripts {
        Scripts { parser: RefCell::new(Some(Parser::new(dom, document, html))), deferred: RefCell::default() }
    }
}

/// A `<script>` whose turn has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageScript {
    /// Its `src`, or the document's URL if it is inline.
    pub url: Url,
    /// The text of an inline script, after as many line breaks as make its line numbers those of the document.
    pub inline: Option<String>,
    pub is_module: bool,
}

impl Page {
    pub(crate) fn is_parsing(&self) -> bool {
        self.0.scripts.parser.borrow().is_some()
    }

    /// Parses up to the next script that should run. The deferred ones and the modules come after the end of the
    /// markup, at which the document becomes `interactive`.
    pub fn next_script(&self) -> Option<PageScript> {
        let resume = || Some(self.0.scripts.parser.borrow().as_ref()?.resume(&mut self.agent().dom_mut()));
        while let Some(Pause::Script { element, line }) = resume() {
            self.react();
            match self.script(element, line) {
                Some((script, true)) => self.0.scripts.deferred.borrow_mut().push_back(script),
                Some((script, false)) => return Some(script),
                None => {}
            }
        }
        if let Some(parser) = self.0.scripts.parser.take() {
            parser.finish(&mut self.agent().dom_mut());
            self.react();
            self.set_ready_state("interactive");
        }
        self.0.scripts.deferred.borrow_mut().pop_front()
    }

    fn react(&self) {
        match self.any_world() {
            Some(world) => drop(world.run(dom::react)),
            None => drop(self.agent().dom_mut().take_changes()),
        }
    }

    /// With whether it waits for the end of parsing. Gives nothing for one that does not run, such as a block of data.
    fn script(&self, element: NodeId, line: u64) -> Option<(PageScript, bool)> {
        let dom = self.agent().dom();
        let has = |name| dom.has_attribute(element, name);
        let kind = dom.attribute(element, "type").unwrap_or("").trim().to_ascii_lowercase();
        let subtype = kind.strip_prefix("text/").or(kind.strip_prefix("application/"));
        let is_classic =
            kind.is_empty() || matches!(subtype, Some("javascript" | "x-javascript" | "ecmascript" | "x-ecmascript"));
        let is_module = kind == "module";
        if !dom.is_connected(element) || !(is_module || (is_classic && !has("nomodule"))) {
            return None;
        }
        let (url, inline) = match (dom.attribute(element, "src"), dom.child_text(element)) {
            (Some(src), _) if !src.is_empty() => (parse_url(src, Some(&self.base_url()))?, None),
            (None, text) if !text.is_empty() => (self.url().clone(), Some("\n".repeat(line as usize - 1) + &text)),
            _ => return None,
        };
        let is_deferred = is_module || (inline.is_none() && (has("defer") || has("async")));
        Some((PageScript { url, inline, is_module }, is_deferred))
    }
}
