//! Splits a sheet or a block into its declarations and rules, and recovers from errors as CSS says.

use super::tokens::block;
use cssparser::{Parser, Token};

pub enum Item<'i> {
    Declaration {
        name: String,
        value: &'i str,
        is_important: bool,
    },
    /// A style rule has no keyword, and a statement has no body.
    Rule {
        keyword: Option<String>,
        prelude: &'i str,
        body: Option<&'i str>,
    },
}

pub fn items(text: &str, has_declarations: bool) -> Vec<Item<'_>> {
    let (mut input, mut items) = (Parser::new(text), Vec::new());
    loop {
        input.skip_whitespace();
        let start = input.state();
        let Ok(first) = input.next().cloned() else { return items };
        match first {
            Token::CDO | Token::CDC => continue,
            Token::Semicolon if has_declarations => continue,
            Token::AtKeyword(keyword) => {
                items.push(rule(&mut input, Some(keyword.to_ascii_lowercase()), true));
                continue;
            }
            Token::Ident(name) if has_declarations && input.expect_colon().is_ok() => {
                if let Some(found) = declaration(&mut input, &name) {
                    items.push(found);
                    continue;
                }
            }
            _ => {}
        }
        input.reset(&start);
        items.push(rule(&mut input, None, has_declarations));
    }
}

/// `None` if it turns out to be a nested rule, such as `a:hover {}`.
fn declaration<'i>(input: &mut Parser<'i>, name: &str) -> Option<Item<'i>> {
    let (start, mut bang) = (input.position(), None);
    let end = loop {
        input.skip_whitespace();
        let here = input.position();
        match input.next() {
            Err(_) | Ok(Token::Semicolon) => break here,
            Ok(Token::CurlyBracketBlock) if !name.starts_with("--") => return None,
            Ok(Token::Delim('!')) => {
                bang = input.try_parse(|it| it.expect_ident_matching("important")).ok().map(|()| here)
            }
            Ok(_) => bang = None,
        }
    };
    let value = input.slice(start..bang.unwrap_or(end)).trim();
    Some(Item::Declaration { name: name.into(), value, is_important: bang.is_some() })
}

fn rule<'i>(input: &mut Parser<'i>, keyword: Option<String>, ends_at_semicolon: bool) -> Item<'i> {
    let start = input.position();
    loop {
        input.skip_whitespace();
        let prelude = input.slice_from(start).trim();
        match input.next() {
            Ok(Token::CurlyBracketBlock) => return Item::Rule { keyword, prelude, body: Some(block(input)) },
            Ok(Token::Semicolon) if ends_at_semicolon => return Item::Rule { keyword, prelude, body: None },
            Err(_) => return Item::Rule { keyword, prelude, body: None },
            Ok(_) => {}
        }
    }
}
