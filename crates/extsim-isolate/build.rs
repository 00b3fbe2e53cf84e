//! Lists the plugin layer's modules for `include_str!`, so that a new one needs no registration.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else if name.ends_with(".js") {
            entries.push(format!("({name:?}, include_str!({path:?})),"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    const LAYER: &str = "../../js/src/plugin";
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    println!("cargo::rerun-if-changed={LAYER}");
    let mut entries = Vec::new();
    list(&folder("CARGO_MANIFEST_DIR").join(LAYER), "", &mut entries)?;
    entries.sort();
    fs::write(folder("OUT_DIR").join("layer.rs"), format!("&[{}]", entries.concat()))
}
