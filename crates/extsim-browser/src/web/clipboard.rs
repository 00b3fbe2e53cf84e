//! The system's clipboard, and who may use it.

use crate::protocol::Role;
use crate::{Browser, ContextId};

/// Text for each type, such as `text/plain`, in the order in which it was set.
#[derive(Clone, Debug, Default)]
pub struct Clipboard(pub Vec<(String, String)>);

impl Clipboard {
    pub const PLAIN: &str = "text/plain";

    pub fn of_text(text: String) -> Clipboard {
        Clipboard(vec![(Clipboard::PLAIN.into(), text)])
    }

    /// Empty if it has nothing of this type.
    pub fn get(&self, kind: &str) -> String {
        self.0.iter().find(|item| item.0 == kind).map(|item| item.1.clone()).unwrap_or_default()
    }
}

impl Browser {
    pub fn clipboard(&mut self) -> &mut Clipboard {
        self.state()
    }

    pub fn may_read_clipboard(&self, context: ContextId) -> bool {
        self.role(context) != Role::WebPage && self.grants.has_permission("clipboardRead")
    }

    /// Whether it may do so with no gesture of the user's. The extension's own pages always may.
    pub fn may_write_clipboard(&self, context: ContextId) -> bool {
        let role = self.role(context);
        role.is_trusted() || role == Role::ContentScript && self.grants.has_permission("clipboardWrite")
    }
}
