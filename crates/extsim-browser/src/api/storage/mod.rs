//! `chrome.storage`.

mod area;
mod disk;
mod rate;
mod size;

use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::{ApiError, Role, Subject};
use area::{Area, Changes, Kind};
use extsim_kernel::Event;
use serde::Deserialize;
use serde_json::{Map, Value};

macro_rules! functions_of {
    ($($area:literal),*) => {
        &[$(
            (concat!("storage.", $area, ".clear"), Handler::Async(|browser, call| serve(browser, call, clear))),
            (concat!("storage.", $area, ".get"), Handler::Async(|browser, call| serve(browser, call, get))),
            (concat!("storage.", $area, ".getBytesInUse"), Handler::Async(|browser, call| serve(browser, call, get_bytes_in_use))),
            (concat!("storage.", $area, ".getKeys"), Handler::Async(|browser, call| serve(browser, call, get_keys))),
            (concat!("storage.", $area, ".remove"), Handler::Async(|browser, call| serve(browser, call, remove))),
            (concat!("storage.", $area, ".set"), Handler::Async(|browser, call| serve(browser, call, set))),
            (concat!("storage.", $area, ".setAccessLevel"), Handler::Async(set_access_level)),
        )*]
    };
}

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: functions_of!("local", "managed", "session", "sync"),
    events: &[
        "storage.local.onChanged",
        "storage.managed.onChanged",
        "storage.onChanged",
        "storage.session.onChanged",
        "storage.sync.onChanged",
    ],
    observe: Some(observe),
};

/// What `chrome.storage` holds when the extension is installed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InitialStorage {
    pub local: Map<String, Value>,
    pub managed: Map<String, Value>,
    pub session: Map<String, Value>,
    pub sync: Map<String, Value>,
}

/// In the order of [`Kind::ALL`].
struct Areas([Area; 4]);

impl Default for Areas {
    fn default() -> Areas {
        Areas(Kind::ALL.map(Area::new))
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Installed = change {
        let InitialStorage { local, managed, session, sync } = browser.settings.storage.clone();
        for (area, items) in browser.state::<Areas>().0.iter_mut().zip([local, managed, session, sync]) {
            area.preload(items);
        }
    } else if let Change::Unloaded(_) = change {
        disk::flush(browser);
        browser.state::<Areas>().0.iter_mut().for_each(Area::unload);
    }
}

/// The area that a call names.
fn area_of<'a>(browser: &'a mut Browser, call: &Call) -> &'a mut Area {
    let (mut areas, name) = (browser.state::<Areas>().0.iter_mut(), call.name.split('.').nth(1));
    areas.find(|area| Some(area.kind.name()) == name).expect("each function is listed under an area")
}

/// The same, if the call's context may use it.
fn open<'a>(browser: &'a mut Browser, call: &Call) -> Result<&'a mut Area, ApiError> {
    let is_trusted = browser.role(call.from).is_trusted();
    let area = area_of(browser, call);
    if is_trusted || area.is_open_to_all {
        Ok(area)
    } else {
        Err("Access to storage is not allowed from this context.".into())
    }
}

/// An embedder's calls are answered at once.
fn serve(browser: &mut Browser, call: &Call, handler: fn(&mut Browser, &Call) -> Reply) -> Reply {
    let is_on_disk = !matches!(open(browser, call)?.kind, Kind::Session);
    if is_on_disk && !browser.worker.is_embedder() {
        disk::serve(browser, call, handler)
    } else {
        handler(browser, call)
    }
}

