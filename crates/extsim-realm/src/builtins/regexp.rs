//! `RegExp.$1` and its kin. Recording each match slows every regular expression, so a realm starts to only when it
//! compiles a script that names one of them.

use crate::code::Chunk;
use rquickjs::{Ctx, Result};

static STATICS: Chunk = Chunk::new("regexp.js", include_str!("regexp.js"));

const MENTIONS: [&str; 7] = ["[", ".$", ".input", ".lastMatch", ".lastParen", ".leftContext", ".rightContext"];

pub(crate) fn mentions_statics(source: &str) -> bool {
    source.split("RegExp").skip(1).any(|rest| MENTIONS.iter().any(|mention| rest.starts_with(mention)))
}

pub(crate) fn record_matches(ctx: &Ctx<'_>) -> Result<()> {
    STATICS.load(ctx).map(drop)
}
