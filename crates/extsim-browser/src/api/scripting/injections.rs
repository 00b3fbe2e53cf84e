//! An injection's way to its frames, and the way of their results back.

use super::{Frame, StyleSheet, Target};
use crate::api::{Answer, Call, Change, PendingReply, Reply};
use crate::documents::Document;
use crate::protocol::{ApiError, Downstream, Injection};
use crate::{Browser, ContextId, DocumentId, Due, InjectionId, Owner, Place, TabId};
use extsim_package::World;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

/// How long Chromium keeps a page frozen in its back/forward cache.
const CACHE_LIFETIME: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub(super) enum Work {
    Script(World, Injection),
    InsertCss(Vec<StyleSheet>),
    RemoveCss(Vec<StyleSheet>),
}

type Outcome = Result<Value, ApiError>;

/// One call, which is answered when each of its frames has an outcome.
struct Job {
    reply: PendingReply,
    tab: TabId,
    work: Work,
    parts: Vec<(Frame, Option<Outcome>)>,
}

#[derive(Default)]
struct Jobs {
    count: u32,
    open: BTreeMap<InjectionId, Job>,
}

pub(super) fn start(browser: &mut Browser, call: &Call, target: Target, work: Work) -> Reply {
    let tab = target.tab_id;
    let frames = browser.select_frames(&target).map_err(|error| error.to_string())?;
    // With `allFrames`, the frames below the top one are left out if they are closed to the extension.
    for frame in frames.iter().filter(|frame| frame.id == 0 || target.all_frames != Some(true)) {
        let shown = frame.document.and_then(|id| browser.document(id)).map(Document::scripted_url);
        let url = shown.or(browser.strip.tabs[&tab].pending.as_ref().map(|pending| &pending.url));
        url.into_iter().try_for_each(|url| browser.check_page_access(Place::Tab(tab), url))?;
    }
    let is_open_to_us = |frame: &Frame| {
        let document = frame.document.and_then(|id| browser.document(id)).filter(|_| frame.id != 0);
        document.is_none_or(|document| browser.check_page_access(Place::Tab(tab), document.scripted_url()).is_ok())
    };
    let frames: Vec<_> = frames.into_iter().filter(is_open_to_us).collect();
    let job = Job { reply: browser.defer(call), tab, work, parts: frames.iter().map(|frame| (*frame, None)).collect() };
    let jobs = browser.state::<Jobs>();
    jobs.count += 1;
    let id = InjectionId(jobs.count);
    jobs.open.insert(id, job);
    for document in frames.iter().filter_map(|frame| frame.document) {
        deliver(browser, id, document);
    }
    answer_if_done(browser, id);
    Ok(Answer::Later)
}

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        Change::Injected { id, document, ref result } => settle(browser, id, Some(document), |_| result.clone()),
        Change::Unloaded(_) => browser.state::<Jobs>().open.clear(),
        Change::Committed(document) => on_committed(browser, document),
        Change::Closed(Owner::Document(document)) => on_closed(browser, document),
        Change::TabRemoved { tab, .. } => {
            for (id, document) in waiting(browser, |job, _| job.tab == tab) {
                // A document that is still closing may have its result on the way.
                if document.and_then(|id| browser.document(id)).is_none() {
                    settle(browser, id, document, removed);
                }
            }
        }
        _ => {}
    }
}

/// What was sent to a tab that had no document yet goes to its first one.
fn on_committed(browser: &mut Browser, document: DocumentId) {
    let tab = browser.document(document).and_then(|document| document.tab());
    for (id, _) in waiting(browser, |job, frame| Some(job.tab) == tab && frame.document.is_none()) {
        for (frame, _) in browser.state::<Jobs>().open.get_mut(&id).into_iter().flat_map(|job| &mut job.parts) {
            frame.document.get_or_insert(document);
        }
        deliver(browser, id, document);
    }
}

