//! `chrome.userScripts`.

mod worlds;

pub use worlds::WorldRules;

use super::files::{self, FileKind};
use super::injections::{self, Work};
use super::{Target, registry};
use crate::Browser;
use crate::api::{Answer, Call, Change, Handler, Interruption, Namespace, Reply};
use crate::documents::Document;
use crate::protocol::{ApiError, Injection, Script, UserScript};
use extsim_kernel::Event;
use extsim_package::{ContentScript, RunAt, World};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

pub(in crate::api) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("userScripts.configureWorld", Handler::Async(worlds::configure)),
        ("userScripts.execute", Handler::Async(execute)),
        ("userScripts.getScripts", Handler::Async(list)),
        ("userScripts.getWorldConfigurations", Handler::Async(worlds::list)),
        ("userScripts.register", Handler::Async(register)),
        ("userScripts.resetWorldConfiguration", Handler::Async(worlds::reset)),
        ("userScripts.unregister", Handler::Async(unregister)),
        ("userScripts.update", Handler::Async(update)),
    ],
    events: &["runtime.onUserScriptConnect", "runtime.onUserScriptMessage"],
    observe: Some(observe),
};

#[derive(Clone, Default)]
struct Registered {
    /// Which documents get it, and when. It lists no files.
    placement: ContentScript,
    sources: Vec<Script>,
    is_in_main_world: bool,
    /// Empty for the default world.
    world_id: String,
}

/// By ID, in the order in which they were registered or last updated.
#[derive(Default)]
struct Registry(IndexMap<String, Registered>);

/// A `userScripts.RegisteredUserScript`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    id: String,
    matches: Option<Vec<String>>,
    exclude_matches: Option<Vec<String>>,
    include_globs: Option<Vec<String>>,
    exclude_globs: Option<Vec<String>>,
    js: Option<Vec<Source>>,
    all_frames: Option<bool>,
    run_at: Option<RunAt>,
    world: Option<World>,
    world_id: Option<String>,
}

#[derive(Deserialize)]
struct Source {
    code: Option<String>,
    file: Option<String>,
}

fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        Change::Installed if browser.exposed_grants().permissions != browser.grants.permissions => {
            let message = "chrome.userScripts is undefined until the user allows user scripts. To simulate that they \
                           have, pass --allow-user-scripts or allowUserScripts.";
            browser.log("browser", Event::Warning { message: message.into() });
        }
        Change::Unloaded(cause) => {
            if cause == Interruption::Update {
                browser.forget::<Registry>();
            }
            worlds::on_unloaded(browser, cause);
        }
        _ => {}
    }
}

impl Browser {
    /// What a new document gets, by ID.
    pub(crate) fn user_scripts_for(&self, document: &Document) -> Vec<UserScript> {
        let url = document.scripted_url();
        let is_open = self.is_enabled() && self.restriction_on(url).is_none() && self.grants.has_host_access(url);
        let mut all: Vec<_> = self.peek::<Registry>().filter(|_| is_open).into_iter().flat_map(|it| &it.0).collect();
        all.retain(|(_, Registered { placement, .. })| {
            (placement.all_frames || document.frame_id().is_top()) && placement.matches_as_user_script(&document.url)
        });
        all.sort_by_key(|(id, _)| *id);
        let for_page = |(_, it): (_, &Registered)| UserScript {
            run_at: it.placement.run_at,
            world: if it.is_in_main_world { World::Main } else { worlds::with_id(self, &it.world_id) },
            scripts: it.sources.iter().filter(|it| !is_passed_over(it)).cloned().collect(),
        };
        all.into_iter().map(for_page).collect()
    }
}

fn is_passed_over(script: &Script) -> bool {
    matches!(script, Script::File(path) if !FileKind::Script.fits(path))
}

fn register(browser: &mut Browser, call: &Call) -> Reply {
    let all: Vec<Fields> = call.parse(0)?;
    registry::check_ids(all.iter().map(|it| &it.id), |id| browser.state::<Registry>().0.contains_key(id))?;
    store(browser, all, |_, fields| match fields.matches {
        Some(_) => Ok(Registered::default()),
        None => Err(format!("User script with ID '{}' must specify 'matches'.", fields.id)),
    })
}

fn update(browser: &mut Browser, call: &Call) -> Reply {
    let all: Vec<Fields> = call.parse(0)?;
    registry::check_ids(all.iter().map(|it| &it.id), |_| false)?;
    store(browser, all, |all, Fields { id, .. }| all.0.get(id).cloned().ok_or_else(|| registry::not_registered(id)))
}

fn unregister(browser: &mut Browser, call: &Call) -> Reply {
    registry::remove(&mut browser.state::<Registry>().0, call)
}

