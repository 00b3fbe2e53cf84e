//! Runs a test's own code in a realm. What it throws goes back to the test, and is no failure of the realm's.

use crate::dom::wrap;
use crate::surface::run_script;
use crate::{Guest, PageElement, on_awaited};
use extsim_kernel::{Failure, FailureKind};
use extsim_realm::{Chunk, describe};
use rquickjs::{Ctx, Error, Function, Result, Value};
use serde_json::Value as Json;
use std::rc::Rc;
use url::Url;

static EVALUATE: Chunk = Chunk::new("evaluate", include_str!("evaluate.js"));

/// The awaited value of a script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluated {
    /// What JSON cannot hold is tagged, as `{"$extsim": "date", "value": 0}`.
    pub value: Json,
    pub is_truthy: bool,
}

impl Guest {
    /// Runs a classic script. If its value is a function, calls that with the element, if there is one, and `arg`.
    /// `done` is never called if the result never settles, or a limit ends the realm.
    pub fn evaluate(
        &self,
        url: &Url,
        source: &str,
        element: Option<PageElement>,
        arg: &Json,
        done: impl Fn(std::result::Result<Evaluated, Failure>) + 'static,
    ) {
        let done = Rc::new(done);
        self.run(|ctx| match start(ctx, url, source, element.as_ref(), arg) {
            Ok(promise) => {
                on_awaited(promise, move |_, settled| done(settled.map_err(|it| describe(&it)).and_then(read)))
            }
            Err(Error::Exception) => {
                done(Err(describe(&ctx.catch())));
                Ok(())
            }
            Err(error) => Err(error),
        });
    }
}

fn start<'js>(
    ctx: &Ctx<'js>,
    url: &Url,
    source: &str,
    element: Option<&PageElement>,
    arg: &Json,
) -> Result<Value<'js>> {
    let elements = element.map(|it| wrap(ctx, it.node.node()).map(|it| it.into_value())).transpose()?;
    let (value, arg) = (run_script(ctx, url.as_str(), source)?, ctx.json_parse(arg.to_string())?);
    EVALUATE.load(ctx)?.get::<Function>()?.call((value, Vec::from_iter(elements), arg))
}

fn read(packed: Value<'_>) -> std::result::Result<Evaluated, Failure> {
    let text = packed.get::<String>().unwrap_or_default();
    let (is_truthy, value) = serde_json::from_str(&text).map_err(|error| Failure {
        kind: FailureKind::UncaughtException,
        message: format!("TypeError: the result cannot be passed to the test ({error})"),
        location: None,
        stack: None,
    })?;
    Ok(Evaluated { value, is_truthy })
}
