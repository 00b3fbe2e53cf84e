//! `chrome.contextMenus`.

mod click;

use super::{Answer, Call, Change, Handler, Interruption, Namespace, Reply};
use crate::Browser;
use crate::protocol::ApiError;
use extsim_package::{MatchPattern, Schemes};
use serde_json::Value;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("contextMenus.create", Handler::Async(create)),
        ("contextMenus.remove", Handler::Async(remove)),
        ("contextMenus.removeAll", Handler::Async(remove_all)),
        ("contextMenus.update", Handler::Async(update)),
    ],
    events: &["contextMenus.onClicked"],
    observe: Some(observe),
};

const MAX_ITEMS: usize = 1000;
const NEEDS_A_TITLE: &str = "All menu items except for separators must have a title";

/// The items in the order they were made, each as an object of its properties.
#[derive(Default)]
struct Menu(Vec<Value>);

impl Menu {
    fn find(&self, id: &Value) -> Result<usize, ApiError> {
        let position = self.0.iter().position(|item| item["id"] == *id);
        position.ok_or_else(|| format!("Cannot find menu item with id {}", shown(id)).into())
    }

    fn check_parent(&self, id: &Value) -> Result<(), ApiError> {
        if !id.is_null() && kind(&self.0[self.find(id)?]) != "normal" {
            return Err("Parent items must have type \"normal\"".into());
        }
        Ok(())
    }

    /// The positions of each run of radio items that follow each other under one parent.
    fn radio_groups(&self, parent: &Value) -> Vec<Vec<usize>> {
        let siblings: Vec<_> = (0..self.0.len()).filter(|it| self.0[*it]["parentId"] == *parent).collect();
        let runs = siblings.split(|it| kind(&self.0[*it]) != "radio");
        runs.filter(|run| !run.is_empty()).map(Vec::from).collect()
    }

    /// Leaves one item checked in each group under a parent: the `chosen` one, or else the last that is checked, or
    /// else the first.
    fn settle_radios(&mut self, parent: &Value, chosen: Option<usize>) {
        for group in self.radio_groups(parent) {
            let last_checked = group.iter().copied().rfind(|it| self.0[*it]["checked"] == true);
            let checked = chosen.filter(|it| group.contains(it)).or(last_checked).unwrap_or(group[0]);
            group.into_iter().for_each(|it| self.0[it]["checked"] = (it == checked).into());
        }
    }

    /// Whether `id` is the item `ancestor`, or anywhere under it.
    fn is_within(&self, id: &Value, ancestor: &Value) -> bool {
        let parent = |id: &&Value| self.find(id).ok().and_then(|position| self.0[position].get("parentId"));
        std::iter::successors(Some(id), parent).any(|id| id == ancestor)
    }
}

/// Chromium stores the items of an extension that has a worker, until its next update.
fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(cause) = *change
        && (cause == Interruption::Update || browser.extension.manifest().background.is_none())
    {
        browser.forget::<Menu>();
    }
}

/// The ID that `contextMenus.create` returns at once. An item without one gets a `generatedId`, which the browser may
/// refuse. `generated` counts those for the calling context.
pub fn identify_menu_item(properties: &mut Value, generated: &std::cell::Cell<u32>) -> Value {
    if !properties["id"].is_null() {
        return properties["id"].clone();
    }
    generated.set(generated.get() + 1);
    properties["generatedId"] = generated.get().into();
    generated.get().into()
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    const LAZY: &str = "Extensions using event pages or Service Workers";
    let has_worker = browser.extension.manifest().background.is_some();
    let mut item = call.arg(0).clone();
    if item["id"].is_null() {
        if has_worker {
            return Err(format!("{LAZY} must pass an id parameter to chrome.contextMenus.create").into());
        }
        item["id"] = item["generatedId"].take();
    }
    let menu = browser.state::<Menu>();
    if menu.0.len() >= MAX_ITEMS {
        return Err(format!("An extension can create a maximum of {MAX_ITEMS} menu items.").into());
    }
    if menu.find(&item["id"]).is_ok() {
        return Err(format!("Cannot create item with duplicate id {}", shown(&item["id"])).into());
    }
    if has_worker && item.get("onclick").is_some() {
        let advice = "Instead, use the chrome.contextMenus.onClicked event.";
        return Err(format!("{LAZY} cannot pass an onclick parameter to chrome.contextMenus.create. {advice}").into());
    }
    check_contexts(&item)?;
    if kind(&item) != "separator" && item["title"].as_str().is_none_or(str::is_empty) {
        return Err(NEEDS_A_TITLE.into());
    }
    check_patterns(&item)?;
    menu.check_parent(&item["parentId"])?;
    let parent = item["parentId"].clone();
    menu.0.push(item);
    menu.settle_radios(&parent, None);
    Ok(Answer::NOTHING)
}