/// Makes a write, and sends its events ahead of its reply.
fn write(browser: &mut Browser, call: &Call, apply: impl FnOnce(&mut Area) -> Result<Changes, &'static str>) -> Reply {
    let (now, limits_write_rate) = (browser.now, browser.settings.policy.limits_write_rate);
    let area = area_of(browser, call);
    match area.kind {
        Kind::Managed => return Err("This is a read-only store.".into()),
        Kind::Sync if limits_write_rate => area.write_rates.entry(call.name).or_default().count(now)?,
        Kind::Local | Kind::Session | Kind::Sync => {}
    }
    let changes = apply(area)?;
    if !changes.is_empty() {
        let (kind, is_open_to_all) = (area.kind, area.is_open_to_all);
        let changes: Value = changes.into_iter().collect();
        browser.log("browser", Event::Storage { area: kind.name().into(), changes: changes.clone() });
        let may_hear = |role: Role| is_open_to_all || role.is_trusted();
        browser.emit_to(kind.event(), vec![changes.clone()], Subject::default(), may_hear);
        browser.emit_to("storage.onChanged", vec![changes, kind.name().into()], Subject::default(), may_hear);
    }
    Ok(Answer::NOTHING)
}

/// The keys that an argument names. Null names them all.
fn keys_in<'a>(argument: &'a Value, area: &'a Area) -> Vec<&'a str> {
    match argument {
        Value::String(key) => vec![key],
        Value::Array(keys) => keys.iter().filter_map(Value::as_str).collect(),
        Value::Object(defaults) => defaults.keys().map(String::as_str).collect(),
        _ => area.keys().collect(),
    }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let area = &*area_of(browser, call);
    let mut items = call.arg(0).as_object().cloned().unwrap_or_default();
    for key in keys_in(call.arg(0), area) {
        if let Some(stored) = area.get(key) {
            overlay(items.entry(key).or_insert(Value::Null), stored);
        }
    }
    let mut items = Value::Object(items);
    items.sort_all_objects();
    Ok(items.into())
}

/// A default that is an object fills the gaps in a stored object, at any depth.
fn overlay(default: &mut Value, stored: &Value) {
    match (default, stored) {
        (Value::Object(defaults), Value::Object(fields)) => {
            for (key, field) in fields {
                overlay(defaults.entry(key).or_insert(Value::Null), field);
            }
        }
        (default, _) => *default = stored.clone(),
    }
}

fn get_keys(browser: &mut Browser, call: &Call) -> Reply {
    Ok(area_of(browser, call).keys().collect::<Value>().into())
}

fn get_bytes_in_use(browser: &mut Browser, call: &Call) -> Reply {
    let area = &*area_of(browser, call);
    let bytes: usize = keys_in(call.arg(0), area).into_iter().map(|key| area.size_of(key)).sum();
    Ok(Value::from(bytes).into())
}

fn set(browser: &mut Browser, call: &Call) -> Reply {
    let (policy, is_unlimited) = (browser.settings.policy, browser.grants.has_permission("unlimitedStorage"));
    let items = call.arg(0).as_object().cloned().unwrap_or_default();
    write(browser, call, |area| area.set(items, area.kind.quota(&policy, is_unlimited)))
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    write(browser, call, |area| Ok(remove_keys(area, call.arg(0))))
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    write(browser, call, |area| Ok(remove_keys(area, &Value::Null)))
}

fn remove_keys(area: &mut Area, argument: &Value) -> Changes {
    let keys: Vec<_> = keys_in(argument, area).into_iter().map(String::from).collect();
    area.remove(keys)
}

fn set_access_level(browser: &mut Browser, call: &Call) -> Reply {
    let is_trusted = browser.role(call.from).is_trusted();
    let area = open(browser, call)?;
    if !is_trusted {
        return Err("Context cannot set the storage access level".into());
    }
    area.is_open_to_all = call.arg(0)["accessLevel"] == "TRUSTED_AND_UNTRUSTED_CONTEXTS";
    Ok(Answer::NOTHING)
}

impl Browser {
    /// All that an area holds. `None` if no area has the name.
    pub fn stored(&self, name: &str) -> Option<Map<String, Value>> {
        let index = Kind::ALL.iter().position(|kind| kind.name() == name)?;
        let area = self.peek::<Areas>().map(|areas| &areas.0[index]);
        Some(
            area.into_iter()
                .flat_map(|area| area.keys().filter_map(|key| Some((key.into(), area.get(key)?.clone()))))
                .collect(),
        )
    }
}
