//! Functions that Istanbul has instrumented. Their source calls a counter function, such as `cov_1a()`, which is
//! declared in their module and so does not travel with them.

use crate::host::Host;
use crate::{Error, Exception};
use extsim_realm::rquickjs::{Ctx, Function, Result};
use extsim_realm::{Attributes, Chunk, closure, define};
use std::rc::Rc;

pub(crate) static COUNTERS: Chunk = Chunk::new("coverage.js", include_str!("coverage.js"));

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// The names that look like counter functions, and that `source` seems to call.
pub(crate) fn counter_names(source: &str) -> Vec<String> {
    let starts = source.match_indices("cov_").map(|(at, _)| at).filter(|at| !source[..*at].ends_with(is_in_name));
    let mut names: Vec<String> = starts
        .filter_map(|at| {
            let (name, rest) = source[at..].split_at(source[at..].find(|letter| !is_in_name(letter))?);
            rest.trim_start().strip_prefix('(')?.trim_start().starts_with(')').then(|| name.into())
        })
        .collect();
    names.sort();
    names.dedup();
    names
}

/// Says so if `exception` comes from the lack of one of these counter functions.
pub(crate) fn diagnose(exception: &Exception, names: &[String]) -> Option<Error> {
    let missing = exception.message.strip_suffix(" is not defined").filter(|_| exception.name == "ReferenceError")?;
    let name = names.iter().find(|name| *name == missing)?;
    Some(Error::new(format_args!(
        "Istanbul coverage instrumentation in the injected function calls \"{name}\", which the guest does not have. \
         Supply uninstrumented source (see coveragePathIgnorePatterns), or pass coverage: true."
    )))
}

/// Defines the counter functions that `source` calls and the realm lacks.
pub(crate) fn supply(ctx: &Ctx<'_>, host: &Rc<Host>, source: &str) -> Result<()> {
    for name in counter_names(source) {
        if !ctx.globals().contains_key(&name)? {
            let host = host.clone();
            let hit = closure(ctx, "", 1, move |call| {
                let path = call.string(0)?;
                *host.hits.borrow_mut().entry(path).or_default() += 1;
                call.undefined()
            })?;
            let counter = COUNTERS.load(ctx)?.get::<Function>()?.call((hit, &name))?;
            define(&ctx.globals(), &name, counter, Attributes::HIDDEN)?;
        }
    }
    Ok(())
}
