//! What a harness's `chrome` object holds: all of Chromium's table, whatever the permissions and the context.

use extsim_browser::api;
use extsim_schema::{Kind, Member, Reply};
use serde::Serialize;
use serde_json::Value;

/// The namespaces whose results a test configures, although the browser model simulates them. A harness has no way to
/// seed their state, and a profile that is always empty would hide a result that the test forgot.
const STUBS: &str = "bookmarks downloads downloadsInternal fontSettings history identity management privacy proxy \
    readingList search sessions system topSites tts";

/// One member of `chrome`, or of something under it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Entry {
    pub name: &'static str,
    pub is_chrome_only: bool,
    #[serde(flatten)]
    pub what: What,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum What {
    Object,
    Function { invocation: &'static str, is_simulated: bool },
    Event,
    Class,
    ExtensionId,
    Constant { value: Value },
}

/// The members of the object with this dotted name. The empty name is `chrome` itself.
pub fn members(path: &str) -> Vec<Entry> {
    let parent = if path.is_empty() { Some(extsim_schema::root()) } else { extsim_schema::find(path) };
    let entry = |member: &Member| {
        Some(Entry { name: member.name(), is_chrome_only: member.is_chrome_only(), what: what(member)? })
    };
    parent.into_iter().flat_map(Member::children).filter_map(entry).collect()
}

/// The functions that the browser model simulates.
pub fn simulated_functions() -> Vec<&'static str> {
    api::simulated_functions().filter(|path| !is_stub(path)).collect()
}

fn is_stub(path: &str) -> bool {
    STUBS.split_whitespace().any(|namespace| path.split('.').next() == Some(namespace))
}

fn what(member: &Member) -> Option<What> {
    Some(match member.kind() {
        Kind::Object(_) => What::Object,
        Kind::Function(function) => {
            let invocation = match function.reply() {
                Reply::None => "sync",
                Reply::Promise => "dual",
                Reply::Callback | Reply::OptionalCallback => "callback",
            };
            What::Function {
                invocation,
                is_simulated: api::simulates_function(member.path()) && !is_stub(member.path()),
            }
        }
        Kind::Event(_) => What::Event,
        Kind::Constructor(_) => What::Class,
        Kind::Constant(value) => What::Constant { value: value.clone() },
        Kind::Variable => match member.path() {
            "runtime.id" => What::ExtensionId,
            "app.isInstalled" | "extension.inIncognitoContext" => What::Constant { value: false.into() },
            _ => return None,
        },
        _ => What::Function { invocation: "sync", is_simulated: false },
    })
}
