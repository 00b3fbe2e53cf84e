//! A harness's first state, and the policy that makes the browser model a test kit.

use crate::{ContextSeed, DocumentSeed, Error, TabSeed, WindowSeed};
use extsim_browser::{Grants, InitialStorage, Policy, Quota, Settings};
use extsim_package::{MatchPattern, Schemes};
use serde::Deserialize;
use serde_json::{Map, Value};

const PERMISSION_SCHEMES: Schemes = Schemes::WEB_AND_FILE;

/// The options of `createBrowserHarness`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    pub extension_id: Option<String>,
    pub manifest: Map<String, Value>,
    pub permissions: Permissions,
    pub tabs: Vec<TabSeed>,
    pub windows: Vec<WindowSeed>,
    pub documents: Vec<DocumentSeed>,
    pub contexts: Vec<ContextSeed>,
    pub registered_content_scripts: Vec<Value>,
    storage: Storage,
    pub(crate) clock: Clock,
}

/// A `permissions.Permissions`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Permissions {
    pub permissions: Vec<String>,
    pub origins: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Clock {
    pub epoch: Option<f64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Storage {
    local: Map<String, Value>,
    managed: Map<String, Value>,
    session: Map<String, Value>,
    sync: Map<String, Value>,
    quotas: Quotas,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Quotas {
    local: QuotaOption,
    session: QuotaOption,
    sync: QuotaOption,
    /// Nothing can be written there, so it limits nothing.
    #[serde(rename = "managed")]
    _managed: QuotaOption,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, rename_all_fields = "camelCase")]
#[serde(expecting = "a quota is false, or has non-negative integers as maxBytes, maxBytesPerItem or maxItems")]
enum QuotaOption {
    Applies(bool),
    Limits { max_bytes: Option<usize>, max_bytes_per_item: Option<usize>, max_items: Option<usize> },
}

impl Default for QuotaOption {
    fn default() -> QuotaOption {
        QuotaOption::Applies(true)
    }
}

impl QuotaOption {
    fn over(self, usual: Quota) -> Quota {
        match self {
            QuotaOption::Applies(true) => usual,
            QuotaOption::Applies(false) => Quota::NONE,
            QuotaOption::Limits { max_bytes, max_bytes_per_item, max_items } => Quota {
                bytes: max_bytes.unwrap_or(usual.bytes),
                bytes_per_item: max_bytes_per_item.unwrap_or(usual.bytes_per_item),
                items: max_items.unwrap_or(usual.items),
            },
        }
    }
}

impl Options {
    pub(crate) fn extension_id(&self) -> &str {
        self.extension_id.as_deref().unwrap_or("test-extension-id")
    }

    pub(crate) fn lists_tab(&self, id: i32) -> bool {
        let in_windows = self.windows.iter().filter_map(|window| window.get("tabs")?.as_array()).flatten();
        self.tabs.iter().chain(in_windows.filter_map(Value::as_object)).any(|tab| tab.get("id") == Some(&id.into()))
    }

    pub(crate) fn settings(&self) -> Settings {
        let Storage { local, managed, session, sync, quotas } = self.storage.clone();
        let mut policy = Policy::CHROMIUM;
        policy.loads_pages = false;
        policy.checks_access = false;
        policy.reads_files = false;
        policy.manifest_decides_grants = false;
        policy.permission_schemes = PERMISSION_SCHEMES;
        policy.titles_are_patterns = false;
        policy.current_tab_is_own = false;
        policy.batches_alarms = false;
        // The clock stands still unless a test moves it, so every write would fall in the same minute.
        policy.limits_write_rate = false;
        policy.local_quota = quotas.local.over(policy.local_quota);
        policy.session_quota = quotas.session.over(policy.session_quota);
        policy.sync_quota = quotas.sync.over(policy.sync_quota);

        let mut settings = Settings::default();
        settings.policy = policy;
        settings.storage = InitialStorage { local, managed, session, sync };
        settings.epoch_millis = self.clock.epoch.unwrap_or(settings.epoch_millis);
        settings
    }
}

impl Permissions {
    pub(crate) fn grants(&self) -> Result<Grants, Error> {
        let parse = |origin: &String| {
            MatchPattern::parse(origin, PERMISSION_SCHEMES)
                .map_err(|error| Error(format!("Invalid value for origin pattern {origin}: {error}")))
        };
        let hosts = self.origins.iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Grants { permissions: self.permissions.iter().cloned().collect(), hosts })
    }
}
