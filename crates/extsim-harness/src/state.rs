//! Changes that a test makes to the browser from outside.

use crate::{Delivery, Error, Harness, Permissions, TabSeed, WindowSeed};

impl Harness {
    /// Makes these the only tabs, with no events.
    pub fn set_tabs(&mut self, tabs: Vec<TabSeed>) -> Result<(), Error> {
        self.browser.seed_tabs(tabs)?;
        self.drop_events();
        Ok(())
    }

    /// Makes these the only windows, with no events.
    pub fn set_windows(&mut self, windows: Vec<WindowSeed>) -> Result<(), Error> {
        self.browser.seed_windows(windows, Vec::new())?;
        self.drop_events();
        Ok(())
    }

    /// Makes these the only grants, with no events.
    pub fn set_permissions(&mut self, permissions: &Permissions) -> Result<(), Error> {
        self.browser.set_grants(permissions.grants()?);
        Ok(())
    }

    pub fn grant(&mut self, permissions: &Permissions) -> Result<(), Error> {
        self.browser.grant(permissions.grants()?);
        Ok(())
    }

    pub fn revoke(&mut self, permissions: &Permissions) -> Result<(), Error> {
        self.browser.revoke(&permissions.grants()?);
        Ok(())
    }

    /// Goes back to the registered content scripts of the options.
    pub fn reset_content_scripts(&mut self) -> Result<(), Error> {
        self.ask("scripting.unregisterContentScripts", &[])?;
        let scripts = self.options.registered_content_scripts.clone();
        self.ask("scripting.registerContentScripts", &[scripts.into()]).map(drop)
    }

    fn drop_events(&mut self) {
        let earlier = self.news.deliveries.len();
        self.settle();
        self.news.deliveries.extract_if(earlier.., |it| matches!(it, Delivery::Event { .. })).for_each(drop);
    }
}
