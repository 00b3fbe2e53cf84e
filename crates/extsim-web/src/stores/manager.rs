//! `navigator.storage`.

use crate::browser::ask;
use crate::{Scope, surface};
use extsim_browser::web::caches::Usage;
use extsim_realm::{Call, Interface, Member, define_members};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

/// Chromium reports this much room whatever the disk has, so that a site cannot tell one machine from another.
const ROOM: f64 = (10u64 << 30) as f64;

pub(crate) static STORAGE_MANAGER: Interface = Interface::new("StorageManager")
    .members(&[
        Member::method("estimate", 0, |call| {
            ask(
                call.ctx(),
                "navigator.storage.estimate",
                |browser, caller| browser.storage_usage(caller.owner),
                estimate,
            )
        })
        .promise(),
        Member::method("persisted", 0, is_persistent).promise(),
    ])
    .finish(|ctx, prototype| {
        if !Scope::of(ctx).is_service_worker() {
            define_members(prototype, "StorageManager", &[Member::method("persist", 0, is_persistent).promise()])?;
        }
        surface::complete(ctx, prototype)
    });

/// Chromium grants persistence to the sites that the user has long been engaged with, and the profile is new.
fn is_persistent<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    ask(call.ctx(), "navigator.storage.persisted", |_, _| false, |ctx, is_granted| is_granted.into_js(ctx))
}

fn estimate<'js>(ctx: &Ctx<'js>, Usage { caches, databases }: Usage) -> Result<Value<'js>> {
    let (estimate, details) = (Object::new(ctx.clone())?, Object::new(ctx.clone())?);
    for (name, bytes) in [("caches", caches), ("indexedDB", databases)].into_iter().filter(|it| it.1 > 0) {
        details.set(name, bytes)?;
    }
    estimate.set("quota", ROOM + (caches + databases) as f64)?;
    estimate.set("usage", caches + databases)?;
    estimate.set("usageDetails", details)?;
    Ok(estimate.into_value())
}
