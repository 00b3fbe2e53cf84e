//! `navigator.userAgentData`.

use crate::idl::Arg;
use crate::singleton::singleton;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use serde_json::{Map, Value as Json, json};

pub const OF_NAVIGATOR: Member = Member::getter("userAgentData", |call| singleton(call.ctx(), &USER_AGENT_DATA));

pub static USER_AGENT_DATA: Interface = Interface::new("NavigatorUAData").members(&[
    Member::getter("brands", |call| give(call, &brands(""))),
    Member::getter("mobile", |call| call.returns(false)),
    Member::getter("platform", |call| call.returns("Linux")),
    Member::method("getHighEntropyValues", 1, |call| {
        values(call, Arg::of(call, 0).sequence()?.iter().map(Arg::string).collect::<Result<_>>()?)
    })
    .promise(),
    Member::method("toJSON", 0, |call| values(call, Vec::new())),
]);

fn brands(minor: &str) -> Json {
    let brand = |name, major| json!({ "brand": name, "version": format!("{major}{minor}") });
    json!([brand("Not:A-Brand", 8), brand("Chromium", 156)])
}

fn hint(name: &str) -> Option<Json> {
    Some(match name {
        "architecture" => "x86".into(),
        "bitness" => "64".into(),
        "brands" => brands(""),
        "formFactors" => json!(["Desktop"]),
        "fullVersionList" => brands(".0.0.0"),
        "mobile" | "wow64" => false.into(),
        "model" | "platformVersion" => "".into(),
        "platform" => "Linux".into(),
        "uaFullVersion" => "156.0.0.0".into(),
        _ => return None,
    })
}

fn values<'js>(call: &Call<'js>, mut names: Vec<String>) -> Result<Value<'js>> {
    names.extend(["brands", "mobile", "platform"].map(String::from));
    names.sort();
    let known: Map<_, _> = names.into_iter().filter_map(|name| hint(&name).map(|value| (name, value))).collect();
    give(call, &known.into())
}

fn give<'js>(call: &Call<'js>, value: &Json) -> Result<Value<'js>> {
    call.ctx().json_parse(value.to_string())
}
