//! Isolated plugins. The other end is `js/src/plugin/testing/load.ts`.

use crate::wire::reply;
use extsim_isolate::{Isolate, Limits, Program};
use napi_derive::napi;

#[napi]
#[derive(Default)]
pub struct PluginProgram(Option<Program>);

#[napi]
impl PluginProgram {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> PluginProgram {
        PluginProgram::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, path: String) -> String {
        reply(|| {
            self.0 = Some(Program::open(path.as_ref())?);
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn start(&self, now: f64, seed: f64, steps: Option<f64>, memory: Option<f64>) -> PluginIsolate {
        let usual = Limits::default();
        let limits = Limits {
            steps: steps.map_or(usual.steps, |steps| steps as u64),
            memory: memory.map_or(usual.memory, |bytes| bytes as usize),
            ..usual
        };
        PluginIsolate(self.0.as_ref().map(|program| Isolate::new(program, seed as u64, limits, now)))
    }
}

#[napi]
pub struct PluginIsolate(Option<Isolate>);

#[napi]
impl PluginIsolate {
    #[napi(catch_unwind)]
    pub fn exchange(&mut self, message: String, now: f64, renew: bool) -> Option<String> {
        self.0.as_mut().map(|isolate| isolate.exchange(message, now, renew))
    }

    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0 = None;
    }
}
