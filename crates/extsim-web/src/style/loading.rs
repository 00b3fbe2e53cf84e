//! Fetches linked and imported sheets, and takes in an extension's.

use crate::dom::Agent;
use crate::event::NewEvent;
use crate::host::{TaskSource, host, queue_task};
use crate::page::{LoadDelay, Page};
use extsim_browser::api::{StyleOrigin, StyleSheet};
use extsim_browser::net::{Mode, Request, RequestKind, origin_of};
use extsim_dom::style::Sheet;
use extsim_dom::{Change, Pin};
use rquickjs::{Ctx, Result};
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;
use url::Url;

/// One element's sheet with all that it imports. Each request holds it, and the last to end fires the event.
pub(super) struct Load {
    element: Pin,
    generation: u64,
    has_failed: Cell<bool>,
    _delay: LoadDelay,
}

pub fn react(ctx: &Ctx<'_>, _: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    super::frame::wake(ctx);
    let owners = agent.dom_mut().take_changed_sheet_owners();
    for element in owners {
        let node = element.node();
        let Some(page) = agent.page_of(node) else { continue };
        let dom = agent.dom();
        let (generation, url, is_link) =
            (dom.sheet_generation(node), dom.linked_sheet_url(node), dom.html_name(node) == "link");
        let is_cors = dom.has_attribute(node, "crossorigin");
        let importer = dom.child_text(node).contains("@import").then(|| dom.sheet_of(node)).flatten();
        drop(dom);
        let load = Rc::new(Load { element, generation, has_failed: Cell::new(false), _delay: page.delay_load() });
        if let Some(url) = url {
            fetch(ctx, url, is_cors, Some(load), move |ctx, sheet| {
                let agent = Agent::of(ctx);
                if agent.dom().sheet_generation(node) == generation {
                    agent.dom_mut().set_linked_sheet(node, sheet.clone());
                }
            });
        } else if !is_link {
            importer.inspect(|sheet| load_imports(ctx, sheet, Some(&load)));
            queue_task(ctx, TaskSource::Network, Duration::ZERO, move |ctx| finish(ctx, load));
        }
    }
    Ok(())
}

pub(super) fn load_imports(ctx: &Ctx<'_>, sheet: &Rc<Sheet>, load: Option<&Rc<Load>>) {
    for (rule, url) in sheet.missing_imports() {
        fetch(ctx, url, false, load.cloned(), move |_, sheet| rule.set_imported(sheet));
    }
}

fn fetch(
    ctx: &Ctx<'_>,
    url: Url,
    is_cors: bool,
    load: Option<Rc<Load>>,
    attach: impl FnOnce(&Ctx<'_>, &Rc<Sheet>) + 'static,
) {
    let page = Page::of(ctx).expect("only a window has style").url().clone();
    let mut request = Request::new(RequestKind::StyleSheet, url.clone(), Some(page.clone()));
    request.mode = if is_cors { Mode::Cors } else { request.mode };
    host(ctx).fetch(
        request,
        Box::new(move |ctx, result| {
            match result.ok().filter(|it| it.is_ok()) {
                Some(response) => {
                    let sheet = Sheet::parse(&response.text(), url);
                    sheet.is_loaded.set(true);
                    sheet.is_opaque.set(
                        !is_cors && response.url.scheme() != "data" && origin_of(&response.url) != origin_of(&page),
                    );
                    attach(ctx, &sheet);
                    load_imports(ctx, &sheet, load.as_ref());
                    Agent::of(ctx).dom_mut().touch();
                    super::frame::wake(ctx);
                }
                None => load.iter().for_each(|it| it.has_failed.set(true)),
            }
            load.map_or(Ok(()), |load| finish(ctx, load))
        }),
    );
}

fn finish(ctx: &Ctx<'_>, load: Rc<Load>) -> Result<()> {
    let is_current = |it: &Load| Agent::of(ctx).dom().sheet_generation(it.element.node()) == it.generation;
    let Some(load) = Rc::into_inner(load).filter(is_current) else { return Ok(()) };
    NewEvent::new(if load.has_failed.get() { "error" } else { "load" }).fire(ctx, load.element.node()).map(drop)
}

impl Page {
    /// Sets the sheets that an extension has put in it, which scripts cannot see.
    pub fn set_injected_sheets(&self, sheets: &[StyleSheet]) {
        let parse = |it: &StyleSheet| (it.origin == StyleOrigin::User, Sheet::parse(&it.text, self.url().clone()));
        self.agent().dom_mut().set_injected_sheets(self.document(), sheets.iter().map(parse).collect());
    }
}
