//! The operations that have no state: validators, builders and helpers.

use super::document::Document;
use super::kind::Kind;
use super::position::{Bounds, Lines};
use super::request::Request;
use super::snippet::Snippet;
use super::{actions, completion, formatting, outline, result, semantic, signature};
use crate::Result;
use crate::constants::LIMITS;
use crate::data::{Field, Value};
use crate::model::{Args, Context, State, unknown};

pub fn dispatch(name: &str, _: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    let request = || args.get(0, "request").value_or_text(LIMITS.request_bytes);
    let result = || args.get(0, "result").value_or_text(LIMITS.result_bytes);
    let lines = |index| args.get(index, "text").string().map(|text| Lines::new(text.to_utf16()));
    let copy = |name, check: &dyn Fn(&Field) -> Result<()>| {
        let field = args.get(0, name);
        check(&field)?;
        field.fits(LIMITS.result_bytes)?;
        Ok(field.copy())
    };
    match name {
        "parseDocumentSnapshot" => Ok(Document::parse(&args.get(0, "snapshot"))?.value),
        "parseDiagnosticsRequest" => Ok(Request::parse(Kind::Diagnostics, &request()?)?.value),
        "parseLanguageRequest" => Ok(Request::parse_language(&request()?)?.value),
        "parseDiagnosticsResult" => result::parse(Kind::Diagnostics, &result()?, None),
        "parseLanguageResult" => {
            let field = result()?;
            result::parse(Kind::language(&field.open_shape()?.get("kind"))?, &field, None)
        }
        "createDiagnosticsResult" => {
            let request = Request::parse(Kind::Diagnostics, &request()?)?;
            let answer = request.answer(args.get(1, "diagnostics").value.clone());
            result::parse(request.kind, &Field::new("result", &answer), None)
        }
        "createLanguageResult" => {
            let request = Request::parse_language(&request()?)?;
            let answer = request.answer(args.get(1, "data").value.clone());
            result::parse(request.kind, &Field::new("result", &answer), Some(&request))
        }
        "parseCompletionItem" => copy("item", &|item| completion::item(item, None).map(drop)),
        "parseSignatureHelp" => copy("help", &signature::help),
        "parseCodeAction" => copy("action", &|action| actions::action(action, None)),
        "parseFormattingOptions" => copy("formatOptions", &formatting::options),
        "parseSemanticLegend" => copy("legend", &|legend| semantic::legend(legend).map(drop)),
        "parseSemanticTokens" => copy("tokens", &|tokens| semantic::tokens(tokens, None).map(drop)),
        "parseSemanticTokensDelta" => copy("delta", &|delta| semantic::delta(delta).map(drop)),
        "parseFoldingRanges" => copy("ranges", &|ranges| outline::folding_ranges(ranges, Bounds::Anywhere)),
        "parseInlayHints" => copy("hints", &|hints| outline::inlay_hints(hints, Bounds::Anywhere, None)),
        "parseDocumentSymbolTree" => copy("symbols", &|tree| outline::symbol_tree(tree, Bounds::Anywhere)),
        "parseSnippet" => Ok(Snippet::parse(&args.get(0, "snippet"))?.to_value()),
        "validateSemanticTokens" => copy("tokens", &|tokens| semantic::tokens(tokens, Some(&lines(1)?)).map(drop)),
        "decodeSemanticTokens" => Ok(semantic::tokens(&args.get(0, "tokens"), Some(&lines(1)?))?.decode()),
        "applySemanticTokensDelta" => {
            let base = args.get(0, "tokens");
            semantic::tokens(&base, None)?;
            semantic::apply_delta(base.value, &args.get(1, "delta"), &lines(2)?)
        }
        _ => Err(unknown(name)),
    }
}
