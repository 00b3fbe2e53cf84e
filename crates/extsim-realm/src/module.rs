//! ES modules. A whole graph is fetched and compiled before QuickJS sees any of it, so a failure leaves nothing behind.

use crate::code::compile;
use crate::convert::{ErrorKind, throw};
use crate::raw::{self, Bytecode, Goal};
use crate::state::{set_state, state, try_state};
use rquickjs::{Ctx, Promise, Result};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModuleKind {
    JavaScript,
    /// Imported `with { type: "json" }`.
    Json,
}

/// Finds a realm's modules. Each `Err` is the message of a `TypeError`.
pub trait ModuleLoader {
    /// The URL that `specifier` means in the script or module at `referrer`.
    fn resolve(&self, specifier: &str, referrer: &str) -> std::result::Result<String, String>;

    /// The text at `url`. A realm loads each module once.
    fn load(&self, url: &str, kind: ModuleKind) -> std::result::Result<String, String>;

    /// Whether `import()` is allowed.
    fn allow_dynamic_import(&self) -> std::result::Result<(), String> {
        Ok(())
    }
}

pub fn set_module_loader(ctx: &Ctx<'_>, loader: Rc<dyn ModuleLoader>) {
    set_state(ctx, loader);
}

pub(crate) struct Fetched {
    pub code: Arc<Bytecode>,
    kind: ModuleKind,
    /// The URL of each specifier that it imports.
    pub imports: BTreeMap<String, String>,
}

/// The modules of one realm, by URL. All that any of them imports is here too.
#[derive(Default)]
pub(crate) struct Registry(pub RefCell<BTreeMap<String, Fetched>>);

/// A module that is loaded with all its imports.
#[derive(Clone, Debug)]
pub struct Module {
    url: String,
    top_level_await: bool,
}

impl Module {
    /// Whether it, or anything that it imports, has an `await` outside any function.
    pub fn has_top_level_await(&self) -> bool {
        self.top_level_await
    }

    /// Runs it, unless it has run, and gives a promise of its namespace, which a failure rejects.
    pub fn evaluate<'js>(&self, ctx: &Ctx<'js>) -> Result<Promise<'js>> {
        raw::evaluate_module(ctx, &self.url)
    }

    /// Runs it as a module script. A failure is an uncaught exception, reported in a microtask.
    pub fn run(&self, ctx: &Ctx<'_>) -> Result<()> {
        let report = crate::function(ctx, "", 1, |call| {
            crate::report(call.ctx(), call.ctx().throw(call.arg(0)));
            call.undefined()
        })?;
        raw::on_rejection(&self.evaluate(ctx)?, &report)
    }
}

/// Loads the module at `url` and its imports through the realm's [`ModuleLoader`], and runs none of them.
pub fn load_module(ctx: &Ctx<'_>, url: &str) -> Result<Module> {
    load_graph(ctx, url, ModuleKind::JavaScript, None)
}

/// As [`load_module`], with the root's text given. Each such module needs a URL of its own.
pub fn load_module_source(ctx: &Ctx<'_>, url: &str, source: &str) -> Result<Module> {
    load_graph(ctx, url, ModuleKind::JavaScript, Some(source))
}

pub(crate) fn import<'js>(ctx: &Ctx<'js>, referrer: &str, specifier: &str, kind: Option<&str>) -> Result<Promise<'js>> {
    ask(ctx, |loader| loader.allow_dynamic_import())?;
    let url = ask(ctx, |loader| loader.resolve(specifier, referrer))?;
    load_graph(ctx, &url, module_kind(ctx, kind)?, None)?.evaluate(ctx)
}

fn ask<T>(ctx: &Ctx<'_>, question: impl FnOnce(&dyn ModuleLoader) -> std::result::Result<T, String>) -> Result<T> {
    let loader = try_state::<Rc<dyn ModuleLoader>>(ctx).ok_or("Modules cannot be imported here".to_owned());
    loader.and_then(|loader| question(&**loader)).map_err(|message| throw(ctx, ErrorKind::Type, &message))
}

fn module_kind(ctx: &Ctx<'_>, attribute: Option<&str>) -> Result<ModuleKind> {
    match attribute {
        None => Ok(ModuleKind::JavaScript),
        Some("json") => Ok(ModuleKind::Json),
        Some(other) => Err(throw(ctx, ErrorKind::Type, &format!("\"{other}\" is not a valid module type."))),
    }
}

fn load_graph(ctx: &Ctx<'_>, root: &str, kind: ModuleKind, mut source: Option<&str>) -> Result<Module> {
    let registry = state::<Registry>(ctx);
    let mut graph = BTreeMap::<String, Fetched>::new();
    let mut queue = VecDeque::from([(root.to_owned(), kind)]);
    while let Some((url, kind)) = queue.pop_front() {
        let known = graph.get(&url).map(|module| module.kind);
        match known.or_else(|| registry.0.borrow().get(&url).map(|module| module.kind)) {
            Some(known) if known == kind => continue,
            Some(_) => return Err(throw(ctx, ErrorKind::Type, &format!("{url} is imported as two types of module"))),
            None => {}
        }
        let text = source.take().map_or_else(|| ask(ctx, |loader| loader.load(&url, kind)), |text| Ok(text.into()))?;
        let text = if kind == ModuleKind::Json { json_module(ctx, &text)? } else { text };
        let code = compile(ctx, &url, &text, Goal::Module)?;
        let mut imports = BTreeMap::new();
        for request in &code.requests {
            let target = ask(ctx, |loader| loader.resolve(&request.specifier, &url))?;
            queue.push_back((target.clone(), module_kind(ctx, request.kind.as_deref())?));
            imports.insert(request.specifier.clone(), target);
        }
        graph.insert(url, Fetched { code, kind, imports });
    }
    registry.0.borrow_mut().extend(graph);
    Ok(Module { url: root.to_owned(), top_level_await: awaits(&registry.0.borrow(), root) })
}

fn json_module(ctx: &Ctx<'_>, text: &str) -> Result<String> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    ctx.json_parse(text)?;
    let literal = ctx.json_stringify(text)?.map(|literal| literal.to_string()).transpose()?.unwrap_or_default();
    Ok(format!("export default JSON.parse({literal});"))
}

fn awaits(modules: &BTreeMap<String, Fetched>, root: &str) -> bool {
    let (mut seen, mut pending) = (std::collections::BTreeSet::from([root]), vec![root]);
    while let Some(module) = pending.pop().and_then(|url| modules.get(url)) {
        if module.code.top_level_await {
            return true;
        }
        pending.extend(module.imports.values().map(String::as_str).filter(|url| seen.insert(url)));
    }
    false
}
