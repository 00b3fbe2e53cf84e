//! Which members of `chrome` have behaviour here.

use extsim_browser::api;
use extsim_schema::{ContextKind, Exposure, Kind, Member};

/// A function or an event of `chrome`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feature {
    /// Without `chrome.`, such as `storage.local.get`.
    pub name: &'static str,
    pub is_event: bool,
    pub is_simulated: bool,
}

impl Feature {
    /// Every function and event that Chromium has, in its order.
    pub fn all() -> Vec<Feature> {
        fn within(member: &'static Member) -> Vec<Feature> {
            Feature::of(member).into_iter().chain(member.children().iter().flat_map(within)).collect()
        }
        within(extsim_schema::root())
    }

    /// The one that a path begins with, as `tabs.onUpdated.addListener` does with `tabs.onUpdated`.
    pub fn at(path: &str) -> Option<Feature> {
        let mut member = extsim_schema::root();
        path.split('.').map_while(|name| member.child(name).inspect(|child| member = child)).find_map(Feature::of)
    }

    fn of(member: &'static Member) -> Option<Feature> {
        let name = member.path();
        let (is_event, is_simulated) = match member.kind() {
            Kind::Function(_) | Kind::Opaque => (false, extsim_web::chrome::simulates_function(name)),
            Kind::Event(_) => (true, api::simulates_event(name)),
            _ => return None,
        };
        Some(Feature { name, is_event, is_simulated })
    }

    /// Whether any context of this extension can have it, with every optional permission granted.
    pub fn is_available_to(&self, extension: &crate::Extension) -> bool {
        let manifest = extension.manifest();
        [ContextKind::ServiceWorker, ContextKind::ExtensionPage, ContextKind::ContentScript].into_iter().any(|kind| {
            let keys = manifest.json.as_object().into_iter().flat_map(|manifest| manifest.keys());
            Exposure::new(kind, keys, manifest.permissions.union(&manifest.optional_permissions)).reaches(self.name)
        })
    }
}
