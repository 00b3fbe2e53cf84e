//! A plugin's modules: finding them as Node would, and refusing what a realm cannot run.

use crate::layer;
use extsim_realm::{ModuleKind, ModuleLoader};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use url::Url;

/// Something is wrong with what the user gave, and not with how the plugin behaved.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub(crate) String);

/// A plugin's entry module and its imports. Each file is read once, so every isolate runs the same code.
#[derive(Clone)]
pub struct Program(Arc<Modules>);

struct Modules {
    entry: String,
    resolver: Resolver,
    /// By specifier and referrer.
    resolved: Mutex<BTreeMap<(String, String), String>>,
    texts: Mutex<BTreeMap<String, Arc<str>>>,
}

impl Program {
    /// Reads the entry module. Its imports are read when an isolate first needs them.
    pub fn open(path: &Path) -> Result<Program, BadInput> {
        let refuse = |reason: String| BadInput(format!("cannot load the plugin {}: {reason}", path.display()));
        let file = path.canonicalize().map_err(|error| refuse(error.to_string()))?;
        let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
        let resolver = Resolver::new(ResolveOptions {
            builtin_modules: true,
            condition_names: words(&["import", "module"]),
            extensions: words(&[".js", ".mjs"]),
            main_fields: words(&["module", "main"]),
            node_path: false,
            ..ResolveOptions::default()
        });
        let (entry, text) = (url_of(&file), read(&file).map_err(refuse)?);
        let texts = Mutex::new(BTreeMap::from([(entry.clone(), text)]));
        Ok(Program(Arc::new(Modules { entry, resolver, resolved: Mutex::default(), texts })))
    }

    /// The text of a module that has been loaded, by its URL.
    pub fn text(&self, url: &str) -> Option<Arc<str>> {
        lock(&self.0.texts).get(url).cloned()
    }

    /// The URL of the entry module.
    pub fn url(&self) -> &str {
        &self.0.entry
    }

    pub(crate) fn loader(&self) -> Rc<dyn ModuleLoader> {
        Rc::new(self.clone())
    }
}

impl Modules {
    fn find(&self, specifier: &str, referrer: &str) -> Result<String, String> {
        let referrer = path_of(referrer).ok_or("only a module can import")?;
        let folder = referrer.parent().unwrap_or(&referrer);
        let is_relative = specifier.starts_with("./") || specifier.starts_with("../");
        if Url::parse(specifier).is_ok_and(|url| !matches!(url.scheme(), "file" | "node")) {
            return Err("an isolated plugin imports only files and packages".into());
        }
        // A relative specifier is a URL, so `%20` in it is a space.
        let as_url = is_relative.then(|| Url::from_file_path(&referrer).ok()?.join(specifier).ok()).flatten();
        let file = match self.resolver.resolve(folder, as_url.as_ref().map_or(specifier, Url::as_str)) {
            Ok(found) => found.into_path_buf(),
            Err(ResolveError::Builtin { resolved, .. }) => {
                return Err(format!("{resolved} is a Node built-in, and an isolated plugin has none"));
            }
            Err(ResolveError::NotFound(_)) if is_relative => return Err("there is no such file".into()),
            Err(ResolveError::NotFound(_)) => return Err("it is not in any node_modules folder above".into()),
            Err(error) => return Err(error.to_string()),
        };
        let url = url_of(&file);
        if !lock(&self.texts).contains_key(&url) {
            lock(&self.texts).insert(url.clone(), read(&file)?);
        }
        Ok(url)
    }
}

impl ModuleLoader for Program {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String> {
        let key = (specifier.to_owned(), referrer.to_owned());
        let known = lock(&self.0.resolved).get(&key).cloned();
        let url = known.map(Ok).or_else(|| layer::resolve(specifier, referrer));
        let url = url.unwrap_or_else(|| self.0.find(specifier, referrer)).map_err(|reason| {
            let importer = path_of(referrer).unwrap_or_else(|| referrer.into());
            format!("Cannot import {specifier:?} from {}: {reason}", importer.file_name().unwrap_or_default().display())
        })?;
        lock(&self.0.resolved).insert(key, url.clone());
        Ok(url)
    }

    fn load(&self, url: &str, kind: ModuleKind) -> Result<String, String> {
        if url.ends_with(".json") && kind != ModuleKind::Json {
            return Err(format!("{url} is JSON, so import it with {{ type: \"json\" }}"));
        }
        let text = layer::source(url).map(String::from).or_else(|| Some(lock(&self.0.texts).get(url)?.to_string()));
        text.ok_or_else(|| format!("There is no module {url}"))
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn url_of(file: &Path) -> String {
    Url::from_file_path(file).expect("a resolved path is absolute").into()
}

fn path_of(url: &str) -> Option<PathBuf> {
    Url::parse(url).ok()?.to_file_path().ok()
}

fn read(file: &Path) -> Result<Arc<str>, String> {
    let name = file.file_name().unwrap_or_default().display();
    let extension = file.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    if matches!(extension, "ts" | "mts" | "cts" | "tsx") {
        return Err(format!("{name} is TypeScript; compile it to an ES module first"));
    }
    let bytes = std::fs::read(file).map_err(|error| error.to_string())?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(format!("{name} is not UTF-8 text; save it as UTF-8"));
    }
    if extension == "cjs" || (extension == "js" && is_commonjs(&text)) {
        return Err(format!("{name} is CommonJS; an isolated plugin loads only ES modules, so bundle it first"));
    }
    Ok(text.into())
}

/// By its text, because a package's ES build often lacks `"type": "module"`.
fn is_commonjs(text: &str) -> bool {
    let declares = |statement: &str| {
        let rest = ["import", "export"].iter().find_map(|keyword| statement.trim_start().strip_prefix(keyword));
        rest.is_some_and(|rest| rest.starts_with([' ', '{', '*', '"', '\'']))
    };
    ["module.exports", "exports.", "require("].iter().any(|sign| text.contains(sign))
        && !text.split(['\n', ';', '}']).any(declares)
}
