//! A script's result under the script harness's rules, with its strings exact.

use crate::chrome::value::Guest;
use extsim_realm::to_string;
use extsim_schema::{Brand, GuestValue, Refusal, Shape, strict_script_result};
use rquickjs::{Atom, Error, Object, Result, Value};
use serde_json::Value as Json;

/// A script's result by [`strict_script_result`], as JSON text, which can spell a lone surrogate.
pub fn strict_result(value: Value<'_>) -> std::result::Result<String, Refusal<Error>> {
    let mut text = String::new();
    write(&strict_script_result(&Quoting(Guest(value)))?, &mut text);
    Ok(text)
}

/// The strings and keys of `value` are JSON text already.
fn write(value: &Json, text: &mut String) {
    match value {
        Json::String(quoted) => text.push_str(quoted),
        Json::Array(items) => write_members(['[', ']'], items.iter().map(|item| (None, item)), text),
        Json::Object(fields) => write_members(['{', '}'], fields.iter().map(|(key, it)| (Some(key), it)), text),
        scalar => text.push_str(&scalar.to_string()),
    }
}

fn write_members<'a>(ends: [char; 2], all: impl Iterator<Item = (Option<&'a String>, &'a Json)>, text: &mut String) {
    text.push(ends[0]);
    for (position, (key, member)) in all.enumerate() {
        text.extend((position > 0).then_some(','));
        text.extend(key.into_iter().flat_map(|key| [key, ":"]));
        write(member, text);
    }
    text.push(ends[1]);
}

fn quote(string: Value<'_>) -> Result<String> {
    let mended = to_string(&string)?;
    if !mended.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(Json::from(mended).to_string());
    }
    string.ctx().clone().json_stringify(string)?.ok_or(Error::Unknown)?.to_string()
}

/// Gives strings and keys as JSON text, since a Rust string cannot hold every JavaScript one.
#[derive(Clone)]
struct Quoting<'js>(Guest<'js>);

impl GuestValue for Quoting<'_> {
    type Error = Error;

    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn text(&self) -> Result<String> {
        quote(self.0.0.clone())
    }

    fn source(&self) -> Result<String> {
        self.0.source()
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        self.0.bytes()
    }

    fn item(&self, index: u32) -> Result<Self> {
        self.0.item(index).map(Quoting)
    }

    fn keys(&self) -> Result<Vec<String>> {
        let object: Object = self.0.object()?;
        object.keys::<Atom>().map(|key| quote(key?.to_js_string()?.into_value())).collect()
    }

    fn property(&self, quoted: &str) -> Result<Self> {
        let object = self.0.object()?;
        Ok(Quoting(Guest(object.get(object.ctx().json_parse(quoted)?)?)))
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }

    fn is_instance_of(&self, class: &str) -> Result<bool> {
        self.0.is_instance_of(class)
    }

    fn brand(&self) -> Result<Brand> {
        self.0.brand()
    }

    fn catch(&self, error: Error) -> Result<()> {
        self.0.catch(error)
    }
}