fn on_closed(browser: &mut Browser, document: DocumentId) {
    let Some(left) = browser.document(document) else { return };
    let is_reload = browser.replacement_of(left).is_some_and(|next| next.url == left.url);
    let is_cached = browser.entered_back_forward_cache(left.owner());
    for (id, _) in waiting(browser, |_, frame| frame.document == Some(document)) {
        if is_reload {
            settle(browser, id, Some(document), |_| Ok(Value::Null));
        } else if is_cached {
            let evict = move |browser: &mut Browser| settle(browser, id, Some(document), removed);
            browser.later(Due::At(browser.now + CACHE_LIFETIME), "back/forward cache", "evict", evict);
        } else {
            settle(browser, id, Some(document), removed);
        }
    }
}

fn removed(frame: Frame) -> Outcome {
    Err(format!("Frame with ID {} was removed.", frame.id).into())
}

/// The parts that have no outcome yet and pass `test`, oldest first.
fn waiting(browser: &Browser, test: impl Fn(&Job, Frame) -> bool) -> Vec<(InjectionId, Option<DocumentId>)> {
    let jobs = browser.peek::<Jobs>().into_iter().flat_map(|jobs| &jobs.open);
    let parts = jobs.flat_map(|(id, job)| job.parts.iter().map(move |part| (*id, job, part)));
    let parts = parts.filter(|(_, job, (frame, outcome))| outcome.is_none() && test(job, *frame));
    parts.map(|(id, _, (frame, _))| (id, frame.document)).collect()
}

fn deliver(browser: &mut Browser, id: InjectionId, to: DocumentId) {
    let Some(work) = browser.state::<Jobs>().open.get(&id).map(|job| job.work.clone()) else { return };
    // A limit can end a document and leave its tab open.
    let Some(document) = browser.document(to) else { return settle(browser, id, Some(to), removed) };
    if document.is_error_page {
        return settle(browser, id, Some(to), |frame| {
            Err(format!("Frame with ID {} is showing error page", frame.id).into())
        });
    }
    // A redirect may have led somewhere else than the URL that was checked.
    if let Err(refusal) = browser.check_page_access(document.frame_id().place, document.scripted_url()) {
        return settle(browser, id, Some(to), |_| Err(refusal.into()));
    }
    let inserted = &mut browser.document_mut(to).style_sheets;
    match work {
        Work::Script(world, injection) => {
            return browser.send(ContextId { owner: Owner::Document(to), world }, Downstream::Inject(id, injection));
        }
        Work::InsertCss(sheets) => inserted.extend(sheets),
        Work::RemoveCss(sheets) => {
            for sheet in sheets {
                if let Some(index) = inserted.iter().rposition(|it| it.is_same_as(&sheet)) {
                    inserted.remove(index);
                }
            }
        }
    }
    let sheets = inserted.clone();
    browser.send(Owner::Document(to).main_world(), Downstream::StyleSheets(sheets));
    settle(browser, id, Some(to), |_| Ok(Value::Null));
}

fn settle(
    browser: &mut Browser,
    id: InjectionId,
    document: Option<DocumentId>,
    outcome: impl FnOnce(Frame) -> Outcome,
) {
    let mut parts = browser.state::<Jobs>().open.get_mut(&id).into_iter().flat_map(|job| &mut job.parts);
    if let Some((frame, slot)) = parts.find(|(frame, slot)| frame.document == document && slot.is_none()) {
        *slot = Some(outcome(*frame));
        answer_if_done(browser, id);
    }
}

/// A failure rejects the call only if it had one frame. Otherwise that frame is left out of the results.
fn answer_if_done(browser: &mut Browser, id: InjectionId) {
    let open = &mut browser.state::<Jobs>().open;
    let is_done = open.get(&id).is_some_and(|job| job.parts.iter().all(|(_, outcome)| outcome.is_some()));
    let Some(Job { reply, work, parts, .. }) = is_done.then(|| open.remove(&id)).flatten() else { return };
    let entry = |(frame, outcome): (Frame, Option<Outcome>)| {
        Some(json!({ "documentId": frame.document?.to_string(), "frameId": frame.id, "result": outcome?.ok()? }))
    };
    let answer = match (&parts[..], work) {
        ([(_, Some(Err(error)))], _) => Err(error.clone()),
        (_, Work::Script(..)) => Ok(parts.into_iter().filter_map(entry).collect::<Value>().into()),
        _ => Ok(Answer::NOTHING),
    };
    browser.reply(reply, answer);
}
