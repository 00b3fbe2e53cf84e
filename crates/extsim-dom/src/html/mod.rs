//! HTML to nodes and back.

mod flatten;
mod serialize;
mod sink;

use crate::{Data, Document, Dom, NodeId};
use flatten::Flattener;
use html5ever::TokenizerResult;
use html5ever::tokenizer::{BufferQueue, Tokenizer, TokenizerOpts};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use sink::Sink;

/// Parses a document a piece at a time, so that scripts can run in between.
pub struct Parser {
    tokenizer: Tokenizer<Flattener>,
    input: Input,
}

/// Markup that is yet to be parsed.
pub struct Input(BufferQueue);

impl From<&str> for Input {
    fn from(html: &str) -> Input {
        let queue = BufferQueue::default();
        queue.push_back(html.into());
        Input(queue)
    }
}

/// Why a parser has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// A `<script>` has ended. Its text began on this line.
    Script {
        element: NodeId,
        line: u64,
    },
    OutOfInput,
}

impl Parser {
    /// A parser that fills `document`, which should be empty.
    pub fn new(dom: &Dom, document: NodeId, html: &str) -> Parser {
        let options = TreeBuilderOpts { scripting_enabled: dom.document(document).runs_scripts, ..Default::default() };
        let builder = TreeBuilder::new(Sink::new(document, None), options);
        Parser::over(Tokenizer::new(builder.into(), TokenizerOpts::default()), html)
    }

    /// A parser that has gone as far as the root element, which is when the first content scripts run.
    pub fn at_root(dom: &mut Dom, document: NodeId, html: &str) -> Parser {
        let (opening, rest) = html.split_at(opening_length(html));
        let parser = Parser::new(dom, document, rest);
        parser.resume_with(dom, &opening.into());
        if dom.document_element(document).is_none() {
            parser.resume_with(dom, &"<html>".into());
        }
        parser
    }

    fn over(tokenizer: Tokenizer<Flattener>, html: &str) -> Parser {
        Parser { tokenizer, input: html.into() }
    }

    pub fn resume(&self, dom: &mut Dom) -> Pause {
        self.resume_with(dom, &self.input)
    }

    /// Parses other markup at the place where it stands, as `document.write` does.
    pub fn resume_with(&self, dom: &mut Dom, input: &Input) -> Pause {
        let sink = &self.tokenizer.sink.builder.sink;
        sink.lend(dom, || {
            loop {
                match self.tokenizer.feed(&input.0) {
                    TokenizerResult::Script(element) => return Pause::Script { element, line: sink.script_line() },
                    TokenizerResult::Done => return Pause::OutOfInput,
                    TokenizerResult::EncodingIndicator(_) => {}
                }
            }
        })
    }

    /// Parses the rest with no pauses, and closes what is open.
    pub fn finish(&self, dom: &mut Dom) {
        while self.resume(dom) != Pause::OutOfInput {}
        self.tokenizer.sink.builder.sink.lend(dom, || self.tokenizer.end());
    }
}

/// How much of a document is its doctype, leading comments and `<html>` tag.
fn opening_length(html: &str) -> usize {
    let mut rest = html.trim_start_matches('\u{feff}').trim_ascii_start();
    while let Some((_, end)) = [("<!--", "-->"), ("<!", ">"), ("<?", ">")].iter().find(|it| rest.starts_with(it.0)) {
        rest = rest.split_once(end).map_or("", |parts| parts.1).trim_ascii_start();
    }
    let root = rest.split_inclusive('>').next().filter(|tag| {
        let is_whole = ['"', '\''].iter().all(|quote| tag.matches(*quote).count() % 2 == 0);
        is_whole
            && tag.get(..6).is_some_and(|start| ["<html>", "<html "].iter().any(|it| it.eq_ignore_ascii_case(start)))
    });
    html.len() - rest.len() + root.map_or(0, str::len)
}

impl Dom {
    pub fn parse_document(&mut self, document: Document, html: &str) -> NodeId {
        let document = self.create_document(document);
        Parser::new(self, document, html).finish(self);
        document
    }

    /// Parses markup as if it stood in the element `context`, and gives a fragment.
    pub fn parse_fragment(&mut self, context: NodeId, html: &str) -> NodeId {
        self.parse_in_context(context, html, false)
    }

    /// As [`Dom::parse_fragment`], but a `<template shadowrootmode>` becomes a shadow root.
    pub fn parse_fragment_with_shadows(&mut self, context: NodeId, html: &str) -> NodeId {
        self.parse_in_context(context, html, true)
    }

    fn parse_in_context(&mut self, context: NodeId, html: &str, declares_shadows: bool) -> NodeId {
        let document = self.document_of(self.element(context).and_then(|it| it.template_contents).unwrap_or(context));
        let (scripting_enabled, quirks_mode) = (self.document(document).runs_scripts, self.document(context).quirks);
        let options = TreeBuilderOpts { scripting_enabled, quirks_mode, ..Default::default() };
        let form = self.lineage(context).find(|&node| self.html_name(node) == "form");
        let (scratch, fragment) = (self.create(document, Data::FRAGMENT), self.create(document, Data::FRAGMENT));

        let mut sink = Sink::new(document, Some(scratch));
        sink.declares_shadows_inside = declares_shadows.then_some(context);
        sink.swap(self);
        let builder = TreeBuilder::new_for_fragment(sink, context, form, options);
        let initial_state = Some(builder.tokenizer_state_for_context_elem(scripting_enabled));
        builder.sink.swap(self);

        let options = TokenizerOpts { initial_state, discard_bom: false, ..Default::default() };
        Parser::over(Tokenizer::new(builder.into(), options), html).finish(self);
        for child in self.first_child(scratch).into_iter().flat_map(|root| self.children(root)).collect::<Vec<_>>() {
            self.move_unobserved(fragment, child, None);
        }
        fragment
    }
}