fn list(browser: &mut Browser, call: &Call) -> Reply {
    let ids = call.arg(0)["ids"].as_array();
    let is_listed = |id: &String| ids.is_none_or(|ids| ids.iter().any(|it| it == id));
    let listed = browser.state::<Registry>().0.iter().filter(|(id, _)| is_listed(id));
    Ok(listed.map(|(id, registered)| to_json(id, registered)).collect::<Value>().into())
}

/// Applies each script's fields to what `base` gives for it, and keeps all of the scripts or none.
fn store(browser: &mut Browser, all: Vec<Fields>, base: fn(&Registry, &Fields) -> Result<Registered, String>) -> Reply {
    let mut scripts = Vec::new();
    for fields in all {
        let mut registered = base(browser.state(), &fields)?;
        fields.apply_to(&mut registered)?;
        let paths =
            registered.sources.iter().filter_map(|it| if let Script::File(path) = it { Some(path) } else { None });
        registry::check_files(browser, FileKind::Script, paths)?;
        scripts.push((fields.id, registered));
    }
    for (id, registered) in scripts {
        let registry = &mut browser.state::<Registry>().0;
        registry.shift_remove(&id);
        registry.insert(id, registered);
    }
    Ok(Answer::NOTHING)
}

impl Fields {
    fn apply_to(&self, registered: &mut Registered) -> Result<(), String> {
        let Registered { placement, sources, is_in_main_world, world_id } = registered;
        registry::set_patterns(&self.id, &self.matches, &self.exclude_matches, placement)?;
        self.include_globs.iter().for_each(|globs| placement.include_globs.clone_from(globs));
        self.exclude_globs.iter().for_each(|globs| placement.exclude_globs.clone_from(globs));
        placement.all_frames = self.all_frames.unwrap_or(placement.all_frames);
        placement.run_at = self.run_at.unwrap_or(placement.run_at);
        if self.js.is_some() || sources.is_empty() {
            let subject = format!("User script with ID '{}'", self.id);
            *sources = read_sources(&subject, self.js.as_deref().unwrap_or_default())?;
        }
        *is_in_main_world = self.world.map_or(*is_in_main_world, |world| world == World::Main);
        self.world_id.iter().for_each(|id| world_id.clone_from(id));
        worlds::check_id(world_id, *is_in_main_world)
    }
}

fn read_sources(subject: &str, sources: &[Source]) -> Result<Vec<Script>, String> {
    let read = |source: &Source| match (&source.code, &source.file) {
        (Some(code), None) => Ok(Script::Text(code.as_str().into())),
        (None, Some(file)) => Ok(Script::File(files::relative(file).into())),
        _ => Err(format!("{subject} must specify exactly one of 'code' or 'file' as a js source.")),
    };
    if sources.is_empty() {
        return Err(format!("{subject} must specify at least one js source."));
    }
    sources.iter().map(read).collect()
}

fn execute(browser: &mut Browser, call: &Call) -> Reply {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Details {
        target: Target,
        js: Vec<Source>,
        world: Option<World>,
        world_id: Option<String>,
        inject_immediately: Option<bool>,
    }
    let Details { target, js, world, world_id, inject_immediately } = call.parse(0)?;
    let (scripts, world_id) = (read_sources("User script", &js)?, world_id.unwrap_or_default());
    worlds::check_id(&world_id, world == Some(World::Main))?;
    scripts.iter().try_for_each(|script| check_loads(browser, script))?;
    let world = world.filter(|world| *world == World::Main).unwrap_or_else(|| worlds::with_id(browser, &world_id));
    let injection = Injection { scripts, is_immediate: inject_immediately.unwrap_or(false) };
    injections::start(browser, call, target, Work::Script(world, injection))
}

fn check_loads(browser: &Browser, script: &Script) -> Result<(), ApiError> {
    if let Script::File(path) = script {
        files::resolve(std::slice::from_ref(path), FileKind::Script)?;
        files::load(browser, path)?;
    }
    Ok(())
}

fn to_json(id: &str, Registered { placement, sources, is_in_main_world, world_id }: &Registered) -> Value {
    let source = |script: &Script| match script {
        Script::Text(code) => json!({ "code": code }),
        Script::File(file) => json!({ "file": file }),
    };
    let mut json = registry::without_empty_lists(json!({
        "allFrames": placement.all_frames,
        "excludeGlobs": placement.exclude_globs,
        "excludeMatches": registry::texts(&placement.exclude_matches),
        "id": id,
        "includeGlobs": placement.include_globs,
        "js": sources.iter().map(source).collect::<Value>(),
        "matches": registry::texts(&placement.matches),
        "runAt": placement.run_at,
        "world": if *is_in_main_world { World::Main } else { World::UserScript },
    }));
    if !world_id.is_empty() {
        json["worldId"] = world_id.as_str().into();
    }
    json
}
