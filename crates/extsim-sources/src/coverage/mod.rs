//! Counts what runs of an extension's own scripts, in every realm.

mod instrument;
mod istanbul;
mod lcov;
mod mapping;
mod report;

pub use report::CoverageReport;

use crate::map::{MapText, ScriptMap, absolute, path_of};
use extsim_package::Extension;
use instrument::Counter;
use report::FileCoverage;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use url::Url;

/// The global that a probe calls, with its script's ID and its counter.
pub const COUNT_FUNCTION: &str = "__extsimCount";

/// The parser and the pass recurse as deep as a script nests, and a realm's stack has little to spare.
const PARSER_STACK_BYTES: usize = 256 << 20;

/// The latest version of each script that this process has instrumented.
static SCRIPTS: Mutex<BTreeMap<PathBuf, Arc<Script>>> = Mutex::new(BTreeMap::new());

struct Script {
    /// The same for the same file in every run, so that its bytecode is cached. JavaScript can hold it as a number.
    id: u64,
    /// With its probes.
    code: Arc<str>,
    counters: usize,
    files: BTreeMap<String, FileCoverage<Counter>>,
}

/// Collects the coverage of the simulations that it is given to. Clones share the counts, across threads too.
#[derive(Clone, Default)]
pub struct Coverage(Arc<Mutex<Collected>>);

#[derive(Default)]
struct Collected {
    /// In the order they were first met, so a later build's come last.
    scripts: Vec<(Arc<Script>, Vec<u64>)>,
    by_id: BTreeMap<u64, usize>,
}

impl Coverage {
    /// All that has been counted so far.
    pub fn report(&self) -> CoverageReport {
        let mut report = CoverageReport::default();
        for (script, counts) in &lock(&self.0).scripts {
            let files = script.files.iter().map(|(path, file)| (path.clone(), file.with_counts(|it| counts[it])));
            report.add(CoverageReport(files.collect()));
        }
        report
    }

    /// Takes in every script of a build, so that those that never run are reported too.
    #[doc(hidden)]
    pub fn include(&self, extension: &Arc<Extension>) {
        for path in extension.files().paths().into_iter().filter(|path| is_script(path)) {
            if let Ok(text) = extension.files().text(&path) {
                self.instrument(extension, &extension.url(&path), &text);
            }
        }
    }

    /// The text to run in place of a script. It is the script itself if nothing in it is counted.
    #[doc(hidden)]
    pub fn instrument(&self, extension: &Arc<Extension>, url: &Url, text: &Arc<str>) -> Arc<str> {
        let path = path_of(extension, url).filter(|path| is_script(path));
        let Some(script) = path.map(|path| Script::of(extension, url, &path, text)) else { return text.clone() };
        let Collected { scripts, by_id } = &mut *lock(&self.0);
        by_id.entry(script.id).or_insert_with(|| {
            scripts.push((script.clone(), vec![0; script.counters]));
            scripts.len() - 1
        });
        script.code.clone()
    }

    /// What [`COUNT_FUNCTION`] does. Any script can call that, so numbers that mean nothing are ignored.
    #[doc(hidden)]
    pub fn count(&self, script: u64, counter: usize) {
        let Collected { scripts, by_id } = &mut *lock(&self.0);
        if let Some(count) = by_id.get(&script).and_then(|index| scripts[*index].1.get_mut(counter)) {
            *count += 1;
        }
    }
}

impl Script {
    fn of(extension: &Arc<Extension>, url: &Url, path: &str, text: &Arc<str>) -> Arc<Script> {
        let (file, map) = (absolute(extension, path), MapText::of(extension, url, text));
        let mut hasher = DefaultHasher::new();
        (path, text, map.as_ref().map(|map| &map.json)).hash(&mut hasher);
        let id = hasher.finish() >> 16;
        if let Some(script) = lock(&SCRIPTS).get(&file).filter(|script| script.id == id) {
            return script.clone();
        }
        let instrument = || {
            let (code, sites) = instrument::instrument(text, id)?;
            let (map, counters) = (map.and_then(|map| ScriptMap::parse(extension, &map).ok()), sites.counters);
            let files = mapping::place_sites(path, text, map.as_ref(), sites).into_iter();
            let files = files.map(|(path, file)| (absolute(extension, &path).display().to_string(), file)).collect();
            Some(Script { id, code: code.into(), counters, files }).filter(|script| !script.files.is_empty())
        };
        let script = thread::scope(|scope| {
            let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, instrument);
            parser.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        let script = Arc::new(script.unwrap_or(Script { id, code: text.clone(), counters: 0, files: BTreeMap::new() }));
        lock(&SCRIPTS).insert(file, script.clone());
        script
    }
}

fn is_script(path: &str) -> bool {
    [".js", ".mjs", ".cjs"].iter().any(|ending| path.ends_with(ending)) && !path.contains("node_modules/")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
