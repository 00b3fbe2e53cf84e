//! Where a test kit departs from Chromium on purpose.

use extsim_package::Schemes;

/// The rules that an embedder may relax. [`Policy::CHROMIUM`] relaxes none.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// Otherwise a navigation only changes the tab's URL, and the only documents are those that were seeded.
    pub loads_pages: bool,
    /// Otherwise the extension sees the URL of every tab and may script every page, whatever it was granted.
    pub checks_access: bool,
    /// Otherwise any script, style sheet or image that the extension names is taken to exist.
    pub reads_files: bool,
    /// Otherwise every request for a permission succeeds, and every grant can be given up.
    pub manifest_decides_grants: bool,
    /// What an origin in a call of `permissions` may name.
    pub permission_schemes: Schemes,
    /// Otherwise `tabs.query` takes a title as it is, with no wildcards.
    pub titles_are_patterns: bool,
    /// Otherwise `tabs.getCurrent` gives code outside any tab the active tab of the current window.
    pub current_tab_is_own: bool,
    /// Otherwise an alarm is not held back by another that fired less than a second earlier.
    pub batches_alarms: bool,
    /// Whether `storage.sync` counts writes by the minute and the hour.
    pub limits_write_rate: bool,
    /// The `unlimitedStorage` permission lifts it, if it is Chromium's.
    pub local_quota: Quota,
    pub session_quota: Quota,
    pub sync_quota: Quota,
}

impl Policy {
    pub const CHROMIUM: Policy = Policy {
        loads_pages: true,
        checks_access: true,
        reads_files: true,
        manifest_decides_grants: true,
        permission_schemes: Schemes::HOST_PERMISSIONS,
        titles_are_patterns: true,
        current_tab_is_own: true,
        batches_alarms: true,
        limits_write_rate: true,
        local_quota: Quota { bytes: 10 << 20, ..Quota::NONE },
        session_quota: Quota { bytes: 10 << 20, ..Quota::NONE },
        sync_quota: Quota { bytes: 100 << 10, bytes_per_item: 8 << 10, items: 512 },
    };
}

/// The most that a storage area holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quota {
    pub bytes: usize,
    pub bytes_per_item: usize,
    pub items: usize,
}

impl Quota {
    pub const NONE: Quota = Quota { bytes: usize::MAX, bytes_per_item: usize::MAX, items: usize::MAX };
}
