//! CSS text as a tree of parts, and back. The tokenizer limits how deep they nest.

use cssparser::{ParseError, Parser, ToCss, Token, serialize_identifier, serialize_string};
use std::fmt::{self, Display, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Word(String),
    /// With its unit in lower case, which may be `%` or empty.
    Number(f64, String),
    Hash(String),
    Text(String),
    Url(String),
    Sign(char),
    /// A function by its name in lower case, or parentheses, which have none.
    Call(String, Vec<Part>),
    Brackets(Vec<Part>),
}

pub const COMMA: Part = Part::Sign(',');
pub const SLASH: Part = Part::Sign('/');

pub type Parsed<T> = Result<T, ParseError<()>>;

impl Part {
    pub fn px(length: f64) -> Part {
        Part::Number(length, "px".into())
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, Part::Word(own) if own.eq_ignore_ascii_case(word))
    }
}

/// `None` for text that no value can be.
pub fn parts(text: &str) -> Option<Vec<Part>> {
    read(&mut Parser::new(text)).ok()
}

fn read(input: &mut Parser<'_>) -> Parsed<Vec<Part>> {
    let mut parts = Vec::new();
    while let Ok(token) = input.next().cloned() {
        parts.push(match token {
            Token::Ident(word) => Part::Word(word.to_string()),
            Token::Number { value, int_value, .. } => {
                Part::Number(int_value.map_or(value.into(), f64::from), String::new())
            }
            Token::Percentage { unit_value, .. } => Part::Number(f64::from(unit_value * 100.0), "%".into()),
            Token::Dimension { value, unit, .. } => Part::Number(value.into(), unit.to_ascii_lowercase()),
            Token::Hash(digits) | Token::IDHash(digits) => Part::Hash(digits.to_string()),
            Token::QuotedString(text) => Part::Text(text.to_string()),
            Token::UnquotedUrl(url) => Part::Url(url.to_string()),
            Token::Comma => COMMA,
            Token::Colon => Part::Sign(':'),
            Token::Delim(sign) if sign != '!' => Part::Sign(sign),
            Token::Function(name) => match (name.to_ascii_lowercase(), input.parse_nested_block(read)?) {
                (name, inner) if name == "url" && matches!(inner[..], [Part::Text(_)]) => {
                    Part::Url(if let Part::Text(url) = &inner[0] { url.clone() } else { String::new() })
                }
                (name, inner) => Part::Call(name, inner),
            },
            Token::ParenthesisBlock => Part::Call(String::new(), input.parse_nested_block(read)?),
            Token::SquareBracketBlock => Part::Brackets(input.parse_nested_block(read)?),
            _ => return Err(ParseError::custom(())),
        });
    }
    Ok(parts)
}

/// Consumes what is left, and gives its text.
pub fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim()
}

/// The text inside the block whose opening has just been read.
pub fn block<'i>(input: &mut Parser<'i>) -> &'i str {
    input.parse_nested_block(|inner| Parsed::Ok(rest(inner))).unwrap_or_default()
}

pub fn text(parts: &[Part]) -> String {
    let mut text = String::new();
    for part in parts {
        let space = if text.is_empty() || matches!(part, Part::Sign(',' | ':')) { "" } else { " " };
        let _ = write!(text, "{space}{part}");
    }
    text
}

/// To six significant digits, as Chromium writes it.
pub fn number(value: f64) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value);
    (rounded + 0.0).to_string()
}

/// As `CSS.escape`.
pub fn escape(name: &str) -> String {
    let mut escaped = String::new();
    let _ = serialize_identifier(name, &mut escaped);
    escaped
}

impl Display for Part {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Part::Word(word) => serialize_identifier(word, output),
            Part::Number(value, unit) if unit.is_empty() && value.fract() == 0.0 => write!(output, "{}", value + 0.0),
            Part::Number(value, unit) => write!(output, "{}{unit}", number(*value)),
            Part::Hash(digits) => Token::Hash(digits.as_str().into()).to_css(output),
            Part::Text(text) => serialize_string(text, output),
            Part::Url(url) => write!(output, "url({})", Part::Text(url.clone())),
            Part::Sign(sign) => output.write_char(*sign),
            Part::Call(name, inner) => write!(output, "{name}({})", text(inner)),
            Part::Brackets(inner) => write!(output, "[{}]", text(inner)),
        }
    }
}
