//! Recording and replaying the order in which a test used its fixtures.

mod fixtures;
mod format;
mod recorder;
mod replay;

pub use format::Trace;

use crate::Result;
use crate::data::Value;
use crate::model::{Args, Context, State, unknown};
use recorder::Recorder;
use replay::Replay;

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    let arg = |index| args.get(index, "argument").value;
    Ok(match name {
        "parse" => Trace::parse(arg(0))?.to_value(),
        "newRecorder" => state.set(Recorder::new(arg(0))?)?,
        "record" => state.get::<Recorder>()?.record(arg(0), arg(1), arg(2), arg(3))?,
        "snapshot" => state.get::<Recorder>()?.snapshot()?.to_value(),
        "disposeRecorder" => {
            state.get::<Recorder>()?.dispose();
            Value::Undefined
        }
        "newReplay" => state.set(Replay::new(Trace::parse(arg(0))?, arg(1))?)?,
        "next" => state.get::<Replay>()?.next(arg(0), arg(1))?,
        "assertComplete" => state.get::<Replay>()?.assert_complete()?.into(),
        "inspectReplay" => state.get::<Replay>()?.inspect(),
        "disposeReplay" => {
            state.get::<Replay>()?.dispose();
            Value::Undefined
        }
        _ => return Err(unknown(name)),
    })
}
