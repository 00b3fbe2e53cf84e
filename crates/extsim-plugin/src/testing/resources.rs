//! Resources that a test tracks itself, and those that an isolated plugin left behind.

use super::{Lifetime, leaks};
use crate::constants::{TEST_LIMITS, TEST_RESOURCE_KINDS};
use crate::data::{Field, Value};
use crate::model::{Args, Context, State, unknown};
use crate::{Code, Error, Result};
use extsim_kernel::{Ledger, Resource, ResourceKind, Ticket};

struct Resources {
    ledger: Ledger,
    lifetime: Lifetime,
}

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    if name == "new" {
        return state.set(Resources { ledger: Ledger::default(), lifetime: Lifetime::new("the resource tracker") });
    }
    let Resources { ledger, lifetime } = state.get()?;
    Ok(match name {
        "track" => {
            lifetime.check()?;
            let resource = Resource::new(kind(&args.get(0, "kind"))?).site(leaks::site(args, 2));
            args.get(1, "cleanup").function()?;
            if ledger.len() >= TEST_LIMITS.resources {
                return Err(Error::budget(format!("{} resources are already tracked", TEST_LIMITS.resources)));
            }
            ledger.open(resource).0.into()
        }
        // Nothing can close a leak. Disposal is when leaks come to light, so one is taken even after that.
        "recordLeak" => {
            ledger.open(leak(&args.get(0, "leak"))?);
            Value::Undefined
        }
        "released" => {
            ledger.close(Ticket(args.id(0)?));
            Value::Undefined
        }
        "inspect" => Value::object(ResourceKind::ALL.iter().map(|&kind| (kind.name(), ledger.count(kind).into()))),
        "describeOpen" => leaks::describe(ledger.iter().map(|(_, resource)| resource)),
        "assertEmpty" if ledger.is_empty() => Value::Undefined,
        "assertEmpty" => {
            let open = leaks::list(ledger.iter().map(|(_, resource)| resource), "  ");
            return Err(Code::Conflict.error(format!("resources are still tracked:{open}")));
        }
        "dispose" => {
            lifetime.end();
            Value::Undefined
        }
        _ => return Err(unknown(name)),
    })
}

fn kind(field: &Field) -> Result<ResourceKind> {
    let name = field.one_of(TEST_RESOURCE_KINDS)?;
    ResourceKind::ALL.iter().copied().find(|kind| kind.name() == name).ok_or_else(|| field.expected("a resource kind"))
}

fn leak(field: &Field) -> Result<Resource> {
    let leak = field.shape(&["kind", "detail", "owner", "site"])?;
    let text = |key| leak.maybe(key, |text| Ok(text.string()?.to_string()));
    let mut resource = Resource::new(kind(&leak.get("kind"))?);
    (resource.detail, resource.owner, resource.site) = (text("detail")?, text("owner")?, text("site")?);
    Ok(resource)
}
