//! Committed files that come from the Rust source. `UPDATE_GENERATED=1` rewrites them.

use extsim_plugin::{constants, schemas};
use std::path::Path;
use std::{env, fs};

fn assert_current(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&file, expected).unwrap();
    }
    let found = fs::read_to_string(file).unwrap();
    assert!(found.lines().eq(expected.lines()), "{path} is stale: run UPDATE_GENERATED=1 cargo test -p extsim-plugin");
}

#[test]
fn the_javascript_constants_are_the_rust_ones() {
    let mut script =
        "// Generated from crates/extsim-plugin/src/constants.rs, so that importing loads no native code.\n".to_owned();
    for (name, value) in constants::exported() {
        let json: serde_json::Value = serde_json::from_str(&value.to_json()).unwrap();
        let literal = if json.is_number() {
            json.to_string()
        } else {
            format!("Object.freeze(/** @type {{const}} */ ({json:#}))")
        };
        script += &format!("\nexport const {name} = {literal};\n");
    }
    assert_current("js/src/plugin/constants.js", &script);
}

#[test]
fn the_json_schemas_are_those_of_the_rust_types() {
    assert_current("schemas/plugin-manifest.schema.json", &format!("{:#}\n", schemas::manifest()));
    assert_current("schemas/plugin-trace.schema.json", &format!("{:#}\n", schemas::trace()));
}
