//! `document.currentScript`, and `document.write` with its kin.

use crate::dom::native::{Output, mutate};
use crate::dom::{Agent, this};
use crate::page::Page;
use crate::unsupported;
use extsim_dom::{Parser, Pause};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};

pub const OF_DOCUMENT: &[Member] = &[
    Member::getter("currentScript", |call| {
        Agent::of(call.ctx()).page_of(this(call)?).and_then(|page| page.0.scripts.current.get()).output(call.ctx())
    }),
    Member::method("close", 0, close),
    Member::method("open", 0, |call| open(call).map(|_| call.this().clone())),
    Member::method("write", 0, |call| write(call, "")),
    Member::method("writeln", 0, |call| write(call, "\n")),
];

fn page(call: &Call<'_>) -> Result<Page> {
    let page = Agent::of(call.ctx()).page_of(this(call)?);
    page.ok_or_else(|| unsupported(call.ctx(), "writing to a document that is in no frame"))
}

/// Empties the document and gives it a new parser, unless it has one.
fn open(call: &Call<'_>) -> Result<Page> {
    let page = page(call)?;
    if !page.is_parsing() {
        mutate(call, |dom| dom.replace_children(page.document(), None))?;
        let scripts = &page.0.scripts;
        scripts.parser.replace(Some(Parser::new(&page.agent().dom(), page.document(), "").into()));
        scripts.was_opened.set(true);
        page.set_ready_state("loading");
    }
    Ok(page)
}

/// As in Chromium, a script that the parser is not waiting for cannot write into a page that is still loading.
fn write<'js>(call: &Call<'js>, ending: &str) -> Result<Value<'js>> {
    let text = (0..call.args().len()).map(|index| call.string(index)).collect::<Result<String>>()? + ending;
    let (page, written) = (open(call)?, text.as_str().into());
    let scripts = &page.0.scripts;
    while let Some(parser) = page.parser().filter(|_| scripts.accepts_writes.get() || scripts.was_opened.get()) {
        let Pause::Script { element, line } = mutate(call, |dom| Ok(parser.resume_with(dom, &written)))? else { break };
        page.reach_script(element, line);
    }
    call.undefined()
}

fn close<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let page = page(call)?;
    if page.0.scripts.was_opened.take() {
        page.end_parser();
        page.set_ready_state("interactive");
        page.fire_dom_content_loaded();
        page.fire_load();
    }
    call.undefined()
}
