//! Joins a run's scripts to its [`Coverage`].

use crate::Coverage;
use crate::hub::Hub;
use extsim_realm::{Attributes, closure, define};
use extsim_sources::COUNT_FUNCTION;
use rquickjs::Ctx;
use std::sync::Arc;
use url::Url;

impl Hub {
    /// Keeps a script's text for showing its failures, and gives the text to run.
    pub(crate) fn admit_script(&self, url: &Url, text: Arc<str>) -> Arc<str> {
        let extension = self.extension();
        self.sources.remember(&extension, url, &text);
        self.coverage.as_ref().map(|coverage| coverage.instrument(&extension, url, &text)).unwrap_or(text)
    }
}

/// Every realm can count, a web page's too, because the text of a function may be sent anywhere to run.
pub(crate) fn install_counter(ctx: &Ctx<'_>, coverage: Coverage) -> rquickjs::Result<()> {
    let count = closure(ctx, COUNT_FUNCTION, 2, move |call| {
        coverage.count(call.number(0)? as u64, call.number(1)? as usize);
        call.undefined()
    })?;
    define(&ctx.globals(), COUNT_FUNCTION, count.into_value(), Attributes::HIDDEN)
}