/// Chromium applies one property after another, and keeps those that came before a bad one.
fn update(browser: &mut Browser, call: &Call) -> Reply {
    let (menu, id, changes) = (browser.state::<Menu>(), call.arg(0), call.arg(1));
    let position = menu.find(id)?;
    let apply = |menu: &mut Menu, keys: &[&str]| {
        for key in keys.iter().filter(|key| !changes[key].is_null()) {
            menu.0[position][key] = changes[key].clone();
        }
    };
    apply(menu, &["type"]);
    let kind = kind(&menu.0[position]).to_owned();
    if changes["title"] == "" && kind != "separator" {
        return Err(NEEDS_A_TITLE.into());
    }
    apply(menu, &["title"]);
    if changes["checked"] == true && kind != "checkbox" && kind != "radio" {
        return Err("Only items with type \"radio\" or \"checkbox\" can be checked".into());
    }
    // A radio item is only ever unchecked by another one.
    if kind != "radio" {
        apply(menu, &["checked"]);
    } else if changes["checked"] == true {
        menu.settle_radios(&menu.0[position]["parentId"].clone(), Some(position));
    }
    apply(menu, &["visible", "enabled"]);
    check_contexts(changes)?;
    apply(menu, &["contexts"]);
    menu.check_parent(&changes["parentId"])?;
    if menu.is_within(&changes["parentId"], id) {
        return Err("Unknown error.".into());
    }
    apply(menu, &["parentId"]);
    check_patterns(changes)?;
    apply(menu, &["documentUrlPatterns", "targetUrlPatterns"]);
    Ok(Answer::NOTHING)
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let menu = browser.state::<Menu>();
    let mut removed = vec![menu.0.remove(menu.find(call.arg(0))?)];
    menu.settle_radios(&removed[0]["parentId"], None);
    while let Some(parent) = removed.pop() {
        removed.extend(menu.0.extract_if(.., |item| item["parentId"] == parent["id"]));
    }
    Ok(Answer::NOTHING)
}

fn remove_all(browser: &mut Browser, _: &Call) -> Reply {
    browser.state::<Menu>().0.clear();
    Ok(Answer::NOTHING)
}

fn kind(item: &Value) -> &str {
    item["type"].as_str().unwrap_or("normal")
}

fn shown(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), String::from)
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn check_contexts(item: &Value) -> Result<(), ApiError> {
    if strings(&item["contexts"]).any(|context| context == "launcher") {
        return Err("Only packaged apps are allowed to use 'launcher' context".into());
    }
    Ok(())
}

fn check_patterns(item: &Value) -> Result<(), ApiError> {
    let mut patterns = strings(&item["documentUrlPatterns"]).chain(strings(&item["targetUrlPatterns"]));
    match patterns.find(|pattern| MatchPattern::parse(pattern, Schemes::ALL).is_err()) {
        Some(pattern) => Err(format!("Invalid url pattern '{pattern}'").into()),
        None => Ok(()),
    }
}

impl Browser {
    /// The properties of each item, in the order they were made.
    pub fn menu_items(&self) -> Vec<Value> {
        self.peek::<Menu>().map_or(Vec::new(), |menu| menu.0.clone())
    }
}
