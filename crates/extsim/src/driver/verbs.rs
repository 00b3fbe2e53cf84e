//! The most common [`Call`]s, with their types.

use super::{Call, Driver, ElementAction, Locator, PageId, Presence, Reading, Result, Span, Target};
use crate::UserAction;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;

impl Driver {
    /// Moves virtual time, and runs all that comes due.
    pub fn advance(&mut self, duration: Duration) -> Result {
        self.call(Call::Advance { by: Span(duration) })
    }

    /// Does what the user does. Gives the page that this opened or navigated, once it has loaded.
    pub fn act(&mut self, action: UserAction) -> Result<Option<PageId>> {
        self.call(Call::User { action })
    }

    /// A relative URL names one of the extension's files.
    pub fn open_tab(&mut self, url: &str) -> Result<PageId> {
        self.call(Call::OpenTab { url: url.into() })
    }

    pub fn open_popup(&mut self) -> Result<PageId> {
        self.call(Call::User { action: UserAction::OpenPopup })
    }

    pub fn goto(&mut self, page: &PageId, url: &str) -> Result {
        self.call::<Value>(Call::Goto { page: page.clone(), url: url.into() }).map(drop)
    }

    /// Waits for one element that can take the action.
    pub fn act_on(&mut self, page: &PageId, locator: &Locator, action: ElementAction) -> Result {
        self.call(Call::Act { page: page.clone(), locator: locator.clone(), action })
    }

    pub fn click(&mut self, page: &PageId, locator: &Locator) -> Result {
        self.act_on(page, locator, ElementAction::Click)
    }

    pub fn fill(&mut self, page: &PageId, locator: &Locator, text: &str) -> Result {
        self.act_on(page, locator, ElementAction::Fill(text.into()))
    }

    pub fn read<T: DeserializeOwned>(&mut self, page: &PageId, locator: &Locator, reading: Reading) -> Result<T> {
        self.call(Call::Read { page: page.clone(), locator: locator.clone(), reading })
    }

    pub fn text_content(&mut self, page: &PageId, locator: &Locator) -> Result<String> {
        self.read(page, locator, Reading::TextContent)
    }

    pub fn wait_for(&mut self, page: &PageId, locator: &Locator, state: Presence) -> Result {
        self.call(Call::WaitFor { page: page.clone(), locator: locator.clone(), state })
    }

    /// Runs a script, and waits for its value. What JSON cannot hold comes back tagged, as `{"$extsim": "undefined"}`.
    pub fn evaluate(&mut self, target: impl Into<Target>, source: &str) -> Result<Value> {
        self.call(Call::Evaluate { target: target.into(), source: source.into(), arg: Value::Null })
    }
}
