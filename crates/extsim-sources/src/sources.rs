//! The scripts of one run, and the way from a place in them to the author's source.

use crate::map::{MapText, ScriptMap, absolute, path_of};
use crate::position::{Position, Positions};
use extsim_kernel::{Event, Failure, Level, Location, Random, probes};
use extsim_package::Extension;
use serde::de::IgnoredAny;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

const FRAME: &str = "    at ";

/// The text of each script and page that has been loaded, for showing an error in its place. Clones share it.
///
/// Where a script has a source map, a [`Location`]'s `url` is the path of the original file from the extension's
/// folder, such as `../src/worker.ts`. A map is first read when a failure points into its script.
#[derive(Clone, Default)]
pub struct Sources(Rc<Shared>);

#[derive(Default)]
struct Shared {
    scripts: RefCell<BTreeMap<String, Rc<Script>>>,
    /// The original files that locations have named, each by its map and its index there.
    originals: RefCell<BTreeMap<String, (Rc<ScriptMap>, usize)>>,
    warnings: RefCell<Vec<String>>,
    has_absolute_paths: Cell<bool>,
}

struct Script {
    extension: Arc<Extension>,
    url: Url,
    text: Arc<str>,
    is_injected: bool,
    map: OnceCell<Option<Rc<ScriptMap>>>,
}

impl Sources {
    /// The text behind a [`Location`]'s URL.
    pub fn text(&self, url: &str) -> Option<Arc<str>> {
        let original = || self.0.originals.borrow().get(url).and_then(|(map, source)| map.text(*source));
        self.script(url).map(|script| script.text.clone()).or_else(original)
    }

    /// Names original files by their absolute paths from now on, as the stacks of Node do.
    pub fn use_absolute_paths(&self) {
        self.0.has_absolute_paths.set(true);
    }

    /// A stack trace, or a text that holds one, with each frame at its place in the author's source.
    pub fn original_stack(&self, stack: &str) -> String {
        let lines = stack.split('\n').map(|line| self.original_frame(line).unwrap_or_else(|| line.into()));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Moves a failure's location and stack to the author's source.
    pub fn restore_failure(&self, failure: &mut Failure) {
        self.restore_location(&mut failure.location);
        failure.stack = failure.stack.as_deref().map(|stack| self.original_stack(stack));
    }

    /// Moves each place in an event that tells of a failure. Gives a warning for each map that proved unreadable.
    #[doc(hidden)]
    pub fn restore(&self, event: &mut Event) -> Vec<String> {
        match event {
            Event::Error(failure) | Event::PageError(failure) => self.restore_failure(failure),
            Event::Unsupported { location, .. } => self.restore_location(location),
            Event::Hazard { kind, message, location: Some(location) } => {
                if let Some(((what, _), original)) = message.rsplit_once(" (").zip(self.original(location)) {
                    *event = Event::hazard(*kind, what, Some(&original));
                }
            }
            Event::Console { level: Level::Warn | Level::Error, text } if text.contains(FRAME) => {
                *text = self.original_stack(text);
            }
            _ => {}
        }
        self.0.warnings.take()
    }

    #[doc(hidden)]
    pub fn remember(&self, extension: &Arc<Extension>, url: &Url, text: &Arc<str>) {
        self.insert(extension, url, text.clone(), false);
    }

    /// Gives an injected function, which has no file, a URL of its own. The same text always gets the same one.
    #[doc(hidden)]
    pub fn name_injected(&self, extension: &Arc<Extension>, text: &str) -> Url {
        let text = probes::removed_from(text);
        let digest = Random::new(0, &text).up_to(u32::MAX.into());
        let url = extension.url(&format!("_injected/{digest:08x}.js"));
        self.insert(extension, &url, text.into(), true);
        url
    }

    fn insert(&self, extension: &Arc<Extension>, url: &Url, text: Arc<str>, is_injected: bool) {
        // A script that is loaded again keeps the map that has been read for it.
        if !self.script(url.as_str()).is_some_and(|it| Arc::ptr_eq(&it.extension, extension) && it.text == text) {
            let script =
                Script { extension: extension.clone(), url: url.clone(), text, is_injected, map: OnceCell::new() };
            self.0.scripts.borrow_mut().insert(url.to_string(), Rc::new(script));
        }
    }

    fn script(&self, url: &str) -> Option<Rc<Script>> {
        self.0.scripts.borrow().get(url).cloned()
    }

    fn original_frame(&self, line: &str) -> Option<String> {
        let place = line.strip_prefix(FRAME)?.rsplit(' ').next()?;
        let place = place.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(place);
        let Location { url, line: row, column } = self.original(&Location::parse(place)?)?;
        Some(line.replacen(place, &format!("{url}:{row}:{column}"), 1))
    }

    fn restore_location(&self, location: &mut Option<Location>) {
        if let Some(original) = location.as_ref().and_then(|location| self.original(location)) {
            *location = Some(original);
        }
    }

    fn original(&self, location: &Location) -> Option<Location> {
        let place = Position { line: location.line.checked_sub(1)?, column: location.column.checked_sub(1)? };
        let script = self.script(&location.url)?;
        let (script, place) =
            if script.is_injected { self.origin_of_injected(&script, place)? } else { (script, place) };
        let map = self.map_of(&script)?;
        let mapping = map.covering(place)?;
        let path = &map.paths()[mapping.source];
        let url = match self.0.has_absolute_paths.get() {
            true => absolute(&script.extension, path).display().to_string(),
            false => path.clone(),
        };
        self.0.originals.borrow_mut().insert(url.clone(), (map, mapping.source));
        let Position { line, column } = mapping.original;
        Some(Location { url, line: line.saturating_add(1), column: column.saturating_add(1) })
    }

    fn map_of(&self, script: &Script) -> Option<Rc<ScriptMap>> {
        let read = || {
            let path = path_of(&script.extension, &script.url)?;
            let map = ScriptMap::parse(&script.extension, &MapText::of(&script.extension, &script.url, &script.text)?);
            let warn = |reason| {
                self.0.warnings.borrow_mut().push(format!("The source map of {path} cannot be read: {reason}"));
            };
            map.map(Rc::new).map_err(warn).ok()
        };
        script.map.get_or_init(read).clone()
    }

    /// An injection is `(function)(arguments)`, and the function's text is in the script that passed it.
    fn origin_of_injected(&self, injected: &Script, place: Position) -> Option<(Rc<Script>, Position)> {
        let call = injected.text.strip_prefix('(')?.strip_suffix(')')?;
        let are_arguments = |text: &str| serde_json::from_str::<IgnoredAny>(&format!("[{text}]")).is_ok();
        let (end, _) = call.rmatch_indices(")(").find(|(end, _)| are_arguments(&call[end + 2..]))?;
        let scripts = self.0.scripts.borrow();
        let mut files = scripts.values().filter(|script| !script.is_injected);
        let (script, offset) = files.find_map(|script| Some((script, script.text.find(&call[..end])?)))?;
        let start = Positions::of(&script.text).at(offset);
        let column = if place.line == 0 { start.column + place.column.checked_sub(1)? } else { place.column };
        Some((script.clone(), Position { line: start.line + place.line, column }))
    }
}
