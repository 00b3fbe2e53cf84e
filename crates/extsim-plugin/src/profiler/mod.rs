//! Times a host's operations, and keeps none of their arguments, results or error text.

mod report;
mod session;

use crate::data::Value;
use crate::model::{Args, Context, State, unknown};
use crate::{Result, object};
use session::Session;

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    let arg = |index| args.get(index, "argument").value;
    Ok(match name {
        "parseReport" => report::parse_report(arg(0))?,
        "outcome" => session::outcome(arg(0), arg(1)),
        "checkFunction" => args.get(1, args.get(0, "name").string()?).function()?.into(),
        "checkHost" => {
            let host = args.get(0, "host");
            let methods = host.entries()?;
            host.ensure(!methods.is_empty(), "has no methods of its own")?;
            methods.iter().try_for_each(|(_, method)| method.function())?.into()
        }
        "new" => {
            let session = Session::new(arg(0))?;
            let enabled = session.is_enabled();
            state.set(session)?;
            enabled.into()
        }
        "observe" => state.get::<Session>()?.observe(arg(0))?.into(),
        "begin" => {
            let span = state.get::<Session>()?.begin(arg(0), arg(1))?;
            object! { "number": span, "id": Value::nullable(span.map(session::span_name)) }
        }
        "end" => state.get::<Session>()?.end(args.id(0)?, arg(1))?.into(),
        "snapshot" => state.get::<Session>()?.snapshot(),
        "clear" => {
            state.get::<Session>()?.clear();
            Value::Undefined
        }
        "dispose" => {
            state.get::<Session>()?.dispose();
            Value::Undefined
        }
        _ => return Err(unknown(name)),
    })
}
