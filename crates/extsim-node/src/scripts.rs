//! `extsim/harness/node`. The other end is `js/src/harness/node/addon.ts`.

use crate::wire::{Failure, parse, reply};
use extsim_scripts::{Error, Executor, Globals, Identity, Injection, Node, Options, Place, Runtime};
use napi_derive::napi;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Script {
    Function { source: String, args: String },
    Files(Vec<String>),
}

#[derive(Deserialize)]
struct Binding {
    registered: Option<Identity>,
    target: Option<Identity>,
}

fn injection(script: &str, options: &Options) -> Result<Injection, Failure> {
    Ok(match parse(script)? {
        Script::Function { source, args } => Injection::function(&source, &args)?,
        Script::Files(paths) => Injection::files(&paths, options)?,
    })
}

fn globals(nodes: &str) -> Result<Globals, Failure> {
    Ok(Globals::new(&parse::<Vec<Node>>(nodes)?)?)
}

#[napi(catch_unwind)]
pub fn script_aborted_message() -> String {
    Error::aborted().to_string()
}

/// A constructor could throw only an error of the wrong realm, so each object is made empty and then opened.
#[napi]
#[derive(Default)]
pub struct ScriptExecutor {
    executor: Option<Executor>,
    globals: Option<Globals>,
}

#[napi]
impl ScriptExecutor {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> ScriptExecutor {
        ScriptExecutor::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, options: String, fixed_globals: Option<String>) -> String {
        reply(|| {
            self.executor = Some(Executor::new(Options::from_json(&parse(&options)?)?));
            self.globals = fixed_globals.as_deref().map(globals).transpose()?;
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn execute(&self, script: String, own_globals: Option<String>, url: Option<String>) -> String {
        reply(|| {
            let executor = self.executor.as_ref().expect("the executor is open");
            let injection = injection(&script, executor.options())?;
            let own_globals = own_globals.as_deref().map(globals).transpose()?;
            Ok(executor.execute(&injection, own_globals.as_ref().or(self.globals.as_ref()), url.as_deref())?)
        })
    }
}

#[napi]
#[derive(Default)]
pub struct ScriptRuntime {
    runtime: Option<Runtime>,
}

impl ScriptRuntime {
    fn runtime(&mut self) -> &mut Runtime {
        self.runtime.as_mut().expect("the runtime is open")
    }

    fn place(&mut self, place: &str, binding: Option<String>) -> Result<Place, Failure> {
        self.runtime().check_open()?;
        let given: serde_json::Value = parse(place)?;
        let place = Place::from_json(&given)?;
        if let Some(Binding { registered, target }) = binding.as_deref().map(parse).transpose()? {
            place.check_registered(registered.as_ref(), target.as_ref())?;
        }
        self.runtime().locate(&place, given["url"].as_str().map(String::from));
        Ok(place)
    }
}

#[napi]
impl ScriptRuntime {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> ScriptRuntime {
        ScriptRuntime::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, options: String) -> String {
        reply(|| {
            self.runtime = Some(Runtime::new(Options::from_json(&parse(&options)?)?));
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn check_open(&mut self) -> String {
        reply(|| Ok(self.runtime().check_open()?))
    }

    #[napi(catch_unwind)]
    pub fn realm_count(&mut self) -> f64 {
        self.runtime().realm_count() as f64
    }

    #[napi(catch_unwind)]
    pub fn pending_count(&mut self) -> f64 {
        self.runtime().pending_count() as f64
    }

    #[napi(catch_unwind)]
    pub fn evaluate(&mut self, place: String, bootstrap: String, binding: Option<String>) -> String {
        reply(|| {
            let place = self.place(&place, binding)?;
            Ok(self.runtime().evaluate(&place, &parse(&bootstrap)?)?)
        })
    }

    #[napi(catch_unwind)]
    pub fn execute(&mut self, place: String, script: String, binding: Option<String>) -> String {
        reply(|| {
            let place = self.place(&place, binding)?;
            let injection = injection(&script, self.runtime().options())?;
            Ok(self.runtime().execute(&place, &injection)?)
        })
    }

    #[napi(catch_unwind)]
    pub fn settle(&mut self, call: u32) {
        self.runtime().settle(call);
    }

    #[napi(catch_unwind)]
    pub fn remove_document(&mut self, id: String) -> String {
        reply(|| Ok(self.runtime().remove_document(&id)))
    }

    #[napi(catch_unwind)]
    pub fn dispose(&mut self) -> String {
        reply(|| Ok(self.runtime().dispose()))
    }

    #[napi(catch_unwind)]
    pub fn now(&mut self) -> Option<f64> {
        self.runtime().now().map(|now| now as f64)
    }

    #[napi(catch_unwind)]
    pub fn start_advance(&mut self, millis: f64) -> String {
        reply(|| Ok(self.runtime().start_advance(millis)?))
    }

    #[napi(catch_unwind)]
    pub fn start_run_all(&mut self, options: String) -> String {
        reply(|| Ok(self.runtime().start_run_all(&parse(&options)?)?))
    }

    #[napi(catch_unwind)]
    pub fn step(&mut self) -> String {
        reply(|| Ok(self.runtime().step()?))
    }

    #[napi(catch_unwind)]
    pub fn stop_clock(&mut self) {
        self.runtime().stop_clock();
    }
}
