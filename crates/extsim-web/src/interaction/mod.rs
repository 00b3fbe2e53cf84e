//! What a click, a key and the focus do to a page, whether a script or the user causes them.

mod activation;
mod clipboard;
mod controls;
mod editing;
mod focus;
mod keyboard;
mod keys;
mod mouse;
mod user;
mod user_activation;

pub(crate) use activation::{Activation, CLICK};
pub(crate) use clipboard::{CLIPBOARD, EXEC_COMMAND};
pub(crate) use editing::is_editable;
pub(crate) use focus::{ACTIVE_ELEMENT, FOCUSABLE, OF_DOCUMENT, focus, focus_follows_changes};
pub(crate) use mouse::POINTER_CAPTURE;
pub use user::{InputError, PageElement};
pub(crate) use user_activation::{OF_NAVIGATOR, USER_ACTIVATION, activate, is_active};
