use extsim_schema::{Refusal, Shape, binary, function};
use serde_json::{Value, json};

use crate::guest::{Js, array, number, object};

fn parse(name: &str, args: Value) -> Result<Value, String> {
    let args: Vec<&Value> = args.as_array().unwrap().iter().collect();
    function(name).unwrap().parse(&args).map(|call| call.args.into()).map_err(|refusal| refusal.to_string())
}

pub fn stored(value: Js) -> Result<Value, Refusal<&'static str>> {
    Ok(function("storage.local.set").unwrap().parse(&[value])?.args.remove(0))
}

#[test]
fn an_error_gives_the_signature_and_the_way_to_the_fault() {
    assert_eq!(
        parse("permissions.contains", json!([{ "permissions": ["tabs", 5] }])).unwrap_err(),
        "Error in invocation of permissions.contains(permissions.Permissions permissions, optional function \
         callback): Error at parameter 'permissions': Error at property 'permissions': Error at index 1: \
         Invalid type: expected string, found integer."
    );
}

#[test]
fn omitted_arguments_are_null_and_the_callback_is_apart() {
    let call = function("tabs.update").unwrap().parse(&[object([]), Js::Function("done")]).unwrap();
    assert_eq!(call.args, [json!(null), json!({})]);
    assert!(matches!(call.callback, Some(Js::Function("done"))));
}

#[test]
fn keys_come_out_sorted_at_every_level() {
    let args = parse("storage.local.set", json!([{ "b": { "z": 1, "y": 2 }, "a": 0 }])).unwrap();
    assert_eq!(args.to_string(), r#"[{"a":0,"b":{"y":2,"z":1}}]"#);
}

#[test]
fn only_storage_keeps_null_properties() {
    assert_eq!(parse("storage.local.set", json!([{ "a": { "b": null } }])), Ok(json!([{ "a": { "b": null } }])));
    assert_eq!(parse("tabs.query", json!([{ "url": null }])), Ok(json!([{}])));
}

#[test]
fn what_json_cannot_hold_is_dropped_from_objects_and_null_in_arrays() {
    let value = object([
        ("function", Js::Function("f")),
        ("list", array([number(f64::NAN), Js::Plain(Shape::Undefined), number(-0.0), Js::Throws])),
        ("cycle", object([("me", Js::Itself)])),
    ]);
    assert_eq!(stored(value), Ok(json!({ "list": [null, null, 0, null], "cycle": { "me": null } })));
}

#[test]
fn an_exception_from_a_declared_property_reaches_the_caller() {
    let refusal = function("tabs.query").unwrap().parse(&[object([("url", Js::Throws)])]).unwrap_err();
    assert_eq!(refusal, Refusal::Threw("thrown"));
}

#[test]
fn binary_data_is_tagged() {
    let value = stored(object([("data", Js::Plain(Shape::Binary))])).unwrap();
    assert!(binary::is_within(&value));
    assert_eq!(binary::from_value(&value["data"]), Some(vec![0, 255]));
    assert_eq!(binary::from_value(&value), None);
}

#[test]
fn an_injected_function_becomes_its_source() {
    let injection = object([("target", object([("tabId", number(1.0))])), ("func", Js::Function("() => 1"))]);
    let call = function("scripting.executeScript").unwrap().parse(&[injection]).unwrap();
    assert_eq!(call.args[0]["func"], "() => 1");
}

#[test]
fn the_count_of_arguments_decides_which_is_the_message() {
    let arrange = |args: Value| {
        let args: Vec<&Value> = args.as_array().unwrap().iter().collect();
        json!(function("runtime.sendMessage").unwrap().parse(&args).unwrap().originals)
    };
    assert_eq!(arrange(json!(["hello"])), json!([null, "hello", null]));
    assert_eq!(arrange(json!(["id", {}])), json!(["id", {}, null]));
    assert_eq!(arrange(json!([1, {}])), json!([null, 1, {}]));
}

#[test]
fn substitutions_become_a_list_of_strings() {
    assert_eq!(parse("i18n.getMessage", json!(["m", "a"])), Ok(json!(["m", ["a"], null])));
    assert_eq!(parse("i18n.getMessage", json!(["m", ["a", 2]])), Ok(json!(["m", ["a", "2"], null])));
    assert_eq!(parse("i18n.getMessage", json!(["m", 2])), Ok(json!(["m", null, null])));
}
