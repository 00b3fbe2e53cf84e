//! Keeps markup from nesting without end. As in Chromium, elements past a depth become siblings. Closing each at once
//! also keeps the tree builder's stack short, which it searches at every tag.

use super::sink::Sink;
use crate::{LocalName, NodeId};
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use std::cell::RefCell;

/// Of an element, with the root element at 1.
pub const MAX_DEPTH: usize = 513;

pub struct Flattener {
    pub builder: TreeBuilder<NodeId, Sink>,
    /// The elements whose own end tags are yet to come, and must close nothing.
    closed_early: RefCell<Vec<LocalName>>,
}

impl From<TreeBuilder<NodeId, Sink>> for Flattener {
    fn from(builder: TreeBuilder<NodeId, Sink>) -> Flattener {
        Flattener { builder, closed_early: RefCell::default() }
    }
}

impl TokenSink for Flattener {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        let Token::TagToken(Tag { kind, name, self_closing, .. }) = &token else {
            return self.builder.process_token(token, line);
        };
        let (name, is_start, self_closing) = (name.clone(), *kind == TagKind::StartTag, *self_closing);
        if !is_start && self.closed_early.borrow_mut().pop_if(|it| *it == name).is_some() {
            return TokenSinkResult::Continue;
        }
        let result = self.builder.process_token(token, line);
        let is_deepest = self.builder.sink.has_reached_max_depth.take();
        // An end tag of any other void element is ignored.
        if !(is_deepest && is_start && !self_closing && &name != "br" && matches!(result, TokenSinkResult::Continue)) {
            return result;
        }
        self.closed_early.borrow_mut().push(name.clone());
        let end = Tag { kind: TagKind::EndTag, name, self_closing, attrs: Vec::new(), had_duplicate_attributes: false };
        self.builder.process_token(Token::TagToken(end), line)
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
