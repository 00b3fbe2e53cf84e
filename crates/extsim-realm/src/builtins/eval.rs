//! Refusing to make code from strings. The context has no compiler, so this only makes the error Chromium's.

use crate::call::{Call, closure_with};
use crate::code::Chunk;
use crate::convert::{ErrorKind, new_error};
use crate::raw::{self, Attributes};
use rquickjs::{Ctx, Function, IntoJs, Object, Result, Value};

static ONE_OF_EACH_KIND: Chunk =
    Chunk::new("functions", "[async function () {}, function* () {}, async function* () {}]");

pub(super) fn refuse(ctx: &Ctx<'_>, message: &str) -> Result<()> {
    let globals = ctx.globals();
    let refusal = [globals.get::<_, Object>("EvalError")?.get("prototype")?, message.into_js(ctx)?];
    let eval = closure_with(ctx, "eval", 1, &refusal, |call| match call.arg(0) {
        source if source.is_string() => throw_refusal(call),
        other => Ok(other),
    })?;
    raw::define(&globals, "eval", eval.into_value(), Attributes::HIDDEN)?;

    let function = replace_constructor(&Function::prototype(ctx.clone()), "Function", &refusal, Attributes::HIDDEN)?;
    let names = ["AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction"];
    for (name, sample) in names.into_iter().zip(ONE_OF_EACH_KIND.run(ctx)?.get::<Vec<Object>>()?) {
        if let Some(prototype) = sample.get_prototype() {
            replace_constructor(&prototype, name, &refusal, Attributes::TAG)?.set_prototype(Some(&function))?;
        }
    }
    raw::define(&globals, "Function", function.into_value(), Attributes::HIDDEN)
}

fn replace_constructor<'js>(
    prototype: &Object<'js>,
    name: &str,
    refusal: &[Value<'js>],
    attributes: Attributes,
) -> Result<Function<'js>> {
    let constructor = closure_with(prototype.ctx(), name, 1, refusal, throw_refusal)?.with_constructor(true);
    raw::define(&constructor, "prototype", prototype.clone().into_value(), Attributes::FIXED)?;
    raw::define(prototype, "constructor", constructor.clone().into_value(), attributes)?;
    Ok(constructor)
}

fn throw_refusal<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let error = new_error(call.ctx(), ErrorKind::Error, &call.captured()[1].get::<String>()?)?;
    error.set_prototype(call.captured()[0].as_object())?;
    Err(call.ctx().throw(error.into_value()))
}
