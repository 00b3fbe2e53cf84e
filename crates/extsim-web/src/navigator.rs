//! `navigator`: plain facts about the simulated browser, which is Chromium on Linux.

use crate::singleton::singleton;
use crate::{Scope, interaction, locks, surface, user_agent};
use extsim_browser::net::USER_AGENT;
use extsim_realm::{Call, Interface, Member, define_members};
use rquickjs::{Result, Value};

const FACTS: &[Member] = &[
    Member::getter("appCodeName", |call| call.returns("Mozilla")),
    Member::getter("appName", |call| call.returns("Netscape")),
    Member::getter("appVersion", |call| call.returns(USER_AGENT.trim_start_matches("Mozilla/"))),
    Member::getter("hardwareConcurrency", |call| call.returns(extsim_browser::api::PROCESSORS)),
    Member::getter("language", |call| call.returns(crate::host(call.ctx()).locale().tag())),
    Member::getter("languages", languages),
    Member::getter("onLine", |call| call.returns(crate::browser::is_online(call.ctx()))),
    Member::getter("platform", |call| call.returns("Linux x86_64")),
    Member::getter("product", |call| call.returns("Gecko")),
    Member::getter("userAgent", |call| call.returns(USER_AGENT)),
];

const WINDOW_FACTS: &[Member] = &[
    Member::getter("cookieEnabled", |call| call.returns(true)),
    Member::getter("doNotTrack", |call| call.null()),
    Member::method("javaEnabled", 0, |call| call.returns(false)),
    Member::getter("maxTouchPoints", |call| call.returns(0)),
    Member::getter("productSub", |call| call.returns("20030107")),
    Member::getter("vendor", |call| call.returns("Google Inc.")),
    Member::getter("vendorSub", |call| call.returns("")),
    Member::getter("webdriver", |call| call.returns(false)),
];

const CLIPBOARD: Member = Member::getter("clipboard", |call| singleton(call.ctx(), &interaction::CLIPBOARD));
const MEMORY: Member = Member::getter("deviceMemory", |call| call.returns(extsim_browser::api::MEMORY_GIB));
const LOCKS: Member = Member::getter("locks", |call| singleton(call.ctx(), &locks::LOCK_MANAGER));
const STORAGE: Member = Member::getter("storage", |call| singleton(call.ctx(), &crate::stores::STORAGE_MANAGER));

pub static WORKER_NAVIGATOR: Interface = Interface::new("WorkerNavigator")
    .members(FACTS)
    .mixins(&[&[LOCKS, MEMORY, STORAGE, user_agent::OF_NAVIGATOR]])
    .finish(surface::complete);

pub static NAVIGATOR: Interface = Interface::new("Navigator").members(FACTS).finish(|ctx, prototype| {
    define_members(prototype, "Navigator", WINDOW_FACTS)?;
    define_members(prototype, "Navigator", interaction::OF_NAVIGATOR)?;
    define_members(prototype, "Navigator", &[crate::fetch::SEND_BEACON])?;
    if Scope::of(ctx).is_secure() {
        define_members(prototype, "Navigator", &[CLIPBOARD, LOCKS, MEMORY, STORAGE, user_agent::OF_NAVIGATOR])?;
    }
    surface::complete(ctx, prototype)
});

fn languages<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let navigator = call.host()?;
    if navigator.slot(0).is_undefined() {
        navigator.set_slot(0, call.returns(crate::host(call.ctx()).locale().accepted())?);
    }
    Ok(navigator.slot(0))
}
