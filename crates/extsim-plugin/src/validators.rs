//! The exported validators for manifests, commands, paths and JSON. Each answers with the checked copy.

use crate::Result;
use crate::command::Definition;
use crate::data::Value;
use crate::manifest::{Manifest, license_expression};
use crate::model::{Args, Context, State, unknown};

pub fn dispatch(name: &str, _: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    let command = |index| Definition::parse(&args.get(index, "command"));
    match name {
        "json" => args.get(0, "value").json().cloned(),
        "manifest" => Ok(Manifest::parse(&args.get(0, "manifest"))?.value),
        "plugin" => {
            let manifest = Manifest::parse(&args.get(0, "manifest"))?;
            args.get(1, "activate").function()?;
            Ok(manifest.value)
        }
        "license" => Ok(license_expression(&args.get(0, "license"))?.into()),
        "path" => {
            let allow_root = args.get(1, "options").options(&["allowRoot"])?.maybe("allowRoot", |it| it.boolean())?;
            let path = args.get(0, "path");
            Ok(if allow_root == Some(true) { path.path_or_root() } else { path.path() }?.into())
        }
        "command" => Ok(command(0)?.value),
        "commandInput" => Ok(command(1)?.check_input(&args.get(0, "input"))?.value),
        "commandOutput" => command(1)?.check_output(args.get(0, "output").value),
        "isolation" => {
            args.get(0, "path").string()?;
            let given = args.get(1, "options");
            let options = given.options(&["seed", "maxSteps", "maxMemory"])?;
            options.maybe("seed", |seed| seed.integer(0..=u32::MAX))?;
            for limit in ["maxSteps", "maxMemory"] {
                options.maybe(limit, |limit| limit.integer(1..=(1u64 << 53) - 1))?;
            }
            Ok(given.value.clone())
        }
        _ => Err(unknown(name)),
    }
}
