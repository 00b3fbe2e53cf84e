//! The plugin SDK's JavaScript layer, as a realm sees it.

use extsim_plugin::Model;
use extsim_realm::rquickjs::{Ctx, Function, Object, Promise, Result, Value};
use extsim_realm::{BUILT_IN, Call, Dead, Engine, Kept, ModuleLoader, closure, function, load_module};
use extsim_web::{Guest, Host, Policy, Scope};
use std::cell::RefCell;
use std::rc::Rc;
use url::Url;

/// Each module of `js/src/plugin`, by its path there.
const MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/layer.rs"));
const PACKAGES: [&str; 2] = ["extsim/plugin", "@altifigence/dds-plugin-sdk"];

/// The layer's one way to Rust, which this replaces.
const NATIVE: &str = "core/native.js";
const NATIVE_SOURCE: &str = "export let createNativeModel; export default (create) => { createNativeModel = create; };";

#[rustfmt::skip]
const GLOBALS: &[&str] = &[
    "AbortController", "AbortSignal", "CustomEvent", "DOMException", "Event", "EventTarget", "TextDecoder",
    "TextEncoder", "URL", "URLSearchParams", "atob", "btoa", "clearInterval", "clearTimeout", "console", "crypto",
    "performance", "queueMicrotask", "reportError", "setInterval", "setTimeout", "structuredClone",
];

/// Stack traces leave out the frames of such URLs.
fn url_of(path: &str) -> String {
    format!("{BUILT_IN}/{path}")
}

pub fn source(url: &str) -> Option<&'static str> {
    match url.strip_prefix(BUILT_IN)?.strip_prefix('/')? {
        NATIVE => Some(NATIVE_SOURCE),
        path => MODULES.iter().find(|(name, _)| *name == path).map(|(_, source)| *source),
    }
}

/// The module that `specifier` means, if it names the SDK or the layer itself imports it.
pub fn resolve(specifier: &str, referrer: &str) -> Option<std::result::Result<String, String>> {
    if referrer.starts_with(BUILT_IN) {
        let url = Url::parse(referrer).and_then(|referrer| referrer.join(specifier));
        return Some(url.map(String::from).map_err(|error| error.to_string()));
    }
    let subpath = PACKAGES.iter().find_map(|package| specifier.strip_prefix(package))?;
    if !subpath.is_empty() && !subpath.starts_with('/') {
        return None;
    }
    let url = format!("{BUILT_IN}{subpath}/exports.js");
    let known = MODULES.iter().filter_map(|(name, _)| name.strip_suffix("/exports.js")).collect::<Vec<_>>().join(", ");
    Some(source(&url).map(|_| url).ok_or(format!("that is not a part of the SDK that extsim has ({known})")))
}

/// A realm with the web's basics, in which the layer can run.
pub struct Layer {
    pub guest: Guest,
    /// The default export of the module that it was made with.
    pub main: Kept,
}

impl Layer {
    pub fn new(
        engine: &Engine,
        host: Rc<dyn Host>,
        policy: Policy,
        loader: Rc<dyn ModuleLoader>,
        main: &str,
    ) -> std::result::Result<Layer, Dead> {
        let url = Url::parse(&url_of(main)).expect("a module's path makes a URL");
        let guest = Guest::new(engine, host, Scope::bare(url, GLOBALS).with_policy(policy))?;
        guest.run(|ctx| {
            extsim_realm::set_module_loader(ctx, loader);
            Ok(())
        });
        let main = default_export(&guest, NATIVE)
            .and_then(|provide| {
                guest.run(|ctx| provide.get::<Function>(ctx)?.call::<_, ()>((function(ctx, "", 0, create_model)?,)))
            })
            .and_then(|()| default_export(&guest, main))
            .ok_or_else(|| Dead(engine.death().expect("only a limit keeps the layer from loading")))?;
        Ok(Layer { guest, main })
    }
}

fn default_export(guest: &Guest, path: &str) -> Option<Kept> {
    let loading = guest.run(|ctx| Ok(Kept::new(ctx, load_module(ctx, &url_of(path))?.evaluate(ctx)?)))?;
    guest.run(|ctx| {
        let namespace: Object = loading.get::<Promise>(ctx)?.finish()?;
        Ok(Kept::new(ctx, namespace.get::<_, Value>("default")?))
    })
}

fn create_model<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (object, model) = (Object::new(call.ctx().clone())?, RefCell::new(Model::default()));
    add_method(&object, "call", move |call| {
        let (operation, request) = (call.string(0)?, call.string(1)?);
        call.returns(model.borrow_mut().call(&operation, &request))
    })?;
    Ok(object.into_value())
}

pub fn add_method(
    object: &Object<'_>,
    name: &str,
    body: impl for<'a> Fn(&Call<'a>) -> Result<Value<'a>> + 'static,
) -> Result<()> {
    let ctx: &Ctx = object.ctx();
    object.set(name, closure(ctx, name, 0, body)?)
}
