//! The user's edits to a text field or a `contenteditable` region.

use super::controls;
use crate::dom::{self, Agent, select_range, selected_range};
use crate::event::{INPUT_EVENT, NewEvent, TEXT_EVENT};
use extsim_dom::{Dom, NodeId, QualName, Range, Taking, local_name, ns, utf16_len, utf16_offset};
use rquickjs::{Ctx, IntoJs, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Edit<'a> {
    Insert(&'a str),
    NewLine,
    DeleteBackward,
    DeleteForward,
}

/// The state of a text field that the user is editing.
#[derive(Clone, Default)]
struct Typing {
    /// Its value before the first edit that `change` has not told of.
    before: Option<String>,
    /// What it shows, and the value that this gave. They differ in a number that is half typed.
    shown: Option<(String, String)>,
    /// For a field that gives scripts no selection, such as that of an email address.
    is_all_selected: bool,
}

pub fn is_editable(dom: &Dom, id: NodeId) -> bool {
    if dom.is_text_field(id) { !dom.has_attribute(id, "readonly") } else { dom.editing_host(id).is_some() }
}

pub fn edit(ctx: &Ctx<'_>, target: NodeId, edit: Edit<'_>) -> Result<()> {
    let agent = Agent::of(ctx);
    if !is_editable(&agent.dom(), target) {
        return Ok(());
    }
    let (is_field, is_one_line) = (agent.dom().is_text_field(target), agent.dom().html_name(target) == "input");
    let (input_type, data, text) = match edit {
        Edit::Insert(text) => ("insertText", Some(text), text),
        Edit::NewLine => (if is_field { "insertLineBreak" } else { "insertParagraph" }, None, "\n"),
        Edit::DeleteBackward => ("deleteContentBackward", None, ""),
        Edit::DeleteForward => ("deleteContentForward", None, ""),
    };
    let input =
        |kind| NewEvent::of(&INPUT_EVENT, kind).bubbles().composed().with("inputType", input_type).with("data", data);
    let legacy = NewEvent::of(&TEXT_EVENT, "textInput").bubbles().cancelable().composed().with("data", text);
    let goes_on = input("beforeinput").cancelable().fire(ctx, target)?
        && !(is_one_line && edit == Edit::NewLine)
        && (text.is_empty() || legacy.fire(ctx, target)?);
    if goes_on && if is_field { edit_field(ctx, target, edit, text)? } else { edit_region(ctx, target, edit, text)? } {
        input("input").fire(ctx, target)?;
    }
    Ok(())
}

/// What a field shows, and its selection in bytes.
struct Contents {
    text: String,
    start: usize,
    end: usize,
}

impl Contents {
    fn of(ctx: &Ctx<'_>, field: NodeId) -> Result<Contents> {
        let typing: Typing = Agent::of(ctx).dom().node_state(field).cloned().unwrap_or_default();
        let value: String = controls::get(ctx, field, "value")?;
        let text = typing.shown.filter(|shown| shown.1 == value).map_or(value, |shown| shown.0);
        let offset =
            |name| Result::Ok(controls::get::<Option<usize>>(ctx, field, name)?.map(|it| utf16_offset(&text, it)));
        let start = offset("selectionStart")?.unwrap_or(if typing.is_all_selected { 0 } else { text.len() });
        Ok(Contents { start, end: offset("selectionEnd")?.unwrap_or(text.len()), text })
    }

    fn before_start(&self) -> usize {
        self.text[..self.start].char_indices().next_back().map_or(0, |it| it.0)
    }

    fn after_end(&self) -> usize {
        self.end + self.text[self.end..].chars().next().map_or(0, char::len_utf8)
    }

    /// With nothing selected, a deletion takes the character beside the caret.
    fn span_of(&self, edit: Edit<'_>) -> std::ops::Range<usize> {
        match edit {
            Edit::DeleteBackward if self.start == self.end => self.before_start()..self.end,
            Edit::DeleteForward if self.start == self.end => self.start..self.after_end(),
            _ => self.start..self.end,
        }
    }
}

pub fn selected_in_field(ctx: &Ctx<'_>, field: NodeId) -> Result<String> {
    Contents::of(ctx, field).map(|Contents { text, start, end }| text[start..end].into())
}

fn select(ctx: &Ctx<'_>, field: NodeId, start: usize, end: usize) -> Result<()> {
    Agent::of(ctx).dom_mut().node_state_mut::<Typing>(field).is_all_selected = start < end;
    if controls::get::<Option<usize>>(ctx, field, "selectionStart")?.is_none() {
        return Ok(());
    }
    controls::call(ctx, field, "setSelectionRange", vec![start.into_js(ctx)?, end.into_js(ctx)?])
}

/// Says whether anything changed.
fn edit_field(ctx: &Ctx<'_>, field: NodeId, edit: Edit<'_>, text: &str) -> Result<bool> {
    let (agent, contents) = (Agent::of(ctx), Contents::of(ctx, field)?);
    let span = contents.span_of(edit);
    let (head, tail) = (&contents.text[..span.start], &contents.text[span.end..]);
    let limit = agent.dom().attribute(field, "maxlength").and_then(|it| it.trim().parse::<usize>().ok());
    let room = limit.map(|limit| limit.saturating_sub(utf16_len(head) + utf16_len(tail)));
    let text = room.map_or(text, |room| &text[..utf16_offset(text, room)]);
    if text.is_empty() && span.is_empty() {
        return Ok(false);
    }
    let (before, shown) = (controls::get(ctx, field, "value")?, [head, text, tail].concat());
    controls::set(ctx, field, "value", &shown)?;
    let caret = utf16_len(head) + utf16_len(text);
    select(ctx, field, caret, caret)?;
    let value = controls::get(ctx, field, "value")?;
    let mut dom = agent.dom_mut();
    dom.mark_edited(field, &shown);
    let typing = dom.node_state_mut::<Typing>(field);
    typing.before.get_or_insert(before);
    typing.shown = Some((shown, value));
    Ok(true)
}

/// The selection, which is first moved to the end of the region if it is elsewhere.
fn caret_in(dom: &mut Dom, host: NodeId) -> Range {
    let is_inside = |range: &Range| dom.contains(host, range.common_ancestor(dom));
    selected_range(dom, dom.document_of(host)).filter(is_inside).unwrap_or_else(|| {
        let last = std::iter::successors(Some(host), |&it| dom.last_child(it)).last().unwrap_or(host);
        let last = if dom.text(last).is_some() { last } else { host };
        let end = dom.point(last, dom.length(last)).expect("a node's length is within it");
        let range = dom.create_range(end, end);
        select_range(dom, dom.document_of(host), range.clone());
        range
    })
}

fn edit_region(ctx: &Ctx<'_>, host: NodeId, edit: Edit<'_>, text: &str) -> Result<bool> {
    let has_changed = replace_selection(&mut Agent::of(ctx).dom_mut(), host, edit, text).unwrap_or(false);
    dom::react(ctx).map(|()| has_changed)
}

fn replace_selection(dom: &mut Dom, host: NodeId, edit: Edit<'_>, text: &str) -> extsim_dom::Result<bool> {
    let (range, document) = (caret_in(dom, host), dom.document_of(host));
    let (had_selection, is_break) = (!range.is_collapsed(), edit == Edit::NewLine);
    if had_selection {
        range.take(dom, Taking::Delete)?;
    }
    let at = range.start();
    let caret = match dom.text(at.node).map(str::to_owned) {
        _ if text.is_empty() && had_selection => at,
        Some(old) if !is_break => {
            let offset = utf16_offset(&old, at.offset);
            let contents = Contents { text: old, start: offset, end: offset };
            let span = contents.span_of(edit);
            if text.is_empty() && span.is_empty() {
                return Ok(false);
            }
            let start = utf16_len(&contents.text[..span.start]);
            dom.replace_data(at.node, start, utf16_len(&contents.text[span]), text)?;
            dom.point(at.node, start + utf16_len(text))?
        }
        _ if text.is_empty() => return Ok(false),
        _ if is_break => {
            let line_break = dom.create_element(document, QualName::new(None, ns!(html), local_name!("br")));
            range.insert(dom, line_break)?;
            dom.points_around(line_break)?.1
        }
        _ => {
            let node = dom.create_text(document, text);
            range.insert(dom, node)?;
            dom.points_within(node)?.1
        }
    };
    range.set(caret, caret);
    Ok(true)
}

pub fn select_all(ctx: &Ctx<'_>, target: NodeId) -> Result<()> {
    let agent = Agent::of(ctx);
    if agent.dom().is_text_field(target) {
        return select(ctx, target, 0, utf16_len(&Contents::of(ctx, target)?.text));
    }
    let dom = &mut *agent.dom_mut();
    if let Some((start, end)) = dom.editing_host(target).and_then(|host| dom.points_within(host).ok()) {
        caret_in(dom, start.node).set(start, end);
    }
    Ok(())
}

/// `key` is `ArrowLeft`, `ArrowRight`, `Home` or `End`.
pub fn move_caret(ctx: &Ctx<'_>, field: NodeId, key: &str) -> Result<()> {
    if !Agent::of(ctx).dom().is_text_field(field) {
        return Ok(());
    }
    let contents = Contents::of(ctx, field)?;
    let Contents { text, start, end } = &contents;
    let caret = match key {
        "ArrowLeft" => contents.span_of(Edit::DeleteBackward).start,
        "ArrowRight" => contents.span_of(Edit::DeleteForward).end,
        "Home" => text[..*start].rfind('\n').map_or(0, |it| it + 1),
        _ => text[*end..].find('\n').map_or(text.len(), |it| end + it),
    };
    let caret = utf16_len(&text[..caret]);
    select(ctx, field, caret, caret)
}

/// Fires `change` if the user's edits have changed a field's value.
pub fn commit(ctx: &Ctx<'_>, field: NodeId) -> Result<()> {
    let before = Agent::of(ctx).dom_mut().node_state_mut::<Typing>(field).before.take();
    if before.is_some() && before != Some(controls::get(ctx, field, "value")?) {
        NewEvent::new("change").bubbles().fire(ctx, field)?;
    }
    Ok(())
}
