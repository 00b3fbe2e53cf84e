//! The worlds that user scripts run in.

use crate::Browser;
use crate::api::{Answer, Call, Interruption, Reply, drop_nulls};
use extsim_kernel::Random;
use extsim_package::World;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MAX_ID_LENGTH: usize = 256;

/// What `userScripts.configureWorld` sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldRules {
    pub csp: Option<String>,
    pub has_messaging: bool,
}

#[derive(Default)]
struct Worlds {
    /// By world ID, which is empty for the default world.
    rules: BTreeMap<String, WorldRules>,
    /// After an unload each ID names a new world, and the orphans keep the old one.
    unloads: u64,
}

pub(super) fn on_unloaded(browser: &mut Browser, cause: Interruption) {
    let worlds = browser.state::<Worlds>();
    worlds.unloads += 1;
    if cause == Interruption::Update {
        worlds.rules.clear();
    }
}

pub(super) fn with_id(browser: &Browser, id: &str) -> World {
    World::OfUserScripts(Random::new(browser.peek::<Worlds>().map_or(0, |it| it.unloads), id).up_to(u64::MAX - 1))
}

impl Browser {
    /// `None` if user scripts do not run in this world.
    pub fn user_script_rules(&self, world: World) -> Option<WorldRules> {
        let configured = || self.configured_worlds().find(|(it, _)| *it == world).map(|(_, rules)| rules.clone());
        world.is_for_user_scripts().then(|| configured().unwrap_or_default())
    }

    pub(crate) fn configured_worlds(&self) -> impl Iterator<Item = (World, &WorldRules)> {
        self.peek::<Worlds>().into_iter().flat_map(|it| &it.rules).map(|(id, rules)| (with_id(self, id), rules))
    }
}

pub(super) fn check_id(id: &str, is_in_main_world: bool) -> Result<(), String> {
    if is_in_main_world && !id.is_empty() {
        Err("World ID can only be specified for USER_SCRIPT worlds.".into())
    } else if id.starts_with('_') {
        Err("World IDs beginning with '_' are reserved.".into())
    } else if id.len() > MAX_ID_LENGTH {
        Err(format!("World IDs must be at most {MAX_ID_LENGTH} characters."))
    } else {
        Ok(())
    }
}

pub(super) fn configure(browser: &mut Browser, call: &Call) -> Reply {
    let (given, all) = (call.arg(0), &mut browser.state::<Worlds>().rules);
    let id = given["worldId"].as_str().unwrap_or_default();
    check_id(id, false)?;
    let mut rules = all.remove(id).unwrap_or_default();
    rules.csp = given["csp"].as_str().map(String::from).or(rules.csp);
    rules.has_messaging = given["messaging"].as_bool().unwrap_or(rules.has_messaging);
    if rules != WorldRules::default() {
        all.insert(id.into(), rules);
    }
    Ok(Answer::NOTHING)
}

pub(super) fn reset(browser: &mut Browser, call: &Call) -> Reply {
    let id = call.arg(0).as_str().unwrap_or_default();
    check_id(id, false)?;
    browser.state::<Worlds>().rules.remove(id);
    Ok(Answer::NOTHING)
}

pub(super) fn list(browser: &mut Browser, _: &Call) -> Reply {
    let to_json = |(id, WorldRules { csp, has_messaging }): (&String, &WorldRules)| {
        let mut json = json!({ "csp": csp, "messaging": has_messaging, "worldId": (!id.is_empty()).then_some(id) });
        drop_nulls(&mut json);
        json
    };
    Ok(browser.state::<Worlds>().rules.iter().map(to_json).collect::<Value>().into())
}
