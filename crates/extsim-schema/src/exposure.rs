//! Who can see what.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::table;

/// The kinds of script context that see different parts of `chrome`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[non_exhaustive]
pub enum ContextKind {
    /// The extension's service worker.
    #[serde(rename = "worker")]
    ServiceWorker,
    /// A page of the extension: its popup, its options, a tab.
    #[serde(rename = "page")]
    ExtensionPage,
    /// The document that `chrome.offscreen` creates.
    #[serde(rename = "offscreen")]
    Offscreen,
    /// The extension's isolated world in a web page.
    #[serde(rename = "content")]
    ContentScript,
    /// A web page's own world.
    #[serde(rename = "web")]
    WebPage,
    /// The same, at an address that the extension's `externally_connectable` matches.
    #[serde(rename = "connectable")]
    ConnectablePage,
    /// A world of user scripts.
    #[serde(rename = "user")]
    UserScript,
    /// The same, with messaging turned on.
    #[serde(rename = "messaging")]
    MessagingUserScript,
}

/// Everything that decides which members a script sees.
#[derive(Clone, Debug)]
pub struct Exposure {
    context: ContextKind,
    manifest_keys: BTreeSet<String>,
    permissions: BTreeSet<String>,
}

impl Exposure {
    /// A context of an extension with these top-level manifest keys and granted API permissions.
    pub fn new(
        context: ContextKind,
        manifest_keys: impl IntoIterator<Item = impl Into<String>>,
        permissions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let manifest_keys = manifest_keys.into_iter().map(Into::into).collect();
        Self { context, manifest_keys, permissions: permissions.into_iter().map(Into::into).collect() }
    }

    /// The kind of context.
    pub fn context(&self) -> ContextKind {
        self.context
    }

    /// Replaces the granted permissions.
    pub fn set_permissions(&mut self, permissions: impl IntoIterator<Item = impl Into<String>>) {
        self.permissions = permissions.into_iter().map(Into::into).collect();
    }

    /// Whether the member with this dotted name exists, and it and all that holds it are visible.
    pub fn reaches(&self, path: &str) -> bool {
        let mut names = path.split('.');
        names
            .try_fold(crate::root(), |parent, name| parent.child(name).filter(|child| child.is_visible(self)))
            .is_some()
    }

    pub(crate) fn holds(&self, grant: &str) -> bool {
        match grant.strip_prefix("manifest:") {
            Some(key) => self.manifest_keys.contains(key),
            None => self.permissions.contains(grant),
        }
    }
}

/// Whether Chromium recognizes `name` as an API permission, even one that it keeps from ordinary extensions.
pub fn is_known_permission(name: &str) -> bool {
    static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| table::row("#permissions").1);
    KNOWN.contains(&name)
}

/// Whether an ordinary Manifest V3 extension that asks for the permission `name` gets it.
pub fn is_grantable_permission(name: &str) -> bool {
    static GRANTABLE: LazyLock<Vec<&str>> = LazyLock::new(|| table::row("#grantable").1);
    GRANTABLE.contains(&name)
}
