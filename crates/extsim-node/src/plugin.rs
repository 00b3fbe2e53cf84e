//! The plugin host's one native object. The other end is `js/src/plugin/core/native.js`.

use napi_derive::napi;

#[napi]
#[derive(Default)]
pub struct PluginModel(extsim_plugin::Model);

#[napi]
impl PluginModel {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> PluginModel {
        PluginModel::default()
    }

    /// A model that can also open a folder as a workspace.
    #[napi(factory, catch_unwind)]
    pub fn with_folders() -> PluginModel {
        PluginModel(extsim_plugin::Model::with_module("folder", extsim_folder::dispatch))
    }

    #[napi(catch_unwind)]
    pub fn call(&mut self, operation: String, request: String) -> String {
        self.0.call(&operation, &request)
    }
}
