//! Finds a document's title, frames and scripts, pausing at each script.

use html5ever::TokenizerResult;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, StartTag, Tag, Token, TokenSink, TokenSinkResult, Tokenizer};
use std::cell::RefCell;

/// Something in the markup that the page acts on.
pub enum Found {
    Title(String),
    Base(String),
    Frame,
    Script(ScriptElement),
}

pub struct ScriptElement {
    pub src: Option<String>,
    pub text: String,
    /// The line on which the text starts.
    pub line: u64,
    pub is_module: bool,
    /// Whether it waits for the end of parsing, which is also a legal moment for an `async` script.
    pub is_deferred: bool,
}

pub struct Parser {
    tokenizer: Tokenizer<Sink>,
    input: BufferQueue,
}

impl Parser {
    pub fn new(html: &str) -> Parser {
        let input = BufferQueue::default();
        input.push_back(html.into());
        Parser { tokenizer: Tokenizer::new(Sink::default(), Default::default()), input }
    }
}

impl Iterator for Parser {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        match self.tokenizer.feed(&self.input) {
            TokenizerResult::Script(found) => Some(found),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Sink(RefCell<State>);

#[derive(Default)]
struct State {
    /// The open `<script>`, `<title>` or `<iframe>`, and its line.
    open: Option<(Tag, u64)>,
    text: String,
    templates: u32,
    drawings: u32,
}

impl TokenSink for Sink {
    type Handle = Found;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Found> {
        let mut state = self.0.borrow_mut();
        match token {
            Token::TagToken(tag) if tag.kind == StartTag => return state.start(tag, line),
            Token::TagToken(tag) => return state.end(&tag).map_or(TokenSinkResult::Continue, TokenSinkResult::Script),
            Token::CharacterTokens(text) if state.open.is_some() => state.text.push_str(&text),
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

impl State {
    fn start(&mut self, tag: Tag, line: u64) -> TokenSinkResult<Found> {
        let in_drawing = self.drawings > 0;
        match &*tag.name {
            _ if tag.self_closing && (in_drawing || &*tag.name == "svg") => {}
            "template" => self.templates += 1,
            "svg" => self.drawings += 1,
            "base" if self.templates == 0 => {
                if let Some(href) = attribute(&tag, "href") {
                    return TokenSinkResult::Script(Found::Base(href.into()));
                }
            }
            "script" => {
                self.open = Some((tag, line));
                return TokenSinkResult::RawData(RawKind::ScriptData);
            }
            "title" if !in_drawing => {
                self.open = Some((tag, line));
                return TokenSinkResult::RawData(RawKind::Rcdata);
            }
            "textarea" => return TokenSinkResult::RawData(RawKind::Rcdata),
            "iframe" => {
                self.open = Some((tag, line));
                return TokenSinkResult::RawData(RawKind::Rawtext);
            }
            "style" | "xmp" | "noembed" | "noframes" | "noscript" => {
                return TokenSinkResult::RawData(RawKind::Rawtext);
            }
            "plaintext" => return TokenSinkResult::Plaintext,
            _ => {}
        }
        TokenSinkResult::Continue
    }

    fn end(&mut self, tag: &Tag) -> Option<Found> {
        match &*tag.name {
            "template" => self.templates = self.templates.saturating_sub(1),
            "svg" => self.drawings = self.drawings.saturating_sub(1),
            _ => {}
        }
        let text = std::mem::take(&mut self.text);
        let (start, line) = self.open.take().filter(|_| self.templates == 0)?;
        match &*start.name {
            "title" => Some(Found::Title(text)),
            "iframe" => Some(Found::Frame),
            _ => script(&start, text, line).map(Found::Script),
        }
    }
}

/// Gives nothing for a script that a browser does not run, such as a block of data.
fn script(tag: &Tag, text: String, line: u64) -> Option<ScriptElement> {
    let has = |name| attribute(tag, name).is_some();
    let is_module = match attribute(tag, "type").unwrap_or("").trim().to_ascii_lowercase().as_str() {
        "module" => true,
        kind if is_javascript(kind) && !has("nomodule") => false,
        _ => return None,
    };
    let src = attribute(tag, "src").map(String::from);
    let is_deferred = is_module || (src.is_some() && (has("defer") || has("async")));
    Some(ScriptElement { src, text, line, is_module, is_deferred })
}

fn is_javascript(kind: &str) -> bool {
    let subtype = kind.strip_prefix("text/").or(kind.strip_prefix("application/"));
    kind.is_empty() || matches!(subtype, Some("javascript" | "x-javascript" | "ecmascript" | "x-ecmascript"))
}

fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|it| &*it.name.local == name).map(|it| &*it.value)
}
