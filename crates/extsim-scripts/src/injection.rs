//! What `executeScript` sends, and how it runs in a realm.

use crate::realm::{Fault, Realm, text_of};
use crate::{Answer, CallId, Error, Exception, Options, coverage};
use extsim_package::Files;
use extsim_realm::rquickjs::function::Rest;
use extsim_realm::rquickjs::{self, Ctx, Function, Value};
use extsim_realm::{ErrorKind, Script, checkpoint, throw, to_string};
use extsim_schema::{MAX_SIZE, Refusal};
use extsim_web::{on_awaited, strict_result};
use serde_json::value::RawValue;
use std::sync::Arc;

/// A function with its arguments, or classic scripts.
#[derive(Clone, Debug)]
pub struct Injection {
    /// Each with its name.
    scripts: Vec<(String, Arc<str>)>,
    /// For a function, a JSON array.
    args: Option<String>,
}

impl Injection {
    /// `source` is a function expression, and `args` is JSON text.
    pub fn function(source: &str, args: &str) -> Result<Injection, Error> {
        if !args.trim_start().starts_with('[') {
            return Err(Error::new("args must serialize to an array"));
        }
        // Every call has the same name, so that a function is compiled only once.
        Ok(Injection {
            scripts: vec![("injection.js".into(), format!("({source}\n)").into())],
            args: Some(args.into()),
        })
    }

    /// Reads these files from the `root` of `options`.
    pub fn files(paths: &[String], options: &Options) -> Result<Injection, Error> {
        let root = options.root.as_ref().ok_or_else(|| Error::new("files are unsupported without the root option"))?;
        let files = Files::folder(root);
        let read = |path: &String| match files.text(path) {
            Ok(text) => Ok((path.clone(), text)),
            Err(error) => Err(Error::new(format_args!("Could not load file: '{path}': {error}"))),
        };
        Ok(Injection { scripts: paths.iter().map(read).collect::<Result<_, _>>()?, args: None })
    }

    /// Starts it. Its answer reaches the realm's host, in this entry or a later one.
    pub(crate) fn start(&self, ctx: &Ctx<'_>, realm: &Realm, call: CallId) -> Result<(), Fault> {
        let scripts = self.scripts.iter().map(|(name, source)| realm.compile(ctx, name, source));
        let scripts = scripts.collect::<Result<Vec<_>, _>>()?;
        let counters = self.scripts.iter().flat_map(|(_, source)| coverage::counter_names(source)).collect();
        let mut reply = Reply { call, counters, exceptions: Vec::new() };
        let mut last = Ok(Value::new_undefined(ctx.clone()));
        for script in &scripts {
            // As in Chromium, a file runs whatever became of the one before it.
            reply.exceptions.extend(last.err().map(|thrown| exception(&thrown)));
            checkpoint(ctx);
            last = self.run(ctx, script).map_err(|_| ctx.catch());
        }
        let host = realm.host.clone();
        let finish = move |_: &Ctx<'_>, settled: Result<Value<'_>, Value<'_>>| {
            let answer = reply.answer(settled);
            host.finished.borrow_mut().push(answer);
        };
        match last {
            Ok(value) => on_awaited(value, move |ctx, settled| finish(ctx, settled)).map_err(|_| Fault::caught(ctx))?,
            thrown => finish(ctx, thrown),
        }
        Ok(())
    }

    fn run<'js>(&self, ctx: &Ctx<'js>, script: &Script) -> rquickjs::Result<Value<'js>> {
        let value = script.run(ctx)?;
        let Some(args) = &self.args else { return Ok(value) };
        let refuse = || throw(ctx, ErrorKind::Type, "The injected source is not a function");
        let function: Function = value.into_function().ok_or_else(refuse)?;
        function.call((Rest(ctx.json_parse(args.as_str())?.get::<Vec<Value>>()?),))
    }
}

struct Reply {
    call: CallId,
    counters: Vec<String>,
    /// Those of the files before the last.
    exceptions: Vec<Exception>,
}

impl Reply {
    fn answer(&self, settled: Result<Value<'_>, Value<'_>>) -> Answer {
        let mut exceptions = self.exceptions.clone();
        let result = settled.map_err(|thrown| exceptions.push(exception(&thrown))).map_or(Ok(Box::default()), encode);
        match exceptions.iter().find_map(|exception| coverage::diagnose(exception, &self.counters)) {
            Some(error) => Answer { call: self.call, exceptions: Vec::new(), result: Err(error) },
            None => Answer { call: self.call, exceptions, result },
        }
    }
}

fn encode(value: Value<'_>) -> Result<Box<RawValue>, Error> {
    let ctx = value.ctx().clone();
    let text = strict_result(value).map_err(|refusal| match refusal {
        Refusal::Invalid(message) => Error::new(message),
        Refusal::Threw(_) => Error::new(format_args!("reading the result threw {}", text_of(&ctx.catch()))),
        _ => Error::new(format_args!("the result is larger than the limit of {} MiB", MAX_SIZE >> 20)),
    })?;
    RawValue::from_string(text).map_err(Error::new)
}

fn exception(thrown: &Value<'_>) -> Exception {
    let field = |key: &str| {
        let field: Value = thrown.as_object()?.get(key).map_err(|_| thrown.ctx().catch()).ok()?;
        field.is_string().then(|| to_string(&field).ok())?
    };
    let name = field("name").unwrap_or_else(|| "Error".into());
    Exception { name, message: field("message").unwrap_or_else(|| text_of(thrown)) }
}
