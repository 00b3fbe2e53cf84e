//! The argument rules that Chromium writes by hand instead of taking them from a schema.

use serde_json::Value;

use crate::convert::{Converted, Converter};
use crate::{Call, Function, GuestValue, Refusal, Shape};

/// `i18n.getMessage` answers nothing when given more, so there is no need to read past the one that is too many.
const MAX_SUBSTITUTIONS: u32 = 9;

/// Puts the arguments where the schema can tell them apart. `None` is one that was left out.
pub(crate) fn arrange<'a, V: GuestValue>(path: &str, args: &'a [V]) -> Vec<Option<&'a V>> {
    let as_given = || args.iter().map(Some).collect();
    if path != "runtime.sendMessage" {
        return as_given();
    }
    // A message can be anything, so the count decides which argument it is.
    let (callback, rest) = match args.split_last() {
        Some((last, rest)) if last.shape() == Shape::Function => (Some(last), rest),
        _ => (None, args),
    };
    match rest {
        [message] => vec![None, Some(message), None, callback],
        [id, message] if id.shape() == Shape::String || id.shape().is_nullish() => {
            vec![Some(id), Some(message), None, callback]
        }
        [message, options] => vec![None, Some(message), Some(options), callback],
        [id, message, options] => vec![Some(id), Some(message), Some(options), callback],
        _ => as_given(),
    }
}

/// Whether the function reads its parameter of type `any` in a way of its own.
pub(crate) fn keeps_untyped_argument(path: &str) -> bool {
    matches!(path, "runtime.sendMessage" | "tabs.sendMessage" | "i18n.getMessage")
}

/// Whether it is `addRules` or the like on a declarative event, whose errors give no detail.
pub(crate) fn is_rules_method(path: &str) -> bool {
    path.contains(".on") && path.ends_with("Rules")
}

/// Applies what comes after the schema's checks.
pub(crate) fn finish<V: GuestValue>(function: &Function, call: &mut Call<V>) -> Converted<(), V> {
    if function.path == "i18n.getMessage"
        && let Some(given) = &call.originals[1]
    {
        call.args[1] = substitutions(given)?;
    }
    if let (Some(spec), [Some(details)]) = (&function.setting, &call.originals[..])
        && is_content_setting(function)
    {
        let checked = spec.parse(&details.property("setting")?, &mut Converter::new());
        checked.map_err(|refusal| refusal.within(format_args!("Invalid invocation: Error at property 'setting'")))?;
    }
    Ok(())
}

/// Applies what comes before the schema's checks: a browser setting looks at its value first, and gives no detail.
pub(crate) fn begin<V: GuestValue>(function: &Function, args: &[V]) -> Converted<(), V> {
    let Some(spec) = function.setting.as_ref().filter(|_| !is_content_setting(function)) else { return Ok(()) };
    let details = args.first().filter(|details| details.shape() == Shape::Object);
    match details.map(|details| spec.parse(&details.property("value")?, &mut Converter::new())) {
        None | Some(Err(Refusal::Invalid(_))) => Err(Refusal::Invalid("Invalid invocation".into())),
        Some(checked) => checked.map(drop),
    }
}

fn is_content_setting(function: &Function) -> bool {
    function.path.starts_with("contentSettings.")
}

/// A list of strings, or null for anything that is neither a string nor an array.
fn substitutions<V: GuestValue>(given: &V) -> Result<Value, V::Error> {
    match given.shape() {
        Shape::String => Ok(vec![given.text()?].into()),
        Shape::Array(length) => (0..length.min(MAX_SUBSTITUTIONS + 1)).map(|index| given.item(index)?.text()).collect(),
        _ => Ok(Value::Null),
    }
}

/// Whether `addListener` accepts this filter. Chromium looks only at a list of URL filters.
pub(crate) fn is_event_filter(filter: &Value) -> bool {
    let is_url_filter = |conditions: &Value| {
        conditions.as_object().is_some_and(|conditions| {
            conditions.iter().all(|(name, value)| match name.as_str() {
                "schemes" | "ports" | "cidrBlocks" => value.is_array(),
                _ => URL_CONDITIONS.split_whitespace().any(|known| known == name) && value.is_string(),
            })
        })
    };
    filter["url"].as_array().is_none_or(|filters| filters.iter().all(is_url_filter))
}

const URL_CONDITIONS: &str = "hostContains hostEquals hostPrefix hostSuffix pathContains pathEquals pathPrefix \
    pathSuffix queryContains queryEquals queryPrefix querySuffix urlContains urlEquals urlMatches \
    originAndPathMatches urlPrefix urlSuffix";
