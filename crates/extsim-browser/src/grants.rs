use crate::protocol::Downstream;
use crate::{Browser, ContextId};
use extsim_package::{Manifest, MatchPattern, World};
use std::collections::BTreeSet;
use std::sync::Arc;
use url::Url;

/// What the extension is allowed at this moment.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    pub permissions: BTreeSet<String>,
    pub hosts: Vec<MatchPattern>,
}

impl Grants {
    pub(crate) fn required_by(manifest: &Manifest) -> Grants {
        Grants { permissions: manifest.permissions.clone(), hosts: manifest.host_permissions.clone() }
    }

    /// What another build has: all that it requires, and what is granted now and is optional for it.
    pub(crate) fn carried_over_to(&self, manifest: &Manifest) -> Grants {
        let mut grants = Grants::required_by(manifest);
        grants.permissions.extend(self.permissions.intersection(&manifest.optional_permissions).cloned());
        for host in &self.hosts {
            if manifest.optional_host_permissions.iter().any(|it| it.contains(host)) && !grants.hosts.contains(host) {
                grants.hosts.push(host.clone());
            }
        }
        grants
    }

    pub fn has_permission(&self, name: &str) -> bool {
        self.permissions.contains(name)
    }

    /// A host permission covers whole origins, whatever its path says.
    pub fn has_host_access(&self, url: &Url) -> bool {
        self.hosts.iter().any(|pattern| pattern.matches_origin(url))
    }
}

impl Browser {
    pub fn grants(&self) -> &Arc<Grants> {
        &self.grants
    }

    /// What decides the members of `chrome`. User scripts also need a switch that only the user can turn on.
    pub fn exposed_grants(&self) -> Arc<Grants> {
        let mut grants = self.grants.clone();
        if grants.has_permission("userScripts") && !self.settings.allows_user_scripts {
            Arc::make_mut(&mut grants).permissions.remove("userScripts");
        }
        grants
    }

    /// Changes the grants, and tells every context whose `chrome` object depends on them.
    pub fn set_grants(&mut self, grants: Grants) {
        self.grants = Arc::new(grants);
        let mut contexts: Vec<ContextId> = self.live_worker().into_iter().collect();
        for document in self.documents() {
            let world = if self.is_extension_url(&document.url) { World::Main } else { World::Isolated };
            contexts.push(ContextId { owner: document.owner(), world });
        }
        for context in contexts {
            self.send(context, Downstream::Grants(self.exposed_grants()));
        }
    }
}
