//! `chrome.notifications`.

use super::{Call, Change, Handler, Namespace, Reply, images};
use crate::protocol::ApiError;
use crate::user::{Plan, plan};
use crate::{Browser, Refusal, UserAction};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("notifications.clear", Handler::Async(clear)),
        ("notifications.create", Handler::Async(create)),
        ("notifications.getAll", Handler::Async(get_all)),
        ("notifications.getPermissionLevel", Handler::Async(|_, _| Ok(json!("granted").into()))),
        ("notifications.update", Handler::Async(update)),
    ],
    events: &["notifications.onButtonClicked", "notifications.onClicked", "notifications.onClosed"],
    observe: Some(observe),
};

/// Chromium ignores any more.
const MAX_BUTTONS: usize = 2;
const MAX_ID_BYTES: usize = 500;
const STRAY_IMAGE: &str = "Image resource provided for notification type != image";
const STRAY_ITEMS: &str = "List items provided for notification type != list";

/// The options of each notification on show, by its ID.
#[derive(Default)]
struct Shown(BTreeMap<String, Value>);

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(_) = change {
        browser.forget::<Shown>();
    }
}

impl Browser {
    pub(crate) fn notification_actions(&self) -> Vec<UserAction> {
        let mut actions = Vec::new();
        for id in self.peek::<Shown>().into_iter().flat_map(|shown| shown.0.keys()) {
            actions.push(UserAction::ClickNotification { id: id.clone() });
            actions.extend((0..MAX_BUTTONS).map(|index| UserAction::ClickNotificationButton { id: id.clone(), index }));
            actions.push(UserAction::CloseNotification { id: id.clone() });
        }
        actions
    }

    pub(crate) fn plan_notification_click(&self, id: String, button: Option<usize>) -> Result<Plan, Refusal> {
        let buttons = &self.notification(&id)?["buttons"];
        let (event, args) = match button {
            Some(index) if index >= MAX_BUTTONS || buttons[index].is_null() => {
                return Err(Refusal::NoSuchButton(index));
            }
            Some(index) => ("notifications.onButtonClicked", vec![json!(id), json!(index)]),
            None => ("notifications.onClicked", vec![json!(id)]),
        };
        plan(move |browser| browser.emit_for_user(event, args))
    }

    pub(crate) fn plan_notification_closing(&self, id: String) -> Result<Plan, Refusal> {
        self.notification(&id)?;
        plan(move |browser| {
            browser.state::<Shown>().0.remove(&id);
            browser.emit_for_user("notifications.onClosed", vec![json!(id), json!(true)]);
        })
    }

    fn notification(&self, id: &str) -> Result<&Value, Refusal> {
        self.peek::<Shown>().and_then(|shown| shown.0.get(id)).ok_or_else(|| Refusal::NoSuchNotification(id.into()))
    }
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    let options = call.arg(1);
    load_images(browser, call)?;
    let id = call.arg(0).as_str().filter(|id| !id.is_empty()).map_or_else(|| new_id(browser), String::from);
    check_new(&id, options).map_err(|error| error.beside(vec![json!(id)]))?;
    browser.state::<Shown>().0.insert(id.clone(), options.clone());
    Ok(json!(id).into())
}

fn new_id(browser: &mut Browser) -> String {
    let mut bytes = [0; 16];
    browser.random.fill(&mut bytes);
    uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()
}

fn update(browser: &mut Browser, call: &Call) -> Reply {
    let (id, changes): (&str, _) = (call.parse(0)?, call.arg(1));
    load_images(browser, call)?;
    let Some(options) = browser.state::<Shown>().0.get_mut(id) else {
        return Ok(json!(false).into());
    };
    let kind = changes["type"].as_str().or(options["type"].as_str()).unwrap_or_default();
    let checked = check_priority(changes).and_then(|()| check_parts(kind, changes));
    checked.map_err(|error| error.beside(vec![json!(false)]))?;
    for (key, value) in changes.as_object().into_iter().flatten() {
        options[key] = value.clone();
    }
    Ok(json!(true).into())
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    let id: &str = call.parse(0)?;
    let was_shown = browser.state::<Shown>().0.remove(id).is_some();
    if was_shown {
        browser.emit("notifications.onClosed", vec![json!(id), json!(false)]);
    }
    Ok(json!(was_shown).into())
}

fn get_all(browser: &mut Browser, _: &Call) -> Reply {
    Ok(browser.state::<Shown>().0.keys().map(|id| (id.clone(), true)).collect::<Value>().into())
}

fn load_images(browser: &mut Browser, call: &Call) -> Result<(), ApiError> {
    let options = call.arg(1);
    let buttons = options["buttons"].as_array().into_iter().flatten().map(|button| &button["iconUrl"]);
    let urls = [&options["iconUrl"], &options["appIconMaskUrl"], &options["imageUrl"]].into_iter().chain(buttons);
    for url in urls.filter(|url| is_given(url)).filter_map(Value::as_str) {
        images::load(browser, call.from, url).map_err(|_| "Unable to download all specified images.")?;
    }
    Ok(())
}

fn check_new(id: &str, options: &Value) -> Result<(), ApiError> {
    if ["type", "iconUrl", "title", "message"].iter().any(|key| options[key].is_null()) {
        return Err("Some of the required properties are missing: type, iconUrl, title and message.".into());
    }
    check_priority(options)?;
    match options["type"].as_str().unwrap_or_default() {
        _ if !is_given(&options["iconUrl"]) => Err("Unable to successfully use the provided image.".into()),
        // Chromium words a missing part as it words one too many.
        "image" if !is_given(&options["imageUrl"]) => Err(STRAY_IMAGE.into()),
        "list" if !is_given(&options["items"]) => Err(STRAY_ITEMS.into()),
        kind => check_parts(kind, options),
    }?;
    if id.len() > MAX_ID_BYTES {
        return Err(format!("The notification's ID should be {MAX_ID_BYTES} characters or less").into());
    }
    Ok(())
}

fn check_priority(options: &Value) -> Result<(), ApiError> {
    if options["priority"].as_i64().is_some_and(|priority| priority < 0) {
        return Err("Low-priority notifications are deprecated on this platform.".into());
    }
    Ok(())
}

/// Refuses the parts that belong to another kind of notification.
fn check_parts(kind: &str, options: &Value) -> Result<(), ApiError> {
    let fault = match options["progress"].as_i64() {
        _ if kind != "image" && is_given(&options["imageUrl"]) => STRAY_IMAGE,
        _ if kind != "list" && is_given(&options["items"]) => STRAY_ITEMS,
        Some(_) if kind != "progress" => "The progress value should not be specified for non-progress notification",
        Some(..0 | 101..) => "The progress value should range from 0 to 100",
        _ => return Ok(()),
    };
    Err(fault.into())
}

fn is_given(value: &Value) -> bool {
    !value.is_null() && value != "" && *value != json!([])
}

impl Browser {
    /// The `id` and the options of each notification on show.
    pub fn notifications(&self) -> Vec<Value> {
        let shown = self.peek::<Shown>().into_iter().flat_map(|shown| shown.0.clone());
        let with_id = |(id, mut options): (String, Value)| {
            options["id"] = id.into();
            options
        };
        shown.map(with_id).collect()
    }
}
