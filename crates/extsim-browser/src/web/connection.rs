//! Whether the machine is connected to a network.

use super::Notice;
use crate::Browser;

impl Browser {
    pub fn is_online(&self) -> bool {
        !self.settings.network.is_offline
    }

    /// Only windows hear of it: Chromium fires neither event at a service worker.
    pub(crate) fn set_online(&mut self, is_online: bool) {
        if self.is_online() != is_online {
            self.settings.network.is_offline = !is_online;
            for owner in self.documents().map(|document| document.owner()).collect::<Vec<_>>() {
                self.send_notice(owner.main_world(), Notice::Online(is_online));
            }
        }
    }
}
