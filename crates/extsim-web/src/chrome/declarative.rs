//! What the bindings of `declarativeContent` check before the browser hears of a rule.

use super::calls;
use super::value::Guest;
use extsim_dom::Selectors;
use extsim_realm::{ErrorKind, throw, to_string};
use extsim_schema::{Call, Function};
use rquickjs::{Ctx, Object, Result, Value};

const MATCHER: &str = "declarativeContent.PageStateMatcher";

/// A new condition or action, which its schema has accepted.
pub(super) fn check_selectors(instance: &Object<'_>) -> Result<()> {
    for selector in instance.get::<_, Option<Vec<Value>>>("css")?.unwrap_or_default() {
        let selector = to_string(&selector)?;
        if !Selectors::parse(&selector).is_ok_and(|it| it.are_compound()) {
            let message = format!("Invalid invocation: Invalid CSS selector: {selector}");
            return Err(throw(instance.ctx(), ErrorKind::Type, &message));
        }
    }
    Ok(())
}

pub(super) fn add_rules<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    call: Call<Guest<'js>>,
) -> Result<Value<'js>> {
    let all_are = |list: &str, test: fn(&str) -> bool| {
        let rules = call.args[0].as_array().into_iter().flatten();
        let mut parts = rules.filter_map(|rule| rule[list].as_array()).flatten();
        parts.all(|part| part["instanceType"].as_str().is_some_and(test))
    };
    let is_action = |kind: &str| kind != MATCHER && kind.starts_with("declarativeContent.");
    if !all_are("conditions", |kind| kind == MATCHER) || !all_are("actions", is_action) {
        return Err(throw(ctx, ErrorKind::Type, "Invalid invocation"));
    }
    calls::forward(ctx, function, call)
}
