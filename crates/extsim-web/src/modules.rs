//! Module scripts: how specifiers resolve, and what a service worker may not do.

use crate::host::{Host, ScriptPurpose, host};
use crate::promise::on_settled;
use crate::report::report_exception;
use crate::scope::Scope;
use extsim_realm::{ErrorKind, ModuleKind, ModuleLoader, load_module, load_module_source, state, throw};
use rquickjs::{Ctx, Result};
use std::cell::Cell;
use std::rc::Rc;
use url::Url;

/// The URL and the text of a module that its element has just fetched, so that it is not requested again.
#[derive(Default)]
struct Fetched(Cell<Option<(Url, String)>>);

struct Loader {
    fetched: Rc<Fetched>,
    host: Rc<dyn Host>,
    scope: Rc<Scope>,
}

impl ModuleLoader for Loader {
    fn resolve(&self, specifier: &str, referrer: &str) -> std::result::Result<String, String> {
        let url = if ["/", "./", "../"].iter().any(|start| specifier.starts_with(start)) {
            Url::parse(referrer).unwrap_or_else(|_| self.scope.base_url()).join(specifier)
        } else {
            Url::parse(specifier)
        };
        url.map(String::from).map_err(|_| {
            format!(
                "Failed to resolve module specifier \"{specifier}\". Relative references must start with either \"/\", \
                 \"./\", or \"../\"."
            )
        })
    }

    fn load(&self, url: &str, kind: ModuleKind) -> std::result::Result<String, String> {
        if let Some((_, text)) = self.fetched.0.take().filter(|(fetched, _)| fetched.as_str() == url) {
            return Ok(text);
        }
        let purpose = if kind == ModuleKind::Json { ScriptPurpose::JsonModule } else { ScriptPurpose::Module };
        let text =
            Url::parse(url).map_err(|error| error.to_string()).and_then(|url| self.host.read_script(&url, purpose));
        text.map(|text| text.to_string()).map_err(|reason| format!("Failed to fetch the module {url}: {reason}"))
    }

    fn allow_dynamic_import(&self) -> std::result::Result<(), String> {
        if !self.scope.is_service_worker() {
            return Ok(());
        }
        Err("import() is disallowed on ServiceWorkerGlobalScope by the HTML specification. See \
             https://github.com/w3c/ServiceWorker/issues/1356."
            .into())
    }
}

/// How many module scripts a realm has been given.
#[derive(Default)]
struct Started(Cell<u32>);

pub fn install(ctx: &Ctx<'_>, scope: &Rc<Scope>) {
    extsim_realm::set_module_loader(
        ctx,
        Rc::new(Loader { fetched: state::<Fetched>(ctx), host: host(ctx), scope: scope.clone() }),
    );
}

pub fn note_fetched(ctx: &Ctx<'_>, url: &Url, text: &str) {
    state::<Fetched>(ctx).0.set(Some((url.clone(), text.into())));
}

pub fn any_started(ctx: &Ctx<'_>) -> bool {
    state::<Started>(ctx).0.get() > 0
}

/// Starts a module script. The flag is set once it has run to its end.
pub fn run(ctx: &Ctx<'_>, url: &Url, source: Option<&str>) -> Result<Rc<Cell<bool>>> {
    let started = state::<Started>(ctx);
    started.0.set(started.0.get() + 1);
    let module = match source {
        None => load_module(ctx, url.as_str())?,
        Some(source) => {
            // The inline modules of one document must not be taken for each other.
            let mut url = url.clone();
            url.set_fragment(Some(&format!("module-{}", started.0.get())));
            load_module_source(ctx, url.as_str(), source)?
        }
    };
    if module.has_top_level_await() && Scope::of(ctx).is_service_worker() {
        return Err(throw(ctx, ErrorKind::Type, "Top-level await is disallowed in service workers."));
    }
    let ended = Rc::new(Cell::new(false));
    let flag = ended.clone();
    on_settled(module.evaluate(ctx)?.into_value(), move |ctx, outcome| match outcome {
        Ok(_) => flag.set(true),
        Err(reason) => report_exception(ctx, ctx.throw(reason)),
    })?;
    Ok(ended)
}
